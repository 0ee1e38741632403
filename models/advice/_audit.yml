models:
  - name: headroom_model_audit
    description: >
      Your model's held-out predictions against the reference model's on the same records, and against
      the ceiling; empty without `headroom_predictions`. It has the metrics that your predictions allow. If
      `headroom_high` is small, stop tuning; if `headroom_low` is large, a better model is known to exist.
    config:
      access: public
    columns:
      - name: metric
        description: The metric, as in `ceilings`.
      - name: score
        description: >
          Your model's score. For balanced accuracy, probabilities are weighted by the inverse of the class
          shares, as the reference's are. Against class labels the reference predicts its most probable class.
      - name: score_low
        description: The score's lower 95% limit.
      - name: records
        description: Evaluation records with a prediction.
      - name: headroom_low
        description: The lower 95% limit of the gain that a better model could add.
      - name: headroom_high
        description: The upper limit of that gain, which reaches to the ceiling's optimistic bound.
      - name: completeness
        description: >
          Your model's share, from 0 to 1, of the gain from the baseline to the middle of the ceiling.
          Where the ceiling is wide, go by the next two columns.
      - name: completeness_low
        description: The least that share could be, which goes with `headroom_high`.
      - name: completeness_high
        description: The most it could be; null if no gain over the baseline is proven.
      - name: is_behind
        description: Whether the reference model is significantly better on these records, and by over 0.005 (less for a high score).
      - name: beats_ceiling
        description: Whether the score is significantly beyond the ceiling, as when predictions are made in-sample or from other columns.
      - name: score_high
        description: The score's upper 95% limit.
      - name: reference_score
        description: The reference model's score on the same records.
      - name: lag
        description: >
          Your model's paired deficit to the reference model; negative if yours is better. For average precision it takes tied records in
          random order, while `score` gives them the precision at the tie's end, as scikit-learn does.
      - name: lag_standard_error
        description: The paired standard error of that lag.

  - name: headroom_model_segments
    description: >
      Up to ten segments, of one or two feature values, where your model falls further behind the
      reference model than it does overall and than chance allows. They may overlap, but no two hold the same records. Look there for a
      missing interaction or a mishandled value. Empty if none stands out.
    config:
      access: public
    columns:
      - name: rank
        description: 1 for the segment that stands out most.
      - name: segment
        description: The segment in words. A numeric feature with many values is binned into deciles.
      - name: features
        description: The one or two features that define it.
      - name: records
        description: Its records with a prediction; an estimate if the ceiling was sampled.
      - name: loss
        description: >
          `brier_score` if you gave probabilities, `error_rate` for class labels, and `rmse` for numbers. For labels or numbers, it is the
          chosen metric if that is the cost or an absolute or relative error.
      - name: model_loss
        description: Your model's mean loss there.
      - name: reference_loss
        description: The reference model's mean loss there.
      - name: z
        description: The excess loss, beyond your model's overall excess loss, in standard errors.

  - name: headroom_segment_scores
    description: >
      One row for each column in `headroom_segments` and each of its values: the score there in the decision's metric, its share
      of the error, and what twice the records would gain there. It is empty without that setting.
    config:
      access: public
    columns:
      - {name: feature, description: "The column's name."}
      - {name: value, description: "The value, the range of a decile, or `other values`. Null for a blank."}
      - {name: records, description: The evaluation records that have it.}
      - {name: metric, description: The metric of the decision.}
      - {name: achieved, description: "The reference model's score on those records. Null where it is undefined, as ROC AUC is for one class."}
      - {name: standard_error, description: Its standard error.}
      - {name: model_score, description: "The score of `headroom_predictions` on those of the records that have one."}
      - {name: audited_records, description: The records behind `model_score`.}
      - {name: record_share, description: The segment's share of the evaluation records.}
      - {name: loss_share, description: "Its share of the reference model's total loss, which is the `loss` of `row_predictions`."}
      - {name: double_records_gain, description: "The forecast gain in `achieved` if the whole table had twice the records."}
      - {name: double_records_gain_low, description: "The low end of a range for that gain, which allows for sampling error and for how fast the curve flattens."}
      - {name: double_records_gain_high, description: The high end of that range.}
      - {name: is_pooled, description: "Whether this row is `other values`: those of under five entities, or beyond the 60 largest."}
