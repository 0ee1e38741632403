models:
  - name: headroom_shuffle_sample
    description: >
      The input of the permutation tests: one row per count of equal records and side of the validation split. Over the
      shuffle_records budget it is a sample of cells. If has_large_cells is true, a permutation draws each cell's class counts
      instead of moving records.

  - name: headroom_shuffle_tests
    description: >
      Permutation tests: two statistics on the real outcomes and on shuffled ones, which no feature can predict. A small
      p_value for the held-out score shows that the features carry something. A hindsight bound near
      its shuffled_mean mostly counts small cells, so do not read it as a sign of predictability.
    config:
      access: public
    columns:
      - name: statistic
        description: >
          accuracy_bound, the hindsight bound over all cells; or held_out_accuracy, that of
          cell_majority in rule_scores. For a number outcome, r_squared_bound and held_out_r_squared.
      - name: observed
        description: The statistic on the real outcomes.
      - name: shuffled_mean
        description: Its mean over the shuffles.
      - name: shuffles
        description: How many shuffles were made.
      - name: p_value
        description: One plus the shuffles that score at least as high, over one plus the shuffles.
      - name: is_at_floor
        description: Whether no shuffle scored as high, so that only more shuffles could lower p_value.
      - name: records
        description: Records that the statistic rests on.
