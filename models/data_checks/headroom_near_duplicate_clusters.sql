{#- There is a gap where the next neighbour is 1.15 times as far, and that spacing is 4 times the mean one (by chance, 1 in e^4). #}
{%- set min_distance_ratio = 1.15 %}
{%- set min_spacing_ratio = 4 %}
{#- The neighbours beyond the gap that represent what a new entity would be matched with. #}
{%- set outside_neighbours = 8 %}
{#- A cluster with a larger share of its class is a real pattern, not one entity. #}
{%- set max_class_share = 0.1 %}
{#- Over all anchors, clusters must raise the share of neighbours with the same class by ten points, and 30 anchors must have one. #}
{%- set min_agreement_gain = 0.1 %}
{%- set min_anchors = 30 %}
{#- The error rate is the share of neighbours with another class. Values on a grid have gaps too, but there it only about doubles
    across a gap, and stays well below that of a random record. Beyond an entity's gap it rises much further. #}
{%- set max_inside_error_ratio = 0.3 %}
{%- set min_outside_error_ratio = 0.6 %}

with nearest_cells as (
    select * from {{ ref('headroom_nearest_cells') }}
    where is_class_anchor
),

classes as (
    select outcome_id, count(*) as class_cells, 1 - class_cells / sum(class_cells) over () as random_error_rate
    from {{ ref('headroom_cell_outcomes') }}
    group by outcome_id
),

-- Clusters need no finding of their own where their cause is known.
known_causes as (
    select detector from {{ ref('headroom_entity_columns') }}
    union all
    select detector from {{ ref('headroom_interpolated_classes') }}
    union all
    select detector from {{ ref('headroom_column_leaks') }}
    where details.is_whole_class
    union all
    select detector from {{ ref('headroom_number_leaks') }}
),

-- Among independent records, the ratio of successive distances shrinks with the rank. `spacing` has the same mean at every
-- rank and every density, so spacings can be compared.
spacings as (
    select
        *,
        (1 + lead(distance) over (partition by cell_id order by neighbour_rank)) / (1 + distance) as distance_ratio,
        neighbour_rank * ln(distance_ratio) as spacing
    from nearest_cells
),

-- An entity appears as a few close neighbours, followed by an unusually large spacing.
gaps as (
    select cell_id, random_error_rate, arg_max(neighbour_rank, (distance_ratio, neighbour_rank)) as gap_rank
    from (
        select *, (sum(spacing) over anchor - spacing) / count(spacing) over anchor as mean_spacing
        from spacings
        window anchor as (partition by cell_id)
    )
    inner join classes using (outcome_id)
    where
        distance_ratio >= {{ min_distance_ratio }}
        and spacing >= {{ min_spacing_ratio }} * mean_spacing
        and neighbour_rank <= {{ max_class_share }} * class_cells
    group by cell_id, random_error_rate
),

clusters as (
    select
        gap_rank,
        random_error_rate,
        avg((not is_same_class)::integer) filter (where neighbour_rank <= gap_rank) as inside_error_rate,
        avg((not is_same_class)::integer) filter (where neighbour_rank - gap_rank between 1 and {{ outside_neighbours }})
            as outside_error_rate
    from nearest_cells
    inner join gaps using (cell_id)
    group by cell_id, gap_rank, random_error_rate
)

select
    'entity' as kind,
    'near_duplicate_clusters' as detector,
    null::integer as feature_id,
    null::integer as other_feature_id,
    struct_pack(cluster_size := 1 + quantile_disc(gap_rank, 0.5)) as details
from clusters
where not exists (select 1 from known_causes)
having
    count(*) >= {{ min_anchors }}
    and sum(outside_error_rate - inside_error_rate) >= {{ min_agreement_gain }} * (select count_if(neighbour_rank = 1) from nearest_cells)
    and sum(inside_error_rate) <= {{ max_inside_error_ratio }} * sum(outside_error_rate)
    and sum(outside_error_rate) >= {{ min_outside_error_ratio }} * sum(random_error_rate)
