-- The in-sample oracle bound on accuracy: predict each cell's own majority class.
with cell_totals as (
    select * from {{ ref('headroom_cell_totals') }}
    where not (select is_number from {{ ref('headroom_settings') }})
),

large_cells as (
    {{ headroom_aggregate_by_cell_size('cell_totals', ['majority_records']) }}
)

select min_cell_size, cells, records, record_share, majority_records / records as accuracy_bound, mixed_share
from large_cells
order by min_cell_size
