{#- With two classes, these cap the search at 100 million compared values. #}
{%- set max_cells = 10000 %}
{%- set class_anchors = 300 %}
{%- set duplicate_anchors = 100 %}
{%- set min_anchors_per_class = 10 %}
{#- A larger table is searched in four regions: two around cells of duplicates, and two around other cells. #}
{%- set region_count = 4 %}
{%- set max_bin_difference = 3 %}
{#- Enough for a cluster of 50 and the cells beyond it. #}
{%- set neighbour_count = 64 %}
{#- The most that one feature adds to a distance, in thousandths of rank, so that one varying feature cannot hide a duplicate. #}
{%- set max_difference = 400 %}
{%- set distance_features = headroom_list_distance_features(headroom_get_bit_layout(ref('headroom_features'))) %}

with cell_keys as not materialized (
    select * from {{ ref('headroom_cell_keys') }}
),

cell_outcomes as not materialized (
    select * from {{ ref('headroom_cell_outcomes') }}
),

features as (
    select * from {{ ref('headroom_features') }}
    where feature_id in ({{ distance_features | join(', ', attribute='feature_id') }})
),

feature_values as (
    select * from {{ ref('headroom_feature_values') }}
),

cells as materialized (
    select
        cell_id,
        coalesce(max(highest) > min(lowest), count(*) > 1) as is_mixed,
        sum(records) > 1 and not is_mixed as has_agreeing_duplicates,
        {{ headroom_sample_uniform('cell_id', 'nearby cells') }} as random_key
    from cell_outcomes
    group by cell_id
),

cell_bins as not materialized (
    select
        {%- for feature in distance_features %}
        {{ headroom_unpack_field('cell_keys', feature, 'bin') }} as bin{{ feature.feature_id }},
        {%- endfor %}
        cell_id
    from cell_keys
    where (select count(*) from cells) > {{ max_cells }}
),

region_centres as (
    select * from cell_bins
    where cell_id in (select unnest(min_by(cell_id, random_key, {{ region_count // 2 }})) from cells group by has_agreeing_duplicates)
),

-- A random sample would separate a record from its near duplicates. The region around a centre keeps them together.
searched_cells as (
    select
        unnest(min_by(
            a.cell_id,
            {{ headroom_compute_capped_distance(distance_features, 'bin', max_bin_difference) }} + random_key,
            {{ max_cells // region_count }}
        )) as cell_id
    from cell_bins as a
    inner join cells using (cell_id)
    cross join region_centres as b
    group by b.cell_id
    union
    select cell_id from cells
    where (select count(*) from cells) <= {{ max_cells }}
),

-- Each cell is labelled with its majority class.
labelled_cells as (
    select
        cell_id, is_mixed, has_agreeing_duplicates, arg_min(outcome_id, (-records, outcome_id)) as outcome_id,
        {{ headroom_sample_uniform('cell_id', 'anchor cells') }} as anchor_key
    from searched_cells
    inner join cells using (cell_id)
    inner join cell_outcomes using (cell_id)
    group by cell_id, is_mixed, has_agreeing_duplicates
),

-- Anchors are the query points, whose neighbours are listed. They are drawn at random, equally many from each class.
points as materialized (
    select
        row_number() over (order by anchor_key, cell_id)::integer as point_id,
        cell_id,
        outcome_id,
        is_mixed,
        row_number() over (partition by outcome_id order by anchor_key, cell_id)
        <= greatest({{ min_anchors_per_class }}, {{ class_anchors }} / class_count) as is_class_anchor,
        has_agreeing_duplicates and row_number() over (partition by outcome_id, has_agreeing_duplicates order by anchor_key, cell_id)
        <= greatest({{ min_anchors_per_class }}, {{ duplicate_anchors }} / class_count) as is_duplicate_anchor
    from (select *, count(distinct outcome_id) over () as class_count from labelled_cells)
),

point_codes as (
    select point_id, feature_id, {{ headroom_unpack_joined_field('features', 'code') }} as code
    from points
    inner join cell_keys using (cell_id)
    cross join features
),

-- A number's coordinate is its percentile rank. Categories and blanks are all at the maximum difference from each other.
coordinates as (
    select
        point_id,
        feature_id,
        case when number is null then -{{ max_difference }} * (1 + code % 1000000) else 1000 * percentile_rank end::integer as coordinate
    from point_codes
    inner join feature_values using (feature_id, code)
),

vectors as materialized (
    select
        {%- for feature in distance_features %}
        min(coordinate) filter (where feature_id = {{ feature.feature_id }}) as x{{ feature.feature_id }},
        {%- endfor %}
        point_id
    from coordinates
    group by point_id
),

anchor_vectors as (
    select * from vectors
    semi join (select point_id from points where is_class_anchor or is_duplicate_anchor) using (point_id)
),

-- Distance and point_id are packed into one integer, since min() is fastest on integers. The ids are random, so they break ties fairly.
neighbour_lists as (
    select
        a.point_id,
        min(
            {{ headroom_compute_capped_distance(distance_features, 'x', max_difference) }} * {{ max_cells + 1 }} + b.point_id,
            {{ neighbour_count }}
        ) as packed
    from vectors as b
    cross join anchor_vectors as a
    where a.point_id <> b.point_id
    group by a.point_id
),

neighbours as (
    select
        point_id,
        generate_subscripts(packed, 1) as neighbour_rank,
        unnest(packed) // {{ max_cells + 1 }} as distance,
        unnest(packed) % {{ max_cells + 1 }} as other_point_id
    from neighbour_lists
)

select
    anchors.cell_id,
    anchors.outcome_id,
    anchors.is_class_anchor,
    anchors.is_duplicate_anchor,
    neighbours.neighbour_rank,
    neighbours.distance,
    others.cell_id as other_cell_id,
    others.is_mixed as is_other_mixed,
    anchors.outcome_id = others.outcome_id as is_same_class
from neighbours
inner join points as anchors using (point_id)
inner join points as others on neighbours.other_point_id = others.point_id
{%- if headroom_get_setting('group') is not none %}
-- The search is for unnamed entities and duplicates, so it is skipped once headroom_group names them.
limit 0
{%- endif %}
