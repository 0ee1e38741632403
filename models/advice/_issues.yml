models:
  - name: headroom_split_optimism
    description: >
      A data check that needs fits. A row is an entity column, a date or the row order, with the reference model's score
      on random folds and with entities, the latest records or contiguous blocks of rows held out.
    columns:
      - &kind
        name: kind
        description: The kind of finding, such as leak, entity or duplicates.
      - &detector
        name: detector
        description: This model's name, without its prefix.
      - &feature_id
        name: feature_id
        description: The feature concerned; null if the finding is about no feature.
      - &other_feature_id
        name: other_feature_id
        description: The second feature of a pair; otherwise null.
      - name: details
        description: >
          The `scores` on both splits for each metric; whether the second `is_no_better_than_baseline`; whether the
          first `is_optimistic` by more than the minimum effect size; and `is_reported`, which is false for a date or a
          row order that changes little, and for a row order whose loss an entity column or a date explains.

  - name: headroom_prediction_errors
    description: A data check of the user's predictions. It has one row if they look mistaken, and the advice then ignores them.
    columns:
      - *kind
      - *detector
      - *feature_id
      - *other_feature_id
      - name: details
        description: The `error_type` (too_few, beats_ceiling, reversed, confidence or scale), and whether the ranking `is_reversed`.

  - name: headroom_issue_status
    description: >
      The union of all data checks: one row for each reported detection. The decision reads whether any is urgent, and
      `findings` words them.
    columns:
      - *kind
      - name: detector
        description: The check that produced the row.
      - name: feature
        description: The name of the column concerned, if there is one.
      - name: other_feature
        description: The name of the second feature of a pair.
      - name: details
        description: The detector's details. The struct has the fields of all detectors; those of the others are null.
      - name: is_harmless
        description: Whether holding out the feature's entities, or blocks of rows, was measured, and changed the score little.
      - name: is_urgent
        description: Whether it could change the decision, and is not listed in headroom_checked.
