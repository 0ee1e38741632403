# For tests and studies, which run side by side. On small tables DuckDB's further threads mostly wait.
headroom_standalone:
  target: duckdb
  outputs:
    duckdb:
      type: duckdb
      path: "{{ var('headroom_database', 'headroom.duckdb') }}"
      threads: 1
      plugins:
        - module: headroom.runtime.plugin
      config_options:
        threads: 1
