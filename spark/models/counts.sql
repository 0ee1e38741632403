{{ headroom_count_spark_rows(headroom_resolve_spark_input()) if execute }}
