-- Format 2: adds largest_mixed_cells.entities
-- Without a group column each record is an entity. With one, the entity count is unknown.
select *, case when (select group_column is null from run) then records end as entities
from largest_mixed_cells
