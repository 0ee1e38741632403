with training_records as (
    select row(*columns(* exclude (collision_id, severity))) as cell, severity
    from {{ ref('fitting_collisions') }}
    where not is_validation
),

cells as (
    select count(*) as record_count, entropy(severity) as bits
    from training_records
    group by cell
    having record_count >= 2
)

select
    sum(record_count)::bigint as records,
    round(weighted_avg(bits, record_count), 4) as bits
from cells
