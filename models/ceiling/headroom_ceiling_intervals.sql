with metrics as (
    select * from {{ ref('headroom_metrics') }}
    where has_ceiling
),

scores as (
    select
        metric, class_id, is_overall, value, margin, effective_sample_size,
        fit_id, split, learner, signal_strength, is_reference, is_fold_reference
    from {{ ref('headroom_scores') }}
    inner join {{ ref('headroom_fits') }} using (fit_id)
),

flagged_class as (
    select any_value(outcome_id) filter (where is_flag) as flagged_class_id from {{ ref('headroom_outcomes') }}
),

-- The strata's bounds, averaged by their share of the squared error. The stratum that contributes most names the source.
subject_bounds as (
    select
        subject,
        unnest([subject, 'classes'] || if(subject = 'outcome', ['minority'], [])) as class_scope,
        coalesce(sum(loss_share * excess_risk_high), 0) as excess_risk_high,
        coalesce(sum(loss_share * likely_excess_risk), 0) as likely_excess_risk,
        coalesce(sum(loss_share * excess_risk_estimate), 0) as excess_risk_estimate,
        coalesce(sum(loss_share * excess_risk_low), 0) as excess_risk_low,
        max(text_excess_risk) as text_excess_risk,
        first(bound_source order by loss_share * excess_risk_high desc, record_share desc, stratum desc) as bound_source,
        first(unbounded_reason order by loss_share * excess_risk_high desc, record_share desc, stratum desc) as unbounded_reason
    from {{ ref('headroom_excess_risk_bounds') }}
    group by subject
),

-- A metric that weights all classes equally takes the larger of the outcome's and the flagged class's bounds.
scope_bounds as (
    select * from subject_bounds
    qualify row_number() over (partition by class_scope order by excess_risk_high desc, subject asc) = 1
),

-- Under heavy tails the squared error says little about another loss, which is bounded by its own learning curve instead.
-- Its excess risk ratio is that of its square, so that it converts to a score as the RMSE's does.
curve_bounds as (
    select
        metric,
        {{ headroom_extrapolate_slope('future_slope') }} as curve_estimate,
        {{ headroom_extrapolate_slope('future_slope + ' ~ headroom_get_z_95() ~ ' * slope_standard_error') }} as curve_bound
    from {{ ref('headroom_curve_steps') }}
    semi join (select fit_id from scores where is_fold_reference) as fold_fit using (fit_id)
    where {{ headroom_has_metric_trait('has_own_fits') }}
),

-- The bound on the squared error still counts where it rests on a pattern that the model is proven to miss, or on nothing.
metric_bounds as (
    select
        metric,
        curve_bound is not null and (
            curve_bound > excess_risk_high or bound_source = 'curve' or (bound_source = 'twins' and excess_risk_low = 0)
        ) as has_curve_bound,
        scope_bounds.* replace (
            if(has_curve_bound, greatest(curve_bound, text_excess_risk), excess_risk_high) as excess_risk_high,
            if(has_curve_bound, greatest(curve_bound, text_excess_risk), likely_excess_risk) as likely_excess_risk,
            if(has_curve_bound, greatest(curve_estimate, text_excess_risk), excess_risk_estimate) as excess_risk_estimate,
            if(has_own_fits, 0, excess_risk_low) as excess_risk_low,
            if(has_curve_bound, if(curve_bound < text_excess_risk, 'text', 'curve'), bound_source) as bound_source
        )
    from metrics
    inner join scope_bounds using (class_scope)
    left join curve_bounds using (metric)
),

-- A gain curve maps an excess risk ratio to the fraction of a metric's gap to a perfect score that removing it would close.
-- Its points come from simulated better models. The one with a signal strength of 0 is the reference model.
simulated_scores as (
    select
        *,
        max(value) filter (where learner = 'perfect') over (partition by metric, class_id) as perfect_value,
        first(value) over (partition by learner, metric, class_id order by signal_strength) as initial_value
    from scores
    where (split = 'simulated' or learner = 'perfect') and (is_overall or metric = 'brier_skill')
),

