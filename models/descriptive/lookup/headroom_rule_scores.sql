-- Lookup-table predictors, scored on the validation records whose cell has training records.
with settings as (
    select is_number from {{ ref('headroom_settings') }}
),

cell_outcomes as not materialized (
    select * from {{ ref('headroom_cell_outcomes') }}
),

outcome_scale as (
    select * from {{ ref('headroom_outcome_scale') }}
),

seen_cells as (
    select cell_id from {{ ref('headroom_cell_totals') }}
    where training_records > 0 and validation_records > 0
),

classes as (
    select outcome_id, outcome, tie_rank, training_records as class_training, validation_records as all_validation
    from {{ ref('headroom_class_splits') }}
    inner join {{ ref('headroom_outcomes') }} using (outcome_id)
    where not (select is_number from settings)
),

-- Whether each rule predicts this class in this cell.
class_predictions as (
    select
        outcome_id,
        validation_records,
        tie_rank = 1 as majority_class,
        row_number() over (partition by cell_id order by training_records desc, tie_rank asc) = 1 as cell_majority,
        row_number() over (
            partition by cell_id
            order by {{ headroom_compute_ratio('training_records', 'class_training') }} desc nulls last, tie_rank asc
        ) = 1 as over_represented
    from cell_outcomes
    semi join seen_cells using (cell_id)
    inner join classes using (outcome_id)
),

class_totals as (
    select
        unnest(['majority_class', 'cell_majority', 'over_represented']) as rule,
        outcome_id,
        outcome,
        all_validation,
        coalesce(sum(validation_records), 0) as scored_records,
        unnest([
            sum(validation_records * majority_class::integer),
            sum(validation_records * cell_majority::integer),
            sum(validation_records * over_represented::integer)
        ]) as correct
    from classes
    left join class_predictions using (outcome_id)
    group by outcome_id, outcome, all_validation
),

class_scores as (
    select
        rule, 'recall' as metric, outcome_id, outcome,
        {{ headroom_compute_ratio('correct', 'scored_records') }} as value, scored_records, all_validation
    from class_totals
    union all
    select
        rule,
        unnest(['accuracy', 'balanced_accuracy']),
        null,
        null,
        unnest([
            {{ headroom_compute_ratio('sum(correct)', 'sum(scored_records)') }},
            avg({{ headroom_compute_ratio('correct', 'scored_records') }} order by outcome_id)
        ]),
        sum(scored_records),
        sum(all_validation)
    from class_totals
    group by rule
),

number_cells as (
    select cell_id, sum(columns('^(training|validation)_')) from cell_outcomes
    where (select is_number from settings)
    group by cell_id
),

-- The totals are sums of deviations from the training mean, so overall_mean predicts 0.
number_predictions as (
    select *, unnest(['overall_mean', 'cell_mean']) as rule, unnest([0, training_total / training_records]) as prediction
    from number_cells
    where training_records > 0 and validation_records > 0
),

number_errors as (
    select
        rule,
        sum(validation_records) as scored_records,
        sum(validation_squares) as scored_squares,
        sum(validation_total) as scored_total,
        abs(sum(validation_squares - prediction * (2 * validation_total - validation_records * prediction))) as squared_error,
        {{ headroom_compute_centred_sum_of_squares('scored_squares', 'scored_total', 'scored_records') }} as baseline_error
    from number_predictions
    group by rule
),

number_scores as (
    select
        rule,
        unnest(['r_squared', 'rmse']) as metric,
        unnest([
            {{ headroom_round_deterministic('1 - ' ~ headroom_compute_ratio('squared_error', 'baseline_error')) }},
            {{ headroom_convert_to_outcome_units('sqrt(' ~ headroom_round_deterministic('squared_error / scored_records', '0.001') ~ ')') }}
        ]) as value,
        scored_records,
        (select sum(validation_records) from number_cells) as all_validation
    from number_errors
    cross join outcome_scale
)

select
    rule, metric, outcome, value, scored_records::bigint as records,
    {{ headroom_compute_ratio('scored_records', 'all_validation') }} as seen_share
from (select * from class_scores union all by name select * from number_scores) as scores
order by rule, metric, outcome_id
