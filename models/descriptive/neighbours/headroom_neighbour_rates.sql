{% set layout = headroom_get_bit_layout(ref('headroom_features')) -%}
{% set distance = headroom_compute_hamming_distance(layout, 'a', 'b') -%}

-- Pairs each anchor `a` (a flagged record) with every other record `b`, and gives the flagged share of `b` by Hamming distance.
with pool as not materialized (
    select * from {{ ref('headroom_neighbour_pool') }}
),

flagged_class as (
    select share as base_rate from {{ ref('headroom_outcomes') }}
    where is_flag
),

-- Counts are doubles, which hold them exactly up to 9e15 and add faster than DuckDB's 128-bit sums.
cells as materialized (
    select columns('^plane'), is_flag, sum(records)::double as records, sum(anchors)::double as anchors
    from pool
    group by all
),

pair_counts as (
    select false as is_flag, {{ distance }} as distance, sum(a.anchors * b.records) as pairs
    from cells as b cross join cells as a
    where a.anchors > 0 and not b.is_flag
    group by distance
    union all
    select true, {{ distance }} as distance, sum(a.anchors * b.records)
    from cells as b cross join cells as a
    where a.anchors > 0 and b.is_flag
    group by distance
    -- Subtract the pairs of a record with itself, and with the other records of its entity.
    union all
    select true, 0, -sum(anchors) from pool
    where entity_id is null
    union all
    select b.is_flag, {{ distance }} as distance, -sum(a.anchors * b.records::double)
    from pool as a
    inner join pool as b on a.entity_id = b.entity_id and a.anchors > 0
    group by b.is_flag, distance
),

sampling as (
    select
        sum(anchors)::bigint as anchors,
        coalesce(min(pool_share) filter (where is_flag), 1) as flag_pool_share,
        coalesce(min(pool_share) filter (where not is_flag), 1) as other_pool_share,
        min(least(pool_share, anchor_share)) = 1 as is_exact
    from pool
),

distance_pairs as (
    select distance, sum(pairs) filter (where is_flag) as sampled_flag_pairs, sum(pairs) filter (where not is_flag) as sampled_other_pairs
    from pair_counts
    group by distance
),

-- Scale the sampled pairs up to all records. A number outcome has no flagged class, and so no rows.
scaled_pairs as (
    select
        *,
        coalesce(round(sampled_flag_pairs / flag_pool_share), 0)::hugeint as flag_pairs,
        coalesce(round(sampled_other_pairs / other_pool_share), 0)::hugeint as other_pairs
    from generate_series(0, {{ layout | length }}) as distances (distance)
    left join distance_pairs using (distance)
    cross join sampling
    cross join flagged_class
)

select
    distance,
    flag_pairs + other_pairs as pairs,
    flag_pairs,
    {{ headroom_compute_ratio('flag_pairs', 'pairs') }} as flag_share,
    flag_share / base_rate as lift,
    pairs * base_rate * flag_pool_share >= {{ headroom_get_counting_constant('min_reliable_pairs') }} as is_reliable,
    is_exact,
    anchors
from scaled_pairs
order by distance
