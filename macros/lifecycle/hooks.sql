{# on-run-start: validates the settings, and prepares the work schema. #}
{% macro headroom_start_build() %}
    {#- Also read while dbt parses, which is when a hook must declare the ref() in headroom_records. #}
    {% set settings = headroom_get_all_settings() %}
    {% if not headroom_list_selected_model_ids() %}
        {{ return('') }}
    {% endif %}
    {% do headroom_check_settings(settings) %}
    {% if headroom_is_standalone() and settings.estimators and 'model.headroom.headroom_fit_predictions' in selected_resources %}
        {% do headroom_call_plugin('headroom_start_process_pool', headroom_get_custom_estimators(settings.estimators)) %}
    {% endif %}
    {% do headroom_check_materializations() %}
    {% do headroom_check_result_names() %}
    {% do headroom_call_report_function('headroom_check_report_path') %}
    {% do headroom_clear_work_schema() if headroom_is_full_build() else headroom_check_selection() %}
    {% do headroom_execute_sql(headroom_define_sql_macros(settings.seed)) %}
    {% do headroom_lock_work_schema() %}
{% endmacro %}


{# on-run-end: publishes if every selected node passed and the work tables are all of one input. #}
{% macro headroom_publish_if_complete(results) %}
    {% do headroom_get_all_settings() %}{# As in headroom_start_build. #}
    {% set selected_ids = headroom_list_selected_model_ids() %}
    {% set own_results = results | selectattr('node.package_name', 'eq', 'headroom') | list %}
    {% if not selected_ids %}
        {#- dbt gives the hooks of a retry no selection. #}
        {% if headroom_is_building() and own_results | selectattr('node.resource_type', 'eq', 'model') | list %}
            {% do print('Headroom published nothing: dbt retry runs only the steps that were left, and the input '
                ~ 'may have changed since the others. Run dbt build.') %}
        {% endif %}
        {{ return('') }}
    {% endif %}
    {% set passed_ids = own_results | selectattr('status', 'in', ['success', 'pass', 'warn', 'no-op']) | map(attribute='node.unique_id') | list %}
    {% if invocation_args_dict.get('empty') or invocation_args_dict.get('sample') %}
        {% do print('Headroom published nothing: --empty and --sample hide the records. Earlier results are unchanged.') %}
    {% elif passed_ids | length < own_results | length or selected_ids | reject('in', passed_ids) | list %}
        {% do print('Headroom published nothing: ' ~ headroom_explain_failure(own_results) ~ ' Earlier results are unchanged.') %}
    {% elif headroom_is_full_build() or headroom_is_input_unchanged() %}
        {% do headroom_publish() %}
        {% do headroom_release_work_schema() %}
        {% do headroom_print_summary() if headroom_is_standalone() %}
    {% else %}
        {% do print('Headroom published nothing: a partial build publishes only when the input and settings '
            ~ 'are those of the last full build. Run dbt build without --select.') %}
    {% endif %}
{% endmacro %}


{% macro headroom_explain_failure(results) %}
    {% set errors = results | selectattr('status', 'eq', 'error') | map(attribute='message') | join %}
    {% if modules.re.search('No space left|File too large|quota exceeded|max_temp_directory_size', errors) %}
        {{ return('the disk is full. Free some space, or put headroom_database and the temporary folder on a larger disk.') }}
    {% elif modules.re.search('Out of Memory|MemoryError|excessive memory usage', errors) %}
        {{ return('there was too little memory. Raise the memory limit, or use fewer features.') }}
    {% endif %}
    {{ return('the build did not finish.') }}
{% endmacro %}


{# Prints the summary, and writes the report. #}
{% macro headroom_print_summary() %}
    {% for row in run_query('select statement from ' ~ headroom_get_result_relation('summary') ~ " where section = 'answer' order by position") %}
        {% do print('\n' ~ row[0] | wordwrap(100, break_long_words=false, break_on_hyphens=false)) %}
    {% endfor %}
    {% do print('\nResult tables: ' ~ target.path) %}
    {% set report_path = headroom_call_report_function('headroom_write_report') %}
    {% do print('Report: ' ~ report_path ~ '\n' if report_path else '') %}
{% endmacro %}


{% macro headroom_has_report() %}
    {{ return(headroom_is_standalone() and target.path != ':memory:') }}
{% endmacro %}


{% macro headroom_build_report_request() %}
    {{ return({'database': target.path, 'schema': headroom_get_result_relation('run').schema}) }}
{% endmacro %}


{# Calls one of the plugin's report functions, and returns the report's path; none if this build has no report. #}
{% macro headroom_call_report_function(function) %}
    {{ return(headroom_call_plugin(function, headroom_build_report_request()).path if headroom_has_report() else none) }}
{% endmacro %}
