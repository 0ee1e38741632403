"""Numeric features: robust standardisation, and differences between nearly collinear columns."""

import numpy as np

from headroom.arrays import Floats, Integers

# The rows that a transformation is fitted on. It is applied to all rows.
type RowSelection = Integers | slice
ALL_ROWS = slice(None)

# In mean absolute deviations. Values further from the median are compressed logarithmically, so
# that outliers cannot dominate the neural network.
LINEAR_RANGE = 4
# Bounds on a difference's standard deviation, relative to that of its columns. Below the minimum,
# it is floating-point error.
MIN_RELATIVE_STD, MAX_RELATIVE_STD = 1e-6, 0.1
MAX_DIFFERENCES = 8  # applies separately to pairwise differences and principal components
MAX_COVARIANCE_ROWS = 20_000
MAX_SCALED = 1e6  # times the largest fitted magnitude; keeps any other value from overflowing


def standardize_column(values: Floats | Integers, fitted: RowSelection = ALL_ROWS) -> Floats:
    """Return `values` with compressed tails, mean 0 and variance 1. NaN becomes the median."""
    scaled = _scale_and_impute(values, fitted)
    if np.ptp(scaled[fitted]) == 0:
        return np.zeros(len(values))
    scaled -= np.median(scaled[fitted])
    compressed = np.arcsinh(scaled / (LINEAR_RANGE * np.abs(scaled[fitted]).mean() or 1))
    return np.asarray((compressed - compressed[fitted].mean()) / (compressed[fitted].std() or 1))


def derive_difference_features(
    columns: list[Floats | Integers], fitted: RowSelection = ALL_ROWS
) -> list[Floats]:
    """Return low-variance linear combinations of `columns`, which learners rarely find unaided.

    Nearly equal pairs, such as amount paid and amount due, are subtracted exactly. The principal
    components of least variance cover sums of several columns, and columns in different units.
    """
    varying = [column for column in columns if np.ptp(_scale_and_impute(column[fitted])) > 0]
    if len(varying) < 2:
        return []
    stride = -(-len(varying[0][fitted]) // MAX_COVARIANCE_ROWS)
    matrix = np.column_stack([_scale_and_impute(column, fitted) for column in varying])
    scales = np.array([_get_max_magnitude(column[fitted]) for column in varying])
    covariance = np.cov(matrix[fitted][::stride], rowvar=False)
    stds = np.sqrt(np.diag(covariance)).clip(min=MIN_RELATIVE_STD)
    correlation = covariance / np.outer(stds, stds)

    left, right = np.triu_indices(len(varying), 1)
    with np.errstate(all="ignore"):
        std_ratios = stds[left] / stds[right] * (scales[left] / scales[right])
        # std(a - b) / sqrt(std(a) * std(b)) for each pair of unscaled columns a and b.
        relative_stds = np.sqrt(np.abs(std_ratios + 1 / std_ratios - 2 * correlation[left, right]))
        pairs = _select_low_variance(relative_stds)
        differences = [varying[left[pair]] - varying[right[pair]] for pair in pairs]

    eigenvalues, eigenvectors = np.linalg.eigh(correlation)
    components = eigenvectors[:, _select_low_variance(np.sqrt(np.abs(eigenvalues)))]
    return [*differences, *(matrix / stds @ components).T]


def _select_low_variance(relative_stds: Floats) -> Integers:
    """Return the indices of the smallest `relative_stds` that are within the bounds."""
    is_in_range = (relative_stds > MIN_RELATIVE_STD) & (relative_stds < MAX_RELATIVE_STD)
    indices = np.flatnonzero(is_in_range)
    return indices[np.argsort(relative_stds[indices], kind="stable")[:MAX_DIFFERENCES]]


def _get_max_magnitude(values: Floats | Integers) -> float:
    """Return the largest finite absolute value, or 1 if that is 0."""
    return float(np.abs(values[np.isfinite(values)]).max(initial=0)) or 1


def _scale_and_impute(values: Floats | Integers, fitted: RowSelection = ALL_ROWS) -> Floats:
    """Scale to [-1, 1], so that squares cannot overflow. Clip infinities and impute the median."""
    with np.errstate(over="ignore"):
        scaled = values / _get_max_magnitude(values[fitted])
    finite = scaled[fitted][np.isfinite(scaled[fitted])]
    median = float(np.median(finite)) if len(finite) else 0
    return np.nan_to_num(scaled, nan=median, posinf=1, neginf=-1).clip(-MAX_SCALED, MAX_SCALED)
