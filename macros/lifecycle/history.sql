{# One table holds the builds of every name, and each results' schema shows it as the view `history`. #}
{% macro headroom_get_history_relation() %}
    {{ return(headroom.headroom_get_named_store_relation(none, 'history')) }}
{% endmacro %}


{# Selects the history so far. Before the first build it has no rows, and only the select list `columns`. #}
{% macro headroom_select_earlier_builds(columns) -%}
    {%- set history = headroom.headroom_get_history_relation() -%}
    select * from (select {{ columns }} limit 0)
    {%- if execute and adapter.get_relation(target.database, history.schema, history.identifier) %}
    union all by name select * from {{ history.replace_path(database=target.database) }}
    {%- endif %}
{%- endmacro %}


{# Part of the publishing transaction. A partial build that keeps `run` is the same build, and adds no row. #}
{% macro headroom_extend_history() %}
    {% set this_build = headroom_get_work_relation('headroom_history') %}
    create schema if not exists {{ headroom_get_history_relation().without_identifier() }};
    create or replace table {{ headroom_get_history_relation() }} as
    select * from ({{ headroom_select_earlier_builds('* from ' ~ this_build) }})
    where (name, built_at) is distinct from (select (name, built_at) from {{ this_build }} limit 1)
    union all by name
    select * from {{ this_build }}
    order by built_at, name, metric;
{% endmacro %}
