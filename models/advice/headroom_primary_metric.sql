with settings as (
    select * from {{ ref('headroom_settings') }}
),

intervals as (
    select * from {{ ref('headroom_ceiling_intervals') }}
),

evaluation as (
    select * from {{ ref('headroom_evaluation') }}
),

metric_scopes as (
    select metric, class_scope from {{ ref('headroom_metrics') }}
),

class_balance as (
    select
        -- Two classes, or one class with over two thirds of the records. Integer arithmetic keeps a tie exact.
        count(*) = 2 or 3 * max(records) > 2 * sum(records) as has_minority_class,
        {{ headroom_get_constant('min_added_true_positives') }}
        / (select nullif(evaluation_flag_records, 0) from evaluation) as min_recall_gain
    from {{ ref('headroom_outcomes') }}
),

selected_metric as (
    select
        requested_worth,
        min_recall_gain,
        case
            when chosen_metric is not null then chosen_metric
            when is_number then 'r_squared'
            when (has_minority_class or has_flag) and not {{ headroom_has_only_labels(ref('headroom_prediction_counts')) }} then 'roc_auc'
            else 'accuracy'
        end as metric
    from settings
    cross join class_balance
)

select
    metric, class_scope, direction, flagged_share, baseline, achieved, perfect, gap, max_gain, proven_gain,
    conservative_bound, optimistic_bound, basis, unbounded_reason, independent_records, is_too_few,
    coalesce(requested_worth, greatest(default_worth, case metric when 'recall_at_share' then min_recall_gain end)) as worth,
    (gap <= greatest(worth, min_clear_gain) and gap < direction * (achieved - baseline)) is true
    -- A few evaluation records can all be right by chance.
    and not (is_too_few and (select evaluation <> 'random_folds' from evaluation)) as is_solved
from selected_metric
inner join intervals using (metric)
inner join metric_scopes using (metric)
