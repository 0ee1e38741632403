{% set has_candidates = headroom_has_candidates() %}

with counts as (
    {{ headroom_select_vector_counts(ref('headroom_counts'), ref('headroom_evaluation_counts')) }}
),

sampled_cells as (
    select vector_id, budget_share, weight, thinning_factor, class_weight from {{ ref('headroom_sampled_cells') }}
),

entity_batches as (
    {{ headroom_select_entity_batches('counts') }}
),

-- The records of a cluster share a fold. Otherwise a model could score well by memorising them.
clustered_counts as (
    select
        count_id, vector_id, cell_id, outcome_id, outcome_number, entity_id, entity_batch, candidate_codes,
        period, is_training, is_evaluation, quarter, budget_share, weight, thinning_factor, class_weight,
        {{ headroom_sample_binomial('counts.records', '(1 / thinning_factor)', 'thinning') }} as thinned_records,
        {{ headroom_get_cluster_id() }} as cluster_id,
        case when has_duplicates then floor(4 * {{ headroom_sample_uniform('cell_id', 'fold') }}) else entity_batch % 4 end as cluster_fold
    from counts
    inner join sampled_cells using (vector_id)
    left join entity_batches using (entity_id)
    cross join {{ ref('headroom_duplicate_stats') }}
),

-- Every other record draws its own fold: binomial draws split a count into halves, and each half into quarters.
count_halves as (
    select
        *,
        case when cluster_id is null then {{ headroom_sample_binomial('thinned_records', '0.5', 'half') }} end as first_half,
        thinned_records - first_half as second_half
    from clustered_counts
),

count_quarters as (
    select
        *,
        case when cluster_id is null then {{ headroom_sample_binomial('first_half', '0.5', 'first quarter') }} end as first_quarter,
        case when cluster_id is null then {{ headroom_sample_binomial('second_half', '0.5', 'third quarter') }} end as third_quarter
    from count_halves
),

fold_counts as (
    select
        * replace (4 * count_id + fold as count_id),
        case
            when cluster_id is not null then thinned_records * (fold = cluster_fold)::integer
            when fold = 0 then first_quarter
            when fold = 1 then first_half - first_quarter
            when fold = 2 then third_quarter
            else second_half - third_quarter
        end as fold_records
    from (select *, unnest([0, 1, 2, 3]) as fold from count_quarters) as folds
    where fold_records > 0
),

{% if has_candidates %}
-- Candidate columns can split a cell into any number of rows, so over their budget only a random fraction of the records keep them.
candidate_counts as (
    select *, {{ headroom_sample_binomial('fold_records', 'candidate_fraction', 'priced') }} as candidate_records
    from (
        select
            *,
            budget_share * {{ headroom_get_budget('candidate_rows') }} / count(*) over (partition by is_evaluation) as candidate_fraction
        from fold_counts
    ) as fractions
),

sampled_counts as (
    select * replace (candidate_records as fold_records) from candidate_counts
    union all
    select * replace (null as candidate_codes, fold_records - candidate_records as fold_records) from candidate_counts
),
{% endif %}

sample_rows as (
    select
        row_number() over (order by vector_id, fold, cluster_id, outcome_id, outcome_number, is_training, candidate_codes) as row_id,
        vector_id, cell_id, fold, cluster_id, outcome_id, outcome_number, period, is_training, is_evaluation, quarter, candidate_codes,
        weight, thinning_factor, class_weight, entity_batch,
        sum(fold_records)::bigint as records,
        sum(fold_records * {{ headroom_sample_entity_sign() }}) as entity_perturbation
    from {{ 'sampled_counts' if has_candidates else 'fold_counts' }}
    where fold_records > 0
    group by
        vector_id, cell_id, fold, cluster_id, outcome_id, outcome_number, period, is_training, is_evaluation, quarter, candidate_codes,
        weight, thinning_factor, class_weight, entity_batch
),

perturbed_rows as (
    select *, {{ headroom_assign_batch_and_perturbation('row_id') }} from sample_rows
)

select
    row_id::integer as row_id,
    vector_id,
    cell_id,
    fold,
    cluster_id,
    outcome_id,
    outcome_number,
    period,
    is_training,
    is_evaluation,
    quarter,
    weight * thinning_factor as weight,
    class_weight,
    candidate_codes,
    records,
    batch,
    perturbation * thinning_factor as perturbation
from perturbed_rows
