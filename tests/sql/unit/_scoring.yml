unit_tests:
  - name: a_curve_rises_only_with_a_significant_gain_and_a_positive_score
    model: headroom_learning_curve
    # Each metric is a separate case.
    given:
      - input: ref('headroom_fits')
        format: sql
        rows: "select 1 as fit_id, 'folds' as split, ['xgboost'] as ensemble_learners, 0 as halving_count, true as is_reference"
      - input: ref('headroom_outcomes')
        rows: []
      - input: ref('headroom_metrics')
        format: csv
        rows: |
          metric,is_public,unit
          large_gain,true,1
          negative_score,true,1
          noisy_gain,true,1
          tiny_gain,true,1
      - input: ref('headroom_scores')
        format: csv
        rows: |
          fit_id,metric,value,standard_error,training_records
          1,large_gain,0.5,0.01,100
          1,negative_score,-0.1,0.01,100
          1,noisy_gain,0.5,0.01,100
          1,tiny_gain,0.5,0.00001,100
      - input: ref('headroom_paired_differences')
        format: csv
        rows: |
          comparison,fit_id,metric,gain,standard_error
          one_doubling,1,large_gain,0.05,0.01
          one_doubling,1,negative_score,0.05,0.01
          one_doubling,1,noisy_gain,0.05,0.03
          one_doubling,1,tiny_gain,0.0005,0.00001
    expect:
      format: csv
      rows: |
        metric,is_rising
        large_gain,true
        negative_score,false
        noisy_gain,false
        tiny_gain,false
