# A user's project, which tests/integration/test_package.py copies and builds.
name: shop
config-version: 2
profile: shop

quoting:
  database: false

flags:
  send_anonymous_usage_stats: false

vars:
  headroom_records: "{{ ref('shop', 'orders') }}"
  headroom_outcome: returned
  headroom_test_records: "{{ ref('shop', 'new_orders') }}"
  headroom_related:
    sizes: {records: "{{ ref('shop', 'sizes') }}", key: size}
    itself: {records: "{{ source('warehouse', 'orders') }}", key: order_id, columns: channel}
  headroom_id: order_id
  headroom_estimators: [xgboost]
  headroom_shuffles: 19
  headroom_target: {accuracy: 0.7}

models:
  headroom:
    +database: scratch
