models:
  - name: headroom_cell_keys
    description: >
      One row for each cell, which is a distinct feature vector. Packing its values into integers makes grouping and
      comparing cells cheap; `headroom_features` has the layout.
    columns:
      - &cell_id {name: cell_id, description: "The cell's number, in the order of its packed codes."}
      - {name: codes, description: "The features' codes, packed into 63-bit words."}
      - {name: bins, description: "The features' bins, packed into 63-bit words."}

  - name: headroom_times
    description: >
      One row for each value of the `headroom_time` column, with the period that it belongs to. It is empty without that setting.
    columns:
      - {name: time_code, description: "The value's index in time order, from 0."}
      - {name: value, description: "The time as text, or null if it is missing."}
      - {name: period, description: "The period's number, from 1. Few times are a period each, and many are binned by quantile."}

  - name: headroom_counts
    description: >
      One row for each cell, outcome, entity and period, with its training and validation records.
      `headroom_held_out` decides the split, else `headroom_time`, else a seeded draw. An entity stays on one side.
    columns:
      - {name: count_id, description: "The row's number, which seeds its random draws."}
      - *cell_id
      - &outcome_id {name: outcome_id, description: "The class, as numbered in `headroom_outcomes`."}
      - {name: outcome_number, description: "The standardized outcome, or null for classes."}
      - {name: entity_id, description: "The number of the `headroom_group` entity, or null."}
      - {name: period, description: "The period of `headroom_times`, or null."}
      - &records {name: records, description: The number of records.}
      - &validation_records {name: validation_records, description: The number of validation records.}
      - &training_records {name: training_records, description: The number of training records.}
      - &is_random_split {name: is_random_split, description: Whether a random draw made the split. It is the same on every row.}

  - name: headroom_cell_outcomes
    description: >
      One row for each cell and class, with its record counts. For a numeric outcome it also has the sums that means and
      squared errors are computed from; they are null for classes.
    columns:
      - *cell_id
      - *outcome_id
      - *records
      - *training_records
      - *validation_records
      - &total {name: total, description: The sum of the standardized outcome.}
      - &squares {name: squares, description: The sum of squares of the standardized outcome.}
      - {name: lowest, description: The minimum of the standardized outcome.}
      - {name: highest, description: The maximum of the standardized outcome.}
      - {name: training_total, description: The training records' sum of deviations from the table's training mean.}
      - {name: validation_total, description: The validation records' sum of deviations from that mean.}
      - {name: validation_squares, description: The validation records' sum of squared deviations from that mean.}

  - name: headroom_cell_totals
    description: >
      One row for each cell, summed over the classes. The bounds and the lookup rules are computed from it.
    columns:
      - *cell_id
      - *records
      - {name: majority_records, description: The number of records of the cell's most frequent class.}
      - {name: is_mixed, description: Whether the cell's records differ in outcome.}
      - *training_records
      - *validation_records
      - {name: flag_records, description: The number of records of the positive class.}
      - {name: flag_training_records, description: The number of training records of the positive class.}
      - {name: flag_validation_records, description: The number of validation records of the positive class.}
      - *total
      - *squares
      - {name: squared_error, description: The standardized outcome's sum of squared deviations from the cell's mean.}
      - {name: mean, description: "The cell's mean, in the outcome's units. Null for classes."}
      - {name: spread, description: "The cell's standard deviation, in the outcome's units. Null for classes."}

  - name: headroom_class_splits
    description: >
      One row for each class, with its training and validation records. It is the baseline that uses no feature.
    columns:
      - *outcome_id
      - *training_records
      - *validation_records
      - *is_random_split
      - {name: training_share, description: The class's share of the training records.}
      - {name: scored_records, description: "The validation records that log-loss covers: 0 if the class has no training record."}
      - {name: tie_rank, description: "The class's rank by training records. The lowest rank wins a tie."}

  - name: headroom_evaluation
    description: >
      One row that selects the evaluation records, which every headline figure is about: the marked records, else the latest
      ones, else all records by random folds.
    columns:
      - {name: evaluation, description: "`held_out`, `latest_records` or `random_folds`."}
      - name: start_code
        description: >
          The first time of the evaluation period. The training records are earlier. Null without `headroom_time`, or if the
          marked records do not follow the others.
      - {name: held_out_codes, description: The codes of the held-out column that mark a record.}
      - {name: quarter_start_codes, description: "The first time of each quarter of the evaluation period, by records. Ties can merge quarters."}
      - {name: evaluation_records, description: The number of evaluation records.}
      - {name: evaluation_flag_records, description: How many of them are of the positive class.}
      - {name: first_time, description: "Their first time as text, or null."}
      - {name: last_time, description: "Their last time as text, or null."}

  - name: headroom_evaluation_counts
    description: >
      The counts that models are fitted on. Unlike `headroom_counts` they keep each record's time and candidate values, which
      are no part of a cell. It is empty unless there are candidates or a setting can select evaluation records.
    columns:
      - {name: count_id, description: "The row's number, which seeds its random draws."}
      - {name: vector_id, description: "Identifies the models' feature vector: a cell at one time, on one side of the evaluation split."}
      - *cell_id
      - {name: time_code, description: "The time, as in `headroom_times`, or null."}
      - {name: is_evaluation, description: Whether these are evaluation records.}
      - *outcome_id
      - {name: outcome_number, description: "The standardized outcome, or null for classes."}
      - {name: entity_id, description: "The number of the `headroom_group` entity, or null."}
      - {name: candidate_codes, description: "The codes of the candidate columns, or null."}
      - *records
      - {name: period, description: "The period of `headroom_times`, or null."}
      - {name: is_training, description: Whether the reference model may train on these records.}
      - {name: quarter, description: "The quarter of the evaluation period, from 1. Null for other records."}

  - name: headroom_segments
    description: >
      One row for each column in `headroom_segments` and each of its values among the evaluation records. An ordered column of
      over 20 values has deciles instead. Values of few entities, and those beyond the largest, are pooled.
    columns:
      - {name: segment_id, description: Identifies the segment.}
      - {name: segment_index, description: "The column's index in `segment_codes`, from 1."}
      - {name: feature, description: "The column's name."}
      - {name: value, description: "The value, or the range of a decile. Null for a blank."}
      - {name: is_pooled, description: Whether the segment is the column's remaining values.}
      - {name: codes, description: The codes of its values.}
      - {name: records, description: Its evaluation records.}
