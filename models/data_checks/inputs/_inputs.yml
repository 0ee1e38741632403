# Inputs that several detectors, or later layers, share.
models:
  - name: headroom_nearest_cells
    description: >
      A k-nearest-neighbour search on the ranks of the features' values. A row is an anchor (a randomly drawn query
      cell) and one of its 64 nearest cells. The checks for duplicates, clusters and interpolation read it; it is empty
      with headroom_group.
    columns:
      - name: cell_id
        description: The anchor.
      - name: outcome_id
        description: The anchor's majority class.
      - name: is_class_anchor
        description: Whether the anchor was drawn from all cells of its class.
      - name: is_duplicate_anchor
        description: Whether it was drawn from the cells with several records of one outcome.
      - name: neighbour_rank
        description: The neighbour's rank by distance, from 1.
      - name: distance
        description: The L1 distance in thousandths of percentile rank, capped for each feature.
      - name: other_cell_id
        description: The neighbour.
      - name: is_other_mixed
        description: Whether the neighbour's records differ in outcome.
      - name: is_same_class
        description: Whether the two cells have the same majority class.

  - name: headroom_duplicate_stats
    description: >
      One row that says whether equal records are duplicates of one observation, as repeated rows and survey weights
      are. The folds keep duplicates together, and the leak checks use the effective sample sizes.
    columns:
      - name: repeated_records
        description: The records that equal an earlier one on every feature.
      - name: has_duplicates
        description: Whether they are duplicates and not independent observations. False with headroom_group.
      - name: has_many_duplicates
        description: Whether the duplicates are at least 1% of the records, and so are reported.
      - name: has_weights
        description: Whether the duplicates look like survey weights.
      - name: effective_table_size
        description: The number of records, where an entity with a single outcome, or a set of duplicates, counts once.
      - name: effective_class_sizes
        description: The same for each class, as a map from outcome_id.
