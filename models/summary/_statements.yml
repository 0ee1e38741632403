models:
  - name: headroom_phrases
    description: >
      One row, with what several statements share: phrases, such as what the scores were tested on, and the figures that
      formatting needs.

  - name: headroom_notes
    description: >
      A row is a finding that no data check raised: what reading the input changed or noticed, such as an identifier or a skipped
      row, or how an analysis ran, such as on a sample. It is part of `findings`.

  - name: headroom_answer_statements
    description: >
      The core of the printed summary: the warnings, the decision with its next step, the score and what it was measured on, the
      options, and the ceiling with its assumption. `rank` orders the statements of one `topic`.

  - name: headroom_score_statements
    description: >
      The summary's other sentences on fitted models: targets, your model, thresholds and costs, the latest periods, the last build,
      the ceiling's interval, the estimators, the learning curve, wrong labels and segments.

  - name: headroom_data_statements
    description: >
      The summary's sentences on the table itself: its duplicate feature vectors, lookups, permutation tests, single features,
      patterns, neighbours, time, shift, text and related tables.
