{# The table with each INTERVAL column in seconds. This must precede any GROUP BY, where 360 days equal 1 year. #}
{% macro headroom_convert_intervals(table) %}
    {% set names, replacements = [], [] %}
    {% for name, type in zip(table.columns, table.types) if type == 'INTERVAL' %}
        {% do names.append(name) %}
        {% do replacements.append('epoch(' ~ headroom_quote_identifier(name) ~ ') as ' ~ headroom_quote_identifier(name)) %}
    {% endfor %}
    {{ return(dict(
        table,
        sql='(select * replace (' ~ replacements | join(', ') ~ ') from ' ~ table.sql ~ ')',
        duration_columns=table.duration_columns | default([]) + names
    ) if names else table) }}
{% endmacro %}
