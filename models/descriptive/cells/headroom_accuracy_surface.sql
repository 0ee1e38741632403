-- The accuracy of guessing "yes" with probability q when it is true with probability p, on a grid. It reads no records.
with settings as (
    select is_number from {{ ref('headroom_settings') }}
),

probabilities as (
    select step / 40 as probability from generate_series(0, 40) as steps (step)
)

select
    truth.probability as true_probability,
    guess.probability as guessed_probability,
    true_probability * guessed_probability + (1 - true_probability) * (1 - guessed_probability) as accuracy,
    greatest(true_probability, 1 - true_probability) as best_accuracy
from probabilities as truth
cross join probabilities as guess
where not (select is_number from settings)
order by true_probability, guessed_probability
