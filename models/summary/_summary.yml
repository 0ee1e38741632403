models:
  - name: headroom_summary
    description: >
      The answer in plain sentences, in reading order, and then the evidence. Start here, with the section `answer`.
    config:
      access: public
    columns:
      - name: topic
        description: What the statement is about.
      - name: statement
        description: A plain statement with its figures.
      - name: position
        description: Reading order, from 1.
      - name: section
        description: >
          `answer`: what a build prints, in under 200 words. `detail`: whatever else bears on the decision.
          `evidence`: the analyses behind it.

  - name: headroom_findings
    description: >
      What you should know about the input before you trust the figures. Settle the urgent ones
      first.
    config:
      access: public
    columns:
      - name: kind
        description: >
          One of sentinel, leak, entity, duplicates, left_out, drift, identifier, constant, missing_outcome,
          merged_spellings, rare_class, skipped_rows, reading, predictions, heavy_tails or sampled.
      - name: feature
        description: The column concerned, if there is one.
      - name: message
        description: What was found and what to do.
      - name: is_urgent
        description: Whether it could make every score misleading, and is not in headroom_checked.
      - name: other_feature
        description: The second column, where two give a class away together.

  - name: headroom_metric_definitions
    description: One row for each metric, with its name in words, its direction and its range. Join it to any table that has a `metric`.
    config:
      access: public
    columns:
      - name: metric
        description: The metric, as in `ceilings`.
      - name: label
        description: Its name in a sentence.
      - name: direction
        description: 1 if higher is better, and -1 if lower is.
      - name: lowest
        description: The least value that it can take; null if there is none.
      - name: highest
        description: The greatest; null if there is none.
      - name: is_percent
        description: Whether the summary and the report write it as a percentage.
      - name: flagged_share
        description: For `recall_at_share`, the share of the records that is flagged.
      - name: unit_decimals
        description: For a metric in the outcome's own units, the decimals that it is written with.

  - name: headroom_outcome_shares
    description: The classes and their shares. The largest share is the accuracy to beat.
    config:
      access: public
    columns:
      - name: outcome
        description: A class.
      - name: records
        description: Its records.
      - name: share
        description: Their share of all records.
      - name: is_flag
        description: Whether it is the flagged class.

  - name: headroom_run
    description: >
      What these results were built from. Check it to see that the table was read as you meant.
    config:
      access: public
    columns:
      - name: source
        description: The file, glob or relation.
      - name: outcome
        description: The outcome's column.
      - name: flag
        description: The flagged class.
      - name: classes
        description: The classes; none for a number outcome.
      - name: features
        description: The features used, by name.
      - name: records
        description: Records analysed.
      - name: records_left_out
        description: Records left out for having no outcome.
      - name: sample_share
        description: Each record's chance of being analysed. It is 1 unless Spark handed over a sample.
      - name: sampled_from
        description: The records that Spark drew its sample from; null without a sample.
      - name: rows_read
        description: Data rows read. Without headroom_count this is records plus records_left_out.
      - name: rows_skipped
        description: A file's other rows, apart from the header, by reason.
      - name: validation_basis
        description: "What chose the validation records: held_out, time or random."
      - name: validation_records
        description: How many they are.
      - name: group_column
        description: The entity column, if any.
      - name: time_column
        description: The time column, if any.
      - name: seed
        description: The seed of every draw.
      - name: built_at
        description: When the build started, in UTC.
      - name: format_version
        description: The version of the layout of these tables.
      - name: name
        description: The build's headroom_name; null if it has none.
      - name: outcome_kind
        description: "How the outcome was read: classes or number."
      - name: outcome_mean
        description: The mean of a number outcome.
      - name: outcome_spread
        description: Its standard deviation, which is the RMSE of always answering the mean.
      - name: evaluation
        description: >
          The records that the ceilings, options, targets, audit and decision are about. `held_out`: the marked or given test set.
          `latest_records`: the latest by headroom_time. `random_folds`: all records.
      - name: evaluation_records
        description: How many they are.
