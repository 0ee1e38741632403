models:
  - name: headroom_cells
    description: >
      One row per cell: the records that are equal on every feature. A model must give a whole cell
      one answer, so every mixed cell forces errors. Look at large mixed cells for hints of what the
      columns miss.
    config:
      access: public
    columns:
      - name: cell_id
        description: The cell's number in this build.
      - name: records
        description: Records in the cell.
      - name: is_mixed
        description: Whether its records have more than one outcome.
      - name: features
        description: A map from each feature's name to its value; a blank is null.
      - name: outcomes
        description: A map from each class that the cell holds to its records; null for a number outcome.
      - name: flag_records
        description: Its records of the flagged class. Rank mixed cells by this where that class is rare.
      - name: mean
        description: Their mean outcome; null for classes.
      - name: spread
        description: The standard deviation of their outcomes about that mean; null for classes.

  - name: headroom_largest_mixed_cells
    description: >
      The 20 cells whose outcomes differ that matter most: the largest or, for a number outcome, those that force the most squared error.
      Only a headroom_time that is not in the cells can tell these records apart.
      Ask what else distinguishes them: that is the column to collect.
    config:
      access: public
    columns:
      - name: cell_id
        description: The cell, as in `cells`.
      - name: records
        description: Records in the cell.
      - name: outcome
        description: A class.
      - name: outcome_records
        description: The cell's records of that class.
      - name: features
        description: A map from each feature's name to its value; a blank is null.
      - name: mean
        description: Their mean outcome; null for classes.
      - name: spread
        description: The standard deviation of their outcomes about that mean; null for classes.
      - name: lowest
        description: Their lowest outcome; null for classes.
      - name: highest
        description: Their highest outcome; null for classes.
      - name: entities
        description: >
          Entities of `headroom_group` in the cell; without a group, its records. The report shows no cell
          of under five.

  - name: headroom_accuracy_bounds
    description: >
      The hindsight bound (in-sample oracle bound) on accuracy among cells of at least each size. It is certain but loose,
      since a lone record always agrees with itself. Read mixed_share in the lower rows to see
      whether the features decide the outcome.
    config:
      access: public
    columns:
      - name: min_cell_size
        description: "The cut-off: smaller cells are left out."
      - name: cells
        description: Cells at least that large.
      - name: records
        description: Records in them.
      - name: record_share
        description: Their share of all records.
      - name: accuracy_bound
        description: >
          The share that have their cell's commonest outcome. No model of the cells' features does better on these records.
          One that also uses headroom_time can.
      - name: mixed_share
        description: The share that are in a mixed cell.

  - name: headroom_guessing_accuracy
    description: >
      What knowing the true probabilities is worth, on records with a twin (a duplicate feature vector). Even perfect
      probabilities give modest accuracy when outcomes are uncertain. Answer with the likeliest
      class; do not draw one.
    config:
      access: public
    columns:
      - name: policy
        description: >
          probability_matching answers at random by the true probabilities, estimated without bias
          from twins. commonest_outcome answers with the commonest outcome of the cell, in
          hindsight.
      - name: accuracy
        description: The policy's accuracy.
      - name: records
        description: "Records scored: those with a twin from another entity."

  - name: headroom_accuracy_surface
    description: >
      The accuracy of answering yes at random, for each true and guessed probability. It is the same
      for every table, and shows why a model with perfect probabilities can still be often wrong.
    config:
      access: public
    columns:
      - name: true_probability
        description: How often the truth is yes, p.
      - name: guessed_probability
        description: How often the answer is yes, q.
      - name: accuracy
        description: pq + (1 - p)(1 - q).
      - name: best_accuracy
        description: "The best that any q gives: max(p, 1 - p)."

  - name: headroom_fano_bounds
    description: >
      The floor that Fano's inequality puts under the error rate, for four estimates of the
      uncertainty left. It confirms the counting bound by another route. Quote only rows where
      is_bound is true.
    config:
      access: public
    columns:
      - name: estimate
        description: >
          outcome ignores the features; all_cells and repeated_cells use the shares within cells;
          held_out is the validation log-loss of the shrunk lookup.
      - name: bits
        description: Uncertainty about the outcome, in bits.
      - name: records
        description: Records that the estimate rests on.
      - name: error_floor
        description: The lowest error rate that this much uncertainty allows.
      - name: is_bound
        description: Whether the floor binds every model of the cells' features on those records. It need not bind one that also uses headroom_time.

  - name: headroom_variance_bounds
    description: >
      The hindsight bound for a number outcome, among cells of at least each size. A model gives twins
      one answer, so their spread is error that no model of the cells' features removes. One that also uses headroom_time can.
      It is certain but loose, since a
      lone record has no spread. Empty for any other outcome.
    config:
      access: public
    columns:
      - name: min_cell_size
        description: "The cut-off: smaller cells are left out."
      - name: cells
        description: Cells at least that large.
      - name: records
        description: Records in them.
      - name: record_share
        description: Their share of all records.
      - name: r_squared_bound
        description: The share of these records' variance that lies between cells. No model of the cells' features gets a higher R² on them.
      - name: rmse_bound
        description: The RMSE of answering each cell with its own mean. No model of the cells' features gets a lower one on these records.
      - name: mixed_share
        description: The share that are in a cell whose outcomes differ.

  - name: headroom_periods
    description: >
      Class shares by period, or a number outcome's mean and spread, with headroom_time. If they move, scores from a random split will not
      hold on later records; rely on the held-out figures.
    config:
      access: public
    columns:
      - name: period
        description: >
          The period, from 1: one for each time if there are at most 12, else tenths of the records.
          Records with no time come first.
      - name: first_time
        description: The period's first time.
      - name: last_time
        description: The period's last time.
      - name: outcome
        description: A class.
      - name: records
        description: The period's records of that class.
      - name: share
        description: Their share of the period's records.
      - name: validation_records
        description: How many of them are validation records.
      - name: mean
        description: Their mean outcome; null for classes.
      - name: spread
        description: The standard deviation of their outcomes about that mean; null for classes.
