models:
  - name: headroom_bin_outcome_counts
    description: >
      One row per feature, bin and outcome: the contingency table of each single feature, counted with GROUPING SETS.
      Feature information and the checks for leaks and entities start from it.
    columns:
      - name: feature_id
        description: The feature.
      - name: bin
        description: The value's code, or its decile for a number, date or time with over 20 values.
      - name: outcome_id
        description: The class. For a number outcome, the lower or upper half of its values.
      - name: cells
        description: Cells that have this feature value and outcome.
      - name: records
        description: Their records of this outcome.
      - name: training_records
        description: How many of those are training records.
      - name: validation_records
        description: How many of those are validation records.
      - name: training_total
        description: The sum of the training records' standardised outcomes, minus the training mean each. Null for classes.
      - name: validation_total
        description: The same sum over the validation records. Null for classes.

  - name: headroom_code_outcome_counts
    description: >
      One row per feature, exact value and outcome, for the features that are otherwise cut into quantile bins.
      It shows signal that the bins would hide, as in a number that is really a code. Empty if no feature is binned.
    columns:
      - name: feature_id
        description: The feature.
      - name: code
        description: The exact value's dictionary code.
      - name: outcome_id
        description: The class. For a number outcome, the lower or upper half of its values.
      - name: cells
        description: Cells that have this feature value and outcome.
      - name: records
        description: Their records of this outcome.
      - name: training_records
        description: How many of those are training records.
      - name: validation_records
        description: How many of those are validation records.
      - name: training_total
        description: The sum of the training records' standardised outcomes, minus the training mean each. Null for classes.
      - name: validation_total
        description: The same sum over the validation records. Null for classes.

  - name: headroom_chains
    description: >
      One row per chain and step. A chain is a random order of the features, and a step is the subset of its first few.
      This is the plan that headroom_subset_information follows, within the subset_rows budget.
    columns:
      - name: chain
        description: The chain's number.
      - name: step
        description: The position of the subset in the chain, from 1 for the empty subset.
      - name: size
        description: Features in the subset.
      - name: features
        description: Their names.
      - name: next_masks
        description: For each packed word, the bit mask that keeps the features of the next smaller subset.
      - name: key_multipliers
        description: By feature_id, the power of 2 that moves the feature's bin into the chain's sort key; 0 if it does not fit.
      - name: key_bit_steps
        description: For each bit of the sort key, from the highest, the first step that includes its feature.
      - name: batch
        description: Chains of one batch are rolled up together.
      - name: share
        description: The share of the records to sample; 1 within the budget.
      - name: is_number
        description: Whether the outcome is a number, so that the rollup must carry its sums.

  - name: headroom_feature_information
    description: >
      What each feature alone tells about the outcome. It shows where the signal is, and so what
      kind of column to look for. A feature near 0 may still matter together with another.
    config:
      access: public
    columns:
      - name: feature
        description: The feature.
      - name: bits
        description: >
          Held-out information about the outcome, in bits. 0 is none; below 0, the cells mislead
          more than they tell.
      - name: distinct_values
        description: Its values, counting blank.
      - name: mean_cell_size
        description: Records per cell when matching on it alone.
      - name: cells
        description: >
          Those cells: its values. For a number with over 20 they are its deciles, unless the exact
          values tell more.
      - name: kind
        description: "How it was read: category, number, date, time, text or embedding."
      - name: uncertainty_share
        description: >
          bits over the uncertainty about the outcome with no feature. It is 1 if each value has a
          single outcome and was seen in training.
      - name: variance_explained
        description: >
          For a number outcome, in place of bits: the share of the held-out squared error that answering
          with the cell's training mean removes. It can be below 0.

  - name: headroom_subset_information
    description: >
      What matching on only some features tells, for nested random subsets. Compare subsets of one
      size to see which features work together.
    config:
      access: public
    columns:
      - name: features
        description: The features matched on.
      - name: size
        description: How many they are.
      - name: cells
        description: Cells when matching on them.
      - name: alone_share
        description: The share of records alone in their cell (the singleton fraction).
      - name: bits
        description: >
          Held-out information about the outcome, in bits. 0 is none; below 0, the cells mislead
          more than they tell.
      - name: records
        description: "Records counted: all, unless findings says that they were sampled."
      - name: chains
        description: The chains (random feature orders) that pass through this subset.
      - name: variance_explained
        description: >
          For a number outcome, in place of bits: the share of the held-out squared error that answering
          with the cell's training mean removes. It can be below 0.

  - name: headroom_information_by_size
    description: >
      The subsets averaged by size, over the chains. Information rises and then falls as cells get
      too small to learn from. Past the peak, looking up needs more records, or a model that
      generalises.
    config:
      access: public
    columns:
      - name: size
        description: Features matched on.
      - name: subsets
        description: Different subsets of that size.
      - name: cells
        description: Mean number of cells.
      - name: mean_cell_size
        description: Mean records per cell.
      - name: alone_share
        description: Mean share of records alone in their cell.
      - name: bits
        description: >
          Held-out information about the outcome, in bits. 0 is none; below 0, the cells mislead
          more than they tell.
      - name: variance_explained
        description: >
          For a number outcome, in place of bits: the share of the held-out squared error that answering
          with the cell's training mean removes. It can be below 0.
