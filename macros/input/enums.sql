{# The input with its low-cardinality text columns as enums, if it is large. Grouping holds 16 bytes for a
   text and 1 for an enum: without this, 100 million records spill 30 GB and still run out of memory.
   It changes no value, and costs one extra scan of those columns. #}
{% macro headroom_cast_to_enums(input) %}
    {% set records = headroom_rename_columns_by_position(input) %}
    {% if not headroom_is_building()
        or not run_query('select 1 from ' ~ records ~ ' limit 1 offset ' ~ headroom_get_budget('text_rows')) %}
        {{ return(input) }}
    {% endif %}

    {% set column_aliases = [] %}
    {% for column in input.columns %}{% do column_aliases.append('p' ~ column.position) %}{% endfor %}
    {% set is_low_cardinality = run_query(
        "select typeof(any_value(columns(*))) = 'VARCHAR' and count(distinct columns(*)) <= 1000"
        ~ ' from (select ' ~ column_aliases | join(', ') ~ ' from ' ~ records ~ ' limit 200000)'
    )[0] %}
    {% set enum_columns = zip(column_aliases, is_low_cardinality) | selectattr(1) | map('first') | list %}
    {% if not enum_columns %}
        {{ return(input) }}
    {% endif %}

    {% set value_lists = run_query(
        'select to_json(list_sort(list_filter(list(distinct columns(*))[:20002], lambda text: text is not null)))'
        ~ ' from (select ' ~ enum_columns | join(', ') ~ ' from ' ~ records ~ ')'
    )[0] %}
    {% set casts = [] %}
    {% for name, values in zip(enum_columns, value_lists) if 0 < fromjson(values) | length <= 20000 %}
        {% do casts.append(name ~ '::enum(' ~ headroom_quote_literals(fromjson(values)) ~ ') as ' ~ name) %}
    {% endfor %}
    {{ return(dict(input, sql='(select * replace (' ~ casts | join(', ') ~ ') from ' ~ records ~ ')') if casts else input) }}
{% endmacro %}
