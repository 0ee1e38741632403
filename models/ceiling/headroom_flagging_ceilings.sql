with intervals as (
    select * from {{ ref('headroom_ceiling_intervals') }}
    where not is_public
)

-- Recall never falls as more records are flagged, so a share's bound also holds for all smaller shares.
select
    flagged_share,
    achieved as achieved_recall,
    min(least(optimistic_bound, perfect)) over (order by flagged_share desc) as ceiling_recall,
    hindsight_bound as hindsight_recall
from intervals
order by flagged_share
