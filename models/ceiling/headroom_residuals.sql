with sample as (
    select * from {{ ref('headroom_sample') }}
),

reference_predictions as (
    select row_id, generate_subscripts(y_pred, 1) as class_id, unnest(y_pred)::double as prediction
    from {{ ref('headroom_fit_predictions') }}
    semi join (select fit_id from {{ ref('headroom_fits') }} where is_fold_reference) as reference_fit using (fit_id)
),

-- Duplicates are the records of one vector, so records that differ in time are not duplicates.
-- A cluster (an entity, or a set of copied records) counts once, since its records are not independent.
cell_strata as (
    select
        vector_id,
        count(distinct cluster_id) + coalesce(sum(records) filter (where cluster_id is null), 0) as independent_records,
        case
            when independent_records = 1 then 'singleton'
            when independent_records <= {{ headroom_get_constant('max_small_cell_records') }} then 'small_cell'
            else 'large_cell'
        end as stratum
    from sample
    group by vector_id
)

select
    row_id,
    class_id,
    vector_id,
    fold,
    4 * vector_id + fold as cell_fold_id,
    cluster_id,
    stratum,
    records,
    weight,
    batch,
    perturbation,
    case when outcome_number is null then prediction end as probability,
    coalesce(outcome_number, (class_id = outcome_id)::integer) - prediction as residual
from reference_predictions
inner join sample using (row_id)
inner join cell_strata using (vector_id)
