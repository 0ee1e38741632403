{% set steps_per_decade = headroom_get_constant('forecast_steps_per_decade') %}
{% set min_decay = headroom_get_constant('min_decay') %}

with intervals as (
    select * from {{ ref('headroom_ceiling_intervals') }}
    where is_public and achieved is not null
),

metric_steps as (
    select
        curve_steps.*,
        -- As for the squared error, a forward curve counts only as far as the random folds confirm it.
        min(slope) over (partition by metric) as confirmed_slope
    from {{ ref('headroom_curve_steps') }} as curve_steps
    inner join {{ ref('headroom_fits') }} using (fit_id)
    where class_id is null
    qualify is_reference
),

-- A loss with fits of its own has its own slope. Every other metric takes that of the squared error.
curve_slopes as (
    select distinct metric, slope, slope_standard_error, step_ratio
    from {{ ref('headroom_excess_risk_bounds') }}
    inner join (select metric, subject from intervals) as subjects using (subject)
    where slope is not null and not {{ headroom_has_metric_trait('has_own_fits') }}
    union all
    select metric, confirmed_slope, slope_standard_error, step_ratio
    from metric_steps
    where {{ headroom_has_metric_trait('has_own_fits') }}
),

sample as (
    select log2(sum(records * weight) / sum(records)) as unused_doublings from {{ ref('headroom_sample') }}
    where is_training
),

table_size as (
    select sum(records) as record_count from {{ ref('headroom_outcomes') }}
),

multiples as (
    select distinct unnest([2, 10 ** (step / {{ steps_per_decade }})]) as multiple
    from range(1 + {{ steps_per_decade }} * log10({{ headroom_get_constant('max_forecast_multiple') }})::integer) as steps (step)
),

-- Each doubling of the records gains `decay` times as much as the previous one.
scenarios as (
    select
        metric,
        {{ headroom_get_z_95() }} * slope_standard_error as slope_margin,
        unnest(['low', 'likely', 'high']) as scenario,
        unnest([slope - slope_margin, slope, slope + slope_margin]) as slope,
        unnest([
            {{ min_decay }},
            least(
                {{ headroom_get_constant('max_likely_decay') }},
                greatest({{ min_decay }}, {{ headroom_get_constant('decay_correction_factor') }} * step_ratio)
            ),
            {{ headroom_get_constant('max_decay') }}
        ]::double[]) as decay
    from curve_slopes
),

-- The geometric series starts at the fitted sample, so a multiple of 1 gives the gain from the records outside that sample.
-- More records cannot remove more excess risk than its bound.
excess_risk_reductions as (
    select
        *,
        decay / (1 - decay) * (1 - decay ** (unused_doublings + log2(multiple))) as growth_factor,
        slope * growth_factor as total_gain,
        least(if(scenario = 'high', excess_risk_high, likely_excess_risk), {{ headroom_convert_gain_to_excess_risk('total_gain') }})
            as removed_excess_risk
    from scenarios
    inner join intervals using (metric)
    cross join sample
    cross join multiples
),

-- Less squared error need not improve another metric: under label noise, the ranking reaches its limit first.
-- So no forecast assumes a steeper slope than the metric's own curve allows.
max_slopes as (
    select
        metric,
        greatest(0, recent_gain + recent_error) / 2 as max_likely_slope,
        (greatest(0, recent_gain) + {{ headroom_get_z_95() }} * recent_error) / 2 as max_slope
    from metric_steps
    where recent_gain is not null and recent_error > 0
),

scenario_gains as (
    select
        metric,
        multiple,
        scenario,
        unit,
        case
            when scenario = 'high' and unbounded_reason = 'speeding_up' and multiple > 1 then max_gain
            else least(
                max_gain,
                gap * {{ headroom_interpolate_gap_fraction('removed_excess_risk', 'gain_curve') }},
                growth_factor * if(scenario = 'high', max_slope, max_likely_slope)
            )
        end as scenario_gain
    from excess_risk_reductions
    left join max_slopes using (metric)
)

select
    metric,
    multiple,
    round(multiple * record_count)::hugeint as records,
    {{ headroom_round_deterministic("min(scenario_gain) filter (where scenario <> 'high')", 'unit') }} as gain_low,
    {{ headroom_round_deterministic("any_value(scenario_gain) filter (where scenario = 'likely')", 'unit') }} as gain,
    {{ headroom_round_deterministic("max(scenario_gain) filter (where scenario <> 'low')", 'unit') }} as gain_high
from scenario_gains
cross join table_size
group by metric, multiple, unit, record_count
order by metric, multiple
