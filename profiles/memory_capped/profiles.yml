# dbt build --profiles-dir profiles/memory_capped
headroom_standalone:
  target: memory_capped
  outputs:
    memory_capped:
      type: duckdb
      path: "{{ var('headroom_database', 'headroom.duckdb') }}"
      threads: 1
      plugins:
        - module: headroom.runtime.plugin
      config_options:
        # DuckDB spills to disk past this. dbt and the fits need about 1.5 GB more.
        memory_limit: "{{ env_var('HEADROOM_MEMORY_LIMIT', '2GB') }}"
