{% set layout = headroom_get_bit_layout(ref('headroom_features')) -%}

-- Records by feature, bin and outcome: the contingency table of each single feature, from GROUPING SETS.
{{ headroom_count_by_feature(ref('headroom_cell_outcomes'), ref('headroom_cell_keys'), layout, 'bin') }}
