{% set layout = headroom_get_bit_layout(ref('headroom_features')) -%}
{% set max_rows = headroom_get_budget('neighbour_rows') -%}

-- The records that the neighbour analyses compare. Anchors are the flagged records that serve as queries.
with counts as (
    select count_id, cell_id, entity_id, records, is_flag
    from {{ ref('headroom_counts') }}
    inner join (select outcome_id, is_flag from {{ ref('headroom_outcomes') }}) using (outcome_id)
    -- A number outcome has no flagged class.
    where outcome_number is null
),

cell_words as (
    select cell_id, {{ headroom_repeat_per_word(layout, 'bins[#] as word#') }} from {{ ref('headroom_cell_keys') }}
),

-- Flagged and other records are subsampled separately, so that a rare class is kept in full.
pool_shares as (
    select is_flag, case when count(*) > {{ max_rows }} then {{ max_rows }} / sum(records) else 1 end as pool_share
    from counts
    group by is_flag
),

-- Materialized, or DuckDB would evaluate the draw again for each filter on it.
sampled_counts as materialized (
    select * replace ({{ headroom_sample_binomial('records', 'pool_share', 'neighbour pool') }} as records)
    from counts
    inner join pool_shares using (is_flag)
),

anchor_budget as (
    select
        {{ headroom_get_budget('neighbour_pairs') }} / count(*) / {{ headroom_get_distance_cost(layout) }} as max_anchors,
        case when count(*) filter (where is_flag) > max_anchors then max_anchors / sum(records) filter (where is_flag) else 1 end
            as anchor_share
    from sampled_counts
    where records > 0
)

select
    entity_id,
    is_flag,
    records,
    case when is_flag then {{ headroom_sample_binomial('records', 'anchor_share', 'anchors') }} else 0 end as anchors,
    pool_share,
    anchor_share,
    {{ headroom_repeat_per_word(layout, 'word#') }},
    {{ headroom_compute_bit_planes(layout) }}
from sampled_counts
inner join cell_words using (cell_id)
cross join anchor_budget
where records > 0
