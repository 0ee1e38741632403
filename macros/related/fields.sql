{# Reading the columns that a join needs, from the records or from a related table.

   A field is {name, position, kind, sql, plain_sql, reading}. `kind` is number, date or category. `sql` is its cleaned value in a
   build, where a date is in seconds. `plain_sql` is the same for related_queries, without the lookup of cleaned spellings. #}

{# A table of raw values. Stand-alone, it is in the temporary database. #}
{% macro headroom_get_related_relation(name) %}
    {{ return('headroom_raw_input.main.' ~ name if headroom_is_standalone() else headroom_get_work_relation(name) | string) }}
{% endmacro %}


{# The kind that a SQL type settles, or none if the values must be parsed. #}
{% macro headroom_get_type_kind(type) %}
    {% if modules.re.fullmatch('U?(TINY|SMALL|BIG|HUGE)INT|U?INTEGER|FLOAT|DOUBLE|BOOLEAN|DECIMAL\\([\\d,]+\\)', type) %}
        {{ return('number') }}
    {% endif %}
    {{ return('date' if modules.re.fullmatch('DATE|TIMESTAMP[A-Z_ ]*', type) else none) }}
{% endmacro %}


{# Returns {fields, from_sql}. `fields` has the columns of `table` at `positions` and the keys at key_positions, as two lists.
   Text is cleaned as the records' values are, into the table `lookup`, and so are the keys at parsed_key_positions. #}
{% macro headroom_read_fields(table, positions, key_positions, parsed_key_positions, lookup) %}
    {% set parsed_positions = parsed_key_positions | list %}
    {% for position in positions if not headroom_get_type_kind(table.types[position - 1]) and position not in parsed_positions %}
        {% do parsed_positions.append(position) %}
    {% endfor %}
    {% set profiles = headroom_create_spelling_lookup(table, parsed_positions | unique | list, lookup) if parsed_positions else {} %}
    {% set values, keys = [], [] %}
    {% for position in positions %}
        {% do values.append(headroom_describe_value_field(table, position, profiles.get(position))) %}
    {% endfor %}
    {% for position in key_positions %}
        {% do keys.append(headroom_describe_key_field(table, position, profiles[position] if position in parsed_key_positions else none)) %}
    {% endfor %}
    {% set from_sql %}
        {{ headroom_rename_columns_by_position(table) }}
        {%- for position in profiles %}
        left join (from {{ lookup }} where column_id = {{ position }}) as s{{ position }} on p{{ position }}::varchar = s{{ position }}.spelling
        {%- endfor %}
    {% endset %}
    {{ return({'value_fields': values, 'key_fields': keys, 'from_sql': from_sql}) }}
{% endmacro %}


{# Stores the cleaned value of each spelling in the columns at `positions`, and returns {kind, reading} by position. #}
{% macro headroom_create_spelling_lookup(table, positions, lookup) %}
    {% set input_columns %}(
        select
            unnest({{ positions }}) as column_id,
            ({{ headroom_quote_array(table.columns) }})[column_id] as name,
            'feature' as role,
            false as is_categorical
    ){% endset %}
    {% set spelling_counts %}
        {%- for position in positions %}
        select {{ position }} as column_id, coalesce(p{{ position }}::varchar, '') as spelling, count(*) as records
        from {{ headroom_rename_columns_by_position(table) }} group by all
        {{ 'union all' if not loop.last }}
        {%- endfor %}
    {% endset %}
    {% set input = dict(table, is_number=false) %}
    {% do headroom_execute_sql('create or replace table ' ~ lookup ~ ' as ' ~ headroom_parse_spellings(input, spelling_counts, input_columns)) %}
    {% set script %}
        create or replace table {{ lookup }} as
        select column_id, spelling, value_key, reading,
            bool_and(lower(value_key) in ('true', 'false')) over (partition by column_id) is true as is_boolean,
            if(is_boolean or keyed.kind = 'time', 'number', keyed.kind) as kind,
            case when is_boolean then (lower(value_key) = 'true')::double when isfinite(keyed.number) then keyed.number end as number
        from ({{ headroom_key_spellings(input, lookup, input_columns) }}) as keyed
    {% endset %}
    {% do headroom_execute_sql(script) %}
    {% set profiles = {} %}
    {% for position in positions %}{% do profiles.update({position: {'kind': 'category', 'reading': none}}) %}{% endfor %}
    {% for position, kind, reading in run_query('select column_id, min(kind), min(reading) from ' ~ lookup ~ ' group by column_id') %}
        {% do profiles.update({position | int: {'kind': kind, 'reading': reading}}) %}
    {% endfor %}
    {{ return(profiles) }}
{% endmacro %}


{# `profile` is that of headroom_create_spelling_lookup, or none for a column that is not parsed. #}
{% macro headroom_describe_value_field(table, position, profile) %}
    {% set name, type = table.columns[position - 1], table.types[position - 1] %}
    {% set type_kind = headroom_get_type_kind(type) %}
    {% set kind = type_kind or profile.kind %}
    {% if kind == 'category' %}
        {% set template = "nullif(lower(trim(%(column)s::varchar)), '')" if table.is_text else "nullif(%(column)s::varchar, '')" %}
    {% elif kind == 'date' %}
        {% set template = 'epoch(%(column)s)' if type_kind else 'epoch(try_cast(%(column)s as timestamp))' %}
    {% elif type in ['FLOAT', 'DOUBLE'] %}
        {% set template = 'if(isfinite(%(column)s), %(column)s::double, null)' %}
    {% else %}
        {% set template = '%(column)s::double' if type_kind else 'try_cast(%(column)s as double)' %}
    {% endif %}
    {{ return({
        'name': name, 'position': position, 'kind': kind, 'reading': profile.reading if profile else none,
        'sql': template % {'column': 'p' ~ position} if type_kind else 's' ~ position ~ ('.value_key' if kind == 'category' else '.number'),
        'plain_sql': template % {'column': headroom_quote_identifier(name)},
    }) }}
{% endmacro %}


{# A key that is not parsed has a type that compares exactly with the other table's. #}
{% macro headroom_describe_key_field(table, position, profile) %}
    {% set name = table.columns[position - 1] %}
    {% if not profile %}
        {% set template = "nullif(%s, '')" if table.types[position - 1] == 'VARCHAR' else '%s' %}
    {% elif profile.kind == 'date' %}
        {% set template = 'try_cast(%s as timestamp)::varchar' %}
    {% else %}
        {% set text = 'lower(trim(%s::varchar))' if table.is_text else '%s::varchar' %}
        {% set template = 'nullif(regexp_replace(' ~ text ~ ", '^(-?\\d+)\\.0+$', '\\1'), '')" %}
    {% endif %}
    {{ return({
        'name': name, 'position': position, 'reading': profile.reading if profile else none,
        'sql': 's' ~ position ~ '.value_key' if profile else template % ('p' ~ position),
        'plain_sql': template % headroom_quote_identifier(name),
    }) }}
{% endmacro %}


{# Returns the names of the `fields` that identify a row of the related table, or of another. from_sql is that of headroom_read_fields. #}
{% macro headroom_find_identifier_fields(fields, from_sql) %}
    {% set names = [] %}
    {% for field in fields %}
        {% set query %}
            with field_values as not materialized (select {{ field.sql if field.kind == 'number' else 'null::double' }} as number from {{ from_sql }})
            select
                {{ headroom_is_named_like_a_key(headroom_quote_literal(field.name)) }},
                count(number) >= {{ headroom_get_related_constant('min_identifier_values') }} and bool_and(number = floor(number)) and (
                    min(number) >= {{ headroom_get_related_constant('min_long_identifier') }}
                    or (max(number) - min(number) + 1) / count(number)
                    between {{ headroom_get_related_constant('min_unique_share') }} and {{ headroom_get_related_constant('max_identifier_range_factor') }}
                )
            from field_values
        {% endset %}
        {% set is_named_like_a_key, has_key_range = run_query(query)[0] %}
        {% set is_unique = 'count(distinct %s) >= %s * count(%s)' % (field.sql, headroom_get_related_constant('min_unique_share'), field.sql) %}
        {% if is_named_like_a_key or (has_key_range and run_query('select ' ~ is_unique ~ ' from ' ~ from_sql)[0][0]) %}
            {% do names.append(field.name) %}
        {% endif %}
    {% endfor %}
    {{ return(names) }}
{% endmacro %}
