-- Two records with the same features have independent noise, so the mean product of their residuals estimates the squared
-- error that a perfect model would remove. docs/ceiling.md derives this.
with residuals as not materialized (
    select * from {{ ref('headroom_residuals') }}
),

-- The flagged class is also estimated alone, since frequent classes would dominate a rare one's excess risk.
subject_classes as (
    select outcome_id as class_id, unnest(case when is_flag then ['outcome', 'flag'] else ['outcome'] end) as subject
    from {{ ref('headroom_outcomes') }}
),

-- Duplicates are from the record's own fold, so the fit that predicts them saw none of their outcomes.
duplicate_means as (
    select
        row_id,
        class_id,
        {{ headroom_compute_ratio(headroom_sum_over_duplicates('residual'), headroom_sum_over_duplicates('1')) }} as duplicate_residual
    from residuals
    where stratum <> 'singleton'
),

neighbour_similarities as (
    select cell_fold_id, sum(similarity ** 2) / sum(similarity) as similarity from {{ ref('headroom_nearest_neighbours') }}
    group by cell_fold_id
),

paired_residuals as (
    select residuals.*, duplicate_residual, if(duplicate_residual is null, similarity, 1) as similarity
    from residuals
    left join duplicate_means using (row_id, class_id)
    left join neighbour_similarities using (cell_fold_id)
),

row_products as (
    select
        subject,
        stratum,
        batch,
        records * weight as sample_weight,
        perturbation,
        any_value(similarity) as similarity,
        sum(residual ** 2) as loss,
        sum(residual * duplicate_residual) as product,
        sum(probability * duplicate_residual ** 2) - sum(probability * duplicate_residual) ** 2 as expected_variance
    from paired_residuals
    inner join subject_classes using (class_id)
    group by subject, stratum, row_id, batch, records, weight, perturbation
),

batch_totals as (
    select
        subject,
        stratum,
        sum(sample_weight) as records,
        sum(sample_weight * loss) as loss,
        sum(sample_weight) filter (where similarity is not null) as paired_records,
        sum(sample_weight * similarity) as similarity,
        sum(sample_weight * product) as product,
        sum(perturbation * product) as product_delta,
        sum(perturbation ** 2 * expected_variance) as expected_variance
    from row_products
    group by subject, stratum, batch
),

-- Each pair is counted from both of its records, which doubles the variance. With a rare class, large products are
-- possible but may not have occurred, so take the larger of the jackknife variance and the one that the model predicts.
stratum_totals as (
    select
        subject,
        stratum,
        sum(records) as records,
        sum(loss) as loss,
        sum(similarity) / sum(paired_records) as similarity,
        sum(paired_records) * sum(loss) / sum(records) as paired_loss,
        sum(product) as product,
        2 * greatest(sum(product_delta ** 2), sum(expected_variance)) as variance
    from batch_totals
    group by subject, stratum
),

pattern_excess_risks as (
    {{ headroom_select_pattern_excess_risks(
        ref('headroom_residual_patterns'), ref('headroom_initial_predictions'), ref('headroom_residuals'), ref('headroom_sample'),
        ref('headroom_fits'), 'subject_classes'
    ) }}
)

select
    subject,
    case when subject = 'flag' then (select class_id from subject_classes where subject = 'flag') end as class_id,
    stratum,
    {{ headroom_round_deterministic('records / sum(records) over (partition by subject)') }} as record_share,
    {{ headroom_round_deterministic(headroom_compute_ratio('loss', 'sum(loss) over (partition by subject)')) }} as loss_share,
    {{ headroom_round_deterministic('similarity') }} as similarity,
    {{ headroom_round_deterministic(headroom_compute_ratio('product', 'paired_loss')) }} as excess_risk_ratio,
    {{ headroom_round_deterministic(headroom_compute_ratio('sqrt(variance)', 'paired_loss')) }} as standard_error,
    {{ headroom_round_deterministic('pattern_excess_risk') }} as pattern_excess_risk,
    {{ headroom_round_deterministic('initial_loss_ratio') }} as initial_loss_ratio
from stratum_totals
left join pattern_excess_risks using (subject)
