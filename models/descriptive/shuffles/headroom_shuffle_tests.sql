with scores as (
    select * from {{ ref('headroom_shuffle_scores') }}
    -- R² is undefined for a permutation that gives all validation records one outcome, so it is left out of the p-value.
    where value is not null or observed is null
)

select
    statistic,
    observed,
    avg(value order by shuffle) as shuffled_mean,
    count(*) as shuffles,
    (1 + sum((value >= observed)::integer)) / (1 + count(*)) as p_value,
    bool_and(value < observed) as is_at_floor,
    records
from scores
group by statistic, observed, records
order by statistic
