-- Labels that are wrong at random are as frequent among the most confident predictions as anywhere, and no model predicts them.
-- So the error rate there is an upper limit on their share (anchor points; Liu and Tao, 2016).
with predictions as materialized (
    select
        outcome_id,
        batch,
        records,
        records * weight as sample_weight,
        perturbation,
        list_max(y_pred) as confidence,
        (list_position(y_pred, confidence) <> outcome_id)::integer as error
    from {{ ref('headroom_fit_predictions') }}
    inner join {{ ref('headroom_sample') }} using (row_id)
    where fit_id = (select fit_id from {{ ref('headroom_fits') }} where is_fold_reference) and outcome_number is null
),

totals as (
    select
        sum(class_weight) as total_weight,
        sum(class_errors) / total_weight as error_rate,
        1 - max(class_weight) / total_weight as baseline_error_rate,
        1 - 1 / count(*) as guessing_error_rate
    from (
        select sum(sample_weight) as class_weight, sum(sample_weight * error) as class_errors from predictions group by outcome_id
    ) as classes
),

-- Equally confident records are taken all or none.
batch_totals as (
    select
        share, batch, sum(records) as records, sum(sample_weight) as batch_weight, sum(sample_weight * error) as errors,
        sum(perturbation) as batch_perturbation
    from (
        select *, coalesce(sum(sample_weight) over (order by confidence desc range unbounded preceding exclude group), 0) as weight_above
        from predictions
    ) as ranked_predictions
    cross join totals
    inner join unnest({{ headroom_get_constant('confident_shares') }}::double[]) as shares (share) on weight_above < share * total_weight
    group by share, batch
),

confident_sets as (
    select
        share,
        sum(batch_weight) as confident_records,
        sum(errors) / confident_records as rate,
        -- The number of independent records that would give the same precision (Kish, 1965).
        least(sum(records), {{ headroom_compute_ratio('confident_records ** 2', 'sum(batch_perturbation ** 2)') }}) as size,
        {{ headroom_compute_wilson_high('rate', 'size', headroom_get_constant('label_noise_z')) }} as rate_high,
        {{ headroom_compute_wilson_high('rate', 'size', headroom_get_constant('confident_set_z')) }} as penalized_rate
    from batch_totals
    group by share
)

-- A small set has fewer hard cases, and a large one less sampling error. The penalized rate balances the two.
select
    {{ headroom_round_deterministic('least(rate, totals.error_rate)') }} as max_error_rate,
    {{ headroom_round_deterministic('rate_high') }} as max_error_rate_high,
    confident_records::bigint as confident_records,
    {{ headroom_round_deterministic('totals.error_rate') }} as error_rate,
    {{ headroom_round_deterministic(headroom_compute_ratio('max_error_rate', 'totals.error_rate')) }} as error_share,
    (
        max_error_rate >= {{ headroom_get_constant('min_label_error_rate') }}
        and error_share >= {{ headroom_get_constant('min_label_error_share') }}
        and error_share >= {{ headroom_get_constant('min_error_share_per_rate') }} * max_error_rate / guessing_error_rate
        and max_error_rate <= {{ headroom_get_constant('max_confident_error_ratio') }} * baseline_error_rate
        and rate_high < baseline_error_rate
    ) is true as is_substantial
from confident_sets
cross join totals
order by penalized_rate::float, share
limit 1
