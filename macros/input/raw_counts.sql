{# The one pass over the records: a plain GROUP BY. The column with id 3 comes out as c3. #}
{% macro headroom_count_raw_rows(input, columns) %}
    {%- set count = headroom_get_column_by_role(input, 'count') -%}
    {%- set weight = 'try_cast(' ~ headroom_normalize_count(input, 'p' ~ count.position) ~ ' as double)' if count -%}
    {%- set is_valid_count = headroom_is_valid_count(weight) if count -%}
    -- The one pass over the records. p3 is the table's third column, and c3 is the column whose column_id is 3.
    select
        {%- for column in columns %}
        p{{ column.position }} as c{{ column.id }},
        {%- endfor %}
        {%- if count %}
        cast(least(sum(case when {{ is_valid_count }} then cast({{ weight }} as bigint) else 0 end), {{ headroom_get_limit('records') + 1 }}) as bigint) as records,
        min(case when {{ is_valid_count }} then null else coalesce(cast(p{{ count.position }} as string), '') end) as bad_count,
        {%- else %}
        count(*) as records,
        cast(null as string) as bad_count,
        {%- endif %}
        count(*) as source_rows
    from {{ headroom_rename_columns_by_position(input) }}
    group by {% for column in columns %}p{{ column.position }}{{ ', ' if not loop.last }}{% endfor %}
{% endmacro %}


{% macro headroom_is_valid_count(number) -%}
    {{ number }} between 0 and 1e15 and {{ number }} = floor({{ number }})
{%- endmacro %}


{# A file's counts may be written 1,200 or 12,0. A count whose mark could be decimal or thousands is rejected. #}
{% macro headroom_normalize_count(input, column) -%}
    {%- set mark = input.is_text and (input.decimal_mark or ('.' if input.separator == ',')) -%}
    {%- set column = 'cast(' ~ column ~ ' as string)' -%}
    {%- if mark -%}
        case when {{ headroom_match_decimal_mark(headroom_normalize_typography(column), mark) }}
            then translate({{ headroom_normalize_typography(column) }}, {{ headroom_quote_literal(".,' " if mark == '.' else ",.' ") }}, '.')
            else {{ column }}
        end
    {%- elif input.is_text -%}
        regexp_replace(regexp_replace({{ headroom_normalize_typography(column) }}, '(\d)['' ](\d{3})', '\1\2', 'g'), ',00?$', '')
    {%- else -%}
        {{ column }}
    {%- endif -%}
{%- endmacro %}


{# The user's table with its columns renamed p1, p2, ..., so that no user column name collides with an alias. #}
{% macro headroom_rename_columns_by_position(input) -%}
    {{ input.sql }} as records (p{{ range(1, input.width + 1) | join(', p') }})
{%- endmacro %}


{# The columns whose values make the grain of the counts. #}
{% macro headroom_get_grain_columns(input) %}
    {{ return(input.columns | rejectattr('role', 'in', ['count', 'predictions']) | list) }}
{% endmacro %}


{% macro headroom_cast_to_text(column) -%}
    coalesce(cast(c{{ column.id }} as varchar), '')
{%- endmacro %}


{# In a text file, NA and similar markers mean that the outcome is missing, unless the outcome is declared categorical.
   A numeric outcome is missing wherever there is no digit, as in "inf" or "unknown". `value` is the outcome's column,
   by default that of headroom_count_raw_rows. #}
{% macro headroom_has_outcome(input, value=none) -%}
    {%- set outcome = headroom_get_column_by_role(input, 'outcome') -%}
    {%- set value = value or 'c' ~ outcome.id -%}
    {%- set text = "coalesce(cast(" ~ value ~ " as varchar), '')" -%}
    {%- set missing_markers = headroom_get_missing_markers(among_classes=true) if input.is_text and not outcome.is_categorical else ['', 'nan'] -%}
    {%- set is_present = 'not list_contains(' ~ headroom_quote_array(missing_markers) ~ ', ' ~ headroom_normalize_text(text) ~ ')' -%}
    {%- if input.is_number -%}
        {#- Nearly every row has a distinct number, and casting each to text would be slow. #}
        case
            when isfinite(try_cast({{ value }} as double)) then true
            else {{ is_present }} and regexp_matches({{ text }}, '\p{Nd}')
        end
    {%- else -%}
        {{ is_present }}
    {%- endif -%}
{%- endmacro %}


{# One row for each spelling of each column, over the records that have an outcome. #}
{% macro headroom_count_raw_values(input, row_counts, prediction_counts) %}
    {%- for column in headroom_get_grain_columns(input) %}
    select {{ column.id }} as column_id, {{ headroom_cast_to_text(column) }} as spelling, sum(records)::bigint as records
    from {{ row_counts }} where is_kept group by all
    {{ 'union all' if not loop.last }}
    {%- endfor %}
    {%- for column in headroom_get_numeric_prediction_columns(input) %}
    union all
    select {{ column.id }}, predicted_text, sum(records)::bigint from {{ prediction_counts }} where is_kept group by all
    {%- endfor %}
{% endmacro %}


{# The user's predictions of a number are parsed like any other numeric column. #}
{% macro headroom_get_numeric_prediction_columns(input) %}
    {{ return(input.columns | selectattr('role', 'eq', 'predictions') | list if input.is_number else []) }}
{% endmacro %}


{% macro headroom_select_input_columns(input) %}
    select * from (values
        {%- for column in headroom_get_grain_columns(input) + headroom_get_numeric_prediction_columns(input) %}
        ({{ column.id }}, {{ headroom_quote_literal(column.name) }}, '{{ column.role }}', {{ column.is_feature }}, {{ column.is_requested }}, {{ column.is_categorical }}, {{ column.is_declared_text is true }}, {{ column.position }}, {{ column.name in input.unsaved_columns }}, {{ column.is_derived is true }}, {{ column.is_segment is true }}){{ ',' if not loop.last }}
        {%- endfor %}
    ) as columns (column_id, name, role, is_eligible_feature, is_requested, is_categorical, is_declared_text, column_position, is_unsaved, is_derived, is_segment)
{% endmacro %}
