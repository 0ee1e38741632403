models:
  - name: headroom_residual_patterns
    description: >
      The residual scan. It groups the initial residuals by pairs of features and by derived keys, on several grids at once
      (`GROUPING SETS`), and tests whether records that share a group share an error. It has one row for each proven pattern
      and each set of records that it was proven on.
    columns:
      - {name: split, description: "`folds` for the evaluation records, or `scan` for the training records of a forward fit."}
      - {name: excluded_fold, description: "The fold whose records the test left out, or null if it used all."}
      - {name: column_ids, description: The one or two columns.}
      - {name: derived_key, description: As in interactions.}
      - {name: formula, description: "The derived key as SQL on a value's `number`."}
      - {name: bin_count, description: As in interactions.}
      - {name: z, description: As in interactions.}
      - {name: gain, description: As in interactions.}
      - {name: gain_high, description: As in interactions.}
      - {name: flag_gain_high, description: The same for the squared error of the flagged class.}
      - {name: fit_ids, description: "The fits that get the pattern as a feature: in `excluded_fold` only, if there is one."}
