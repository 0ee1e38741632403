exposures:
  - name: headroom_report
    label: Headroom's report
    type: dashboard
    description: >
      One offline HTML page, beside the database: the answer on its first sheet, then a chart for each
      question. A stand-alone build writes it; a package user runs `headroom --report`.
    owner:
      name: Headroom
    depends_on:
      - ref('headroom_accuracy_bounds')
      - ref('headroom_accuracy_surface')
      - ref('headroom_anchor_lifts')
      - ref('headroom_ceilings')
      - ref('headroom_decisions')
      - ref('headroom_estimator_scores')
      - ref('headroom_fano_bounds')
      - ref('headroom_feature_information')
      - ref('headroom_feature_shift')
      - ref('headroom_findings')
      - ref('headroom_flagging_ceilings')
      - ref('headroom_flagging_sweep')
      - ref('headroom_guessing_accuracy')
      - ref('headroom_information_by_size')
      - ref('headroom_interactions')
      - ref('headroom_label_noise')
      - ref('headroom_largest_mixed_cells')
      - ref('headroom_learning_curve')
      - ref('headroom_metric_definitions')
      - ref('headroom_model_audit')
      - ref('headroom_model_segments')
      - ref('headroom_neighbour_rates')
      - ref('headroom_options')
      - ref('headroom_period_scores')
      - ref('headroom_periods')
      - ref('headroom_record_forecasts')
      - ref('headroom_related_features')
      - ref('headroom_related_queries')
      - ref('headroom_rule_scores')
      - ref('headroom_run')
      - ref('headroom_segment_scores')
      - ref('headroom_shuffle_scores')
      - ref('headroom_shuffle_tests')
      - ref('headroom_summary')
      - ref('headroom_targets')
      - ref('headroom_variance_bounds')
