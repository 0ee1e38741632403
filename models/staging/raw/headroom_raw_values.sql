{% set input = headroom_get_input(ref('headroom_settings')) %}
{% set spelling_counts = headroom_count_raw_values(input, ref('headroom_raw_row_counts'), ref('headroom_raw_prediction_counts')) %}

{{ headroom_parse_spellings(input, spelling_counts, headroom_select_input_columns(input)) }}
