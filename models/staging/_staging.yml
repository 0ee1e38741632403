models:
  - name: headroom_settings
    description: >
      One row with the validated settings. This model opens the table and determines the column roles and the task type,
      once. Other models read the result here, including the Python models, which cannot see vars.
    columns:
      - {name: source, description: The name of the input file or relation.}
      - {name: is_number, description: True for regression and false for classification.}
      - {name: seed, description: The seed of every random draw.}
      - {name: shuffles, description: The number of permutations in the permutation tests.}
      - {name: chosen_metric, description: "`headroom_metric`, else `cost` with costs, else the only target's metric, else null."}
      - {name: requested_metrics, description: "`headroom_metric`, the targets' metrics, and `cost` with costs."}
      - {name: losses, description: The training losses of those that need fits of their own.}
      - {name: false_negative_cost, description: "From `headroom_costs`, or null."}
      - {name: false_positive_cost, description: "From `headroom_costs`, or null."}
      - {name: requested_worth, description: "`headroom_worth`, the smallest gain worth having, or null."}
      - {name: requested_flag_share, description: The share of the records that can be acted on.}
      - {name: estimators, description: The learners to fit.}
      - {name: custom_estimators, description: "The user's own among them, each with the path of its pickle or null."}
      - {name: target, description: "The target scores, by metric."}
      - {name: checked, description: The columns and kinds of finding that the user has reviewed.}
      - {name: candidate_groups, description: Each group of candidate columns. A column that is listed alone is a group.}
      - {name: should_screen_candidates, description: Whether headroom_candidate_importances is needed.}
      - {name: has_flag, description: Whether `headroom_flag` is set.}
      - {name: has_held_out, description: "Whether a column marks held-out records: `headroom_held_out`, or test records with an outcome."}
      - {name: has_group, description: Whether `headroom_group` is set.}
      - {name: has_time, description: Whether `headroom_time` is set.}
      - {name: has_predictions, description: Whether `headroom_predictions` is set.}
      - {name: has_test_records, description: Whether `headroom_test_records` is set.}
      - {name: skipped_rows, description: "The number of rows of the file that held no record, by reason."}
      - {name: reader_notes, description: The file reader's notes on how it parsed the file.}
      - {name: sample_share, description: "Each record's inclusion probability if Spark drew a sample, else 1."}
      - {name: sampled_from, description: "The number of records that Spark sampled from, or null."}
      - name: input
        description: >
          The resolved input as JSON: the relation to read, each column's position and role, and the settings. The other
          staging models are compiled from it. It holds column names, but no value of the records.
      - name: vars
        description: The vars that were given, as JSON. `make docs` compiles the project with them.

  - name: headroom_columns
    description: >
      One row for each column in use, with its role, its kind and that kind's traits. It decides which columns are
      features, which are read as text or embeddings, and which must not be stored.
    columns:
      - &column_id {name: column_id, description: "The column's number, in the order of the names."}
      - {name: name, description: The column's name in the input.}
      - {name: role, description: "`feature`, or the setting that names the column, such as `outcome` or `time`."}
      - &kind {name: kind, description: "The inferred data type: `category`, `number`, `date`, `time` (of day), `text` or `embedding`."}
      - &is_ordered {name: is_ordered, description: "Whether values of this kind have an order, and so a `number`."}
      - &is_numeric {name: is_numeric, description: Whether values of this kind are quantities that arithmetic applies to.}
      - &is_date {name: is_date, description: Whether values of this kind are points in calendar time.}
      - &is_unstructured {name: is_unstructured, description: "Whether this is free text or an embedding, whose values are never stored."}
      - &has_words {name: has_words, description: "Whether the learners read the column's words: free text, or a category of short strings."}
      - {name: dimensions, description: "The length of an embedding, else null."}
      - {name: reading, description: "The locale format that the column was parsed with, or null."}
      - &distinct_values {name: distinct_values, description: "The number of distinct values, counting missing as one."}
      - {name: bins, description: One more than the highest bin.}
      - {name: records, description: The number of records that have an outcome.}
      - {name: has_missing, description: Whether any record has no value. The missing value then has code 0.}
      - &is_named_like_a_key {name: is_named_like_a_key, description: "Whether the name suggests a key, as `user_id` does."}
      - {name: is_segment, description: "Whether `headroom_segments` names the column."}
      - {name: is_identifier, description: Whether the column could be a feature but identifies rows.}
      - {name: exclusion_reason, description: "Why the column is of no use: `unmatched_text` or `unsaved_formulas`. Else null."}
      - {name: is_unusable, description: Whether the column is left out of the features for that reason.}
      - {name: is_feature, description: Whether the column is a feature.}
      - {name: is_private, description: Whether the column's values must stay out of every stored table.}

  - name: headroom_values
    description: >
      One row for each distinct value of each column: the part of `headroom_value_codes` that may be stored. It has no
      entity key, free text or embedding, and no identifier that is not a feature.
    columns:
      - *column_id
      - &code {name: code, description: "The value's index in its column's sort order, from 0."}
      - &value {name: value, description: "The value as text, or null if it is missing or private. Free text and embeddings have a label."}
      - *kind
      - &number {name: number, description: "The value as a number. Dates and times are in seconds, and a date outcome in days."}
      - &value_records {name: records, description: The number of records with this value.}
      - {name: spellings, description: The raw texts that were merged into this value.}
      - &percentile_rank {name: percentile_rank, description: "The value's mid-rank as a share of the records, from 0 to 1."}
      - &bin {name: bin, description: "The decile (0 if not a number) in an ordered column of over 20 values, else the code."}

  - name: headroom_features
    description: >
      One row for each feature. A cell (a distinct feature vector) is packed into 63-bit words, and this model says where
      each feature's code and bin are in them.
    columns:
      - &feature_id {name: feature_id, description: "The feature's number, from 1 in the order of the names."}
      - {name: feature, description: The feature's name.}
      - *column_id
      - *kind
      - *is_ordered
      - *is_numeric
      - *is_date
      - *is_unstructured
      - *has_words
      - *distinct_values
      - {name: is_binned, description: Whether the feature has fewer bins than values.}
      - *is_named_like_a_key
      - {name: code_word, description: "The index of the word that holds the code, from 1."}
      - {name: code_shift, description: The code's bit offset in that word.}
      - {name: code_bits, description: The code's width in bits.}
      - {name: bin_word, description: "The index of the word that holds the bin, from 1."}
      - {name: bin_shift, description: The bin's bit offset in that word.}
      - {name: bin_bits, description: The bin's width in bits.}

  - name: headroom_feature_values
    description: One row for each distinct value of each feature. It is the dictionary that decodes a cell's codes.
    columns: [*feature_id, *code, *value, *number, *value_records, *percentile_rank, *bin]

  - name: headroom_outcome_scale
    description: >
      One row about the outcome column: how many records have an outcome, and the statistics that standardize a numeric one.
      Those statistics are null for classes.
    columns:
      - {name: outcome_mean, description: The outcome's mean.}
      - {name: outcome_spread, description: The outcome's population standard deviation.}
      - {name: halfway, description: The largest value of the outcome's lower half.}
      - {name: outcome_values, description: The number of distinct values of the outcome.}
      - {name: undefined_metrics, description: The metrics that zeros or negative outcomes rule out.}
      - {name: outcome_unit, description: "`days` for a date, `seconds` for a time or a duration, else null."}
      - {name: rows_read, description: The number of rows in the input.}
      - {name: records_kept, description: The number of records that have an outcome.}
      - {name: records_left_out, description: The number of records without an outcome.}

  - name: headroom_outcomes
    description: >
      One row for each class, and which class is the positive one. A numeric outcome has two unnamed classes, its lower
      and its upper half, and neither is positive.
    columns:
      - &outcome_id {name: outcome_id, description: "The class's number, from 1 in sort order."}
      - {name: outcome, description: "The class label, or null for a numeric outcome."}
      - &records {name: records, description: The number of records.}
      - {name: share, description: The class's share of the records.}
      - {name: is_flag, description: Whether this is the positive class.}

  - name: headroom_encoded_rows
    description: >
      One row for each row of `headroom_raw_row_counts` that has an outcome, with raw values replaced by integer codes.
      Cells are numbered here, and the counts layer aggregates these rows.
    columns:
      - &cell_id {name: cell_id, description: "The cell's number, in the order of its packed codes."}
      - {name: is_first_of_cell, description: True for one row of each cell. Only that row has `codes` and `bins`.}
      - {name: codes, description: "The features' codes, packed into 63-bit words."}
      - {name: bins, description: "The features' bins, packed into 63-bit words."}
      - *outcome_id
      - &outcome_number {name: outcome_number, description: "The standardized outcome, or null for classes."}
      - &entity_id {name: entity_id, description: "The number of the `headroom_group` entity, or null."}
      - &time_code {name: time_code, description: "The code of the `headroom_time` value, or null."}
      - &held_out_code {name: held_out_code, description: "The code of the `headroom_held_out` value, or null."}
      - {name: candidate_codes, description: "The codes of the candidate columns, or null."}
      - &segment_codes {name: segment_codes, description: "The codes of the columns in `headroom_segments`, or null."}
      - *records

  - name: headroom_leading_rows
    description: >
      One row for each of the input's first rows, in their stored order, up to the budget `ordered_rows`. Only the row-order
      check reads it. It is empty unless the outcome is autocorrelated, and with a time, held-out or count column.
    columns:
      - {name: row_index, description: "The row's index among the rows with an outcome, from 0."}
      - *cell_id
      - *outcome_id
      - *outcome_number
      - *entity_id
      - {name: is_cell_complete, description: Whether all records of the cell are among these rows.}

  - name: headroom_prediction_counts
    description: >
      One row for each cell, outcome, entity, time, mark and prediction of the user's model, parsed and validated. The audit scores
      these rows. It is empty without `headroom_predictions`.
    columns:
      - *cell_id
      - *outcome_id
      - *outcome_number
      - *entity_id
      - *time_code
      - *held_out_code
      - *segment_codes
      - {name: predicted_id, description: "The `outcome_id` of the predicted class, or null for a numeric outcome."}
      - {name: y_pred, description: "The class probabilities by `outcome_id`, or the standardized prediction. Null for predicted labels."}
      - *records

  - name: headroom_test_rows
    description: >
      One row for each row of `headroom_test_records` that has no outcome, with its values matched to the codes of the
      records' values. A value that the records lack gets a code after theirs. These rows change no other staging model.
    columns:
      - {name: row_number, description: "The row's number among all test records, from 1."}
      - {name: id, description: "The value of `headroom_id`, else the row's number."}
      - {name: outcome, description: "Always null. Its type is the one that a prediction of the outcome is published in."}
      - {name: codes, description: "The features' codes, by `feature_id`."}
      - {name: numbers, description: "The features' values as numbers, by `feature_id`. Null for a category or a missing value."}
      - {name: time_code, description: "The code of the `headroom_time` value, or null."}
      - {name: time_number, description: "That value as a number, or null."}
      - *entity_id
      - *records

  - name: headroom_input_rows
    description: >
      One row for each row of the input, with its value of `headroom_id` and its codes. It is empty without that setting.
      A row without an outcome has only its number, its id and its records.
    columns:
      - {name: row_number, description: "The row's number, from 1."}
      - {name: id, description: "The value of `headroom_id`."}
      - {name: outcome, description: "The class or number, in the type that it is published in."}
      - *cell_id
      - *outcome_id
      - *outcome_number
      - *entity_id
      - *time_code
      - *held_out_code
      - *records

  - name: headroom_related_queries
    description: >
      One row for each table of `headroom_related`, with the query that derives its columns and the number of records that
      it has a match for. If few have one, check the key.
    config:
      access: public
    columns:
      - name: name
        description: The related table's name in `headroom_related`.
      - name: sql
        description: A dbt model for DuckDB that returns the records with the derived columns.
      - name: join_type
        description: "`events` for a table with a time, `lookup` for one with a unique key, and else `aggregate`."
      - name: matched_records
        description: The records that have a row in the table; for events, a strictly earlier one.
      - name: matched_share
        description: Their share of all records.
