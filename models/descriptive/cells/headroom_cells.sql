{{ config(materialized='headroom_view') }}
{% set relations = {
    'cell_totals': ref('headroom_cell_totals'),
    'cell_outcomes': ref('headroom_cell_outcomes'),
    'cell_keys': ref('headroom_cell_keys'),
    'features': ref('headroom_features'),
    'feature_values': ref('headroom_feature_values'),
    'outcomes': ref('headroom_outcomes'),
} -%}

-- The GROUP BY that makes the cells is in headroom_cell_outcomes. This view decodes their feature values.
{{ headroom_select_cells(relations.get) }}
