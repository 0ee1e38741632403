{% set relations = {
    'cell_keys': ref('headroom_cell_keys'),
    'features': ref('headroom_features'),
    'feature_values': ref('headroom_feature_values'),
} -%}

with cell_totals as (
    select * from {{ ref('headroom_cell_totals') }}
),

cell_outcomes as (
    select * from {{ ref('headroom_cell_outcomes') }}
),

outcomes as (
    select outcome_id, outcome from {{ ref('headroom_outcomes') }}
),

-- Cells are ranked by size; for a number outcome, by squared error, cast to float so that rounding errors do not break ties.
largest as (
    select cell_id, records, mean, spread, coalesce(squared_error::float::double, records) as sort_key
    from cell_totals
    where is_mixed
    order by sort_key desc, cell_id asc
    limit {{ headroom_get_counting_constant('max_listed_cells') }}
),

cell_statistics as (
    select cell_id, min(outcome_number) as lowest, max(outcome_number) as highest, {{ headroom_count_entities() }} as entities
    from {{ ref('headroom_counts') }}
    semi join largest using (cell_id)
    group by cell_id
),

decoded_cells as (
    {{ headroom_describe_cells('largest', relations.get) }}
)

select
    cell_id,
    decoded_cells.records,
    outcome,
    case when outcome is not null then coalesce(cell_outcomes.records, 0) end as outcome_records,
    features,
    mean,
    spread,
    {{ headroom_convert_to_outcome_units('cell_statistics.lowest', is_level=true) }} as lowest,
    {{ headroom_convert_to_outcome_units('cell_statistics.highest', is_level=true) }} as highest,
    entities
from decoded_cells
inner join cell_statistics using (cell_id)
cross join {{ ref('headroom_outcome_scale') }}
left join outcomes on outcome is not null
left join cell_outcomes using (cell_id, outcome_id)
order by sort_key desc, cell_id asc, outcome_id asc
