{{ config(materialized='headroom_view') }}

with fits as (
    select * from {{ ref('headroom_fits') }}
),

reference_rows as (
    select row_id, y_pred, records * weight as sample_weight, y_pred[flag_id] as flag_probability
    from {{ ref('headroom_fit_predictions') }}
    inner join {{ ref('headroom_sample') }} using (row_id)
    cross join (select outcome_id as flag_id from {{ ref('headroom_outcomes') }} where is_flag) as flagged_class
    where fit_id = (select fit_id from fits where is_fold_reference)
),

-- A systematic sample of the records, in order of the flagged class's probability.
draws as (
    select
        y_pred::double[] as y_pred,
        unnest(range(
            ceil((cumulative_weight - sample_weight) * draws_per_record)::bigint, ceil(cumulative_weight * draws_per_record)::bigint
        )) as draw_index
    from (
        select
            *,
            sum(sample_weight) over (order by flag_probability, row_id) as cumulative_weight,
            {{ headroom_get_constant('simulated_terms') }} / len(y_pred) / sum(sample_weight) over () as draws_per_record
        from reference_rows
    ) as ordered_rows
),

-- A low-discrepancy sequence: multiples of the square roots of primes cover (0, 1) more evenly than random numbers
-- (Richtmyer, 1951). Each class needs a prime, and there are 109 below 600.
prime_roots as (
    select list(sqrt(n) order by n) as roots from range(2, 600) as numbers (n)
    where not list_contains(list_transform(range(2, floor(sqrt(n))::integer + 1), lambda divisor: n % divisor), 0)
),

-- Each draw samples an outcome from its probabilities, and Gaussian noise for each class.
draw_classes as materialized (
    select
        list_transform(generate_series(1, len(y_pred)), lambda class_id: {
            'prior': y_pred[class_id],
            'y_true': (list_sum(y_pred[1:class_id]) - (draw_index + 1) * roots[1] % 1 between 0 and y_pred[class_id])::integer,
            'noise': {{ headroom_compute_normal_quantile('(draw_index + 1) * roots[1 + class_id] % 1') }}
        }) as classes
    from draws
    cross join prime_roots
),

-- Three simulations of a model that knows more than the reference model:
--   label_mixture moves the probabilities toward the sampled outcome;
--   gaussian_signal observes that outcome plus noise, and updates the probabilities by Bayes's rule;
--   scaled_gaussian_signal does the same, with a stronger signal for unlikely classes.
-- The last two also run with the noise negated (antithetic variates), which reduces the variance of their scores.
signals as (
    select
        fit_id,
        -- At a signal-to-noise ratio of 6 the outcome is almost certain, and a much larger one would overflow.
        list_transform(classes, lambda c: struct_insert(c, snr := least(
            6,
            2 * signal_strength / (1 - signal_strength)
            / case learner when 'scaled_gaussian_signal' then sqrt(2 * c['prior'] + 1e-6) else 1 end
        ))) as signal_classes
    from draw_classes
    inner join fits on learner in ('gaussian_signal', 'scaled_gaussian_signal')
),

posterior_odds as (
    select fit_id, list_transform(classes, lambda c: c['prior'] + signal_strength * (c['y_true'] - c['prior'])) as odds
    from draw_classes
    inner join fits on learner = 'label_mixture'
    union all
    select
        fit_id,
        list_transform(signal_classes, lambda c: c['prior'] * exp(c['snr'] * (c['snr'] * (c['y_true'] - 0.5) + noise_sign * c['noise'])))
    from signals
    cross join unnest([1, -1]) as signs (noise_sign)
)

select fit_id, list_transform(odds, lambda class_odds: (class_odds / total_odds)::float) as y_pred
from (select *, list_sum(odds) as total_odds from posterior_odds) as totals