-- The running maximum keeps the curve monotonic despite sampling noise.
gap_fractions as (
    select
        fit_id, learner, metric, class_id, is_overall, signal_strength,
        least(1, max(
            coalesce({{ headroom_compute_ratio('value - initial_value', 'perfect_value - initial_value') }}, signal_strength ** 2)
        ) over (partition by learner, metric, class_id order by signal_strength)) as gap_fraction
    from simulated_scores
    where split = 'simulated'
),

-- x and y are the square roots of the excess risk ratio and of the gap fraction. A simulation's ratio is its Brier skill's gap fraction.
curve_points as (
    select
        simulated.learner,
        metrics.metric,
        simulated.signal_strength as point_order,
        sqrt(if(simulated.learner = 'label_mixture', simulated.signal_strength ** 2, brier.gap_fraction)) as x,
        sqrt(simulated.gap_fraction) as y
    from gap_fractions as simulated
    inner join metrics on simulated.metric = metrics.metric
    cross join flagged_class
    inner join gap_fractions as brier
        on simulated.fit_id = brier.fit_id and brier.class_id is not distinct from if(class_scope = 'flag', flagged_class_id, null)
    where simulated.is_overall and brier.metric = 'brier_skill'
    union all
    -- Regression metrics are functions of the squared error, so they need no simulation.
    -- The sine puts more points near a ratio of 1, where the RMSE's curve is steepest.
    select 'gaussian_signal', metric, angle, sin(radians(angle)) as x, if(direction < 0, sqrt(1 - cos(radians(angle))), x)
    from metrics
    cross join range(0, 90, 3) as angles (angle)
    where task_type = 'number'
),

gain_curves as (
    select
        metric,
        list(segment order by point_order) filter (where learner = 'gaussian_signal') as gain_curve,
        list(segment order by point_order) filter (where learner = 'label_mixture') as mixture_gain_curve,
        list(segment order by point_order) filter (where learner = 'scaled_gaussian_signal') as scaled_gain_curve
    from (
        select *, { 'start': x, 'width': greatest(1e-9, lead(x, 1, 1) over curve - x), 'rise': lead(y, 1, 1) over curve - y } as segment
        from curve_points
        window curve as (partition by learner, metric order by point_order)
    ) as segments
    group by metric
),

metric_scores as (
    select
        metric,
        any_value(value) filter (where learner = 'class_shares') as baseline,
        any_value(value) filter (where learner = 'hindsight') as hindsight_bound,
        any_value(value) filter (where learner = 'perfect') as perfect,
        any_value(value) filter (where is_reference) as sample_score,
        -- A sample's class shares can give a recall above the maximum for the whole table.
        if(metric like 'recall_at%' and sample_score > perfect, perfect, sample_score) as achieved,
        any_value(margin) filter (where is_reference) as margin,
        any_value(value) filter (where is_fold_reference) as fold_sample_score,
        if(metric like 'recall_at%' and fold_sample_score > perfect, perfect, fold_sample_score) as random_fold_score,
        any_value(margin) filter (where is_fold_reference) as random_fold_margin,
        bool_or(split = 'forward') is true as is_forward,
        coalesce(any_value(effective_sample_size) filter (where is_reference), 0) as independent_records,
        independent_records < {{ headroom_get_constant('min_records') }} as is_too_few
    from (select metric from metrics) as all_metrics
    left join (
        select * from scores where is_overall and (is_reference or is_fold_reference or split = 'oracle')
    ) as fit_scores using (metric)
    group by metric
),

-- Once the user has checked their predictions, their lead over the reference model is attainable. It is measured as a fraction
-- of that model's gap to a perfect score, since the audited records may be easier or harder than the rest.
checked_leads as (
    select metric, {{ headroom_compute_ratio('gain', 'abs(perfect - baseline_value)') }} as checked_lead, checked_margin
    from {{ ref('headroom_paired_differences') }}
    inner join (select metric, perfect from metric_scores) as perfect_scores using (metric)
    inner join (
        select fit_id, metric, margin as checked_margin from {{ ref('headroom_scores') }}
        where is_overall and records >= {{ headroom_get_constant('min_records') }}
    ) as own_margins using (fit_id, metric)
    where
        comparison = 'own_model' and is_overall and gain > 0
        and (select list_contains(checked, 'predictions') from {{ ref('headroom_settings') }})
),

