"""Regression losses other than the squared error.

The learners minimise the squared error of a transformed outcome. For the squared log error that
is the whole method. An absolute error is least at a conditional median, which a monotonic
transform preserves, so its transform is the one that makes the outcome most nearly normal.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np

from headroom.arrays import Floats

# The values of `training_loss` in the macro headroom_get_metrics that need fits of their own.
LOSS_NAMES = ("absolute_error", "relative_error", "squared_log_error")
# The candidate transforms: their centres as quantiles of the outcome, and their widths as
# multiples of its mean absolute deviation. A small width gives a logarithm, and a large one a line.
CENTRE_QUANTILES = np.array([0, 0.5, 1])
WIDTH_GRID = 2.0 ** np.arange(-4, 5)
# With a centre of -1, this width gives log1p plus a constant, to within 1e-12.
LOG_WIDTH = 1e-6
# Restored outcomes are rounded to this many decimals of a standard deviation, so that 0 stays 0.
RESTORED_DECIMALS = 13


@dataclass(frozen=True)
class LossPlan:
    """The `LOSS_NAMES` that are requested, and the scale by which the sample is standardised."""

    names: Sequence[str] = ()
    outcome_mean: float = 0
    outcome_spread: float = 1

    def restore_units(self, outcomes: Floats) -> Floats:
        uncentred = outcomes + self.outcome_mean / self.outcome_spread
        return self.outcome_spread * uncentred.round(RESTORED_DECIMALS)


@dataclass(frozen=True)
class OutcomeTransform:
    """A standardised inverse hyperbolic sine (Johnson, 1949): linear at its centre, then log."""

    centre: float
    width: float
    mean: float
    spread: float
    min_outcome: float  # 0 if no training outcome is negative

    @classmethod
    def fit(
        cls, outcomes: Floats, weights: Floats, centre: float, width: float
    ) -> OutcomeTransform:
        values = np.arcsinh((outcomes - centre) / width)
        mean = float(np.average(values, weights=weights))
        spread = float(np.average((values - mean) ** 2, weights=weights) ** 0.5)
        min_outcome = 0 if outcomes.min() >= 0 else -np.inf
        return cls(centre, width, mean, spread if np.ptp(values) > 0 else 1, min_outcome)

    def apply(self, outcomes: Floats) -> Floats:
        values = np.arcsinh((outcomes - self.centre) / self.width)
        return np.asarray((values - self.mean) / self.spread)

    def invert(self, values: Floats) -> Floats:
        offsets = self.width * np.sinh(self.mean + self.spread * values.astype(float))
        return np.asarray((self.centre + offsets).clip(min=self.min_outcome))


@dataclass(frozen=True)
class AbsoluteLoss:
    """The absolute or relative error in the outcome's units. It takes transformed values."""

    transform: OutcomeTransform
    min_divisor: float | None  # of a relative error: the smallest absolute training outcome

    def compute_weights(self, values: Floats) -> Floats:
        """Return 1 for each outcome, or for a relative error the inverse of its size."""
        if self.min_divisor is None:
            return np.ones(len(values))
        return np.asarray(1 / np.abs(self.transform.invert(values)).clip(min=self.min_divisor))

    def compute_errors(self, predictions: Floats, values: Floats) -> Floats:
        errors = np.abs(self.transform.invert(predictions) - self.transform.invert(values))
        return np.asarray(errors * self.compute_weights(values))


def fit_loss(
    name: str, outcomes: Floats, weights: Floats
) -> tuple[OutcomeTransform, AbsoluteLoss | None]:
    """Return the transform for one of `LOSS_NAMES`, and the loss unless it is a squared error."""
    if name == "squared_log_error":
        return OutcomeTransform.fit(outcomes, weights, -1, LOG_WIDTH), None
    transform = _fit_normalising_transform(outcomes, weights)
    min_divisor = float(np.abs(outcomes).min()) if name == "relative_error" else None
    return transform, AbsoluteLoss(transform, min_divisor)


def compute_quantile(values: Floats, weights: Floats, quantile: float | Floats) -> Floats:
    return np.asarray(np.quantile(values, quantile, weights=weights, method="inverted_cdf"))


def _fit_normalising_transform(outcomes: Floats, weights: Floats) -> OutcomeTransform:
    """Return the candidate under which `outcomes` have the highest normal likelihood."""
    median = compute_quantile(outcomes, weights, 0.5)
    deviation = np.average(np.abs(outcomes - median), weights=weights) or 1

    def compute_negative_log_likelihood(transform: OutcomeTransform) -> float:
        inverse_slopes = transform.spread * np.hypot(outcomes - transform.centre, transform.width)
        return float(weights @ np.log(inverse_slopes))

    grid = product(compute_quantile(outcomes, weights, CENTRE_QUANTILES), deviation * WIDTH_GRID)
    candidates = (OutcomeTransform.fit(outcomes, weights, *parameters) for parameters in grid)
    return min(candidates, key=compute_negative_log_likelihood)
