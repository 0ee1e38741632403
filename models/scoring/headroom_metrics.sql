with settings as (
    select * from {{ ref('headroom_settings') }}
),

baseline_costs as (
    select least(false_negative_cost * share, false_positive_cost * (1 - share)) as baseline_cost
    from {{ ref('headroom_outcomes') }}
    cross join settings
    where is_flag
),

task_metrics as (
    select
        all_metrics.* replace (has_ceiling and (list_contains(requested_metrics, metric) or not has_own_fits) as has_ceiling),
        case when has_units then coalesce(outcome_spread, baseline_cost) else 1 end as unit,
        list_contains(requested_metrics, metric) as is_requested
    from ({{ headroom_select_values(headroom_get_metrics()) }}) as all_metrics
    cross join settings
    cross join {{ ref('headroom_outcome_scale') }}
    left join baseline_costs on true
    where
        task_type = case when is_number then 'number' else 'classes' end
        and (is_requested or metric <> 'cost')
        and not list_contains(undefined_metrics, metric)
),

-- Each row of flagging_ceilings is the recall at one of these shares. As a private metric, it gets a ceiling like any other.
flagged_shares as (
    select unnest([0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.15, 0.2, 0.25, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1]::double[])
        as flagged_share
)

select
    task_metrics.*,
    case when metric = 'recall_at_share' then requested_flag_share end as flagged_share,
    -- A model of the mean scores far from its best on a relative error, so only the audit uses that score.
    is_requested or has_units or not has_own_fits as is_public
from task_metrics
cross join settings
union all
select task_metrics.* replace ('tied_average_precision' as metric, false as has_ceiling), null, false from task_metrics
where metric = 'average_precision'
union all
select task_metrics.* replace ('recall_at_' || flagged_share as metric), flagged_share, false as is_public
from task_metrics
cross join flagged_shares
where metric = 'recall_at_share'