metric_gaps as (
    select
        *,
        direction * (perfect - achieved) as gap,
        unit * {{ headroom_get_constant('min_worth') }} as min_worth,
        {{ headroom_get_constant('clear_gain_factor') }} * min_worth as min_clear_gain,
        -- Even with no excess risk, the score has sampling error, and the baseline is always attainable.
        -- A model that knows the evaluation period attains the score of random folds.
        greatest(
            margin + greatest(0, direction * (baseline - achieved)),
            checked_lead * gap + checked_margin,
            direction * (random_fold_score - achieved) + random_fold_margin
        ) as min_gain,
        greatest(0, direction * (hindsight_bound - achieved) + margin) as hindsight_gain,
        {{ headroom_interpolate_gap_fraction('excess_risk_low', 'gain_curve') }} as gap_fraction_low,
        -- Duplicates and patterns give the size of the excess risk but not its location, so they take the simulation that gains most.
        bound_source in ('twins', 'patterns') as is_location_unknown,
        {%- for level in ['estimate', 'high'] %}
        if(is_too_few, 1, greatest(
            {{ headroom_interpolate_gap_fraction('excess_risk_' ~ level, 'gain_curve') }},
            if(is_location_unknown, {{ headroom_interpolate_gap_fraction('excess_risk_' ~ level, 'mixture_gain_curve') }}, null),
            if(is_location_unknown, {{ headroom_interpolate_gap_fraction('excess_risk_' ~ level, 'scaled_gain_curve') }}, null)
        )) as gap_fraction_{{ level }}{{ ',' if not loop.last }}
        {%- endfor %}
    from metrics
    inner join metric_scores using (metric)
    left join metric_bounds using (metric, class_scope)
    left join gain_curves using (metric)
    left join checked_leads using (metric)
),

gain_bounds as (
    select
        *,
        greatest(0, gap - min_gain) as remaining_gap,
        -- The errors of the score and of the curve's slope are nearly independent, so their margins add in quadrature.
        -- The margin of duplicates counts in full, since it must also cover a rare class's gain from an unknown location.
        (1 - gap_fraction_estimate) * coalesce(random_fold_margin, 0) as score_margin,
        (gap_fraction_high - gap_fraction_estimate) * remaining_gap as excess_risk_margin,
        min_gain + gap_fraction_estimate * remaining_gap
        + sqrt(score_margin ** 2 + excess_risk_margin ** 2) - score_margin as estimated_gain,
        -- If the bound is nearly perfect and no duplicates disagree, a deterministic rule may exist, so the bound becomes perfect.
        gap - estimated_gain <= if(task_type = 'number' and direction < 0, baseline * sqrt(min_clear_gain / unit), min_clear_gain)
        and abs(perfect - hindsight_bound) < 1e-9 * unit as may_be_deterministic,
        least(
            if(may_be_deterministic, greatest(gap, estimated_gain), estimated_gain),
            hindsight_gain,
            if(direction > 0, highest - achieved, achieved - lowest)
        ) as gain_bound
    from metric_gaps
)

select
    position, metric, direction, is_public, flagged_share, subject, baseline, achieved, random_fold_score, hindsight_bound, perfect, gap,
    independent_records, is_too_few, unbounded_reason, excess_risk_high, likely_excess_risk, gain_curve, unit, min_worth, min_clear_gain,
    {{ headroom_round_deterministic('least(gain_bound, gap)', 'unit') }} as max_gain,
    {{ headroom_round_deterministic('greatest(achieved - direction * margin, lowest)', 'unit') }} as conservative_bound,
    {{ headroom_round_deterministic('coalesce(achieved + direction * gain_bound, perfect)', 'unit') }} as optimistic_bound,
    if(is_too_few or hindsight_gain < estimated_gain, 'hindsight', bound_source) as basis,
    -- Duplicates among the evaluation records may share an effect of their period, which no forward model can learn.
    if(is_too_few or is_forward, 0, least(gain_bound, gap * gap_fraction_low)) as proven_gain,
    greatest(min_worth, case
        when direction < 0 then {{ headroom_get_constant('worth_loss_fraction') }} * achieved
        else least({{ headroom_get_constant('default_worth') }}, {{ headroom_get_constant('worth_gap_fraction') }} * gap)
    end) as default_worth
from gain_bounds
