"""Fit the estimators that SQL has planned, and return their out-of-sample predictions.

`fit_plan.run_fits` is the entry point. It loads the sample (`dataset_loader`), encodes the
features (`encoding`) and submits one `FoldTask` per train/test split to the `process_pool`. A task
fits the `learners` at each training size (`learning_curve`) and combines them (`ensemble`).
A task whose test records are later or held out goes through `forward`, and may add `retraining`.
Text and embeddings are counted once (`corpus`), and encoded for each fold (`text_encoding`).
A user's estimator (`custom_source`, `custom_learner`) gets a data frame instead (`frame_loader`).

Conventions:

- A cell is a distinct feature vector, including its time. A row of a `Sample` is one or more
  identical records.
- Predictions have shape (rows, classes). Regression has one column, the standardised outcome, and
  a `class_count` of 1, so both tasks share the same code.
- Each fit is single-threaded, so results do not depend on the number of cores.
"""
