with cell_outcomes as (
    select * from {{ ref('headroom_cell_outcomes') }}
),

outcomes as (
    select outcome_id, is_flag::integer as flag from {{ ref('headroom_outcomes') }}
),

cells as (
    select
        cell_id,
        sum(records)::bigint as records,
        max(records) as majority_records,
        coalesce(max(highest) - min(lowest) > 0, count(*) > 1) as is_mixed,
        sum(training_records)::bigint as training_records,
        sum(validation_records)::bigint as validation_records,
        sum(flag * records)::bigint as flag_records,
        sum(flag * training_records)::bigint as flag_training_records,
        sum(flag * validation_records)::bigint as flag_validation_records,
        sum(total) as total,
        sum(squares) as squares
    from cell_outcomes
    inner join outcomes using (outcome_id)
    group by cell_id
)

select
    cells.*,
    {{ headroom_compute_centred_sum_of_squares('squares', 'total', 'records') }} as squared_error,
    {{ headroom_convert_to_outcome_units('total / records', is_level=true) }} as mean,
    {{ headroom_convert_to_outcome_units('sqrt(squared_error / records)') }} as spread
from cells
cross join {{ ref('headroom_outcome_scale') }}
