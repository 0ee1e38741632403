-- The in-sample oracle bound for a number outcome: predict each cell's own mean.
with cell_totals as (
    select * from {{ ref('headroom_cell_totals') }}
    where (select is_number from {{ ref('headroom_settings') }})
),

large_cells as (
    {{ headroom_aggregate_by_cell_size('cell_totals', ['squared_error', 'total', 'squares']) }}
),

errors as (
    select *, {{ headroom_compute_centred_sum_of_squares('squares', 'total', 'records') }} as baseline_error from large_cells
)

select
    min_cell_size,
    cells,
    records,
    record_share,
    {{ headroom_round_deterministic('1 - ' ~ headroom_compute_ratio('squared_error', 'baseline_error')) }} as r_squared_bound,
    {{ headroom_convert_to_outcome_units('sqrt(squared_error / records)') }} as rmse_bound,
    mixed_share
from errors
cross join {{ ref('headroom_outcome_scale') }}
order by min_cell_size
