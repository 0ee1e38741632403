unit_tests:
  - name: singletons_get_the_largest_excess_risk_bound
    model: headroom_excess_risk_bounds
    # Each subject is a separate case, with a class_id of its own.
    given:
      - input: ref('headroom_excess_risk_ratios')
        format: csv
        rows: |
          subject,class_id,stratum,record_share,similarity,excess_risk_ratio,standard_error,initial_loss_ratio
          curve,1,singleton,0.5,0.9,,,
          curve,1,large_cell,0.5,1,0.0,0.01,
          duplicates,4,singleton,0.5,0.9,,,
          duplicates,4,small_cell,0.5,1,0.5,0.05,
          stray_copies,2,singleton,0.99,0.9,,,
          stray_copies,2,small_cell,0.01,1,1,0.1,
          skill_from_patterns,3,singleton,1,0.1,,,1.8
          few_duplicates,5,singleton,0.99,0.9,,,
          few_duplicates,5,small_cell,0.01,1,0.5,0.3,
          unpaired_duplicates,6,singleton,0.99,0.9,,,
          unpaired_duplicates,6,small_cell,0.01,,,,
          no_skill,7,singleton,1,0.1,,,
          accelerating,8,singleton,1,0.9,,,
          no_estimators,9,singleton,1,,,,
      - input: ref('headroom_features')
        rows: [{is_unstructured: false, has_words: true}]
      - input: ref('headroom_fits')
        rows:
          - {fit_id: 1, halving_count: 0, is_reference: true, is_fold_reference: true}
          - {fit_id: 2, halving_count: 1}
          - {fit_id: 3, halving_count: 2}
      - input: ref('headroom_scores')
        format: sql
        rows: "select 1 as fit_id, 'brier_skill' as metric, class_id, 0.5 as value, 0.01 as margin, 100 as training_records from range(1, 9) as classes (class_id)"
      - input: ref('headroom_curve_steps')
        format: csv
        rows: |
          metric,fit_id,class_id,value,recent_gain,slope,future_slope,slope_standard_error,is_accelerating
          brier_skill,1,1,0.5,0.01,0.01,0.01,0,false
          brier_skill,1,2,0.5,0.01,0.01,0.01,0,false
          brier_skill,1,3,0.5,0.01,0.01,0.01,0,false
          brier_skill,1,4,0.5,0.01,0.01,0.01,0,false
          brier_skill,1,5,0.5,0.01,0.01,0.01,0,false
          brier_skill,1,6,0.5,0.01,0.01,0.01,0,false
          brier_skill,1,7,0,0,0,0,0,false
          brier_skill,1,8,0.5,0.01,0.01,0.01,0,true
    expect:
      format: csv
      rows: |
        subject,stratum,bound_source,unbounded_reason
        curve,singleton,curve,
        curve,large_cell,twins,
        duplicates,singleton,twins,
        duplicates,small_cell,twins,
        stray_copies,singleton,curve,
        stray_copies,small_cell,twins,
        skill_from_patterns,singleton,hindsight,sparse
        few_duplicates,singleton,curve,
        few_duplicates,small_cell,curve,
        unpaired_duplicates,singleton,curve,
        unpaired_duplicates,small_cell,curve,
        no_skill,singleton,hindsight,sparse
        accelerating,singleton,hindsight,speeding_up
        no_estimators,singleton,hindsight,no_model

  - name: free_text_leaves_room_under_a_flat_learning_curve
    model: headroom_excess_risk_bounds
    given:
      - input: ref('headroom_excess_risk_ratios')
        rows: [{subject: outcome, class_id: 1, stratum: singleton, record_share: 1, similarity: 0.9}]
      - input: ref('headroom_features')
        rows: [{is_unstructured: true, has_words: true}]
      - input: ref('headroom_fits')
        rows: [{fit_id: 1, halving_count: 0, is_reference: true, is_fold_reference: true}]
      - input: ref('headroom_scores')
        format: sql
        rows: "select 1 as fit_id, 'brier_skill' as metric, 1 as class_id, 0.5 as value, 0.01 as margin, 100 as training_records"
      - input: ref('headroom_curve_steps')
        rows: [{metric: brier_skill, fit_id: 1, class_id: 1, value: 0.5, recent_gain: 0, future_slope: 0, slope_standard_error: 0}]
    expect:
      rows: [{bound_source: text, excess_risk_high: 0.35}]

  - name: a_weak_signal_that_is_only_being_found_leaves_room
    model: headroom_excess_risk_bounds
    given:
      - input: ref('headroom_excess_risk_ratios')
        rows: [{subject: outcome, class_id: 1, stratum: singleton, record_share: 1, similarity: 0.9}]
      - input: ref('headroom_features')
        rows: [{is_unstructured: false, has_words: false}]
      - input: ref('headroom_fits')
        rows: [{fit_id: 1, halving_count: 0, is_reference: true, is_fold_reference: true}]
      - input: ref('headroom_scores')
        format: sql
        rows: >
          select 1 as fit_id, unnest(['brier_skill', 'roc_auc']) as metric, 1 as class_id, unnest([0, 0.65]) as value,
          0.05 as margin, 100 as training_records
      - input: ref('headroom_curve_steps')
        rows: [{metric: brier_skill, fit_id: 1, class_id: 1, value: 0, recent_gain: 0, future_slope: 0, slope_standard_error: 0}]
    expect:
      rows: [{bound_source: curve, excess_risk_high: 0.4}]

  - name: a_verdict_needs_a_narrow_interval_or_proof
    model: headroom_ceilings
    given:
      - input: ref('headroom_ceiling_intervals')
        format: csv
        rows: |
          metric,is_public,direction,conservative_bound,optimistic_bound,max_gain,proven_gain,default_worth,is_too_few,unbounded_reason
          narrow,true,1,0.5,0.75,0.02,0,0.01,false,
          proven,true,1,0.5,0.75,0.1,0.03,0.01,false,
          partly_proven,true,1,0.5,0.75,0.1,0.01,0.01,false,
          a_loss,true,-1,0.75,0.5,0.1,0,0.01,false,
          blocked,true,1,0.5,0.75,0.1,0,0.01,false,sparse
          tiny,true,1,0.5,0.75,0,0,0.01,true,
          private,false,1,0.5,0.75,0,0,0.01,false,
    expect:
      format: csv
      rows: |
        metric,ceiling_low,ceiling_high,verdict,reason
        narrow,0.5,0.75,at_the_limit,
        proven,0.5,0.75,room_left,
        partly_proven,0.5,0.75,cannot_tell,rough
        a_loss,0.5,0.75,cannot_tell,wide
        blocked,0.5,0.75,cannot_tell,sparse
        tiny,0.5,0.75,cannot_tell,few_records

  - name: a_gap_to_random_folds_is_a_shift
    model: headroom_ceilings
    given:
      - input: ref('headroom_ceiling_intervals')
        format: csv
        rows: |
          metric,is_public,direction,achieved,random_fold_score,conservative_bound,max_gain,proven_gain,default_worth,is_too_few
          shifted,true,1,0.6,0.8,0.58,0.25,0,0.01,false
          shifted_loss,true,-1,0.6,0.4,0.62,0.25,0,0.01,false
          within_margin,true,1,0.6,0.62,0.58,0.25,0,0.01,false
    expect:
      format: csv
      rows: |
        metric,verdict,reason
        shifted,cannot_tell,shift
        shifted_loss,cannot_tell,shift
        within_margin,cannot_tell,wide
