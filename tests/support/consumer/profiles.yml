# The target database is attached, so it is not the connection's default.
shop:
  target: dev
  outputs:
    dev: &dev
      type: duckdb
      path: ":memory:"
      database: shop
      schema: analytics
      threads: 4
      attach:
        - {path: shop.duckdb, alias: shop}
        - {path: scratch.duckdb, alias: scratch}
    integer_division:
      <<: *dev
      settings: {integer_division: true}
