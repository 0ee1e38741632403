with counts as not materialized (
    select * from {{ ref('headroom_counts') }}
),

-- For classes outcome_number is null, and so is every sum of it.
training as (
    select {{ headroom_compute_training_mean() }} as training_mean from counts
),

centred_counts as (
    select *, outcome_number - training_mean as deviation from counts cross join training
)

select
    cell_id,
    outcome_id,
    sum(records)::bigint as records,
    sum(training_records)::bigint as training_records,
    sum(validation_records)::bigint as validation_records,
    sum(centred_counts.records * outcome_number) as total,
    sum(centred_counts.records * outcome_number * outcome_number) as squares,
    min(outcome_number) as lowest,
    max(outcome_number) as highest,
    sum(centred_counts.training_records * deviation) as training_total,
    sum(centred_counts.validation_records * deviation) as validation_total,
    sum(centred_counts.validation_records * deviation * deviation) as validation_squares
from centred_counts
group by cell_id, outcome_id
