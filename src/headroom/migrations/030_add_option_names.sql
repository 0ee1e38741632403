-- Format 2: adds options.name
-- Candidates had no groups, and were not priced on their filled rows.
select
    *,
    case when len(columns) = 1 then columns[1] end as name,
    null::double as filled_share,
    null::double as filled_gain_low,
    null::double as filled_gain,
    null::double as filled_gain_high
from options
