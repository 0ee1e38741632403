models:
  - name: headroom_metrics
    description: >
      One row for each metric of this task type, from the macro headroom_get_metrics. Private rows add scikit-learn's average
      precision, and the recall at each share of flagging_ceilings.
    columns:
      - {name: position, description: The order of display.}
      - {name: metric, description: The name.}
      - {name: alias, description: A short name that settings also take.}
      - {name: label, description: "The name in a sentence, with its article."}
      - {name: direction, description: "1 if higher is better, and -1 if lower is."}
      - {name: lowest, description: The minimum value. Null if there is none.}
      - {name: highest, description: The maximum value. Null if there is none.}
      - {name: task_type, description: "`classes` or `number`."}
      - {name: training_loss, description: The loss that a model should minimise to score well on the metric.}
      - name: class_scope
        description: >
          `outcome` weights all records equally, `classes` all classes, and `flag` scores the flagged class against the rest.
          `minority` weights records equally, but is only as precise as the records outside the largest class allow.
      - {name: prediction_type, description: "What a model must predict: `classes`, `probabilities` or `numbers`."}
      - {name: has_ceiling, description: Whether the metric gets a ceiling.}
      - {name: is_percent, description: Whether it is formatted as a percentage.}
      - {name: has_units, description: Whether it is in the units of the outcome or of the costs.}
      - {name: is_plain, description: "Whether it is the task type's fallback metric, which is defined for any table."}
      - {name: is_skill, description: "Whether it is the task type's skill score: the fraction of the squared error that is removed."}
      - {name: has_threshold, description: Whether it has a row in headroom_decision_rules.}
      - {name: has_own_fits, description: "Whether the learners are fitted again for its loss. It then has a ceiling only if it is requested."}
      - {name: unit, description: "The scale of tolerances and rounding: 1, or if has_units the outcome's standard deviation or the baseline cost."}
      - {name: is_requested, description: "Whether it is the chosen metric or a target, or it is the cost and there are costs."}
      - {name: flagged_share, description: "For a recall at a share, the fraction of the records that is flagged."}
      - {name: is_public, description: Whether result tables list the metric.}

  - name: headroom_metric_statistics
    description: >
      The weighted sums that every metric except the ranking metrics is computed from. Each fit and class has one row as observed,
      and one for each jackknife replicate.
    columns:
      - {name: fit_id, description: The fit.}
      - {name: class_id, description: The class. It is 1 in regression.}
      - {name: support, description: "The records of the class, or in regression all records."}
      - {name: y_total, description: The sum of the outcomes.}
      - {name: y_squares, description: The sum of the squared outcomes.}
      - {name: correct, description: The true positives of the most probable class.}
      - {name: balanced_correct, description: The true positives of the predictions for balanced accuracy.}
      - {name: squared_error, description: The sum of the squared errors.}
      - {name: absolute_error, description: "The sum of the absolute errors, in the outcome's units."}
      - {name: relative_error, description: The sum of the absolute errors relative to the outcome.}
      - {name: squared_log_error, description: The sum of the squared errors of log1p.}
      - {name: f1_predicted, description: The records predicted as the class for F1.}
      - {name: f1_correct, description: The true positives among them.}
      - {name: macro_f1_predicted, description: The records predicted as the class for macro F1.}
      - {name: macro_f1_correct, description: The true positives among them.}
      - {name: matthews_correlation_predicted, description: The records predicted as the class for Matthews correlation.}
      - {name: matthews_correlation_correct, description: The true positives among them.}
      - {name: cost_predicted, description: The records predicted as the class for the cost.}
      - {name: cost_correct, description: The true positives among them.}
      - {name: cross_entropy, description: The negative log-likelihood of the class's records.}
      - {name: class_effective_size, description: The effective sample size of the class. Null in a replicate.}
      - {name: overall_effective_size, description: The effective sample size of all classes together. Null in a replicate.}
      - {name: is_replicate, description: Whether one batch's weights are perturbed.}
      - {name: batch, description: The perturbed batch.}

  - name: headroom_ranking_metrics
    description: >
      One row for each fit and each metric that depends on the order of the flagged class's probabilities. The estimate uses the
      exact order, and the jackknife replicates use a binned one. Empty in regression.
    columns:
      - {name: fit_id, description: The fit.}
      - {name: metric, description: The metric.}
      - {name: estimate, description: "The score, not rounded."}
      - {name: jackknife_deltas, description: As in headroom_scores.}

  - name: headroom_scores
    description: >
      One row for each fit and metric, and for each class where a metric has a value per class. It holds the formulas of the
      metrics that need no ranking, and adds a standard error and a margin to every score.
    columns:
      - {name: fit_id, description: The fit.}
      - {name: metric, description: The metric.}
      - {name: class_id, description: The class. Null for an overall score.}
      - {name: is_overall, description: Whether the score is over all classes.}
      - {name: value, description: The score.}
      - {name: standard_error, description: "The jackknife standard error. Null for oracles, simulated models and a single record."}
      - {name: margin, description: The half-width of the 95% confidence interval.}
      - {name: records, description: The weighted number of records scored.}
      - {name: effective_sample_size, description: "The independent records behind the score, in the metric's class_scope."}
      - {name: training_records, description: "The records that the fit trained on, averaged over its folds. Null if it needs no training."}
      - name: jackknife_deltas
        description: For each batch, the change in the score when that batch is perturbed. The squares add up to the variance.

  - name: headroom_paired_differences
    description: >
      One row for each comparison of a fit with its baseline fit, for each metric and class. Both fits get the same jackknife
      perturbations, so the standard error is a paired one.
    columns:
      - name: comparison
        description: >
          `own_model`, `plain_boosting`, `new_entities`, `later_records` and `retrain` have the reference model as their baseline.
          So has `row_blocks`, unless there is a `leading_folds` split.
          `one_doubling` and `two_doublings` have a smaller training size, and `candidates` has no candidate columns.
          `segment_doublings` is `two_doublings` within a segment.
      - {name: fit_id, description: The fit.}
      - {name: metric, description: The metric.}
      - {name: class_id, description: The class. Null for an overall score.}
      - {name: is_overall, description: Whether the scores are over all classes.}
      - {name: value, description: The fit's score.}
      - {name: baseline_value, description: The baseline fit's score.}
      - {name: gain, description: "The difference, positive if the fit is better."}
      - {name: standard_error, description: The paired standard error of the gain.}

  - name: headroom_curve_steps
    description: The shape of each learning curve, with one row for each metric and class. A forward split adds a second curve.
    columns:
      - {name: metric, description: The metric.}
      - {name: class_id, description: The class. Null for an overall score.}
      - {name: fit_id, description: The curve's largest fit.}
      - {name: value, description: Its score.}
      - {name: recent_gain, description: The gain from the last two doublings of the training records together.}
      - {name: recent_error, description: Its standard error.}
      - {name: slope, description: "The mean fall in the logarithm of the squared error, or of a loss's square, over the last two doublings. Null for other metrics."}
      - {name: slope_standard_error, description: The slope's standard error.}
      - {name: step_ratio, description: The ratio of a doubling's gain to that of the previous one.}
      - {name: future_slope, description: "The slope that the ceiling extrapolates: lower if it has been falling, and higher if it has been rising."}
      - {name: is_accelerating, description: Whether the last doubling gained significantly over twice as much as the first.}

  - name: headroom_flagging_sweep
    description: >
      Every rule that flags the records whose rate or probability of the flagged class reaches a threshold. Use it to
      weigh precision against recall. The reference and held_out rows are achieved; the hindsight rows, joined by
      straight lines in counts, bound every rule on these records.
    config:
      access: public
    columns:
      - name: basis
        description: >
          reference flags the evaluation records by the reference model's probability; held_out flags validation records by their cell's training rate; hindsight flags all
          records by their own cell's rate.
      - name: threshold
        description: The lowest rate or probability that is flagged.
      - name: flagged
        description: Records flagged.
      - name: true_flags
        description: Flagged records that have the class.
      - name: precision
        description: true_flags over flagged.
      - name: recall
        description: true_flags over all of the class's records on that basis, in seen cells or not.
      - name: cost
        description: The cost per record, by headroom_costs. Null without them.

  - name: headroom_label_noise
    description: >
      One row: an upper limit on the share of labels that are wrong at random, which is the reference model's error rate where
      it is most confident. Hard cases count too, so the true share can be lower. It is empty for a number outcome.
    config:
      access: public
    columns:
      - {name: max_error_rate, description: The share of the most confident out-of-fold predictions that differ from the label.}
      - {name: max_error_rate_high, description: The upper end of its 95% interval.}
      - {name: confident_records, description: The records that have those predictions.}
      - {name: error_rate, description: "The share of all evaluation records whose most probable class, in random folds, differs from the label."}
      - {name: error_share, description: "`max_error_rate` over `error_rate`: about how much of the error wrong labels could explain."}
      - {name: is_substantial, description: "Whether that is much of the error, in which case the summary says so."}
