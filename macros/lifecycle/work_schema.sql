{# Drops the work tables before a full build, so that none of an earlier version remains and the file's blocks
   are reused. Where a project puts the models among its own tables, only the models' own names are dropped. #}
{% macro headroom_clear_work_schema() %}
    {% set work = headroom_get_work_relation('headroom_settings') %}
    {% set is_own_schema = work.schema.endswith('headroom_work') %}
    {% set aliases = [] %}
    {% for node_id in graph.nodes if node_id.startswith('seed.' if is_own_schema else 'model.headroom.') %}
        {% do aliases.append(graph.nodes[node_id].alias) %}
    {% endfor %}
    {% set script %}
        begin transaction;
        {% for name, kind, _ in headroom_list_schema_relations(work) %}
            {% if ('headroom_' in name and name not in aliases if is_own_schema else name in aliases) %}
                drop {{ kind }} {{ work.without_identifier() }}.{{ headroom_quote_identifier(name) }};
                {% do adapter.cache_dropped(work.replace_path(identifier=name)) %}
            {% endif %}
        {% endfor %}
        commit;
    {% endset %}
    {% do headroom_execute_sql(script) %}
    {% do headroom_call_plugin('headroom_run_checkpoint', {}) if headroom_is_standalone() %}
{% endmacro %}


{# A build locks the work schema when it starts, and releases it when it publishes. A lock that is left gets the
   owner 'unknown', which means that the work tables may be of different inputs, and only a full build clears it. #}
{% macro headroom_lock_work_schema() %}
    {% set state = headroom_get_work_relation('headroom_work_lock') %}
    {% do headroom_execute_sql(
        'create schema if not exists ' ~ state.without_identifier() ~ ';'
        ~ 'create table if not exists ' ~ state ~ " as select null::varchar as fingerprints, 'unknown' as lock_owner;"
        ~ 'update ' ~ state ~ " set lock_owner = if(lock_owner is null, '" ~ invocation_id ~ "', 'unknown')"
    ) %}
{% endmacro %}


{# Not part of the publishing transaction, which can write to only one database. #}
{% macro headroom_release_work_schema() %}
    {% set fingerprints = headroom_quote_literal(tojson(headroom_compute_fingerprints())) if headroom_is_full_build() else 'fingerprints' %}
    {% do headroom_execute_sql('update ' ~ headroom_get_work_relation('headroom_work_lock') ~ ' set fingerprints = ' ~ fingerprints ~ ', lock_owner = null') %}
{% endmacro %}


{% macro headroom_is_input_unchanged() %}
    {% set state = run_query('select fingerprints, lock_owner from ' ~ headroom_get_work_relation('headroom_work_lock'))[0] %}
    {% set published = fromjson(state.fingerprints or '{}', {}) %}
    {{ return(state.lock_owner == invocation_id and dict(published, **headroom_compute_fingerprints()) == published) }}
{% endmacro %}


{# Hashes of the settings, of the input files, and of each pass over the records that this command made. #}
{% macro headroom_compute_fingerprints() %}
    {% set settings = headroom_get_all_settings() %}
    {% set relations = {'settings': '(select ' ~ headroom_quote_literal(settings | string) ~ ')'} %}
    {% set locations = {'records': settings.records, 'test_records': settings.test_records} %}
    {% for location in headroom_list_related_locations() %}{% do locations.update({'related ' ~ loop.index: location}) %}{% endfor %}
    {% for setting, location in locations.items() if headroom_can_name_files(location) %}
        {% set listing = 'select filename, size, last_modified from read_blob(%s)' %}
        {% do relations.update({setting: '(' ~ listing % headroom_quote_literal(location) ~ ' union ' ~ listing % headroom_quote_literal(location ~ '/**') ~ ')'}) %}
    {% endfor %}
    {% for name in ['headroom_raw_row_counts', 'headroom_raw_prediction_counts', 'headroom_test_rows'] if 'model.headroom.' ~ name in selected_resources %}
        {% do relations.update({name: headroom_get_work_relation(name)}) %}
    {% endfor %}
    {% set query %}
        select {% for relation in relations.values() %}(select sum(hash(*columns(*))) || ' sum' from {{ relation }}),{% endfor %}
    {% endset %}
    {{ return(dict(zip(relations, run_query(query)[0]))) }}
{% endmacro %}
