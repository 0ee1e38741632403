{#- Enough neighbours to include two more points of the same segment. #}
{%- set neighbour_count = 16 %}
{#- Files seldom keep more than six digits. Rounding moves a point off its line by a mean square of under half a unit. #}
{%- set relative_precision = 0.00001 %}
{%- set max_squared_error = 0.5 %}
{#- Three features must be collinear, since two are whenever one is derived from the other. Coarse values are collinear by
    chance, so a line must also have a probability of at most 2^-5. #}
{%- set min_features = 3 %}
{%- set min_bits = 5 %}
{#- Oversampling leaves one class unchanged, while a grid or a derived feature gives collinear points in all of them. #}
{%- set min_collinear_share = 0.1 %}
{%- set min_class_ratio = 5 %}
{%- set min_anchors = 5 %}
{%- set distance_features = headroom_list_distance_features(headroom_get_bit_layout(ref('headroom_features'))) %}

with nearest_cells as (
    select * from {{ ref('headroom_nearest_cells') }}
    where is_class_anchor and not (select is_number from {{ ref('headroom_settings') }})
),

outcomes as (
    select outcome_id, outcome from {{ ref('headroom_outcomes') }}
),

cell_keys as (
    select * from {{ ref('headroom_cell_keys') }}
),

features as (
    select * from {{ ref('headroom_features') }}
    where is_binned and feature_id in ({{ distance_features | join(', ', attribute='feature_id') }})
),

feature_values as (
    select * from {{ ref('headroom_feature_values') }}
    where isfinite(number)
),

cell_pairs as (
    select cell_id, other_cell_id from nearest_cells
    where is_same_class and (select count(*) from features) >= {{ min_features }}
    qualify row_number() over (partition by cell_id order by neighbour_rank) <= {{ neighbour_count }}
),

cell_codes as (
    select cell_id, feature_id, {{ headroom_unpack_joined_field('features', 'code') }} as code
    from (select cell_id from cell_pairs union select other_cell_id from cell_pairs)
    inner join cell_keys using (cell_id)
    cross join features
),

-- Each number is scaled by its feature's resolution, which is the smallest gap between two values.
coordinates as (
    select
        cell_id,
        feature_id,
        number / nullif(greatest(min(gap) over feature, {{ relative_precision }} * max(abs(number)) over feature), 0) as coordinate
    from (
        select *, nullif(number - lag(number) over (partition by feature_id order by number), 0) as gap
        from cell_codes inner join feature_values using (feature_id, code)
    )
    window feature as (partition by feature_id)
),

deltas as materialized (
    select cell_pairs.*, feature_id, round(b.coordinate - a.coordinate)::bigint as delta
    from cell_pairs
    inner join coordinates as a using (cell_id)
    inner join coordinates as b using (feature_id)
    where cell_pairs.other_cell_id = b.cell_id
),

triples as (
    select
        cell_id, a.other_cell_id as a_id, b.other_cell_id as b_id, a.delta as a_delta, b.delta as b_delta,
        log2(greatest(1, least(abs(a_delta), abs(b_delta), abs(a_delta - b_delta))))::integer as bits
    from deltas as a
    inner join deltas as b using (cell_id, feature_id)
    where a.other_cell_id < b.other_cell_id and (a_delta <> 0 or b_delta <> 0)
),

-- Three cells are collinear if they miss a straight line by no more than rounding. `bits` is the surprisal of that: the further
-- apart they are in a feature, the less likely. One feature is not counted, since any three points are collinear in one dimension.
collinear_anchors as (
    select distinct cell_id from (
        select cell_id from triples
        group by cell_id, a_id, b_id
        having
            sum(a_delta * a_delta) * sum(b_delta * b_delta) - sum(a_delta * b_delta) * sum(a_delta * b_delta)
            <= {{ max_squared_error }} * count(*) * greatest(sum(a_delta * a_delta), sum(b_delta * b_delta))
            and count_if(bits > 0) >= {{ min_features }}
            and sum(bits) - max(bits) >= {{ min_bits }}
    )
),

interpolated_classes as (
    select outcome_id, count(collinear_anchors.cell_id) as collinear_count, count(*) as anchor_count
    from nearest_cells
    left join collinear_anchors using (cell_id)
    where neighbour_rank = 1
    group by outcome_id
    qualify
        collinear_count >= {{ min_anchors }}
        and collinear_count / anchor_count >= {{ min_collinear_share }}
        and collinear_count / anchor_count >= {{ min_class_ratio }} * min((collinear_count + 1) / anchor_count) over ()
)

select
    'duplicates' as kind,
    'interpolated_classes' as detector,
    null::integer as feature_id,
    null::integer as other_feature_id,
    struct_pack(outcome_id, outcome) as details
from interpolated_classes
inner join outcomes using (outcome_id)
