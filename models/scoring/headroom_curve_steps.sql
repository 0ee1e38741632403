{% set acceleration_factor = headroom_get_constant('acceleration_factor') %}

-- Only skill above 0 counts as a gain: a rise from below 0 is just less overfitting.
with curve_gains as (
    select
        comparison, split, fit_id, metric, class_id, halving_count, value, standard_error,
        if({{ headroom_has_metric_trait('is_skill') }}, least(gain, greatest(0, value)), gain) as gain
    from {{ ref('headroom_paired_differences') }}
    inner join {{ ref('headroom_fits') }} using (fit_id)
    where comparison in ('one_doubling', 'two_doublings')
),

-- The lists run from the last doubling of the training records to the first. With a forward split there are two curves.
curve_steps as (
    select
        metric,
        class_id,
        list(greatest(0, gain) order by halving_count) filter (where comparison = 'one_doubling') as gains,
        list(standard_error order by halving_count) filter (where comparison = 'one_doubling') as errors,
        any_value(fit_id) filter (where comparison = 'two_doublings') as fit_id,
        any_value(value) filter (where comparison = 'two_doublings') as value,
        any_value(gain) filter (where comparison = 'two_doublings') as recent_gain,
        any_value(standard_error) filter (where comparison = 'two_doublings') as recent_error
    from curve_gains
    group by split, metric, class_id
),

-- A loss with fits of its own is in the outcome's units, so its square takes the place of the squared error.
curve_losses as (
    select
        *,
        case
            when {{ headroom_has_metric_trait('is_skill') }} then 1
            when {{ headroom_has_metric_trait('has_own_fits') }} then 2
        end as loss_power,
        if(loss_power = 1, 1 - value, value) as remaining_loss
    from curve_steps
)

select
    * exclude (gains, errors, remaining_loss, loss_power),
    -- The slope is the mean fall in the logarithm of the squared error over the last two doublings.
    loss_power / 2 * ln(greatest(1e-9, 1 + coalesce({{ headroom_compute_ratio('recent_gain', 'remaining_loss') }}, 0))) as slope,
    loss_power / 2 * coalesce({{ headroom_compute_ratio('recent_error', 'remaining_loss + recent_gain') }}, 0) as slope_standard_error,
    -- Adding the error keeps the ratio near 1 if both gains are noise.
    sqrt({{ headroom_compute_ratio('gains[1] + errors[1]', 'gains[3] + errors[1]') }}) as step_ratio,
    -- A gain is a slope times the remaining error, which itself falls by exp(-slope) with each doubling.
    slope * least(
        {{ headroom_get_constant('max_slope_ratio') }},
        greatest({{ headroom_get_constant('min_slope_ratio') }}, coalesce(step_ratio, 1) * exp(slope / loss_power))
    ) as future_slope,
    gains[1] - {{ acceleration_factor }} * gains[3]
    > {{ headroom_get_z_95() }} * sqrt(errors[1] ** 2 + ({{ acceleration_factor }} * errors[3]) ** 2) as is_accelerating
from curve_losses
