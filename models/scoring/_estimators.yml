models:
  - name: headroom_estimator_scores
    description: >
      What unlike kinds of model achieve with the same encoding, folds and scoring. If they all land
      within a few standard errors of each other, the limit is more likely in the data than in the
      choice of model.
    config:
      access: public
    columns:
      - name: estimator
        description: The family, or majority_baseline (mean_baseline for a number), which ignores the features.
      - name: metric
        description: "{{ doc('headroom_fit_metric') }}"
      - name: outcome
        description: The class; null for a score over all classes.
      - name: value
        description: The score, on records that the fit had not seen.
      - name: standard_error
        description: "{{ doc('headroom_fit_standard_error') }}"
      - name: records
        description: Records scored; of that class, if there is one.
      - name: training_records
        description: The records that the fit learned from, on average over the folds.

  - name: headroom_learning_curve
    description: >
      The reference model on nested training sets that double in size, all scored on the same four
      folds. It shows what more records have bought so far, and `options` what they would buy next.
      Empty without estimators.
    config:
      access: public
    columns:
      - name: records
        description: Training records used.
      - name: share
        description: Their share of the largest size.
      - name: metric
        description: "{{ doc('headroom_fit_metric') }}"
      - name: outcome
        description: The class; null for a score over all classes.
      - name: value
        description: The score, on records that the fit had not seen.
      - name: standard_error
        description: "{{ doc('headroom_fit_standard_error') }}"
      - name: gain
        description: The improvement on the size before; for log-loss, the fall.
      - name: gain_standard_error
        description: The gain's standard error, with both sizes scored on the same records.
      - name: is_rising
        description: Whether the gain exceeds both two standard errors and 0.001, and the score is clearly above 0.
      - name: is_last
        description: Whether this is the largest size.

  - name: headroom_period_scores
    description: >
      Each period scored by rules that learned from earlier periods only. Scores that fall while the
      baseline holds mean that the pattern drifts, and that a model would need refitting. Empty
      without headroom_time.
    config:
      access: public
    columns:
      - name: period
        description: The period scored, as numbered in periods. The first has no past, so only own_model can have rows.
      - name: rule
        description: >
          majority_class; cell_majority, which answers like majority_class in an unseen cell; or
          xgboost, if it is among the estimators. For a number the first two are overall_mean and cell_mean.
          reference is the reference model within the evaluation period, and before it a faster ensemble that is refitted for
          each period. own_model is your predictions, wherever you gave them.
      - name: metric
        description: As in estimator_scores, over all classes.
      - name: value
        description: The score.
      - name: standard_error
        description: "{{ doc('headroom_fit_standard_error') }}"
      - name: records
        description: Records scored.
