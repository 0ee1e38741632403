models:
  - name: headroom_ceilings
    description: >
      For each metric, a 95% interval for the Bayes-optimal score: the best that any model could reach on new records
      from the same source. The distance from `achieved` to the optimistic bound is the most that better modelling
      or more records can gain. `basis` names the evidence for that bound. Every figure is about the evaluation records
      (`run.evaluation`). For latest or held-out records, the optimistic bound also covers a model that has learned from their period.
    config:
      access: public
    columns:
      - name: metric
        description: >
          `accuracy`, `balanced_accuracy`, `brier_skill` or `log_loss`; or, for the flagged class against
          the rest, `roc_auc`, `average_precision` or `recall_at_share`. For a number outcome, `r_squared` or `rmse`.
      - &baseline
        name: baseline
        description: The best score without any feature.
      - &achieved
        name: achieved
        description: >
          The reference model's score on records that it did not train on. That model is an ensemble of the learners, adjusted toward the outcomes
          of each cell's training records. For balanced accuracy it weights each class by the inverse of its share.
      - name: ceiling_low
        description: The interval's smaller end. It is the lower confidence limit of `achieved`; for log-loss and RMSE it is the optimistic bound.
      - name: ceiling_high
        description: >
          The interval's larger end. It is the optimistic bound, which no model should exceed; for log-loss and RMSE it is
          the upper confidence limit of `achieved`.
      - &hindsight_bound
        name: hindsight_bound
        description: The in-sample oracle score. No function of the features and the time scores better on these same records. It is certain, but loose.
      - name: verdict
        description: >
          `at_the_limit`: the optimistic bound is within 0.02 of `achieved` (less for a high score, and 4% for log-loss and RMSE).
          `room_left`: duplicate feature vectors prove that a better model would gain more than that.
          `cannot_tell`: neither; `reason` says why.
      - name: reason
        description: >
          Why the verdict is `cannot_tell`; otherwise null.
          `few_records`: there are under 50 independent records, in total or in a class that the metric needs, or the table is
          small and the models have learned little.
          `no_model`: `headroom_estimators` is empty.
          `sparse`: the models have learned little, and records are too dissimilar to rule out a hidden pattern.
          `speeding_up`: the learning curve is getting steeper, so it cannot be extrapolated.
          `shift`: random folds score clearly better than a model that has not seen the evaluation records' period or source.
          `rough`: duplicates prove some gain, but not enough for `room_left`.
          `wide`: the score is still rising, or the records are too few for a narrow interval.
      - &basis
        name: basis
        description: >
          The evidence that sets the optimistic bound.
          `twins`: the residuals of duplicate feature vectors; assumes only independent records.
          `patterns`: the patterns in `interactions`; assumes that no other is hidden.
          `curve`: the learning curve; assumes that it keeps flattening, and that no pattern is wholly hidden.
          `text`: free text is a feature; assumes that a language model gains no more than it does on average.
          `hindsight`: none of those gives a bound, or `hindsight_bound` is tighter.
      - &random_fold_score
        name: random_fold_score
        description: >
          The reference model's score on the evaluation records when folds ignore time and marks, and the time or the mark is a
          feature. It equals `achieved` if the evaluation is by random folds.

  - name: headroom_flagging_ceilings
    description: >
      For each share of records that one can afford to flag, the recall of the flagged class.
      Find your budget's row: if `ceiling_recall` is below what you need, no model on these columns will do.
    config:
      access: public
    columns:
      - name: flagged_share
        description: The share of all records flagged.
      - name: achieved_recall
        description: The recall of the reference model's ranking of the evaluation records.
      - name: ceiling_recall
        description: The most that any model could reach on new records, as the upper end of a 95% interval for this row.
      - name: hindsight_recall
        description: The recall of ranking feature vectors, with their time, by their own rates, which no model exceeds on these same records.

  - name: headroom_interactions
    description: >
      One row for each pattern that the reference model missed at first: a pair of features, or one feature or a key derived from it.
      Each is a feature worth engineering. The ceiling allows for the part that the refitted reference model still misses.
    config:
      access: public
    columns:
      - name: features
        description: The names of the one or two features.
      - name: derived_key
        description: >
          `last_digit` or `last_two_digits` of the whole part, `trailing_zeros`, `cents` or `day_of_month`.
          Null if the features themselves form the groups.
      - name: bin_count
        description: How many quantile bins of each number or date show the pattern best. Null for exact values.
      - name: z
        description: The evidence that records in one group share an error, as a normal deviate. A pattern needs about 4.
      - name: gain
        description: The estimated share of the squared error before the refit that the groups explain, from 0 to 1.
      - name: gain_high
        description: The upper end of that estimate, which allows for chance and for detail finer than the bins.
      - name: is_in_reference
        description: >
          Whether the reference model has the pattern as a feature, in at least one fold. It does not if only the records that
          it is scored on complete the proof, or if the patterns made it clearly worse.

  - name: headroom_residuals
    description: >
      One row for each evaluation row of the sample and each class, with the reference model's residual in random folds.
      A pattern that remains in the residuals is what a better model could gain.
    columns:
      - name: row_id
        description: The row of `headroom_sample`.
      - name: class_id
        description: The class that the residual is for; 1 for a number outcome.
      - name: vector_id
        description: The row's feature vector, which includes its time.
      - name: fold
        description: The cross-validation fold in which the row is scored, from 0 to 3.
      - &cell_fold_id
        name: cell_fold_id
        description: The key of a vector and a fold. Its records share one prediction.
      - name: cluster_id
        description: The batch of entities or set of copies that the row belongs to; null for independent records.
      - &stratum
        name: stratum
        description: >
          The size of the vector in independent records: `singleton` (1, so no duplicates), `small_cell` (2 or 3) or `large_cell` (more).
      - name: records
        description: The sampled records that the row holds.
      - name: weight
        description: The sampling weight of each of those records.
      - name: batch
        description: The row's jackknife batch.
      - name: perturbation
        description: The signed change of the row's weight that the jackknife applies.
      - name: probability
        description: The predicted probability of the class; null for a number outcome.
      - name: residual
        description: The class indicator, or the standardized outcome, minus the prediction.

  - name: headroom_nearest_neighbours
    description: >
      One row for each singleton and each of its approximate nearest neighbours in the same fold, up to six.
      Their similarity says whether the table is dense enough to rule out a hidden pattern. Empty without estimators.
    columns:
      - *cell_fold_id
      - name: neighbour_id
        description: The neighbour's `cell_fold_id`.
      - name: similarity
        description: From 0 for a random pair to 1 for duplicates. It approximates the probability that the two agree on three given features.

  - name: headroom_excess_risk_ratios
    description: >
      One row for each subject and stratum, with an estimate of the excess risk ratio: the fraction of the reference model's
      squared error that the Bayes-optimal model would remove. It is the mean product of the residuals of duplicates,
      relative to the squared error.
    columns:
      - &subject
        name: subject
        description: "Whose squared error is measured: `outcome` for all classes or a number, and `flag` for the flagged class alone."
      - name: class_id
        description: The flagged class if `subject` is `flag`; otherwise null.
      - *stratum
      - &record_share
        name: record_share
        description: The stratum's share of the records.
      - &loss_share
        name: loss_share
        description: The stratum's share of the squared error.
      - name: similarity
        description: The mean similarity of the records to their nearest neighbours; 1 for duplicates.
      - name: excess_risk_ratio
        description: The estimate. Noise can make it negative. Null for singletons, and if no two duplicates share a fold.
      - name: standard_error
        description: The estimate's standard error.
      - name: pattern_excess_risk
        description: The subject's upper limit for what the patterns in `interactions` still explain after the refit. Null without any.
      - name: initial_loss_ratio
        description: The subject's squared error before that refit, over that after it. Null without a pattern.

  - name: headroom_excess_risk_bounds
    description: >
      One row for each subject and stratum, with bounds on the excess risk ratio and the evidence for the upper one.
      It combines the residual estimates with an extrapolation of the learning curve, whose slope it also passes to the forecasts.
    columns:
      - *subject
      - *stratum
      - *record_share
      - *loss_share
      - name: has_own_bound
        description: Whether the stratum's own duplicates set its bound. Otherwise it takes the singletons' bound.
      - name: bound_source
        description: >
          The evidence for `excess_risk_high`: `twins` (duplicates), `curve` (the learning curve),
          `patterns` (the residual scan), `text` (a language model's usual gain) or `hindsight` (none, so the bound is 1).
      - &excess_risk_high
        name: excess_risk_high
        description: The upper bound on the excess risk ratio, from 0 to 1.
      - &likely_excess_risk
        name: likely_excess_risk
        description: The point estimate of the ratio where duplicates set the bound, and the upper bound elsewhere. It caps the likely forecast.
      - name: excess_risk_estimate
        description: The ratio without the margin of the learning curve's slope. It equals `excess_risk_high` for any other source.
      - name: text_excess_risk
        description: The least upper bound that free text allows, whatever the metric; 0 without any.
      - name: excess_risk_low
        description: The lower 95% limit if duplicates show the ratio to be positive; otherwise 0.
      - &unbounded_reason
        name: unbounded_reason
        description: >
          Why no evidence bounds the excess risk: `no_model`, `speeding_up`, `few_records` or `sparse`, as in `ceilings.reason`.
          Null if there is a bound.
      - name: slope
        description: The mean fall in the logarithm of the squared error over the last two doublings of the training records. Null without estimators.
      - name: slope_standard_error
        description: The slope's standard error.
      - name: step_ratio
        description: The ratio of a doubling's gain to that of the previous one, estimated from the first and the last doubling.

  - name: headroom_ceiling_intervals
    description: >
      One row for each metric and each flagged share, with the interval for the Bayes-optimal score. It converts the bounds on
      the excess risk to each metric through simulated better models. All the advice starts from it.
    columns:
      - name: position
        description: The metric's position in published tables.
      - name: metric
        description: The metric, as in `ceilings`, or `recall_at_` and a share for a row of `flagging_ceilings`.
      - name: direction
        description: 1 if a higher score is better, and -1 for a loss.
      - name: is_public
        description: True for a row of `ceilings`, and false for a row of `flagging_ceilings`.
      - name: flagged_share
        description: The share of records flagged, for a recall; otherwise null.
      - *subject
      - *baseline
      - *achieved
      - *random_fold_score
      - *hindsight_bound
      - name: perfect
        description: The score of predicting every outcome exactly.
      - name: gap
        description: The distance from `achieved` to `perfect`.
      - name: independent_records
        description: The effective sample size of the score, or of its smallest class if the metric depends on one.
      - name: is_too_few
        description: Whether `independent_records` is under 50.
      - *unbounded_reason
      - *excess_risk_high
      - *likely_excess_risk
      - name: gain_curve
        description: >
          The segments of a piecewise linear function from the square root of an excess risk ratio to the square root of
          the fraction of `gap` that removing it closes.
      - name: unit
        description: The metric's scale, for rounding and tolerances. It is the outcome's standard deviation for RMSE, and otherwise 1.
      - name: min_worth
        description: The floor of `default_worth`, which is a thousandth of `unit`.
      - name: min_clear_gain
        description: Twice `min_worth`. A score this close to `perfect` counts as perfect.
      - name: max_gain
        description: The distance from `achieved` to `optimistic_bound`, at most `gap`.
      - name: conservative_bound
        description: The 95% confidence limit of `achieved` on its worse side.
      - name: optimistic_bound
        description: The score that no model should exceed on new records.
      - *basis
      - name: proven_gain
        description: The gain over `achieved` that duplicates prove to be attainable; usually 0, and always for latest or held-out records.
      - name: default_worth
        description: The minimum effect size for this metric, unless `headroom_worth` is set.
