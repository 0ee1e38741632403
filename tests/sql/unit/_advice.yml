unit_tests:
  - name: the_first_rule_that_applies_decides
    model: headroom_decisions
    given:
      - input: ref('headroom_decision_inputs')
        format: csv
        rows: |
          metric,worth,has_urgent_finding,is_too_small,is_solved,has_few_records,is_unbounded,is_lag_largest,model_gain,model_gain_low,model_gain_high,records_gain,records_gain_low,records_gain_high,columns_gain,columns_gain_low,columns_gain_high,has_unused_gain,is_unused_close
          leaking,0.01,true,false,true,false,false,,0,,,0,0,0,,,,false,false
          tiny,0.01,false,true,false,true,false,,0,,,0.1,0,0.2,,,,false,false
          behind,0.01,false,false,true,false,false,true,0.1,0.05,0.15,0,0,0,,,,false,false
          barely_behind,0.01,false,false,false,false,false,true,0.02,0.005,0.03,0.1,0.05,0.2,,,,false,false
          perfect,0.01,false,false,true,false,false,,0,,,0,0,0,,,,false,false
          unfitted,0.01,false,false,false,false,true,,0.1,,,,,,,,,false,false
          proven_gain,0.01,false,false,false,false,false,,0.1,,,0.1,0.05,0.2,,,,false,false
          good_columns,0.01,false,false,false,false,false,,0,,,0.02,0,0.04,0.1,0.05,0.15,false,false
          better_records,0.01,false,false,false,false,false,,0,,,0.1,0.05,0.2,0.02,0.01,0.03,false,false
          maybe_records,0.01,false,false,false,false,false,,0,,,0.02,0,0.04,,,,false,false
          rare,0.01,false,false,false,true,false,,0,,,0,0,0,,,,false,false
          flat,0.01,false,false,false,false,false,,0,,,0,0,0.005,0,0,0.005,false,false
          flat_but_sparse,0.01,false,false,false,false,true,,0,,,0,0,0.005,,,,false,false
          sampled,0.01,false,false,false,false,false,,0.1,,,0.1,0.05,0.2,,,,true,false
          maybe_sampled,0.01,false,false,false,false,false,,0.005,,,0,0,0.005,,,,true,true
    expect:
      format: csv
      rows: |
        metric,decision,reason,is_close
        leaking,check_the_data,finding,false
        tiny,cannot_tell,too_small,false
        behind,keep_modelling,own_model_behind,false
        barely_behind,keep_modelling,own_model_behind,true
        perfect,stop,solved,false
        unfitted,cannot_tell,no_model,false
        proven_gain,keep_modelling,room_left,false
        good_columns,collect_other_columns,candidates,false
        better_records,collect_more_records,still_learning,false
        maybe_records,collect_more_records,still_learning,true
        rare,collect_more_records,few_records,false
        flat,collect_other_columns,at_the_limit,false
        flat_but_sparse,collect_other_columns,at_the_limit,true
        sampled,keep_modelling,unused_records,false
        maybe_sampled,collect_other_columns,at_the_limit,true

  - name: a_related_table_with_a_significant_gain_need_not_beat_more_records
    model: headroom_decisions
    given:
      - input: ref('headroom_decision_inputs')
        format: csv
        rows: |
          metric,worth,records_gain,columns_gain,columns_gain_low,columns_gain_high,is_related_best
          join,0.01,0.1,0.05,0.03,0.07,true
          buy,0.01,0.1,0.05,0.03,0.07,false
          doubtful,0.01,0.1,0.05,0,0.09,true
    expect:
      format: csv
      rows: |
        metric,decision,reason
        join,collect_other_columns,related_table
        buy,collect_more_records,still_learning
        doubtful,collect_more_records,still_learning

  - name: retraining_decides_if_its_gain_is_significant_and_the_largest
    model: headroom_decisions
    given:
      - input: ref('headroom_decision_inputs')
        format: csv
        rows: |
          metric,worth,has_urgent_finding,has_few_records,is_lag_largest,model_gain,records_gain,columns_gain,retrain_gain_low,retrain_gain,retrain_gain_high
          largest,0.01,false,false,,0,0.02,0.03,0.05,0.08,0.11
          barely_largest,0.01,false,false,,0,0.07,,0.05,0.08,0.11
          over_a_lag,0.01,false,false,true,0.03,0,,0.05,0.08,0.11
          under_a_lag,0.01,false,false,true,0.2,0,,0.05,0.08,0.11
          under_records,0.01,false,false,,0,0.1,,0.05,0.08,0.11
          under_columns,0.01,false,false,,0,0,0.2,0.05,0.08,0.11
          under_the_worth,0.01,false,false,,0,0,,0.002,0.004,0.006
          insignificant,0.01,false,false,,0,0,,0,0.03,0.07
          too_few,0.01,false,true,,0,0,,0.05,0.08,0.11
          leaking,0.01,true,false,,0,0,,0.005,0.08,0.11
    expect:
      format: csv
      rows: |
        metric,decision,reason,is_close
        largest,retrain,stale_model,false
        barely_largest,retrain,stale_model,true
        over_a_lag,retrain,stale_model,false
        under_a_lag,keep_modelling,own_model_behind,false
        under_records,collect_more_records,still_learning,true
        under_columns,collect_other_columns,candidates,false
        under_the_worth,collect_other_columns,at_the_limit,false
        insignificant,collect_other_columns,at_the_limit,true
        too_few,collect_more_records,few_records,false
        leaking,check_the_data,finding,false

  - name: a_model_reaches_a_target_by_its_paired_difference
    model: headroom_targets
    given:
      - input: ref('headroom_settings')
        format: sql
        rows: "select map {'easy_records': 0.8, 'ahead': 0.8, 'a_loss': 0.125, 'nearly': 0.75} as target"
      - input: ref('headroom_model_audit')
        rows:
          - {metric: easy_records, score: 0.9, lag: 0, lag_standard_error: 0.01}
          - {metric: ahead, score: 0.9, lag: -0.2, lag_standard_error: 0.01}
      - input: ref('headroom_issue_status')
        rows: []
      - input: ref('headroom_prediction_errors')
        rows: []
      - input: ref('headroom_ceiling_intervals')
        format: csv
        rows: |
          metric,direction,achieved,conservative_bound,optimistic_bound
          easy_records,1,0.7,0.68,0.78
          ahead,1,0.7,0.68,0.95
          a_loss,-1,0.3,0.32,0.2
          nearly,1,0.7,0.68,0.8
      - input: ref('headroom_record_forecasts')
        format: csv
        rows: |
          metric,records,gain_low,gain,gain_high
          ahead,100,0,0,0
          nearly,200,0.01,0.03,0.06
          nearly,400,0.02,0.06,0.1
    expect:
      format: csv
      rows: |
        metric,status,is_met_by_own_model,records_needed_low,records_needed,records_needed_high
        easy_records,out_of_reach,false,,,
        ahead,reached,true,100,100,100
        a_loss,out_of_reach,,,,
        nearly,undecided,,200,400,

  - name: a_score_is_optimistic_if_the_primary_metric_or_else_accuracy_falls_significantly
    model: headroom_split_optimism
    given:
      - input: ref('headroom_primary_metric')
        rows: [{metric: roc_auc, worth: 0.01}]
      - input: ref('headroom_ceiling_intervals')
        rows: [{metric: roc_auc}, {metric: accuracy}]
      - input: ref('headroom_fits')
        rows: [{fit_id: 1, feature_id: 1}, {fit_id: 2, feature_id: 2}, {fit_id: 3, feature_id: 3}]
      - input: ref('headroom_paired_differences')
        format: csv
        rows: |
          comparison,fit_id,is_overall,metric,gain,standard_error
          new_entities,1,true,roc_auc,-0.1,0.01
          later_records,2,true,roc_auc,-0.1,0.05
          later_records,2,true,accuracy,-0.1,0.01
          later_records,3,true,accuracy,-0.1,0.01
    expect:
      format: sql
      rows: |
        select kind, 'split_optimism' as detector, feature_id, null::integer as other_feature_id, {
          'scores': [{'metric': metric, 'random_split_score': null::double, 'separated_split_score': null::double} for metric in metrics],
          'is_no_better_than_baseline': null::boolean, 'is_optimistic': is_optimistic, 'is_reported': is_optimistic
        } as details
        from (values
          ('entity', 1, ['roc_auc'], true), ('drift', 2, ['accuracy', 'roc_auc'], false), ('drift', 3, ['accuracy'], true)
        ) as cases (kind, feature_id, metrics, is_optimistic)

  - name: a_small_loss_on_row_blocks_is_reported_but_not_optimistic
    model: headroom_split_optimism
    given:
      - &primary_metric
        input: ref('headroom_primary_metric')
        rows: [{metric: accuracy, worth: 0.01}]
      - &ceiling_intervals
        input: ref('headroom_ceiling_intervals')
        rows: [{metric: accuracy, direction: 1, baseline: 0.5}]
      - &fits
        input: ref('headroom_fits')
        rows: [{fit_id: 1, feature_id: 1}, {fit_id: 2}]
      - input: ref('headroom_paired_differences')
        format: csv
        rows: |
          comparison,fit_id,is_overall,metric,baseline_value,gain,standard_error
          row_blocks,2,true,accuracy,1,-0.04,0.001
    expect:
      format: sql
      rows: |
        select 'drift' as kind, 'split_optimism' as detector, null::integer as feature_id, null::integer as other_feature_id, {
          'scores': [{'metric': 'accuracy', 'random_split_score': 1::double, 'separated_split_score': null::double}],
          'is_no_better_than_baseline': null::boolean, 'is_optimistic': false, 'is_reported': true
        } as details

  - name: row_blocks_are_not_reported_if_an_entity_column_explains_their_loss
    model: headroom_split_optimism
    given:
      - *primary_metric
      - *ceiling_intervals
      - *fits
      - input: ref('headroom_paired_differences')
        format: csv
        rows: |
          comparison,fit_id,is_overall,metric,baseline_value,gain,standard_error
          new_entities,1,true,accuracy,1,-0.4,0.001
          row_blocks,2,true,accuracy,1,-0.6,0.001
    expect:
      format: sql
      rows: |
        select kind, 'split_optimism' as detector, feature_id, null::integer as other_feature_id, {
          'scores': [{'metric': 'accuracy', 'random_split_score': 1::double, 'separated_split_score': null::double}],
          'is_no_better_than_baseline': null::boolean, 'is_optimistic': true, 'is_reported': is_reported
        } as details
        from (values ('entity', 1, true), ('drift', null, false)) as cases (kind, feature_id, is_reported)
