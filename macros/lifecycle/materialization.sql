{# Replaces a work table in one statement. dbt's own table materialization renames and backs up,
   which takes longer than most of these models. Publishing is what keeps the results consistent. #}
{% materialization headroom_table, adapter='duckdb', supported_languages=['sql', 'python'] %}
    {{ return(headroom_replace_relation('table')) }}
{% endmaterialization %}


{# For a long result that is read once, and would only enlarge the database. #}
{% materialization headroom_view, adapter='duckdb' %}
    {{ return(headroom_replace_relation('view')) }}
{% endmaterialization %}


{% macro headroom_replace_relation(kind) %}
    {% set relation = this.incorporate(type=kind) %}
    {% if model.language == 'python' %}
        {% do headroom_execute_sql('drop table if exists ' ~ relation) %}
    {% endif %}
    {% call statement('main', auto_begin=false, language=model.language) -%}
        {%- if model.language == 'python' -%}
            {{ create_table_as(false, relation, compiled_code, 'python') }}
        {%- else -%}
            create or replace {{ kind }} {{ relation }} as {{ compiled_code }}
        {%- endif -%}
    {%- endcall %}
    {{ return({'relations': [relation]}) }}
{% endmacro %}
