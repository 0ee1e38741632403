select
    min_cell_size,
    cells,
    records,
    round(record_share, 3) as record_share,
    round(accuracy_bound, 4) as accuracy_bound,
    round(mixed_share, 3) as mixed_share
from {{ ref('headroom', 'headroom_accuracy_bounds') }}
where min_cell_size in (1, 2, 5, 10, 20, 50)
order by min_cell_size
