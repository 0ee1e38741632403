-- Format 2: adds summary.section
-- The statements above the decision were the warnings, and the decision's statement held the score, the options and the ceiling.
with decision as (
    select min(position) as decision_position from summary
    where topic = 'decision'
)

select
    summary.* replace (if(position < decision_position, 'warning', topic) as topic),
    if(position < decision_position or topic = 'decision', 'answer', 'evidence') as section
from summary
cross join decision
