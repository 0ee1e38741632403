{# Users' text enters Spark's SQL only through these macros. Spark's escapes differ from DuckDB's. #}

{% macro headroom_quote_spark_literal(value) %}
    {{ return("'" ~ value.replace('\\', '\\\\').replace("'", "\\'") ~ "'") }}
{% endmacro %}


{% macro headroom_quote_spark_identifier(name) %}
    {{ return('`' ~ name.replace('`', '``') ~ '`') }}
{% endmacro %}


{% macro headroom_quote_spark_identifiers(names) %}
    {% set quoted = [] %}
    {% for name in names %}
        {% do quoted.append(headroom_quote_spark_identifier(name)) %}
    {% endfor %}
    {{ return(quoted) }}
{% endmacro %}
