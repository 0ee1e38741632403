{% do source('headroom', 'your_records') if headroom_is_standalone() %}
{% do headroom_declare_input_references() %}
{% set input = headroom_get_input(ref('headroom_settings')) %}
{% set prediction_columns = input.columns | selectattr('role', 'eq', 'predictions') | list %}

{% if prediction_columns -%}
with row_counts as (
    {{ headroom_count_raw_rows(headroom_cast_to_enums(input), headroom_get_grain_columns(input) + prediction_columns) }}
)

select
    {%- for column in headroom_get_grain_columns(input) %}
    c{{ column.id }},
    {%- endfor %}
    {%- if input.probability_columns %}
    null::varchar as predicted_text,
    [
        {%- for column in input.probability_columns %}
        {{ headroom_normalize_text(headroom_cast_to_text(column)) }}{{ ',' if not loop.last }}
        {%- endfor %}
    ] as probability_texts,
    {%- else %}
    {{ headroom_cast_to_text(prediction_columns[0]) }} as predicted_text,
    null::varchar[] as probability_texts,
    {%- endif %}
    records,
    {{ headroom_has_outcome(input) }} and records > 0 as is_kept
from row_counts
{%- else -%}
-- headroom_predictions is not set.
select null::varchar as predicted_text, null::varchar[] as probability_texts, 0::bigint as records, false as is_kept
limit 0
{%- endif %}
