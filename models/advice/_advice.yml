models:
  - name: headroom_decisions
    description: >
      One row: what to do next, judged on `headroom_metric`. `options` has the figures behind it. If
      `is_close` is true, look at those before you act.
    config:
      access: public
    columns:
      - name: scope
        description: "`flag` if the metric is about the flagged class, otherwise `outcome`."
      - &outcome
        name: outcome
        description: The flagged class, if the metric is about it.
      - &primary_metric
        name: metric
        description: The metric that the decision rests on.
      - name: decision
        description: >
          `check_the_data`: resolve an urgent finding first.
          `retrain`: refitting on newer records would gain more than the worth, and more than any other step.
          `keep_modelling`: a better model on the existing records would gain more than the worth.
          `collect_more_records`: more records of the same columns would, or the records are too few to judge.
          `collect_other_columns`: new columns are the most promising step.
          `stop`: the score is nearly perfect.
          `cannot_tell`: the table is too small, no model was fitted, or the answer depends on the metric.
      - name: reason
        description: >
          The rule that decided, which is the first of these that applies.
          `finding`: an urgent finding could change the answer.
          `too_small`: there are under 50 records, or the metric is undefined on the evaluation records.
          `stale_model`: the gain from retraining is significant, and exceeds the worth and the gain of every rule below.
          `own_model_behind`: your model is significantly behind the reference model, probably by more than the worth.
          `other_metric`: the same, but no metric was chosen, and your model clearly leads on another.
          `solved`: the score is within the worth of perfect.
          `no_model`: `headroom_estimators` is empty, so there is no learning curve.
          `few_records`: there are too few independent records to judge the metric.
          `unused_records`: the reference model was trained on a sample, and the other records would probably gain more than the worth.
          `room_left`: duplicate feature vectors prove that a better model would gain more than the worth.
          `candidates`: the candidate columns gain more than the worth, and more than ten times the records would.
          `related_table`: the same, and a related table is the group that gains most. A significant gain need only exceed the worth.
          `still_learning`: ten times the records would probably gain more than the worth.
          `at_the_limit`: neither modelling, ten times the records nor any candidate or related table is expected to gain the worth.
      - name: is_close
        description: Whether the worth lies inside an interval that the decision rests on, so that another sample could decide otherwise.
      - &worth
        name: worth
        description: The minimum effect size, which is the smallest gain in the metric that justifies acting. `headroom_worth` sets it.
      - name: records_needed
        description: If more records are advised, about how many in all would gain the worth, or give the 50 that the metric needs.

  - name: headroom_options
    description: >
      What each next step would gain on each metric, with a 90% interval. A gain is positive when it is an
      improvement. Compare them with each other and with what they would cost you. Those for more records
      are forecasts. Empty without estimators, unless you give predictions.
    config:
      access: public
    columns:
      - &option
        name: option
        description: >
          `better_model`: the reference model in place of yours, or of XGBoost alone if you gave no predictions.
          Its `gain_high` allows for pretrained models, which were not fitted.
          `retrain`: refitting before each quarter of the evaluation period, on equally many records. It needs `headroom_time`.
          `double_records` and `tenfold_records`: training the reference model on 2 or 10 times the records.
          `candidate_columns`: adding the candidates in `columns`.
          `related_table`: adding the `columns` that derive from the table `name`.
          `any_model`: all that modelling and records together could gain, up to the ceiling.
      - &metric
        name: metric
        description: The metric, as in `ceilings`.
      - &columns
        name: columns
        description: The candidate columns that are added; null for the other options.
      - &gain_low
        name: gain_low
        description: The interval's lower end.
      - &gain
        name: gain
        description: The likely gain.
      - &gain_high
        name: gain_high
        description: The interval's upper end.
      - &from_score
        name: from_score
        description: >
          The score that the gain starts from: your model's or that of XGBoost alone for `better_model` and
          `any_model`, and the reference model's for the others. If that was trained on a sample, more records
          start from its forecast score on all the existing ones.
      - &name
        name: name
        description: The group of candidates, the single candidate column, or the related table. Null for all of them together.
      - &filled_share
        name: filled_share
        description: The share of the records that have a value in the group. Null unless it was also priced on those alone.
      - &filled_gain_low
        name: filled_gain_low
        description: The lower end of the interval of `filled_gain`.
      - &filled_gain
        name: filled_gain
        description: The gain on the records that have a value. It is the gain from collecting it for all, if the others are like those.
      - &filled_gain_high
        name: filled_gain_high
        description: The upper end of its interval.

  - name: headroom_related_features
    description: >
      One row for each column that was derived from a table of `headroom_related`, most important first. Start with the
      first few when you build the join.
    config:
      access: public
    columns:
      - name: name
        description: The related table's name in `headroom_related`.
      - name: feature
        description: The derived column, as `related_queries` names it.
      - name: importance
        description: >
          The fall in Brier skill, or in R², when the column is permuted in a boosting model of the features and all candidates.
          Columns that say the same share it. Null without estimators.

  - name: headroom_record_forecasts
    description: >
      What the reference model would gain from each multiple of the records, up to 100, with a 90% interval.
      Read off the size that is worth its cost. Forecasts were checked on real tables up to ten times the
      records. Empty without estimators.
    config:
      access: public
    columns:
      - name: metric
        description: The metric, as in `ceilings`.
      - name: multiple
        description: How many times today's records.
      - name: records
        description: The records in all.
      - name: gain_low
        description: The interval's lower end.
      - name: gain
        description: >
          The likely gain over the achieved score. If the fits used a sample, it includes what the rest of
          today's records would add, which is the gain at a multiple of 1.
      - name: gain_high
        description: The interval's upper end.

  - name: headroom_targets
    description: >
      Each score of `headroom_target` against the ceiling, with the records that it would take; empty
      without one. If a target is out of reach, change the target or the columns, not the model.
    config:
      access: public
    columns:
      - name: metric
        description: The metric, as in `ceilings`.
      - name: target
        description: The score to reach.
      - name: reached_score
        description: The conservative confidence limit of the better of the reference model and your own.
      - name: ceiling_high
        description: The larger end of the ceiling.
      - name: status
        description: >
          `reached`: `reached_score` meets the target. `out_of_reach`: the target is beyond the ceiling's optimistic bound.
          `undecided`: it lies between the two, or unchecked predictions beat that bound.
      - name: records_needed
        description: >
          The records in all at which the target would probably be met; those you have, if it already is.
          Null if it is out of reach, or more than 100 times the records away.
      - name: records_needed_low
        description: The same, at the optimistic end of the forecast.
      - name: records_needed_high
        description: The same, at the conservative end of the forecast.
      - name: ceiling_low
        description: The smaller end of the ceiling.
      - name: is_met_by_own_model
        description: Whether your model's score meets the target; null without one.

  - name: headroom_option_gains
    description: >
      The rows of `options`, each with the model that a better one is measured from.
      The decision and the summary read the options here.
    columns:
      - name: position
        description: The row's position in `options`.
      - *option
      - *metric
      - *columns
      - *gain_low
      - *gain
      - *gain_high
      - *from_score
      - *name
      - *filled_share
      - *filled_gain_low
      - *filled_gain
      - *filled_gain_high
      - name: model
        description: "The starting model: `own_model` (the user's valid predictions) or `plain_boosting` (XGBoost alone)."
      - name: lag
        description: The starting model's paired deficit to the reference model.
      - name: audited_records
        description: The records that have a prediction from the user's model; null for `plain_boosting`.

  - name: headroom_primary_metric
    description: >
      One row, with the metric that the decision is about and its row of `headroom_ceiling_intervals`.
      The metric is `headroom_metric`, or a default that follows from the targets, the outcome and the predictions.
    columns:
      - *primary_metric
      - name: class_scope
        description: "What the metric weights equally: `outcome` (all records), `classes` (all classes) or `flag` (the flagged class and the rest)."
      - name: direction
        description: 1 if a higher score is better, and -1 for a loss.
      - name: flagged_share
        description: The share of records flagged, for `recall_at_share`; otherwise null.
      - name: baseline
        description: The best score without any feature.
      - name: achieved
        description: The reference model's score on the evaluation records.
      - name: perfect
        description: The score of predicting every outcome exactly.
      - name: gap
        description: The distance from `achieved` to `perfect`.
      - name: max_gain
        description: The distance from `achieved` to `optimistic_bound`, at most `gap`.
      - name: proven_gain
        description: The gain over `achieved` that duplicates prove to be attainable.
      - name: conservative_bound
        description: The 95% confidence limit of `achieved` on its worse side.
      - name: optimistic_bound
        description: The score that no model should exceed on new records.
      - name: basis
        description: The evidence for `optimistic_bound`, as in `ceilings.basis`.
      - name: unbounded_reason
        description: Why no evidence bounds the excess risk, as in `ceilings.reason`; null if there is a bound.
      - name: independent_records
        description: The effective sample size of the score, or of its smallest class if the metric depends on one.
      - name: is_too_few
        description: Whether `independent_records` is under 50.
      - *worth
      - &is_solved
        name: is_solved
        description: Whether the score is within the worth, or 0.002, of perfect, and over halfway there from the baseline.

  - name: headroom_decision_inputs
    description: >
      One row, with every fact that the decision's rules test. All gains are in the primary metric.
      Read it to see how near each rule came to applying.
    columns:
      - *primary_metric
      - *outcome
      - *worth
      - name: has_urgent_finding
        description: Whether a data check found a problem that could change the answer, and `headroom_checked` does not list it.
      - name: is_too_small
        description: Whether the table has under 50 records, or the metric is undefined.
      - name: leading_metrics
        description: The metrics on which the user's model clearly leads, if it is behind on the default one. Otherwise null.
      - name: has_one_outcome
        description: Whether all evaluation records have the same outcome.
      - *is_solved
      - name: has_few_records
        description: Whether there are too few independent records to judge the metric or to extrapolate the learning curve.
      - name: is_unbounded
        description: Whether no evidence bounds the excess risk, so that the ceiling is only the hindsight bound.
      - name: is_lag_largest
        description: Whether the user's model's lag exceeds both the proven gain and that of the unused records; null without predictions.
      - name: has_unused_gain
        description: Whether the records outside the fitted sample would gain more than duplicates prove.
      - name: is_unused_close
        description: Whether the worth lies inside the interval of the gain from those records.
      - name: model_gain
        description: >
          The gain from a better model on the existing records. It includes the lag of the user's model if that gain is
          significant, and is otherwise the larger of the proven gain and that of the unused records.
      - name: model_gain_low
        description: The lower end of the interval of a better model's gain over the user's; null without predictions.
      - name: model_gain_high
        description: The upper end of that interval.
      - name: records_gain
        description: The likely gain from ten times the records, plus that of the unused records. Null without estimators.
      - name: records_gain_low
        description: The lower end of its interval.
      - name: records_gain_high
        description: The upper end of its interval.
      - name: is_related_best
        description: Whether a related table is the group of candidates that gains most.
      - name: columns_gain
        description: The gain from the set of candidate columns with the highest lower limit; null without candidates.
      - name: columns_gain_low
        description: The lower end of its interval.
      - name: columns_gain_high
        description: The upper end of its interval.
      - name: retrain_gain
        description: The gain from retraining, less any lead of the user's model over the reference model. Null without that option.
      - name: retrain_gain_low
        description: The lower end of its interval.
      - name: retrain_gain_high
        description: The upper end of its interval.
      - name: records_for_worth
        description: The total number of records at which the forecast gain reaches the worth; null beyond 100 times the records.
      - name: records_for_metric
        description: The total number of records that would give the metric 50 independent ones; null if it has them.
