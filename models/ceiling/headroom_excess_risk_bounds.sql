{% set z = headroom_get_z_95() %}
{% set acceleration_factor = headroom_get_constant('acceleration_factor') %}

with ratios as (
    select * from {{ ref('headroom_excess_risk_ratios') }}
),

fits as (
    select * from {{ ref('headroom_fits') }}
),

skill_margins as (
    select fit_id, class_id, margin from {{ ref('headroom_scores') }}
    where {{ headroom_has_metric_trait('is_skill') }}
),

-- For a rare class, the AUC shows a weak signal long before the skill does.
ranking as (
    select bool_or(value - margin > 0.5) is true as is_ranking_significant from {{ ref('headroom_scores') }}
    semi join (select fit_id from fits where is_fold_reference) as fold_fit using (fit_id)
    where metric = 'roc_auc'
),

smallest_fit as (
    select min(training_records) < {{ headroom_get_constant('min_records') }} as is_smallest_fit_too_small
    from {{ ref('headroom_scores') }}
    semi join (select fit_id from fits where split in ('folds', 'forward') and learner = 'reference') as curve_fits using (fit_id)
),

curve_steps as (
    select *, value as skill from {{ ref('headroom_curve_steps') }}
    where {{ headroom_has_metric_trait('is_skill') }}
),

curve_slopes as (
    select
        curve_steps.fit_id,
        curve_steps.class_id,
        slope,
        future_slope,
        slope_standard_error,
        skill > margin as has_skill,
        skill,
        recent_gain,
        step_ratio,
        is_accelerating
    from curve_steps
    inner join skill_margins
        on curve_steps.fit_id = skill_margins.fit_id and curve_steps.class_id is not distinct from skill_margins.class_id
),

-- The reference model's curve forecasts the gain from more records, and the curve of random folds bounds the excess risk.
-- A shift adds training variance to a forward curve, so its slope and its acceleration count only as far as the folds confirm them.
class_slopes as (
    select
        class_id,
        min(slope) as confirmed_slope,
        any_value(slope_standard_error) filter (where is_reference) as slope_standard_error,
        any_value(step_ratio) filter (where is_reference) as step_ratio,
        any_value(is_accelerating) filter (where is_reference)
        and {{ acceleration_factor }} * greatest(0, confirmed_slope) >= any_value(slope) filter (where is_reference) as is_accelerating,
        any_value(future_slope) filter (where is_fold_reference) as future_slope,
        any_value({{ z }} * slope_standard_error) filter (where is_fold_reference) as slope_margin,
        any_value(has_skill) filter (where is_fold_reference) as has_skill,
        any_value(skill) filter (where is_fold_reference) as skill,
        any_value(recent_gain) filter (where is_fold_reference) as recent_gain
    from curve_slopes
    inner join fits using (fit_id)
    group by class_id
),

strata as (
    select
        *,
        -- The ratio is null for singletons and if no two duplicates share a fold, and `greatest` would turn that into 0.
        case when excess_risk_ratio is not null then least(1, greatest(0, excess_risk_ratio + {{ z }} * standard_error)) end as ratio_high,
        excess_risk_ratio - {{ z }} * standard_error as ratio_low,
        (ratio_low > 0) is true as is_significant
    from ratios
),

subjects as (
    select
        subject,
        class_id,
        sum(record_share * coalesce(similarity, 0)) < {{ headroom_get_constant('min_similarity') }} as is_sparse,
        case
            when sum(record_share) filter (where stratum <> 'singleton') >= {{ headroom_get_constant('min_duplicate_share') }}
                then max(ratio_high) filter (where is_significant)
        end as duplicate_bound,
        coalesce(max(initial_loss_ratio), 1) as initial_loss_ratio,
        max(pattern_excess_risk) as pattern_bound
    from strata
    group by subject, class_id
),

text_bound as (
    select if(bool_or(is_unstructured and has_words), {{ headroom_get_text_constant('language_model_excess_risk') }}, 0) as text_ratio
    from {{ ref('headroom_features') }}
),

-- Singletons take the largest of the bounds from duplicates (`twins`), patterns and the learning curve.
-- Free text sets a minimum for what a language model may add. They take 1 if `unbounded_reason` says that none of those can be trusted.
singleton_bounds as (
    select
        subject,
        confirmed_slope as slope,
        slope_standard_error,
        step_ratio,
        text_ratio,
        -- Skill that only the scan's patterns brought is no sign that the learners find patterns themselves.
        has_skill and greatest(recent_gain, (initial_loss_ratio - 1) * (1 - skill))
        <= {{ headroom_get_constant('max_recent_skill_share') }} * skill as has_learned,
        if((has_skill or is_ranking_significant) and not has_learned, {{ headroom_get_constant('early_excess_risk') }}, 0) as early_ratio,
        greatest(early_ratio, text_ratio, {{ headroom_extrapolate_slope('future_slope') }}) as curve_estimate,
        {{ headroom_extrapolate_slope('future_slope + slope_margin') }} as curve_bound,
        (pattern_bound > {{ headroom_get_pattern_constant('min_explained_curve_share') }} * curve_bound) is true as is_curve_explained,
        case
            when future_slope is null then 'no_model'
            when is_accelerating and not is_curve_explained then 'speeding_up'
            when is_smallest_fit_too_small and not has_learned then 'few_records'
            when is_sparse and not has_learned then 'sparse'
        end as unbounded_reason,
        list_max([
            { 'ratio': case when unbounded_reason is null then 0 else 1 end, 'source': 'hindsight' },
            { 'ratio': coalesce(duplicate_bound, 0), 'source': 'twins' },
            { 'ratio': text_ratio, 'source': 'text' },
            -- The scan leaves out the noise of a fit. That halves with each doubling, so all of it is about the last doubling's gain.
            { 'ratio': coalesce(1 - (1 - pattern_bound) * exp(-greatest(0, future_slope + slope_margin)), -1), 'source': 'patterns' },
            { 'ratio': greatest(early_ratio, curve_bound), 'source': 'curve' }
        ]) as singleton_bound
    from subjects
    cross join smallest_fit
    cross join ranking
    cross join text_bound
    left join class_slopes on subjects.class_id is not distinct from class_slopes.class_id
)

-- A stratum with duplicates keeps its own bound, unless that is null, or is both insignificant and looser than the singletons'.
select
    subject,
    stratum,
    record_share,
    loss_share,
    (is_significant or ratio_high <= singleton_bound['ratio']) is true as has_own_bound,
    if(has_own_bound, 'twins', singleton_bound['source']) as bound_source,
    if(has_own_bound, ratio_high, singleton_bound['ratio']) as excess_risk_high,
    if(has_own_bound, least(ratio_high, greatest(0, excess_risk_ratio)), singleton_bound['ratio']) as likely_excess_risk,
    if(bound_source = 'curve', curve_estimate, excess_risk_high) as excess_risk_estimate,
    if(is_significant, ratio_low, 0) as excess_risk_low,
    text_ratio as text_excess_risk,
    case when not has_own_bound then unbounded_reason end as unbounded_reason,
    slope,
    slope_standard_error,
    step_ratio
from strata
inner join singleton_bounds using (subject)
