select
    round(threshold, 4) as threshold,
    flagged,
    round(precision, 4) as precision,
    round(recall, 4) as recall
from {{ ref('headroom', 'headroom_flagging_sweep') }}
where basis = 'held_out'
order by flagged
