with fit_predictions as (
    select * from {{ ref('headroom_fit_predictions') }}
    where fit_id = (select fit_id from {{ ref('headroom_fits') }} where is_reference)
),

entity_batches as (
    {{ headroom_select_entity_batches(ref('headroom_counts')) }}
),

prediction_counts as (
    select prediction_counts.*, {{ headroom_is_evaluation() }} as is_evaluation
    from {{ ref('headroom_prediction_counts') }} as prediction_counts
    cross join {{ ref('headroom_evaluation') }}
),

vectors as (
    select cell_id as sampled_cell_id, time_code as sampled_time_code, is_evaluation as is_sampled_evaluation, vector_id, weight
    from {{ ref('headroom_sampled_cells') }}
),

own_rows as (
    select
        prediction_counts.*,
        row_number() over (
            order by vector_id, outcome_id, outcome_number, entity_id, predicted_id, y_pred, held_out_code, segment_codes
        ) as own_id,
        vector_id,
        period,
        weight,
        entity_batch,
        {{ headroom_get_cluster_id() }} as cluster_id,
        records * {{ headroom_sample_entity_sign() }} as entity_perturbation
    from prediction_counts
    inner join vectors
        on cell_id = sampled_cell_id and time_code is not distinct from sampled_time_code and is_evaluation = is_sampled_evaluation
    left join {{ ref('headroom_times') }} using (time_code)
    left join entity_batches using (entity_id)
    cross join {{ ref('headroom_duplicate_stats') }}
),

-- The reference model has one prediction per vector and fold, and the counts do not say which fold an audited record is in.
-- So the record is divided among the folds in proportion to the vector's records with the same outcome. If the sample has
-- none, no fold trained on the record, and it is divided in proportion to the whole vector: the rows with a null outcome.
reference_folds as (
    select vector_id, outcome, y_pred, loss_predictions, records / sum(records) over (partition by vector_id, outcome) as fold_fraction
    from (
        select
            vector_id, coalesce(outcome_number, outcome_id) as outcome,
            any_value(y_pred) as y_pred, any_value(loss_predictions) as loss_predictions, sum(records) as records
        from fit_predictions
        inner join {{ ref('headroom_sample') }} using (row_id)
        semi join own_rows using (vector_id)
        group by grouping sets ((vector_id, outcome, fold_index), (vector_id, fold_index))
    ) as fold_counts
),

matched_rows as (
    select
        own_rows.*,
        outcome,
        vector_id in (select vector_id from reference_folds) as is_audited,
        {{ headroom_assign_batch_and_perturbation('own_id') }}
    from own_rows
    left join (select distinct vector_id as sampled_vector_id, outcome from reference_folds) as sampled_outcomes
        on vector_id = sampled_vector_id and outcome = coalesce(outcome_number, outcome_id)
)

select
    own_id, 'own' as learner, is_audited, period, segment_codes, cell_id, outcome_id, outcome_number, batch,
    records * weight as sample_weight, perturbation,
    coalesce(y_pred, list_transform(range(1, class_count + 1), lambda class_id: (class_id = predicted_id)::double)) as y_pred,
    null as loss_predictions
from matched_rows
cross join (select count(*) as class_count from {{ ref('headroom_outcomes') }}) as outcomes
union all
select
    own_id, 'reference', is_audited, period, segment_codes, cell_id, outcome_id, outcome_number, batch,
    records * weight * fold_fraction, perturbation * fold_fraction, reference_folds.y_pred, loss_predictions
from matched_rows
inner join reference_folds
    on matched_rows.vector_id = reference_folds.vector_id and matched_rows.outcome is not distinct from reference_folds.outcome
{{ 'limit 0' if headroom_get_setting('predictions') is none }}
