models:
  - name: headroom_rule_scores
    description: >
      What lookup rules achieve on validation records whose cell was seen in training. These are
      achieved scores, not limits: a model that generalises can beat them. Compare the rules to see
      what the choice of metric costs.
    config:
      access: public
    columns:
      - name: rule
        description: >
          majority_class ignores the features; cell_majority answers the cell's commonest training
          outcome; over_represented answers the outcome most above its usual share. For a number
          outcome, overall_mean ignores the features and cell_mean answers the cell's training mean.
          Ties go to the class that is more frequent in training, then by name.
      - name: metric
        description: accuracy, balanced_accuracy (the mean recall of the classes scored) or recall; or r_squared or rmse.
      - name: outcome
        description: The class, for recall.
      - name: value
        description: The score.
      - name: records
        description: Validation records scored; of that class, for recall.
      - name: seen_share
        description: Their share of the validation records; of that class, for recall.
