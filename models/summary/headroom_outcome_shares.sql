with outcomes as (
    select * from {{ ref('headroom_outcomes') }}
)

select outcome, records, share, is_flag
from outcomes
where outcome is not null
order by outcome_id
