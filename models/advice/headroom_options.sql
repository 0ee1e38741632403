select option, metric, columns, gain_low, gain, gain_high, from_score, name, filled_share, filled_gain_low, filled_gain, filled_gain_high
from {{ ref('headroom_option_gains') }}
order by position
