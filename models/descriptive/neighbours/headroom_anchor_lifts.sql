{% set layout = headroom_get_bit_layout(ref('headroom_features')) -%}

-- The lift of each anchor (a flagged query record) among its own neighbours, averaged over the anchors.
with pool as (
    select * from {{ ref('headroom_neighbour_pool') }}
),

flagged_class as (
    select share as base_rate from {{ ref('headroom_outcomes') }}
    where is_flag
),

-- Only the nearest reliable distances are used. They have few enough pairs to group by anchor.
nearest as (
    select min(distance) as min_distance from {{ ref('headroom_neighbour_rates') }}
    where is_reliable
),

cells as (
    select columns('^(word|plane)'), entity_id, is_flag, pool_share, min_distance, sum(records) as records, sum(anchors) as anchors
    from pool
    inner join nearest on min_distance is not null
    group by all
),

-- A share among few neighbours is unbiased only if all records had the same inclusion probability, so the classes are equalized.
sampling_shares as (
    select
        *,
        row_number() over (order by {{ headroom_repeat_per_word(layout, 'word#') }}, entity_id, is_flag) as count_id,
        min(pool_share) over () / pool_share as neighbour_share,
        {{ headroom_get_counting_constant('lift_budget_share') * headroom_get_budget('neighbour_pairs') }}
        / count(*) over () / {{ headroom_get_distance_cost(layout) }} as max_anchors,
        case when count_if(anchors > 0) over () > max_anchors then max_anchors / sum(anchors) over () else 1 end as anchor_share
    from cells
),

sampled_cells as materialized (
    select
        columns('^plane'), count_id, entity_id, is_flag, records, min_distance,
        {{ headroom_sample_binomial('records', 'neighbour_share', 'lift neighbours') }} as neighbours,
        {{ headroom_sample_binomial('anchors', 'anchor_share', 'lift anchors') }} as anchors
    from sampling_shares
),

-- An anchor's neighbours exclude itself and the other records of its entity.
pairs as (
    select
        a.count_id, a.anchors, b.is_flag,
        {{ headroom_compute_hamming_distance(layout, 'a', 'b') }} as distance,
        case when a.entity_id = b.entity_id then 0 else b.neighbours - (a.count_id = b.count_id)::integer * b.neighbours / b.records end
            as neighbour_count
    from sampled_cells as b
    cross join sampled_cells as a
    where a.anchors > 0 and distance - a.min_distance between 0 and {{ headroom_get_counting_constant('lift_distances') - 1 }}
),

per_anchor as (
    select
        distance,
        anchors,
        sum(neighbour_count * is_flag::integer) / sum(neighbour_count) / (select base_rate from flagged_class) as anchor_lift
    from pairs
    where neighbour_count > 0
    group by distance, count_id, anchors
),

moments as (
    select
        distance,
        sum(anchors)::bigint as anchors,
        {{ headroom_sum_deterministic('anchors * anchor_lift') }} / sum(anchors) as lift,
        {{ headroom_sum_deterministic('anchors * anchor_lift * anchor_lift') }} / sum(anchors) as mean_square
    from per_anchor
    group by distance
)

select distance, anchors, lift, sqrt(greatest(0, mean_square - lift * lift) / anchors) as standard_error
from moments
order by distance
