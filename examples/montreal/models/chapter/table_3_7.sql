select
    distance,
    pairs,
    round(flag_share, 5) as serious_share,
    round(lift, 2) as lift,
    is_exact
from {{ ref('headroom', 'headroom_neighbour_rates') }}
where distance between 1 and 14
order by distance
