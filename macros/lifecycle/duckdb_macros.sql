{# DuckDB macros that keep hashing and bit packing out of the compiled models. They live in the work
   schema, and DuckDB expands them before it plans a query, so they add no cost per row. #}
{% macro headroom_define_sql_macros(seed) %}
    begin transaction;
    create schema if not exists {{ headroom_get_work_relation('headroom_settings').without_identifier() }};
    {{ headroom_define_sampling(seed) }}
    {{ headroom_define_packing() }}
    commit;
{% endmacro %}


{# Stand-alone, the name leaves out the database, so that a work view survives renaming the file. #}
{% macro headroom_get_sql_macro_name(name) -%}
    {%- if execute -%}
        {{ headroom_get_work_relation('headroom_settings').without_identifier().include(database=not headroom_is_standalone()) }}.
    {%- endif %}headroom_{{ name }}
{%- endmacro %}
