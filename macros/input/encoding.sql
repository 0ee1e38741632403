{# The kept rows of `raw_counts`, with spellings replaced by packed codes. `passthrough_columns` are copied.
   The joins come in materialized batches, since ordering 200 of them at once takes DuckDB 17 seconds. #}
{% macro headroom_encode_rows(layout, input, raw_counts, value_codes, outcome_scale, passthrough_columns) %}
    {%- set pack = headroom_get_sql_macro_name('pack') -%}
    {%- set roles = ['outcome', 'group', 'time', 'held_out'] -%}
    {%- set feature_column_ids = layout | map(attribute='column_id') | list -%}
    {%- set columns = [] -%}
    {%- for column in input.columns if column.id in feature_column_ids or column.role in roles + ['candidates'] or column.is_segment %}{% do columns.append(column) %}{% endfor -%}
    {%- set batches = columns | batch(20) | list -%}
    with joined0 as (select * from {{ raw_counts }} where is_kept)
    {%- for batch in batches %},
    joined{{ loop.index }} as {{ 'materialized' if not loop.last }} (
        select
            joined{{ loop.index0 }}.* exclude (c{{ batch | map(attribute='id') | join(', c') }}),
            {%- for column in batch %}
            s{{ column.id }}.code as code{{ column.id }}, s{{ column.id }}.code_field as code_field{{ column.id }}, s{{ column.id }}.bin_field as bin_field{{ column.id }},
            {#- A record with a missing entity key belongs to no entity. #}
            {{ 'case when s' ~ column.id ~ '.value is not null then s' ~ column.id ~ '.code + 1 end as entity_id,' if column.role == 'group' }}
            {{- 's' ~ column.id ~ '.number as outcome_value,' if column.role == 'outcome' }}
            {%- endfor %}
        from joined{{ loop.index0 }}
        {%- for column in batch %}
        {#- Fields are shifted once for each value, not once for each row. #}
        {%- set feature = layout | selectattr('column_id', 'eq', column.id) | first | default({'code_shift': 0, 'bin_shift': 0}) %}
        left join (
            select
                unnest(spellings) as spelling, code, value, number,
                {{ pack }}(code, {{ feature.code_shift }}) as code_field, {{ pack }}(bin, {{ feature.bin_shift }}) as bin_field
            from {{ value_codes }} where column_id = {{ column.id }}
        ) as s{{ column.id }} on {{ headroom_cast_to_text(column) }} = s{{ column.id }}.spelling
        {%- endfor %}
    )
    {%- endfor %}
    select
        {%- for packing in ['code', 'bin'] %}
        {%- for word, features in layout | groupby(packing ~ '_word') %}
        {{ packing }}_field{{ features | map(attribute='column_id') | join(' | ' ~ packing ~ '_field') }} as {{ packing }}_word{{ word }},
        {%- endfor %}
        {%- endfor %}
        coalesce((outcome_value > halfway)::integer, code{{ headroom_get_column_by_role(input, 'outcome').id }}) + 1 as outcome_id,
        (outcome_value - outcome_mean) / outcome_spread as outcome_number,
        {%- for role in ['time', 'held_out'] %}
        {%- set column = headroom_get_column_by_role(input, role) %}
        {{ 'code' ~ column.id if column else 'null::integer' }} as {{ role }}_code,
        {%- endfor %}
        {%- set candidates = columns | selectattr('role', 'eq', 'candidates') | map(attribute='id') | join(', code') %}
        {{ '[code' ~ candidates ~ ']' if candidates else 'null' }}::integer[] as candidate_codes,
        {%- set segments = columns | selectattr('is_segment') | map(attribute='id') | join(', code') %}
        {{ '[code' ~ segments ~ ']' if segments else 'null' }}::integer[] as segment_codes,
        {{ 'null::integer as' if not headroom_get_column_by_role(input, 'group') }} entity_id,
        {{ passthrough_columns | join(', ') }}
    from joined{{ batches | length }}
    cross join {{ outcome_scale }}
{% endmacro %}
