with metric_statistics as (
    select * from {{ ref('headroom_metric_statistics') }}
),

metrics as (
    select * from {{ ref('headroom_metrics') }}
),

flags as (
    select outcome_id as class_id, is_flag from {{ ref('headroom_outcomes') }}
),

class_statistics as materialized (
    select
        *,
        matthews_correlation_predicted as mcc_predicted,
        sum(support) over (partition by fit_id, batch) as records,
        {{ headroom_compute_ratio('correct', 'support') }} as recall,
        {{ headroom_compute_centred_sum_of_squares('y_squares', 'y_total', 'records') }} as baseline_error
    from metric_statistics
    inner join flags using (class_id)
),

-- The formulas. Each column after the keys is a metric, with the name that it has in headroom_get_metrics.
overall_formulas as (
    select
        fit_id,
        is_replicate,
        batch,
        sum(correct) / records as accuracy,
        case when count(recall) > 1 then avg({{ headroom_compute_ratio('balanced_correct', 'support') }}) end as balanced_accuracy,
        1 - {{ headroom_compute_ratio('sum(squared_error)', 'sum(baseline_error)') }} as brier_skill,
        sum(cross_entropy) / records as log_loss,
        brier_skill as r_squared,
        outcome_spread * sqrt(sum(squared_error) / records) as rmse,
        sum(absolute_error) / records as mean_absolute_error,
        sum(relative_error) / records as mean_absolute_percentage_error,
        sqrt(abs(sum(squared_log_error)) / records) as rmsle,
        any_value({{ headroom_compute_ratio('2 * f1_correct', 'support + f1_predicted') }}) filter (where is_flag) as f1,
        avg({{ headroom_compute_ratio('2 * macro_f1_correct', 'support + macro_f1_predicted') }}) as macro_f1,
        sum(false_negative_cost * (support - cost_correct) + false_positive_cost * (cost_predicted - cost_correct)) filter (where is_flag)
        / records as cost,
        case
            -- No function of the features correlates more with the outcome than its conditional mean does.
            when count(*) > 2 and fit_id = (select fit_id from {{ ref('headroom_fits') }} where learner = 'hindsight')
                then sqrt(greatest(0, brier_skill))
            -- A constant prediction has no correlation with the outcome.
            when count(*) filter (where mcc_predicted > 0) = 1 then 0
            else {{ headroom_compute_ratio(
                'sum(matthews_correlation_correct * records - support * mcc_predicted)',
                'sqrt(abs(sum(support * (records - support)) * sum(mcc_predicted * (records - mcc_predicted))))'
            ) }}
        end as matthews_correlation
    from class_statistics
    cross join {{ ref('headroom_outcome_scale') }}
    cross join {{ ref('headroom_settings') }}
    group by fit_id, is_replicate, batch, records, outcome_spread
),

class_formulas as (
    select
        fit_id,
        is_replicate,
        batch,
        class_id,
        recall,
        1 - {{ headroom_compute_ratio('squared_error', 'baseline_error') }} as brier_skill
    from class_statistics
),

formula_values as (
    select * from overall_formulas
    unpivot (value for metric in (columns(* exclude (fit_id, is_replicate, batch))))
    union all by name
    select * from class_formulas
    unpivot (value for metric in (columns(* exclude (fit_id, is_replicate, batch, class_id))))
),

estimates as (
    select
        fit_id,
        metric,
        class_id,
        any_value(value) filter (where not is_replicate) as estimate,
        {{ headroom_aggregate_jackknife_deltas('any_value(value) filter (where not is_replicate)') }} as jackknife_deltas
    from formula_values
    semi join metrics using (metric)
    group by fit_id, metric, class_id
    having estimate is not null
    union all by name
    select * from {{ ref('headroom_ranking_metrics') }}
),

class_sizes as (
    select fit_id, class_id, support, class_effective_size, overall_effective_size, is_flag
    from metric_statistics
    inner join flags using (class_id)
    where not is_replicate
),

-- A score depends on all the records, on the smaller side of the flagged class against the rest, on the smallest class,
-- or on all but the largest class.
scope_sizes as (
    select
        fit_id,
        null as sized_class_id,
        unnest(['outcome', 'flag', 'classes', 'minority']) as class_scope,
        sum(support) as records,
        unnest([
            any_value(overall_effective_size),
            least(sum(class_effective_size) filter (where is_flag), sum(class_effective_size) filter (where not is_flag)),
            min(class_effective_size) filter (where support > 0),
            sum(class_effective_size) - max(class_effective_size)
        ]) as effective_sample_size
    from class_sizes
    group by fit_id
    union all
    select fit_id, class_id, unnest(['outcome', 'classes']), support, class_effective_size from class_sizes
),

training_sizes as (
    select fit_id, round(avg(training_records))::bigint as training_records
    from (select distinct fit_id, fold_index, training_records from {{ ref('headroom_fit_predictions') }}) as folds
    group by fit_id
),

intervals as (
    select
        *,
        list_transform(jackknife_deltas, lambda replicate: replicate['delta'] ** 2) as squared_deltas,
        list_sum(squared_deltas) as variance,
        -- In regression a few large errors can make up most of the variance, so the standard error is itself uncertain.
        -- Student's t with the effective degrees of freedom allows for that (Satterthwaite, 1946).
        coalesce({{ headroom_compute_ratio('list_dot_product(squared_deltas, squared_deltas)', 'variance ** 2') }}, 0)
            as inverse_degrees_of_freedom,
        case task_type
            when 'number' then {{ headroom_compute_t_95('inverse_degrees_of_freedom') }}
            else {{ headroom_get_z_95() }}
        end as critical_value,
        -- If a few records all agree, the variance is 0. The second term keeps the margin wide then, as in Wilson's interval.
        sqrt(critical_value ** 2 * variance + (unit * {{ headroom_get_z_95() }} ** 2 / effective_sample_size) ** 2) as margin
    from estimates
    inner join metrics using (metric)
    inner join scope_sizes using (fit_id, class_scope)
    where class_id is not distinct from sized_class_id
)

select
    fit_id,
    metric,
    class_id,
    class_id is null as is_overall,
    {{ headroom_round_deterministic('estimate', 'unit') }} as value,
    case when effective_sample_size > 1 then {{ headroom_round_deterministic('sqrt(variance)', 'unit') }} end as standard_error,
    {{ headroom_round_deterministic('margin', 'unit') }} as margin,
    round(records)::bigint as records,
    effective_sample_size,
    training_records,
    jackknife_deltas
from intervals
left join training_sizes using (fit_id)
