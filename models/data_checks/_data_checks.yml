# Each model here is a detector: it has these five columns, and no row if it finds nothing.
models:
  - name: headroom_sentinels
    description: >
      One row if the extreme values of a number outcome look like codes for a missing value, such as 9999 or -1. They
      distort every score.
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
        description: The outcome's `column_name`, the `sentinel_values` and their `record_count`.

  - name: headroom_column_leaks
    description: >
      Target leakage through one feature. A row is a feature and a class that it predicts almost perfectly: by all its
      values, beyond a threshold, or through a single value.
    columns:
      - *kind
      - *detector
      - *feature_id
      - *other_feature_id
      - name: details
        description: >
          The class (`outcome_id`, `outcome`); the condition, if there is one (`operator`, `value`); whether the leak
          covers the class (`is_whole_class`); and whether the feature has enough categories to be a key
          (`may_be_entity`).

  - name: headroom_pair_leaks
    description: >
      Target leakage through the joint values of two features. A row is a class that no single feature leaks, with the
      pair that predicts it best. All pairs are screened on a sample, and the best are confirmed on all records.
    columns:
      - *kind
      - *detector
      - *feature_id
      - *other_feature_id
      - name: details
        description: The class (`outcome_id`, `outcome`).

  - name: headroom_comparison_leaks
    description: >
      Target leakage through the difference, distance or ratio of two numbers, such as an amount paid and an amount due.
      At most one row: the comparison that best separates the flagged class. If none does, it is a sum of three or more numbers
      that separates that class or equals a number outcome.
    columns:
      - *kind
      - *detector
      - *feature_id
      - *other_feature_id
      - name: details
        description: The class (`outcome_id`, `outcome`), the `formula` and its `leak_score`. For a longer sum, only its `term_names`.

  - name: headroom_number_leaks
    description: >
      Target leakage for a number outcome. A row is a feature, or the best formula of two, that ranks nearly every
      sampled pair of records as the outcome does.
    columns:
      - *kind
      - *detector
      - *feature_id
      - *other_feature_id
      - name: details
        description: The `formula` (sum, difference, distance, product or ratio); null for a single feature.

  - name: headroom_entity_columns
    description: >
      A row is a feature whose values repeat in groups that share an outcome, as the key of a customer or patient does.
      A random split then has the same entities on both sides. The leak checks skip these features, and the diagnostic
      splits hold their groups out.
    columns:
      - *kind
      - *detector
      - *feature_id
      - *other_feature_id
      - name: details
        description: >
          The number of `repeated_values`, the `leak_score`, and `is_reported`, which is false if the feature only
          describes the entities of headroom_group.

  - name: headroom_near_duplicate_clusters
    description: >
      One row if records form tight clusters that share an outcome, as those of an entity with no key column do. There
      is none if another detector has found the cause.
    columns:
      - *kind
      - *detector
      - *feature_id
      - *other_feature_id
      - name: details
        description: The median `cluster_size`.

  - name: headroom_duplicate_records
    description: >
      One row if enough records are exact duplicates to make the score on a random split optimistic.
      headroom_duplicate_stats has the test.
    columns:
      - *kind
      - *detector
      - *feature_id
      - *other_feature_id
      - name: details
        description: The number of `repeated_records`, and whether the counts look like survey weights (`has_weights`).

  - name: headroom_interpolated_classes
    description: >
      A row is a class in which many records are collinear with two neighbours. Oversampling by interpolation, such as
      SMOTE, produces that.
    columns:
      - *kind
      - *detector
      - *feature_id
      - *other_feature_id
      - name: details
        description: The class (`outcome_id`, `outcome`).

  - name: headroom_serial_dependence
    description: >
      One row if the row order looks like time: the outcome and a feature are autocorrelated beyond what sorting explains.
      Random folds then put near duplicates on both sides.
    columns:
      - *kind
      - *detector
      - *feature_id
      - *other_feature_id
      - name: details
        description: >
          The lag-1 `outcome_autocorrelation`, the largest `feature_autocorrelation`, and the sort key that divides the
          table into separate series (`series_feature_id`), or null.
