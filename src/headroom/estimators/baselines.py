"""Baseline predictors that only count outcomes, and so need no machine learning library."""

import numpy as np

from headroom.arrays import Floats, Integers
from headroom.estimators.sample import Sample


def predict_smoothed_cell_mean(
    train: Sample, cell_indices: Integers, prior: Floats, prior_weight: float
) -> Floats:
    """Return each cell's mean target in `train`, shrunk toward `prior`.

    `prior` has one row per entry of `cell_indices`, and counts as `prior_weight` records.
    """
    unique_cells, inverse = np.unique(cell_indices, return_inverse=True)
    matches = train.select_rows(np.flatnonzero(np.isin(train.cell_indices, unique_cells)))
    groups = np.searchsorted(unique_cells, matches.cell_indices)
    target_sums, weight_sums = matches.sum_by_group(groups, len(unique_cells), prior.shape[1])
    return np.asarray(
        (target_sums[inverse] + prior_weight * prior) / (weight_sums[inverse] + prior_weight)
    )


def predict_prior(train: Sample, cell_indices: Integers, class_count: int) -> Floats:
    """Return the class frequencies or mean of `train` for every cell."""
    return np.tile(train.compute_prior(class_count, pseudocount=0), (len(cell_indices), 1))


def predict_cell_mean(train: Sample, cell_indices: Integers, class_count: int) -> Floats:
    """Return each cell's mean target. The prior, as one record, decides ties and unseen cells."""
    prior = predict_prior(train, cell_indices, class_count)
    return predict_smoothed_cell_mean(train, cell_indices, prior, prior_weight=1)


BASELINES = {"majority_class": predict_prior, "cell_majority": predict_cell_mean}
