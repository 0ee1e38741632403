{# Calls a function of src/headroom/runtime/plugin.py, which only the stand-alone profiles load. #}
{% macro headroom_call_plugin(function, request) %}
    {% set response = fromjson(run_query('select ' ~ headroom_format_plugin_call(function, request))[0][0]) %}
    {% if response.error %}
        {% do exceptions.raise_fail_fast_error(response.error) %}
    {% endif %}
    {{ return(response) }}
{% endmacro %}


{% macro headroom_format_plugin_call(function, request) %}
    {{ return(function ~ '(' ~ headroom_quote_literal(tojson(request)) ~ ')') }}
{% endmacro %}
