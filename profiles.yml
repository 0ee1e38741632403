headroom_standalone:
  target: duckdb
  outputs:
    duckdb:
      type: duckdb
      path: "{{ var('headroom_database', 'headroom.duckdb') }}"
      # DuckDB and the fits each use every core. With more threads, dbt's log of a failure also lists the models
      # that it cancelled. The command prints only the first error, so it uses more threads for a small input.
      threads: 1
      plugins:
        - module: headroom.runtime.plugin
