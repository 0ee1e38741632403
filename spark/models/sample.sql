{% set counts = ref('counts') %}
{{ headroom_sample_spark_counts(headroom_resolve_spark_input(), headroom_get_spark_file_relation(headroom_get_spark_directory(counts.identifier))) if execute }}
