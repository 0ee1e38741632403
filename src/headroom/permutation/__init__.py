"""Permutation tests: the null distributions of two statistics under randomly permuted outcomes.

- The in-sample bound scores the best constant prediction per cell (distinct feature vector).
- The held-out score predicts each validation record from the training records of its cell.

`scores.score_permutations` is the entry point. Accuracy is computed `by_records` or `by_counts`,
and R² in `regression`.

The last axis of an array indexes labelings: the observed outcomes and each permutation of them.
"""
