{# The relations of a build, for the hooks, which cannot call ref(). #}

{# Returns a model's table under the alias that the user's project gives it, or another table in the work schema. #}
{% macro headroom_get_work_relation(name) %}
    {% set node = graph.nodes.get('model.headroom.' ~ name) or dict(graph.nodes['model.headroom.headroom_settings'], alias=name) %}
    {{ return(api.Relation.create(node.database, node.schema, node.alias)) }}
{% endmacro %}


{% macro headroom_get_analysis_name() %}
    {% set name = headroom_get_var('name', none) %}
    {{ return(none if name is none else name | string | lower) }}
{% endmacro %}


{% macro headroom_get_result_relation(table) %}
    {{ return(headroom_get_named_result_relation(headroom_get_analysis_name(), table)) }}
{% endmacro %}


{% macro headroom_get_named_result_relation(analysis, table) %}
    {% set suffix = '_headroom_' ~ analysis if analysis else '' if headroom.headroom_is_standalone() else '_headroom' %}
    {{ return(api.Relation.create(target.database, target.schema ~ suffix, table)) }}
{% endmacro %}


{# The store schema holds the counts that `cells` and the shell's macros read. Its relations name no
   database, so that they keep working when the file is renamed. #}
{% macro headroom_get_store_relation(table) %}
    {{ return(headroom_get_named_store_relation(headroom_get_analysis_name(), table)) }}
{% endmacro %}


{% macro headroom_get_named_store_relation(analysis, table) %}
    {{ return(api.Relation.create(none, target.schema ~ '_headroom' ~ ('_' ~ analysis if analysis else '') ~ '_store', table)) }}
{% endmacro %}


{# Ends the comment of everything published, so that Headroom knows what it may replace. #}
{% macro headroom_get_signature() %}
    {{ return('Made by Headroom.') }}
{% endmacro %}


{# Returns rows of (name, 'table' or 'view', is_signed) for what the schema of `relation` holds now. #}
{% macro headroom_list_schema_relations(relation) %}
    {% set query %}
        select name, kind, coalesce(ends_with(comment, '{{ headroom_get_signature() }}'), false) as is_signed
        from (
            select database_name, schema_name, table_name as name, 'table' as kind, comment from duckdb_tables()
            union all
            select database_name, schema_name, view_name, 'view', comment from duckdb_views()
        )
        where database_name = {{ headroom_quote_literal(relation.database) }}
            and lower(schema_name) = lower({{ headroom_quote_literal(relation.schema) }})
    {% endset %}
    {{ return(run_query(query).rows) }}
{% endmacro %}


{% macro headroom_execute_sql(sql) %}
    {% call statement(auto_begin=false) %}{{ sql }}{% endcall %}
{% endmacro %}
