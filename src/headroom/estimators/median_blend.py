"""The ensemble's last stage under an absolute loss: from a conditional mean to a median."""

from dataclasses import dataclass

import numpy as np
import scipy

from headroom.arrays import Floats
from headroom.estimators.losses import AbsoluteLoss
from headroom.estimators.sample import Sample

MEDIAN_LEARNER = "median_xgboost"
WEIGHT_GRID = np.linspace(0, 1, 9)
MAX_OFFSET = 3  # in standard deviations of the transformed outcome


@dataclass(frozen=True)
class MedianBlend:
    """The mean plus `offset` is the best answer if the residuals have one distribution throughout.

    `MEDIAN_LEARNER` is less precise, but needs no such assumption. It gets `weight`.
    """

    offset: float
    weight: float

    @classmethod
    def fit(
        cls,
        loss: AbsoluteLoss,
        validation: Sample,
        mean: Floats,
        predictions: dict[str, Floats],
        is_validation_later: bool,
    ) -> MedianBlend:
        # A refit learns a change of level in later records anyway, so the offset must not.
        residuals = validation.outcomes - mean[:, 0]
        drift = is_validation_later * np.average(residuals, weights=validation.sample_weights)

        def compute_loss(blend: MedianBlend) -> float:
            blended = blend.predict(mean, predictions)[:, 0] + drift
            errors = loss.compute_errors(blended, validation.outcomes)
            return float(validation.sample_weights @ errors)

        offset = scipy.optimize.minimize_scalar(
            lambda offset: compute_loss(cls(offset, 0)), bounds=(-MAX_OFFSET, MAX_OFFSET)
        ).x
        return min((cls(offset, weight) for weight in WEIGHT_GRID), key=compute_loss)

    def predict(self, mean: Floats, predictions: dict[str, Floats]) -> Floats:
        shifted = mean + self.offset
        return shifted + self.weight * (predictions.get(MEDIAN_LEARNER, shifted) - shifted)
