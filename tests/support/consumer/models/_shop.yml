sources:
  - name: warehouse
    schema: analytics
    tables:
      - name: orders

models:
  - name: orders
    data_tests:
      - headroom.headroom_target_within_reach:
          name: the_target
      - headroom.headroom_target_within_reach:
          name: too_high
          arguments: {metric: accuracy, score: 0.95}

  - name: refunds
    data_tests:
      - headroom.headroom_target_within_reach:
          name: no_leak
          arguments: {analysis: leaky}
