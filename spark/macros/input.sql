{# The user's table, in the shape that headroom_get_input() gives on DuckDB. #}
{% macro headroom_resolve_spark_input() %}
    {% set settings = headroom_get_all_settings() %}
    {% if settings.related %}
        {% do headroom_raise_setting_error('related', 'Spark does not join related tables. Run Headroom on DuckDB with a sample of the records, '
            ~ 'or join the columns yourself and list them in headroom_candidates.') %}
    {% endif %}
    {% if settings.id is not none and settings.test_records is none %}
        {% do headroom_raise_setting_error('id', 'Spark counts the rows, so row_predictions cannot be filled. List "' ~ settings.id
            ~ '" in headroom_exclude, or run Headroom on DuckDB with a sample of the records.') %}
    {% endif %}
    {% do headroom_check_settings(settings) %}
    {#- Otherwise Spark takes the columns of one Parquet part, and drops those that only others have. #}
    {% do run_query('set spark.sql.parquet.mergeSchema = true') %}
    {#- pandas often writes times in nanoseconds, which Spark otherwise refuses. #}
    {% do run_query('set spark.sql.timestampNanosTypes.enabled = true') %}
    {% set sql = headroom_get_spark_relation(settings.records) %}
    {% set names = run_query('describe query select * from ' ~ sql).columns[0].values() | list %}
    {% set settings = headroom_add_count_setting(settings, names) %}
    {#- DuckDB reads the test records, and checks the names of the columns that only they may have. #}
    {% set settings = headroom_drop_absent_columns(settings, names) if settings.test_records is not none else settings %}
    {% for name in names if name in headroom_get_sample_columns() %}
        {% do headroom_raise_setting_error('records', 'the column "' ~ name ~ '" marks a sample that Spark has drawn. Build it on DuckDB.') %}
    {% endfor %}
    {{ return({'sql': sql, 'names': names, 'width': names | length, 'columns': headroom_assign_roles(names, settings)}) }}
{% endmacro %}


{# Returns `settings` without the predictions, id and excluded columns that are not among `names`. #}
{% macro headroom_drop_absent_columns(settings, names) %}
    {% set present_names = [] %}
    {% for name in headroom_list_prediction_names(settings.predictions) + [settings.id] + settings.exclude %}
        {% do present_names.append(name) if name is not none and headroom_find_columns_by_name(name, names, true) %}
    {% endfor %}
    {{ return(dict(
        settings,
        predictions=dict(zip(range(names | length), headroom_list_prediction_names(settings.predictions) | select('in', present_names))),
        id=settings.id if settings.id in present_names else none,
        exclude=settings.exclude | select('in', present_names) | list,
    )) }}
{% endmacro %}


{% macro headroom_get_spark_relation(records) %}
    {% if '/' in records or records.endswith('.parquet') %}
        {{ return(headroom_get_spark_file_relation(records)) }}
    {% endif %}
    {{ return(headroom_quote_spark_identifiers(records.split('.')) | join('.')) }}
{% endmacro %}


{% macro headroom_get_spark_file_relation(path) %}
    {{ return('parquet.' ~ headroom_quote_spark_identifier(path)) }}
{% endmacro %}


{# The name of the counts' count column: the user's own, so that headroom_count holds for both steps. #}
{% macro headroom_get_spark_count_column(input) %}
    {% set count = headroom_get_column_by_role(input, 'count') %}
    {{ return(count.name if count else 'headroom_count') }}
{% endmacro %}
