-- The outcome's distribution in each period of headroom_time.
with counts as (
    select * from {{ ref('headroom_counts') }}
    where period is not null
),

-- A number outcome has one row per period, with a null class_id.
classes as (
    select distinct case when outcome is not null then outcome_id end as class_id, outcome from {{ ref('headroom_outcomes') }}
),

spans as (
    select period, arg_min(value, time_code) as first_time, arg_max(value, time_code) as last_time
    from {{ ref('headroom_times') }}
    group by period
),

period_sums as (
    select
        period,
        case when outcome_number is null then outcome_id end as class_id,
        sum(records) as records,
        sum(validation_records) as validation_records,
        sum(records * outcome_number) as total,
        sum(records * outcome_number * outcome_number) as squares
    from counts
    group by 1, 2
),

period_classes as (
    select *, {{ headroom_compute_centred_sum_of_squares('squares', 'total', 'records') }} as squared_error from period_sums
)

select
    spans.period,
    first_time,
    last_time,
    outcome,
    coalesce(period_classes.records, 0)::bigint as records,
    coalesce(period_classes.records, 0) / sum(period_classes.records) over (partition by spans.period) as share,
    coalesce(validation_records, 0)::bigint as validation_records,
    {{ headroom_convert_to_outcome_units('total / period_classes.records', is_level=true) }} as mean,
    {{ headroom_convert_to_outcome_units('sqrt(squared_error / period_classes.records)') }} as spread
from spans
cross join {{ ref('headroom_outcome_scale') }}
cross join classes
left join period_classes on spans.period = period_classes.period and classes.class_id is not distinct from period_classes.class_id
order by spans.period, classes.class_id
{{ 'limit 0' if headroom_get_setting('time') is none }}
