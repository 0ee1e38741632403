models:
  - name: headroom_feature_shift
    description: >
      One row for each feature: how well it alone tells the test records, the marked records or the latest records from the
      training records (adversarial validation). It is empty if the split is random.
    config:
      access: public
    columns:
      - {name: feature, description: The feature's name.}
      - name: shift_score
        description: The held-out ROC AUC of telling the two sets apart. It runs from 0.5, for no shift, to 1.
      - name: is_shifted
        description: Whether the score is at least 0.54, and beyond chance given the number of features and of entities.
      - {name: z, description: The evidence of a shift in standard errors. An entity's records count as dependent.}
