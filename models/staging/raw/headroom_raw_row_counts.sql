{% do source('headroom', 'your_records') if headroom_is_standalone() %}
{% do headroom_declare_input_references() %}
{% set input = headroom_get_input(ref('headroom_settings')) %}

with row_counts as (
    {{ headroom_count_raw_rows(headroom_cast_to_enums(input), headroom_get_grain_columns(input)) }}
)

select * exclude (bad_count), {{ headroom_has_outcome(input) }} and records > 0 as is_kept
from row_counts
