{# One row for each row of the input, with its row_number from 1, its id, its records, and the columns of headroom_count_raw_rows.
   A join may reorder the rows, so they are numbered before any related table is joined. #}
{% macro headroom_select_numbered_rows(input) %}
    {%- set unjoined = input.get('unjoined', input) -%}
    {%- set rows = headroom_rename_columns_by_position(unjoined) -%}
    {%- set id = 'p' ~ input.id_column.position -%}
    {%- set count = headroom_get_column_by_role(input, 'count') -%}
    {#- As in test_predictions, a text file's keys become integers unless that changes one such as 007. #}
    {%- set id_type = headroom_infer_lossless_type(rows, id ~ '::varchar', ['bigint']) if input.is_text -%}
    select
        {%- for column in headroom_get_grain_columns(input) %}
        {{ unjoined.derived_fields[column.position - unjoined.width - 1] if column.is_derived else 'records.p' ~ column.position }} as c{{ column.id }},
        {%- endfor %}
        records.row_number,
        records.{{ id }}{{ '::' ~ id_type if id_type }} as id,
        {{ 'try_cast(' ~ headroom_normalize_count(input, 'records.p' ~ count.position) ~ ' as double)' if count else 1 }}::bigint as records
    from (select *, row_number() over () as row_number from {{ rows }}) as records {{ unjoined.get('joins', '') }}
{% endmacro %}
