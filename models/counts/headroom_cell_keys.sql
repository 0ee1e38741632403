with encoded_rows as (
    select * from {{ ref('headroom_encoded_rows') }}
)

select cell_id, codes, bins
from encoded_rows
where is_first_of_cell
