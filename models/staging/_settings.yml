# The command makes its flags from this list, and shows each first sentence as help.
sources:
  - name: headroom_vars
    description: The dbt vars that Headroom takes.
    config:
      enabled: "{{ (target.profile_name == 'headroom_standalone') | as_bool }}"
    tables:
      - name: your_settings
        description: >
          Every setting, as a dbt var. The command and the Python call take the same names without `headroom_`.
          Column and class names match regardless of case and outer spaces.
        columns:
          - name: headroom_records
            data_type: text
            config: {meta: {metavar: FILE}}
            description: >
              The table to analyse. It is a file, folder or glob, a table or view of the database, or a `ref()` or
              `source()`. The default is the example.
          - name: headroom_outcome
            data_type: text
            config: {meta: {metavar: COLUMN}}
            description: >
              The class or number to predict. Required with your own records.
          - name: headroom_test_records
            data_type: text
            config: {meta: {metavar: FILE}}
            description: >
              A second table with the same features. Its rows with an outcome are the test set, and those without one are
              predicted in `test_predictions`. `feature_shift` compares it with the records.
          - name: headroom_id
            data_type: text
            config: {meta: {metavar: COLUMN}}
            description: >
              The key of a row, which is never a feature. It fills `row_predictions`, and is the `id` of `test_predictions`.
          - name: headroom_features
            data_type: list
            config: {meta: {metavar: COLUMN}}
            description: >
              The columns to use. The default is every column without another role, except row identifiers.
          - name: headroom_exclude
            data_type: list
            config: {meta: {metavar: COLUMN}}
            description: >
              Columns to leave out. They are not read, and are stored nowhere, unless `headroom_segments` names them.
          - name: headroom_categorical
            data_type: list
            config: {meta: {metavar: COLUMN}}
            description: >
              Number columns that are codes. Their values have no order, and an outcome that is listed here is read as
              classes.
          - name: headroom_text
            data_type: list
            config: {meta: {metavar: COLUMN}}
            description: >
              Columns to read as free text, besides those that are detected. Their values are not stored with the results.
          - name: headroom_segments
            data_type: list
            config: {meta: {metavar: COLUMN}}
            description: >
              Columns to break the scores down by, in `segment_scores`. They stay features, unless you exclude them.
          - name: headroom_checked
            data_type: list
            config: {meta: {metavar: NAME}}
            description: >
              Columns, or kinds of finding, that you have looked into. Their findings are still listed, but are no longer
              urgent.
          - name: headroom_candidates
            data_type: list
            config: {meta: {metavar: COLUMN}}
            description: >
              Columns that you could collect. They are left out of the features, and `options` gives their gain.
              Named groups, such as `{bureau: [score, debt]}`, are priced as wholes.
          - name: headroom_related
            data_type: mapping
            config: {meta: {metavar: NAME.OPTION=VALUE}}
            description: >
              Tables that you could join, each with its `records`, its `key` and, for events, its `time`. Columns are derived from
              each, and `options` gives their gain. An example is `{weather: {records: weather.parquet, key: airport, time: observed_at}}`.
          - name: headroom_flag
            data_type: text
            config: {meta: {metavar: CLASS}}
            description: >
              The positive class (default: the rarest). ROC AUC, average precision and recall are about this class.
          - name: headroom_count
            data_type: text
            config: {meta: {metavar: COLUMN}}
            description: >
              How many records a row stands for. The default is the column `headroom_count` if there is one, else 1.
          - name: headroom_held_out
            data_type: text
            config: {meta: {metavar: COLUMN}}
            description: >
              A column that is true for the test set. The headline figures are then about those records.
          - name: headroom_group
            data_type: text
            config: {meta: {metavar: COLUMN}}
            description: >
              An entity, such as a customer, kept on one side of every split. Its keys are not stored with the results.
          - name: headroom_time
            data_type: text
            config: {meta: {metavar: COLUMN}}
            description: >
              A date or number that orders the records. The models use it, and without a test set the headline figures are
              about the latest fifth.
          - name: headroom_predictions
            data_type: text or mapping
            config: {meta: {metavar: COLUMN}}
            description: >
              Your model's held-out predictions: a column of classes or numbers, or a probability column for each class.
              `model_audit` compares them with the reference model.
          - name: headroom_target
            data_type: mapping
            config: {meta: {metavar: METRIC=SCORE}}
            description: >
              Scores that you want to reach, by metric. `targets` says whether each is reached, out of reach or undecided.
          - name: headroom_metric
            data_type: text
            config: {meta: {metavar: METRIC}}
            description: >
              The score to decide on, such as f1 or mae. The default is `cost` with `headroom_costs`, `roc_auc` for two classes or
              a rare one, else `accuracy`, and `r_squared` for a number.
          - name: headroom_costs
            data_type: mapping
            config: {meta: {metavar: ERROR=COST}}
            description: >
              The costs of a false_negative and of a false_positive, for the flagged class. The summary then prices each option in money,
              and gives the threshold to flag at.
          - name: headroom_worth
            data_type: number
            config: {meta: {metavar: GAIN}}
            description: >
              The smallest gain in that metric that is worth having (default: 0.01). The default is less near a perfect
              score, and 2% of the achieved value for a loss.
          - name: headroom_flag_share
            data_type: number
            config: {meta: {metavar: SHARE}}
            description: >
              The share of the records that you can act on (default: 0.1). It defines `recall_at_share`.
          - name: headroom_estimators
            data_type: list
            config: {meta: {metavar: NAME}}
            description: >
              The learners to fit, such as xgboost or package.module:Class (default: all seven). An empty list, or `none` for
              the command, fits no model.
          - name: headroom_shuffles
            data_type: integer
            config: {meta: {metavar: N}}
            description: >
              The number of permutations in the permutation tests (default: 999). 0 switches them off.
          - name: headroom_seed
            data_type: integer
            config: {meta: {metavar: N}}
            description: >
              The seed of every random draw (default: 0).
          - name: headroom_read_options
            data_type: mapping
            config: {meta: {metavar: KEY=VALUE}}
            description: >
              How to read a file that needs it, such as its sheet. The keys are `separator`, `quote`, `escape`, `encoding`,
              `sheet`, `header`, `pad_short_rows`, `decimal` and `date_order`.
          - name: headroom_budgets
            data_type: mapping
            config: {meta: {metavar: NAME=N}}
            description: >
              The work that each costly analysis may do before it samples. The macro `headroom_get_default_budgets` lists
              the budgets.
          - name: headroom_name
            data_type: text
            config: {meta: {metavar: NAME}}
            description: >
              Keeps these results apart from others in the database. It takes up to 40 letters, digits or underscores.
          - name: headroom_database
            data_type: text
            config: {meta: {metavar: FILE}}
            description: >
              The DuckDB file for the results (default: headroom.duckdb). The report is written beside it. A package build
              uses its own target instead.
