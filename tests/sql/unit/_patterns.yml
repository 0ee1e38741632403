unit_tests:
  - name: only_a_large_pattern_explains_an_accelerating_curve
    model: headroom_excess_risk_bounds
    given:
      - input: ref('headroom_excess_risk_ratios')
        format: csv
        rows: |
          subject,class_id,stratum,record_share,similarity,excess_risk_ratio,standard_error,pattern_excess_risk
          large_pattern,1,singleton,1,0.9,,,0.3
          small_pattern,1,singleton,1,0.9,,,0.01
      - input: ref('headroom_features')
        rows: [{is_unstructured: false}]
      - input: ref('headroom_fits')
        rows: [{fit_id: 1, halving_count: 0, is_reference: true, is_fold_reference: true}]
      - input: ref('headroom_scores')
        format: sql
        rows: "select 1 as fit_id, 'brier_skill' as metric, 1 as class_id, 0.5 as value, 0.01 as margin, 100 as training_records"
      - input: ref('headroom_curve_steps')
        format: csv
        rows: |
          metric,fit_id,class_id,value,recent_gain,slope,future_slope,slope_standard_error,is_accelerating
          brier_skill,1,1,0.5,0.01,0.01,0.01,0,true
    expect:
      rows:
        - {subject: large_pattern, bound_source: patterns, unbounded_reason: null}
        - {subject: small_pattern, bound_source: hindsight, unbounded_reason: speeding_up}
