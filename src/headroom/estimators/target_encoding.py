"""Target encoding of high-cardinality nominal columns, including numeric identifiers."""

import numpy as np
import scipy

from headroom.arrays import Floats, Integers
from headroom.estimators.encoding import Column
from headroom.estimators.sample import Sample

MIN_NOMINAL_Z_SCORE = 2  # low, because a false positive only adds columns
MIN_REPEATED_LEVELS = 10
PRIOR_WEIGHT = 5  # in records; shrinks a level's mean target toward the overall mean
MAX_ENCODED_CLASSES = 4  # the most frequent classes get one output column each
CROSS_FIT_FOLD_COUNT = 5
LOG_COUNT_SCALE = 0.5  # gives log counts about the variance of the other dense features


def is_high_cardinality_nominal(column: Column, train: Sample, class_count: int) -> bool:
    """Return whether `column` has many levels in no meaningful order.

    A numeric column is nominal if the mean targets of adjacent values differ by significantly
    more than sampling noise.
    """
    if column.is_forward_time:
        # An effect of one day tells a forward fit nothing about later days.
        return False
    if column.is_categorical or not column.is_high_cardinality:
        return column.is_high_cardinality
    target_sums, weights = _sum_by_level(column.levels, train, class_count)
    is_repeated = weights[:, 0] > 1
    if is_repeated.sum() < MIN_REPEATED_LEVELS:
        return False
    target_sums, weights = target_sums[is_repeated], weights[is_repeated]
    squared_differences = (np.diff(target_sums / weights, axis=0) ** 2).sum(axis=1)
    variance_estimates = squared_differences / (1 / weights[1:, 0] + 1 / weights[:-1, 0])
    excess = variance_estimates - train.compute_variance(class_count)
    return bool(excess.mean() > MIN_NOMINAL_Z_SCORE * excess.std() / np.sqrt(len(excess)))


def fit_target_encoding(
    levels: Integers,
    train: Sample,
    class_count: int,
    rng: np.random.Generator,
    has_frequency: bool = False,
) -> tuple[Floats, Floats]:
    """Return the target encoding of `levels` for every cell, and for every row of `train`.

    A level is encoded as its smoothed mean outcome, or as each class's log-odds minus the prior's.
    With `has_frequency`, a last column holds the logarithm of its training weight.
    The training rows' encoding is cross-fitted, so that it does not leak their own outcomes.
    """
    prior = train.compute_prior(class_count)
    encoded_classes = np.argsort(-prior, kind="stable")[: count_encoded_classes(class_count)]
    target_sums, weights = _sum_by_level(levels, train, class_count)
    mean_log_count = np.average(np.log1p(weights), weights=weights)

    def encode_sums(target_sums: Floats, weights: Floats) -> Floats:
        means = (target_sums + PRIOR_WEIGHT * prior) / (weights + PRIOR_WEIGHT)
        encoded = means[:, encoded_classes]
        if not train.is_regression:
            encoded = scipy.special.logit(encoded) - scipy.special.logit(prior[encoded_classes])
        if has_frequency:
            encoded = np.hstack([encoded, LOG_COUNT_SCALE * (np.log1p(weights) - mean_log_count)])
        return np.asarray(encoded, np.float32)

    folds = assign_cross_fit_folds(train, rng)
    row_encoding = np.empty((len(train), len(encoded_classes) + has_frequency), np.float32)
    for fold_index in range(CROSS_FIT_FOLD_COUNT):
        rows = np.flatnonzero(folds == fold_index)
        fold_sums, fold_weights = _sum_by_level(levels, train.select_rows(rows), class_count)
        row_levels = levels[train.cell_indices[rows]]
        row_encoding[rows] = encode_sums(
            (target_sums - fold_sums)[row_levels], (weights - fold_weights)[row_levels]
        )
    return encode_sums(target_sums, weights)[levels], row_encoding


def count_encoded_classes(class_count: int) -> int:
    return min(max(1, class_count - 1), MAX_ENCODED_CLASSES)


def assign_cross_fit_folds(train: Sample, rng: np.random.Generator) -> Integers:
    """Return a random fold per row. The rows of one cluster, or else of one cell, share it."""
    groups = np.where(train.cluster_ids >= 0, train.cluster_ids, train.cell_indices)
    return np.asarray(rng.integers(CROSS_FIT_FOLD_COUNT, size=groups.max() + 1)[groups])


def _sum_by_level(levels: Integers, sample: Sample, class_count: int) -> tuple[Floats, Floats]:
    return sample.sum_by_group(levels[sample.cell_indices], int(levels.max()) + 1, class_count)
