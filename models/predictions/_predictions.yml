models:
  - name: headroom_sampled_cells
    description: >
      One row for each feature vector that models are trained and scored on: a cell at one time, on one side of the evaluation split.
      Within the `curve_rows` and `ceiling_terms` budgets that is every vector. Over them it is a weighted sample, which
      oversamples rare classes and audited records.
    columns:
      - &vector_id {name: vector_id, description: "The feature vector. Under random folds it equals cell_id."}
      - {name: cell_id, description: The cell.}
      - {name: time_code, description: "The time, as in headroom_times, or null."}
      - &is_evaluation {name: is_evaluation, description: Whether the records are evaluation records. Under random folds all are.}
      - {name: budget_share, description: The share of the sampling budgets that this side of the evaluation split gets.}
      - {name: weight, description: The inverse of the vector's probability of being sampled.}
      - {name: thinning_factor, description: "One record in this many is kept. It is above 1 only for a large cell of a numeric outcome."}
      - {name: class_weight, description: "The training weight of a record. It is below 1 in an oversampled cell, to undo the oversampling."}
      - {name: codes, description: "The cell's value codes, indexed by feature_id."}

  - name: headroom_sample
    description: >
      The records of the sampled vectors, assigned to four folds. A row counts the records that are equal in vector, fold, cluster,
      outcome and candidate values. Every fit trains on these rows and is scored on them.
    columns:
      - {name: row_id, description: "The row's index, from 1."}
      - *vector_id
      - {name: cell_id, description: The cell.}
      - {name: fold, description: "The cross-validation fold, from 0 to 3."}
      - name: cluster_id
        description: A batch of entities or a set of duplicates, whose records share a fold. Null for independent records.
      - {name: outcome_id, description: The class.}
      - {name: outcome_number, description: The standardised numeric outcome. Null in classification.}
      - {name: period, description: The period of headroom_time. Null without it.}
      - {name: is_training, description: Whether the reference model may train on the records. Under random folds it may on all.}
      - *is_evaluation
      - {name: quarter, description: "The quarter of the evaluation period, from 1. Null for other records."}
      - {name: weight, description: The inverse of a record's probability of being sampled.}
      - {name: class_weight, description: As in headroom_sampled_cells.}
      - name: candidate_codes
        description: The value codes of the candidate columns. Null for records outside the `candidate_rows` budget.
      - {name: records, description: The number of sampled records.}
      - {name: batch, description: The jackknife batch.}
      - name: perturbation
        description: The standard deviation of the row's weighted count, with a random sign. The jackknife adds a fraction of it.

  - name: headroom_splits
    description: >
      One row for each fold of each train/test split, with the rows of headroom_sample on each side. Random folds, time splits
      and group splits differ only here. A fold with an empty side is left out.
    columns:
      - {name: split_id, description: "Identifies the split: its kind, feature_id and period."}
      - name: split
        description: >
          The kind. `folds` is cross-validation, scored on the evaluation records. `forward` tests on the latest or held-out records
          after training on the training records. `candidates` is the reference model's split, on the rows that have candidate values.
          `filled_candidates` is the same on the rows where a partly filled group of candidates has a value.
          `periods` tests on one period after training on earlier ones, and `retraining` on each later quarter of the evaluation period
          likewise. `new_entities` and `later_records` are a group split and a time split on a
          feature. `pooled` is for the majority baseline. `scan` is two folds of a forward fit's training records, for the residual scan.
          The name seeds the fits.
          `row_blocks` holds out contiguous blocks of input rows, and `leading_folds` is its baseline if it covers only the first rows.
      - {name: feature_id, description: The feature that a new_entities or later_records split divides on.}
      - {name: period, description: The test period of a periods split.}
      - {name: test_quarter, description: The quarter that a retraining fold is tested on.}
      - {name: candidate_name, description: The group of a filled_candidates split.}
      - {name: filled_share, description: The share of the records that have a value in that group.}
      - {name: fold_index, description: "The fold, from 0."}
      - {name: train_row_ids, description: "The training rows, sorted."}
      - {name: test_row_ids, description: "The test rows, sorted."}
      - name: is_forward
        description: Whether the fit is encoded and scaled on its training rows only, and validated on the latest of them.
      - {name: training_fraction, description: The random fraction of the training records that a forward fit uses.}
      - name: comparison_halving_count
        description: How many times the compared estimators' training set is halved. Null unless they are compared on this split.
      - {name: comparison_fold_count, description: How many folds they are compared on. Null likewise.}

  - name: headroom_fits
    description: >
      One row for each model that is scored: a learner, a split, a training size and a feature set. The user's model, the
      oracles and the simulated models are fits too, so one scorer serves them all.
    columns:
      - {name: fit_id, description: Identifies the fit.}
      - name: split
        description: >
          As in headroom_splits. It is `audited`, `audited_periods`, `oracle` or `simulated` for a fit whose predictions are
          computed in SQL, and `unlabelled` for the fit behind test_predictions, which is not scored. A `segments` fit
          is another fit's predictions on the records of one segment.
      - {name: split_id, description: The split. Null for a fit that has no rows in headroom_splits.}
      - {name: feature_id, description: As in headroom_splits.}
      - {name: period, description: As in headroom_splits.}
      - {name: segment_id, description: The row of headroom_segments that a `segments` fit is scored on.}
      - {name: source_fit_id, description: "The fit whose predictions and thresholds a `segments` fit has. For any other, its own fit_id."}
      - {name: candidate_indices, description: The indices of candidate_columns in the sample's candidate_codes.}
      - {name: candidate_column_ids, description: The column_id of each of candidate_columns.}
      - name: candidate_columns
        description: The columns added to the features. Empty for the baseline of a split for candidates, and null on other splits.
      - {name: candidate_name, description: The group that those columns are. Null for the baseline and for all groups together.}
      - {name: is_related, description: Whether that group derives from a related table.}
      - {name: filled_share, description: As in headroom_splits.}
      - name: learner
        description: >
          A learner, a baseline, an oracle or a simulation. `reference` is the ensemble, `retrained_reference` is that ensemble
          refitted on the retraining splits, and `own` is the user's model.
      - {name: halving_count, description: How many times the training set is halved.}
      - {name: fold_count, description: The fit uses the split's folds whose fold_index is below this.}
      - {name: signal_strength, description: "For a simulated model, how much it knows about the outcome, from 0 to 1."}
      - {name: is_compared, description: Whether estimator_scores lists the fit.}
      - {name: ensemble_learners, description: The learners that a trained `reference` fit combines. Null for other fits.}
      - {name: is_reference, description: "Whether this is the reference model: the ensemble at full size that sets the achieved score."}
      - {name: is_fold_reference, description: Whether this is that ensemble in random folds. Under random folds it is the same fit.}

  - name: headroom_audit_rows
    description: >
      The user's predictions and the reference model's, for the same records, so that the two can be compared in pairs.
      Empty without headroom_predictions.
    columns:
      - {name: own_id, description: Identifies a row of the user's predictions. The reference model has up to one row per fold for it.}
      - {name: learner, description: "`own` or `reference`."}
      - {name: is_audited, description: Whether the reference model predicts these records. The others serve only period_scores.}
      - {name: period, description: As in headroom_sample.}
      - {name: segment_codes, description: As in headroom_encoded_rows.}
      - {name: cell_id, description: The cell.}
      - {name: outcome_id, description: The class.}
      - {name: outcome_number, description: The standardised numeric outcome. Null in classification.}
      - {name: batch, description: The jackknife batch.}
      - {name: sample_weight, description: The number of records that the row represents.}
      - {name: perturbation, description: As in headroom_sample.}
      - {name: y_pred, description: "The class probabilities, or a list of the one standardised number."}
      - {name: loss_predictions, description: As in headroom_fit_predictions. Null for the user's model.}

  - name: headroom_oracle_predictions
    description: >
      The predictions of three oracles on all evaluation records, aggregated by class and predicted value. Their scores are the baseline,
      the hindsight bound (the in-sample oracle bound) and the perfect score.
    columns:
      - name: learner
        description: "`class_shares` predicts their class frequencies, `hindsight` each vector's, and `perfect` each record's class."
      - {name: class_id, description: The class. It is 1 in regression.}
      - {name: y_pred, description: "The predicted probability or number, which is also the mean outcome of the row's records."}
      - {name: is_predicted, description: Whether this class is the most probable.}
      - {name: is_balanced_predicted, description: Whether it is the most probable after division by the class frequencies.}
      - {name: sample_weight, description: The number of records.}
      - {name: y_true_variance, description: The variance of those records' outcomes.}
      - {name: absolute_error, description: "The absolute error per record, in the outcome's units. Null unless it is requested."}
      - {name: relative_error, description: The same divided by the absolute outcome.}
      - {name: squared_log_error, description: "The squared error of log1p, per record."}

  - name: headroom_simulated_predictions
    description: >
      One row for each simulated model and simulated record. A simulated model knows more than the reference model, so its scores
      show how a reduction in squared error converts to a gain in each metric. Empty in regression.
    columns:
      - {name: fit_id, description: The simulated model.}
      - {name: y_pred, description: "Its class probabilities, which are calibrated by construction."}

  - name: headroom_scored_rows
    description: >
      The predictions of every fit but the oracles, with one row for each fit and scored row: trained, given by the user, or simulated.
    columns:
      - {name: fit_id, description: The fit.}
      - {name: batch, description: The jackknife batch. Null for a simulated model.}
      - {name: sample_weight, description: The number of records that the row represents.}
      - {name: perturbation, description: As in headroom_sample.}
      - {name: outcome_id, description: The class. Null for a simulated model.}
      - {name: outcome_number, description: The standardised numeric outcome. Null in classification.}
      - {name: y_pred, description: "The class probabilities, or a list of the one standardised number."}
      - {name: loss_predictions, description: As in headroom_fit_predictions.}

  - name: headroom_decision_rules
    description: >
      How each fit turns probabilities into a class, for F1, macro F1, Matthews correlation and cost. The rule has the best score that
      the probabilities themselves predict, so no outcome affects it. A fit without a row answers with its most probable class.
    columns:
      - {name: fit_id, description: The fit.}
      - {name: metric, description: The metric.}
      - name: rule
        description: >
          The class `flag_id` is predicted above the probability `flag_threshold`. For a metric of more than two classes, the prediction
          is instead the class with the largest `scales` * (probability - `thresholds`).

  - name: headroom_class_predictions
    description: >
      Every fit's predictions in one shape, with one row for each fit, scored row and class. Regression has a single class.
      It is a view, since it is several times as long as the predictions.
    columns:
      - {name: fit_id, description: The fit.}
      - {name: batch, description: "The jackknife batch. Null for oracles and simulated models, which have no sampling error."}
      - {name: sample_weight, description: The number of records that the row represents.}
      - {name: perturbation, description: As in headroom_sample.}
      - {name: class_id, description: The class.}
      - {name: y_pred, description: "The predicted probability of the class, or the predicted standardised number."}
      - name: y_true
        description: 1 if the records have the class and 0 if not, or the standardised outcome. If their outcomes differ, it is the mean.
      - {name: y_true_variance, description: The variance of the outcomes that y_true is the mean of.}
      - {name: is_predicted, description: Whether this class is the most probable.}
      - {name: is_balanced_predicted, description: Whether this class is the prediction for balanced accuracy.}
      - {name: is_f1_predicted, description: Whether it is the prediction for F1.}
      - {name: is_macro_f1_predicted, description: Whether it is the prediction for macro F1.}
      - {name: is_matthews_correlation_predicted, description: Whether it is the prediction for Matthews correlation.}
      - {name: is_cost_predicted, description: Whether it is the prediction for the cost.}
      - {name: absolute_error, description: "The absolute error per record, in the outcome's units. Null in classification."}
      - {name: relative_error, description: The same divided by the absolute outcome.}
      - {name: squared_log_error, description: "The squared error of log1p, per record."}

  - name: headroom_test_predictions
    description: >
      One row for each row of `headroom_test_records` that has no outcome, in order: the prediction of the reference model,
      fitted on all records that have one. It is empty without such rows. With no estimators, a row gets the smoothed mean outcome
      of the records with the same features, or the overall mean if there are none.
    config:
      access: public
    columns:
      - {name: id, description: "The row's value of `headroom_id`, else its number."}
      - {name: prediction, description: "The predicted class, or the predicted number in the outcome's units, for the chosen metric."}
      - {name: flag_probability, description: "The probability of the flagged class. Null for a number outcome."}
      - {name: row_number, description: "The row's number among all test records, from 1."}

  - name: headroom_row_predictions
    description: >
      One row for each row of the input, in order: the reference model's out-of-fold prediction, to join to your table by `id`.
      It is empty without `headroom_id`.
    config:
      access: public
    columns:
      - {name: id, description: "The row's value of `headroom_id`."}
      - {name: outcome, description: "The row's class or number, as it was read. Null if it has none."}
      - {name: prediction, description: "The predicted class, or the predicted number in the outcome's units, for the chosen metric."}
      - {name: flag_probability, description: "The probability of the flagged class. Null for a number outcome."}
      - name: loss
        description: >
          The loss of one record: the log-loss for classes, and the squared error for a number. If the chosen metric is an
          absolute, percentage or logarithmic error, it is that metric's loss.
      - name: label_error_score
        description: >
          One less the out-of-fold probability of the recorded class. Check the rows with the highest first. Null for a number outcome.
      - {name: status, description: "`scored`, or why the row has no prediction: `no_outcome`, `not_evaluated` or `not_sampled`."}
      - {name: weight, description: "The records that the row stands for in the achieved score. It is 0 unless the row is scored."}
      - {name: row_number, description: "The row's number, from 1. Test rows with an outcome follow the records."}
