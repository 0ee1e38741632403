{# Users' text enters SQL only through these macros. #}

{% macro headroom_quote_literal(value) -%}
    {{ return('null::varchar' if value is none else "'" ~ (value | string).replace("'", "''") ~ "'") }}
{%- endmacro %}


{% macro headroom_quote_literals(values) -%}
    {% for value in values %}{{ headroom.headroom_quote_literal(value) }}{{ ', ' if not loop.last }}{% endfor %}
{%- endmacro %}


{% macro headroom_quote_array(values) -%}
    [{{ headroom.headroom_quote_literals(values) }}]::varchar[]
{%- endmacro %}


{% macro headroom_quote_map(mapping, value_type) -%}
    map({{ headroom.headroom_quote_array(mapping.keys()) }}, {{ headroom.headroom_quote_array(mapping.values()) }}::{{ value_type }}[])
{%- endmacro %}


{% macro headroom_quote_identifier(name) -%}
    {{ return('"' ~ name.replace('"', '""') ~ '"') }}
{%- endmacro %}
