# These models import the headroom package, so they must run in dbt's own process even if a
# MotherDuck profile submits Python models to Flights by default.
models:
  - name: headroom_initial_predictions
    description: >
      The out-of-sample predictions of every trained fit before the residual scan, with one row for each fit and test row.
      headroom_fits and headroom_splits say what to train.
    config: &fit_config
      submission_method: local
      tags: estimators
    columns: &prediction_columns
      - {name: fit_id, description: The fit.}
      - {name: fold_index, description: The fold of the fit's split.}
      - {name: training_records, description: The number of records that the fit trained on in this fold.}
      - {name: row_id, description: "The row of headroom_sample. The rows of headroom_test_rows are numbered after those."}
      - {name: y_pred, description: "The class probabilities, or a list of the one standardised number."}
      - name: loss_predictions
        description: For each `training_loss` of a requested metric, the prediction of the fit for that loss, in the outcome's units.

  - name: headroom_fit_predictions
    description: >
      The predictions that are scored: the initial ones, except where headroom_residual_patterns gives a fit a pattern.
      That fit is repeated with the pattern as a feature.
    config: *fit_config
    columns: *prediction_columns

  - name: headroom_candidate_importances
    description: >
      One row for each candidate column, from one boosting fit on the training records with all of them. Empty unless
      there are more groups of candidates than are priced singly, or a related table.
    config: *fit_config
    columns:
      - {name: column_id, description: The candidate column.}
      - {name: importance, description: "The fall in Brier skill, or in R², on validation records when the column is permuted."}

  - name: headroom_shuffle_scores
    description: >
      Each statistic of shuffle_tests on every shuffle: what it scores by chance alone. Plot the
      values against observed to see how far the real outcomes stand out.
    config:
      access: public
      submission_method: local
      tags: shuffles
    columns:
      - name: statistic
        description: As in shuffle_tests.
      - name: shuffle
        description: The shuffle's number, from 1.
      - name: value
        description: The statistic on that shuffle.
      - name: observed
        description: The statistic on the real outcomes.
      - name: records
        description: Records that the statistic rests on.
