with counts as (
    select * from {{ ref('headroom_counts') }}
),

classes as (
    select
        outcome_id,
        sum(training_records)::bigint as training_records,
        sum(validation_records)::bigint as validation_records,
        bool_and(is_random_split) as is_random_split
    from counts
    group by outcome_id
)

select
    *,
    {{ headroom_compute_ratio('training_records', 'sum(training_records) over ()') }} as training_share,
    -- A class without training records has no finite log-loss, so its records are not scored.
    validation_records * (training_records > 0)::integer as scored_records,
    row_number() over (order by training_records desc, outcome_id)::integer as tie_rank
from classes
