{% macro headroom_check_result_names() %}
    {% for name, kind, is_signed in headroom_list_schema_relations(headroom_get_result_relation('run')) if not is_signed %}
        {% if graph.nodes.get('model.headroom.headroom_' ~ name | lower, {}).get('access') == 'public' %}
            {% do headroom_raise_setting_error('database', 'it holds a ' ~ kind ~ ' "' ~ name ~ '" that Headroom did not make, '
                ~ 'and a result needs that name. Rename it, or choose another database.') %}
        {% endif %}
    {% endfor %}
{% endmacro %}


{# Replaces all the results in one transaction. Views and macros name no database, so it must be the current one. #}
{% macro headroom_publish() %}
    {% set search_path = run_query("select current_setting('search_path')")[0][0] %}
    {% set public_models, store_queries = headroom_list_public_models(), headroom_get_store_queries() %}
    {% set results, manifest = headroom_get_result_relation('run'), headroom_get_store_relation('manifest') %}
    {% set views = {'cells': headroom_select_cells(headroom_get_store_relation), 'history': 'from ' ~ headroom_get_history_relation()} %}
    {% set script %}
        use {{ headroom_quote_identifier(target.database) }}.main;
        begin transaction;
        create schema if not exists {{ results.without_identifier() }};
        create schema if not exists {{ manifest.without_identifier() }};
        {% for name, kind, is_signed in headroom_list_schema_relations(results) if is_signed and name in public_models %}
            drop {{ kind }} {{ results.replace_path(identifier=name) }};
        {% endfor %}

        {% for name, query in store_queries.items() %}
            create or replace table {{ manifest.replace_path(identifier=name) }} as {{ query }};
        {% endfor %}

        {{ headroom_extend_history() }}

        {% for name, node in public_models.items() %}
            {% set result, kind = results.replace_path(identifier=name) | string, 'view' if name in views else 'table' %}
            create {{ kind }} {{ result }} as {{ views.get(name) or 'from ' ~ api.Relation.create(node.database, node.schema, node.alias) }};
            comment on {{ kind }} {{ result }} is {{ headroom_quote_literal(node.description | trim ~ ' ' ~ headroom_get_signature()) }};
            {% for column in node.columns.values() %}
                comment on column {{ result }}."{{ column.name }}" is {{ headroom_quote_literal(column.description | trim) }};
            {% endfor %}
        {% endfor %}

        {{ headroom_publish_shell_macros() }}

        {#- Everything that belongs to this analysis. Results.save exports these objects and no others. #}
        create or replace table {{ manifest }} as
        select
            {{ headroom_quote_literal(results.schema) }} as schema_name,
            unnest({{ headroom_quote_array(public_models | list + headroom_get_shell_macros() | list) }}) as name
        union all
        select {{ headroom_quote_literal(manifest.schema) }}, unnest({{ headroom_quote_array(store_queries | list + ['manifest']) }});

        {#- A build that is stopped after the commit must not leave the old report beside the new results. #}
        {{ 'select ' ~ headroom_format_plugin_call('headroom_remove_report', headroom_build_report_request()) ~ ';' if headroom_has_report() }}
        commit;
        set search_path = {{ headroom_quote_literal(search_path or '') }};
    {% endset %}
    {% do headroom_execute_sql(script) %}
{% endmacro %}


{# The query of each table that `cells` and the shell's macros read, by its name in the store schema. #}
{% macro headroom_get_store_queries() %}
    {% set queries = {} %}
    {% for name in ['features', 'feature_values', 'outcomes', 'class_splits', 'cell_keys', 'cell_outcomes', 'cell_totals'] %}
        {% do queries.update({name: 'from ' ~ headroom_get_work_relation('headroom_' ~ name)}) %}
    {% endfor %}
    {% set spellings %}
        select feature_id, code, spellings
        from {{ headroom_get_work_relation('headroom_values') }}
        inner join {{ headroom_get_work_relation('headroom_features') }} using (column_id)
    {% endset %}
    {{ return(dict(queries, spellings=spellings)) }}
{% endmacro %}
