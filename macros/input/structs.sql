{# The table with each struct replaced by its fields, named by their paths, as in account.balance. #}
{% macro headroom_flatten_structs(table) %}
    {% set fields, structs = [], [] %}
    {% for name, type in zip(table.columns, table.types) %}
        {% if type.startswith('STRUCT') and type.endswith(')') %}
            {% do structs.append(name) %}
            {% do fields.append('unnest(struct_pack(' ~ headroom_quote_identifier(name) ~ ' := p' ~ loop.index
                ~ '), recursive := true, keep_parent_names := true)') %}
        {% else %}
            {% do fields.append('p' ~ loop.index ~ ' as ' ~ headroom_quote_identifier(name)) %}
        {% endif %}
    {% endfor %}
    {% if not structs %}
        {{ return(table) }}
    {% endif %}
    {% set records = headroom_rename_columns_by_position({'sql': table.sql, 'width': fields | length}) %}
    {{ return(dict(table, **headroom_describe_relation('(select ' ~ fields | join(', ') ~ ' from ' ~ records ~ ')'))) }}
{% endmacro %}


{# The catalogue would give a view's columns as they were when it was made. #}
{% macro headroom_describe_relation(sql) %}
    {% set description = run_query('describe select * from ' ~ sql) %}
    {{ return({'sql': sql, 'columns': description.columns[0].values() | list, 'types': description.columns[1].values() | list}) }}
{% endmacro %}
