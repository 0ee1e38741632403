models:
  - name: headroom_history
    description: >
      The figures of every build in this database, by metric. A build adds its rows and replaces none.
      Plot achieved by built_at to see whether new records or columns moved it.
    config:
      access: public
    columns:
      - name: built_at
        description: When the build started, in UTC.
      - name: name
        description: The build's headroom_name; null if it had none.
      - name: source
        description: The file or relation that was read.
      - name: records
        description: Records analysed.
      - name: metric
        description: A metric of the ceilings table.
      - name: achieved
        description: The reference model's score.
      - name: ceiling_low
        description: The lower end of the 95% interval for the best possible score.
      - name: ceiling_high
        description: Its upper end.
      - name: decision
        description: The build's decision, which is the same on all its rows.
      - name: is_decisive
        description: Whether the decision was about this metric.
      - name: margin
        description: How far chance could move the achieved score, at 95%.
      - name: outcome
        description: The column that was predicted.
      - name: flag
        description: The flagged class, for a metric that is about it.
      - name: flagged_share
        description: The share of the records flagged, for recall_at_share.
      - name: evaluation
        description: The records that the figures are about, as in run. Null for a build of an earlier release, which used random folds.
