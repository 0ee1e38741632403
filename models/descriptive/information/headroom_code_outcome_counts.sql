{% set layout = headroom_get_bit_layout(ref('headroom_features')) -%}
{% set binned_features = layout | selectattr('is_binned') | list -%}

-- Records by feature, exact value and outcome, for the features that headroom_bin_outcome_counts has in quantile bins.
{{ headroom_count_by_feature(ref('headroom_cell_outcomes'), ref('headroom_cell_keys'), binned_features or layout[:1], 'code') }}
{{ 'limit 0' if not binned_features }}
