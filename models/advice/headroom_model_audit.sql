{% set slight_gain_factor = headroom_get_constant('slight_gain_factor') %}

with prediction_counts as (
    select * from {{ ref('headroom_prediction_counts') }}
),

scores as (
    select * from {{ ref('headroom_scores') }}
    where is_overall
),

-- Both models are scored on the audited records, which may be harder or easier than the rest.
differences as (
    select fit_id, metric, value, baseline_value as reference_score, -gain as lag, standard_error as lag_standard_error
    from {{ ref('headroom_paired_differences') }}
    where comparison = 'own_model' and is_overall
),

intervals as (
    select intervals.*, lowest, highest, prediction_type, has_threshold and not is_requested or metric = 'balanced_accuracy' as is_untuned
    from {{ ref('headroom_ceiling_intervals') }} as intervals
    inner join {{ ref('headroom_metrics') }} using (metric)
    where intervals.is_public
),

own_model as (
    select sum(records)::bigint as records, {{ headroom_has_only_labels('prediction_counts') }} as has_only_labels
    from prediction_counts
    cross join {{ ref('headroom_evaluation') }}
    where {{ headroom_is_evaluation() }}
),

-- Average precision is reported with scikit-learn's handling of ties, but the comparison takes ties in random order.
tied_scores as (
    select fit_id, 'average_precision' as metric, value as tied_value from scores
    where metric = 'tied_average_precision'
),

comparisons as (
    select
        *,
        coalesce(tied_value, value) as score,
        {{ headroom_get_z_95() }} * lag_standard_error as lag_margin,
        greatest(
            lag + coalesce({{ headroom_compute_ratio('max_gain', 'gap') }}, 0) * direction * (perfect - reference_score),
            -- Without probabilities, both models are scored on their most probable class, which neglects a rare class.
            -- A better model could favour that class, so measure to the optimistic bound itself.
            case when has_only_labels and is_untuned then optimistic_bound - score end
        ) as gain_to_ceiling
    from differences
    inner join (select fit_id, metric, margin from scores) as margins using (fit_id, metric)
    inner join intervals using (metric)
    left join tied_scores using (fit_id, metric)
    cross join own_model
    where not has_only_labels or prediction_type = 'classes'
),

headrooms as (
    select
        *,
        {{ headroom_round_deterministic('greatest(0, lag - lag_margin)', 'unit') }} as headroom_low,
        {{ headroom_round_deterministic(
            'greatest(0, least(direction * (perfect - score) + margin, highest - lowest, gain_to_ceiling + lag_margin))', 'unit'
        ) }} as headroom_high,
        {{ headroom_compute_completeness('(headroom_low + headroom_high) / 2', '(conservative_bound + optimistic_bound) / 2') }}
            as completeness,
        {{ headroom_compute_completeness('headroom_high', 'optimistic_bound') }} as optimistic_completeness,
        {{ headroom_compute_completeness('headroom_low', 'conservative_bound') }} as conservative_completeness
    from comparisons
)

select
    metric,
    score,
    {{ headroom_round_deterministic('greatest(lowest, score - margin)', 'unit') }} as score_low,
    records,
    headroom_low,
    headroom_high,
    completeness,
    -- Each of the three has its own denominator, so they can cross.
    case when optimistic_completeness is not null then least(optimistic_completeness, completeness, conservative_completeness) end
        as completeness_low,
    case when conservative_completeness is not null then greatest(optimistic_completeness, completeness, conservative_completeness) end
        as completeness_high,
    headroom_low > 0 and lag > {{ slight_gain_factor }} * default_worth as is_behind,
    gain_to_ceiling + greatest(lag_margin, {{ slight_gain_factor }} * default_worth) < 0 as beats_ceiling,
    {{ headroom_round_deterministic('least(highest, score + margin)', 'unit') }} as score_high,
    reference_score,
    {{ headroom_round_deterministic('lag', 'unit') }} as lag,
    lag_standard_error
from headrooms
order by position
{% if headroom_get_setting('predictions') is none %}
    limit 0
{% endif %}
