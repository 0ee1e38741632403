{# The shared GROUP BY, under the user's column names. A column that is not in use stays, empty,
   so that the settings that name it hold for both steps. The count is text, so that a bad one
   reaches DuckDB's check. #}
{% macro headroom_count_spark_rows(input) %}
    {%- set kept = input.columns | rejectattr('role', 'eq', 'count') | list -%}
    {%- set ids = dict(zip(kept | map(attribute='name'), kept | map(attribute='id'))) -%}
    {%- set count = headroom_get_spark_count_column(input) -%}
    select
        {%- for name in input.names if name != count %}
        {{ 'c' ~ ids[name] if name in ids else 'cast(null as string)' }} as {{ headroom_quote_spark_identifier(name) }},
        {%- endfor %}
        coalesce(bad_count, cast(records as string)) as {{ headroom_quote_spark_identifier(count) }}
    from ({{ headroom_count_raw_rows(input, kept) }})
{% endmacro %}
