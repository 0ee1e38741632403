models:
  - name: collisions
    description: >
      Montréal's 330,446 collisions of 2011 to 2022, with the chapter's 18 features. The two damage labels are merged, which
      leaves 263,681 damage only, 63,919 minor and 2,846 serious or fatal. The victim columns and roadworks are left out.
    columns:
      - name: row_index
        description: The row's position, by year and then in file order.
      - name: collision_id
        description: Repeats if montreal_folder holds one year twice, as in both layouts.
        data_tests: [unique]

  - name: collision_splits
    description: >
      The chapter's scikit-learn splits. One row per collision that is left after a stratified 15% is
      held out, and has at most one blank feature. is_validation marks the first of five stratified folds.

  - name: fitting_collisions
    description: The 235,925 records that the chapter analyses, of which 47,185 are for validation. Headroom's input.

  - name: table_3_3
    description: >
      The accuracy bound, over cells of a minimum size. As in the chapter, sizes 1, 2, 5, 10, 20 and 50 give
      0.9205, 0.8382, 0.8132, 0.7972, 0.7765 and 0.6940.

  - name: table_3_5
    description: >
      Scores of the lookup rules, on the validation records whose cell has training records. As in the chapter, majority_class,
      cell_majority and over_represented have accuracies of 0.7684, 0.7778 and 0.6577.

  - name: table_3_6
    description: >
      Precision and recall of flagging serious collisions by their cell's training rate, at every threshold. The chapter
      prints 14 of the 40 thresholds, and all 14 match.

  - name: table_3_7
    description: The share of serious collisions among the neighbours of serious ones, by Hamming distance.

  - name: within_cell_entropy
    description: The outcome's conditional entropy in bits, over the cells with two or more training records.
