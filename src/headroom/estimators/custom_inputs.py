"""What a user's estimators get instead of the shared encoding: the values as they were read."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from headroom.arrays import Floats, Integers
from headroom.estimators.custom_source import EstimatorSource
from headroom.estimators.losses import OutcomeTransform

if TYPE_CHECKING:
    import pandas as pd

# In standard deviations. Keeps rounding error from making an outcome of 0 negative.
ZERO_TOLERANCE = 1e-6


@dataclass(frozen=True)
class CustomInputs:
    sources: dict[str, EstimatorSource]  # by learner name
    frame: pd.DataFrame  # row i holds the feature values of cell i
    outcome_mean: float  # with the spread, what a number outcome of the `Sample` is standardised by
    outcome_spread: float
    transform: OutcomeTransform | None = None  # applied before that, in a fit for another loss

    def select_cells(self, cell_indices: Integers) -> CustomInputs:
        return replace(self, frame=self.frame.iloc[cell_indices])

    def rescale_outcomes(self, mean: float, spread: float) -> CustomInputs:
        """Return the inputs for outcomes that were standardised again, by `mean` and `spread`."""
        outcome_mean = self.outcome_mean + self.outcome_spread * mean
        return replace(self, outcome_mean=outcome_mean, outcome_spread=self.outcome_spread * spread)

    def transform_outcomes(self, transform: OutcomeTransform) -> CustomInputs:
        """Return the inputs for outcomes that `transform` has mapped from their own units."""
        return replace(self, outcome_mean=0, outcome_spread=1, transform=transform)

    def convert_to_units(self, outcomes: Floats) -> Floats:
        values = self.outcome_mean + self.outcome_spread * outcomes
        if self.transform:
            return self.transform.invert(values)
        return np.where(np.abs(values) < ZERO_TOLERANCE * self.outcome_spread, 0, values)

    def standardize_outcomes(self, outcomes: Floats) -> Floats:
        values = self.transform.apply(outcomes) if self.transform else outcomes
        return (values - self.outcome_mean) / self.outcome_spread
