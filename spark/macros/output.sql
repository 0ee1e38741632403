{# Each run writes into a new directory, named by dbt's random id for it, so nothing is ever overwritten. #}
{% macro headroom_get_spark_directory(model_name) %}
    {{ return(env_var('HEADROOM_COUNTS', 'headroom_counts') ~ '/' ~ invocation_id ~ '/' ~ model_name) }}
{% endmacro %}


{# Writes a model as Parquet. A model with no SQL is not needed this time, and writes nothing. #}
{% materialization headroom_parquet, adapter='spark' %}
    {% set output_directory = headroom_get_spark_directory(model.name) %}
    {% do run_query('set spark.sql.parquet.outputTimestampType = TIMESTAMP_MICROS') %}
    {% if compiled_code | trim %}
        {% call statement('main') %}
            insert overwrite directory {{ headroom_quote_spark_literal(output_directory) }} using parquet
            select * from ({{ compiled_code }})
        {% endcall %}
        {% do print('Spark wrote ' ~ output_directory) %}
    {% else %}
        {% do store_raw_result('main', message='not needed', code='', rows_affected=0) %}
    {% endif %}
    {{ return({'relations': []}) }}
{% endmaterialization %}
