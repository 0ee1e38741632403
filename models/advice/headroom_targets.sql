with targets as (
    select unnest(map_keys(target)) as metric, unnest(map_values(target)) as target
    from {{ ref('headroom_settings') }}
),

intervals as (
    select * from {{ ref('headroom_ceiling_intervals') }}
),

forecasts as (
    select * from {{ ref('headroom_record_forecasts') }}
),

-- The user's model shows that a score is attainable, unless its predictions look mistaken. Its paired difference from the
-- reference model generalizes to the whole table, whereas its score on a subset of the records does not.
own_model as (
    select metric, lag, {{ headroom_get_z_95() }} * lag_standard_error as lag_margin from {{ ref('headroom_model_audit') }}
    where not exists (select 1 from {{ ref('headroom_prediction_errors') }})
),

-- Predictions that beat the ceiling refute it, unless they are mistaken. Until the user says which, it rules out no target.
ceiling_status as (
    select count(*) > 0 as is_disputed from {{ ref('headroom_issue_status') }}
    where kind = 'predictions' and is_urgent
),

target_statuses as (
    select
        *,
        conservative_bound + direction * greatest(0, -lag - lag_margin) as reached_score,
        case
            when direction * target <= direction * reached_score then 'reached'
            when direction * target > direction * optimistic_bound and not is_disputed then 'out_of_reach'
            else 'undecided'
        end as status,
        case when status = 'reached' then 0 else direction * (target - achieved) end as required_gain
    from targets
    inner join intervals using (metric)
    left join own_model using (metric)
    cross join ceiling_status
),

required_records as (
    select
        metric,
        min(records) filter (where gain >= required_gain) as records_needed,
        min(records) filter (where gain_high >= required_gain) as records_needed_low,
        min(records) filter (where gain_low >= required_gain) as records_needed_high
    from target_statuses
    inner join forecasts using (metric)
    where status = 'reached' or (status = 'undecided' and not is_disputed)
    group by metric
)

select
    metric,
    target,
    reached_score,
    if(direction > 0, optimistic_bound, conservative_bound) as ceiling_high,
    status,
    records_needed,
    records_needed_low,
    records_needed_high,
    if(direction > 0, conservative_bound, optimistic_bound) as ceiling_low,
    direction * (achieved - target) >= lag as is_met_by_own_model
from target_statuses
left join required_records using (metric)
order by metric
