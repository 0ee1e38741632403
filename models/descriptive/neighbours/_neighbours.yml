models:
  - name: headroom_neighbour_pool
    description: >
      One row per count of equal records that the neighbour analyses compare, with its bins as packed words and as bit planes.
      Anchors are the flagged records that serve as queries. Over the budgets, the records and the anchors are samples.

  - name: headroom_neighbour_rates
    description: >
      Whether records that resemble a flagged record are flagged too. A lift that falls with
      distance gives models something to generalise along; one that stays near 1 does not. Read only
      the reliable rows.
    config:
      access: public
    columns:
      - name: distance
        description: >
          Features on which the two records differ. Numbers with over 20 values are compared by
          decile.
      - name: pairs
        description: >
          Ordered pairs of an anchor and another record, of another entity, at that distance.
      - name: flag_pairs
        description: Pairs in which the other record has the flagged class too.
      - name: flag_share
        description: flag_pairs over pairs.
      - name: lift
        description: flag_share over the class's share of all records.
      - name: is_reliable
        description: Whether chance alone would give at least 100 flagged pairs.
      - name: is_exact
        description: Whether every pair was counted, with no sampling.
      - name: anchors
        description: Flagged records used as queries.

  - name: headroom_anchor_lifts
    description: >
      How much likelier than any record a flagged record's neighbours are to be flagged too, averaged over
      the flagged records, at the four nearest reliable distances. Quote this lift: that of `neighbour_rates`
      pools the pairs, so a few large cells can decide it.
    config:
      access: public
    columns:
      - name: distance
        description: Features on which the two records differ.
      - name: anchors
        description: Flagged records that have a neighbour at that distance; a sample of them past the budget.
      - name: lift
        description: The flagged share of an anchor's neighbours over that of all records, averaged over the anchors.
      - name: standard_error
        description: The lift's standard error, taking the anchors as independent.
