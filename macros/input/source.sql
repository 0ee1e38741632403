{# Returns the input that headroom_settings has stored. Until that table exists (while dbt parses, or compiles a fresh clone)
   it returns a placeholder with one feature, which keeps the models compilable. #}
{% macro headroom_get_input(settings_relation) %}
    {% if headroom_is_building() or (execute and load_relation(settings_relation)) %}
        {#- render() bypasses the filter of --empty. The table of an earlier version has no `input` column. #}
        {% for row in run_query("select json_extract_string(to_json(settings), 'input') from " ~ settings_relation.render() ~ ' as settings') if row[0] %}
            {{ return(fromjson(row[0])) }}
        {% endfor %}
    {% endif %}
    {{ return(headroom_describe_input(
        {'sql': '(select 1, 1)', 'columns': ['outcome', 'feature']}, dict(headroom_get_default_settings(), outcome='outcome'), none
    )) }}
{% endmacro %}


{# Validates the settings, opens the user's table, and determines column roles and the task type. Only headroom_settings calls it. #}
{% macro headroom_resolve_input() %}
    {% set settings = headroom_get_all_settings() %}
    {% do headroom_check_settings(settings) %}
    {% do headroom_check_duckdb_settings() %}
    {% set opened = headroom_open_table(settings, 'records') %}
    {% set source_name = settings.source or opened.name %}
    {% set table = headroom_resample_external_counts(headroom_convert_intervals(headroom_flatten_structs(opened))) %}
    {% set settings = headroom_add_count_setting(settings, table.columns) %}
    {% set input = headroom_describe_checked_input(table, settings, source_name) if settings.test_records is none
        else headroom_add_test_records(table, opened.columns, settings, source_name) %}
    {{ return(headroom_add_related_tables(input, settings)) }}
{% endmacro %}


{% macro headroom_describe_checked_input(table, settings, source_name) %}
    {% set input = headroom_describe_input(table, settings, source_name) %}
    {{ return(dict(input, is_number=headroom_check_outcome(input))) }}
{% endmacro %}


{# The query of a file can contain values of the records, such as partition keys. A view in the temporary database keeps
   them out of the stored input. #}
{% macro headroom_create_records_view(table, view_name) %}
    {% set view = 'headroom_raw_input.main.' ~ headroom_quote_identifier(view_name) %}
    {% do headroom_execute_sql('create or replace view ' ~ view ~ ' as from ' ~ table.sql) %}
    {{ return(dict(table, sql=view)) }}
{% endmacro %}


{# Returns the input as a dictionary that survives JSON: names that YAML parsed as dates or booleans are already matched. #}
{% macro headroom_describe_input(table, settings, source_name) %}
    {% set columns = headroom_assign_roles(table.columns, dict(settings, categorical=settings.categorical + table.code_columns | default([]))) %}
    {% set names = columns | map(attribute='name') | list %}
    {% set id_name = headroom_find_columns(table.columns, 'id', [settings.id]) | first | default(none) %}
    {{ return({
        'source': source_name,
        'sql': table.sql,
        'width': table.columns | length,
        'columns': columns,
        'column_names': table.columns if settings.related else none,
        'id_column': none if id_name is none else {'name': id_name, 'position': table.columns.index(id_name) + 1},
        'is_test_text': false,
        'missing_test_columns': [],
        'unlabelled_sql': none,
        'is_number': false,
        'is_text': table.is_text | default(false),
        'separator': table.separator | default(none),
        'decimal_mark': settings.read_options.get('decimal'),
        'date_order': settings.read_options.get('date_order'),
        'unsaved_columns': table.unsaved_columns | default([]),
        'duration_columns': table.duration_columns | default([]),
        'skipped_rows': table.skipped_rows | default({}),
        'notes': table.notes | default([]),
        'sample_share': table.sample_share | default(1),
        'sampled_from': table.sampled_from | default(none),
        'flag': none if settings.flag is none else {'text': settings.flag | string, 'spellings': headroom_list_spellings(settings.flag)},
        'probability_columns': headroom_list_probability_columns(columns, settings.predictions),
        'checked': headroom_resolve_checked_names(names, settings),
        'candidate_groups': headroom_resolve_candidate_groups(names, settings.candidates),
        'seed': settings.seed,
        'shuffles': settings.shuffles,
        'metric': settings.metric,
        'target': settings.target,
        'costs': settings.costs,
        'worth': settings.worth,
        'flag_share': settings.flag_share,
        'estimators': headroom_list_estimator_names(settings.estimators),
        'custom_estimators': headroom_get_custom_estimators(settings.estimators),
    }) }}
{% endmacro %}


{# Renders each ref() or source() in the settings, which gives dbt the lineage of the calling model. #}
{% macro headroom_declare_input_references() %}
    {% for setting in ['records', 'test_records'] %}
        {% do headroom_get_referenced_relation(headroom_get_setting(setting)) %}
    {% endfor %}
    {% for location in headroom_list_related_locations() %}
        {% do headroom_get_referenced_relation(location) %}
    {% endfor %}
{% endmacro %}


{# Returns the relation that a ref() or source() in `records` names, or none. #}
{% macro headroom_get_referenced_relation(records) %}
    {% if records is not string %}
        {{ return(none) }}
    {% endif %}
    {% set rendered = render(records) if headroom_is_reference(records) else records %}
    {#- A project's `quoting` may leave any part unquoted. Stand-alone, three unquoted parts could be a file name. #}
    {% set parts = modules.re.fullmatch('\\s*%s\\.%s\\.%s\\s*' % (('("[^"]+"|\\w+)',) * 3), rendered) %}
    {% if not parts or (rendered == records and '"' not in rendered and headroom_is_standalone()) %}
        {{ return(none) }}
    {% endif %}
    {{ return(api.Relation.create(*(parts.groups() | map('trim', '"') | list))) }}
{% endmacro %}


{% macro headroom_is_reference(records) %}
    {{ return(modules.re.match('\\s*\\{\\{\\s*(ref|source)\\(', records) is not none) }}
{% endmacro %}


{# Whether `location`, the value of headroom_records or headroom_test_records, may name files. #}
{% macro headroom_can_name_files(location) %}
    {{ return(location is not none and headroom_is_standalone() and not headroom_is_reference(location)) }}
{% endmacro %}


{# Returns the quoted name of the table or view at `location`, or none if the database has none. #}
{% macro headroom_find_relation(location) %}
    {% set relation = headroom_get_referenced_relation(location) %}
    {% set parts = location.split('.') %}
    {% set path = [relation.database, relation.schema, relation.identifier] if relation
        else [target.database, target.schema][:[3 - parts | length, 0] | max] + parts %}
    {% set matches = run_query(
        'select table_catalog, table_schema, table_name from information_schema.tables'
        ~ ' where [lower(table_catalog), lower(table_schema), lower(table_name)] = ' ~ headroom_quote_array(path | map('lower'))
    ) %}
    {% set quoted_parts = [] %}
    {% for part in (matches[0] if matches | length else []) %}
        {% do quoted_parts.append(headroom_quote_identifier(part)) %}
    {% endfor %}
    {{ return(quoted_parts | join('.') or none) }}
{% endmacro %}


{# Returns {name, sql, columns, types, ...} for the setting `records`, `test_records` or `related`: a table or view of the database
   if there is one, else a file. The header of a test file is the row that holds most of record_columns. #}
{% macro headroom_open_table(settings, setting, record_columns=[]) %}
    {% set location = settings[setting] %}
    {% set relation = headroom_get_referenced_relation(location) %}
    {% set name = relation.identifier if relation else location %}
    {% set quoted_name = headroom_find_relation(location) %}
    {% if quoted_name %}
        {{ return(dict(headroom_describe_relation(quoted_name), name=name)) }}
    {% elif relation or not headroom_is_standalone() %}
        {% do headroom_raise_setting_error(setting, 'there is no table or view ' ~ (relation or location)
            ~ '. Build it first, and name it with ref() or source(). Put a view over a file or an ephemeral model.') %}
    {% endif %}
    {% set table = headroom_call_plugin('headroom_open_file', {
        'records': location,
        'setting': 'headroom_' ~ setting,
        'record_columns': record_columns,
        'outcome': settings.outcome | string,
        'read_options': settings.read_options,
        'missing': headroom_get_missing_markers(),
    }) %}
    {{ return(dict(headroom_create_records_view(table, setting ~ ' of ' ~ name), name=name)) }}
{% endmacro %}
