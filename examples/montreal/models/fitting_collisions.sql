select * exclude (row_index)
from {{ ref('collisions') }}
inner join {{ ref('collision_splits') }} using (row_index)
