"""The reference model: an ensemble of the learners, in three stages.

1. Take a weighted mean of the learners' predictions.
2. Calibrate it by temperature scaling around the prior.
3. Use the result as the prior of each cell's mean outcome in the training set.

An absolute loss adds a fourth, `MedianBlend`.

Every stage is tuned on the validation set, which is disjoint from the training and test sets.
"""

from dataclasses import dataclass, replace
from itertools import product

import numpy as np

from headroom.arrays import Floats, Integers
from headroom.estimators.baselines import predict_smoothed_cell_mean
from headroom.estimators.ensemble_weights import (
    MIN_PROBABILITY,
    compute_negative_log_likelihood,
    fit_ensemble_weights,
)
from headroom.estimators.median_blend import MedianBlend
from headroom.estimators.sample import Sample

INVERSE_TEMPERATURE_GRID = np.geomspace(1 / 16, 2, 41)
INVERSE_TEMPERATURE_PRIOR_STD = 0.4  # of a Gaussian prior centred on 1
# In records. The grid descends, so that a tie selects the strongest smoothing.
SMOOTHING_WEIGHT_GRID = 4.0 ** np.arange(6, -2, -1)


@dataclass(frozen=True)
class Ensemble:
    class_count: int
    learner_weights: dict[str, float]
    inverse_temperature: float
    smoothing_weight: float  # of the calibrated prediction against a cell's training records
    lookup_keys: Integers  # for each cell; the cells of one key share their training records
    median_blend: MedianBlend | None = None

    @classmethod
    def fit(
        cls,
        train: Sample,
        validation: Sample,
        class_count: int,
        predictions: dict[str, Floats],
        twin_ids: Integers,
        is_validation_later: bool,
    ) -> Ensemble:
        """Tune each stage in turn. `predictions` holds each learner's for `validation`."""
        prior = train.compute_prior(class_count)
        learner_weights, _ = fit_ensemble_weights(predictions, validation)
        mean = _compute_weighted_mean(predictions, learner_weights, prior, len(validation))

        def compute_calibration_loss(inverse_temperature: float) -> float:
            scaled = _apply_temperature(mean, prior, inverse_temperature)
            penalty = ((inverse_temperature - 1) / INVERSE_TEMPERATURE_PRIOR_STD) ** 2 / 2
            return compute_negative_log_likelihood(scaled, validation) + penalty

        # Sharpening can mimic a change of level in later records, which a refit learns anyway.
        grid = INVERSE_TEMPERATURE_GRID.clip(max=1 if is_validation_later else None)
        inverse_temperature = min(grid, key=compute_calibration_loss)
        calibrated = _apply_temperature(mean, prior, inverse_temperature)

        def compute_smoothing_loss(smoothing: tuple[float, Integers]) -> float:
            weight, keys = smoothing
            means = predict_smoothed_cell_mean(
                train.map_cells(keys), keys[validation.cell_indices], calibrated, weight
            )
            return compute_negative_log_likelihood(means, validation)

        # If the time or the mark divides twins into several cells, either level can predict better.
        has_divided_twins = len(np.unique(twin_ids)) < len(twin_ids)
        lookups = [twin_ids, np.arange(len(twin_ids))] if has_divided_twins else [twin_ids]
        smoothing = min(product(SMOOTHING_WEIGHT_GRID, lookups), key=compute_smoothing_loss)
        ensemble = cls(class_count, learner_weights, inverse_temperature, *smoothing)
        if not (validation.absolute_loss and len(validation)):
            return ensemble
        mean = ensemble.predict(train, validation.cell_indices, predictions)
        blend = MedianBlend.fit(
            validation.absolute_loss, validation, mean, predictions, is_validation_later
        )
        return replace(ensemble, median_blend=blend)

    def predict(
        self, train: Sample, cell_indices: Integers, predictions: dict[str, Floats]
    ) -> Floats:
        """Combine `predictions`, which holds each learner's for `cell_indices` after `train`."""
        prior, keys = train.compute_prior(self.class_count), self.lookup_keys
        mean = _compute_weighted_mean(predictions, self.learner_weights, prior, len(cell_indices))
        scaled = _apply_temperature(mean, prior, self.inverse_temperature)
        smoothed = predict_smoothed_cell_mean(
            train.map_cells(keys), keys[cell_indices], scaled, self.smoothing_weight
        )
        return self.median_blend.predict(smoothed, predictions) if self.median_blend else smoothed


def _compute_weighted_mean(
    predictions: dict[str, Floats], weights: dict[str, float], prior: Floats, row_count: int
) -> Floats:
    """Return the weighted mean of `predictions`, or `row_count` copies of `prior` without any."""
    terms = [weight * predictions[learner] for learner, weight in weights.items()]
    return np.asarray(sum(terms)) if terms else np.tile(prior, (row_count, 1))


def _apply_temperature(predictions: Floats, prior: Floats, inverse_temperature: float) -> Floats:
    """Move `predictions` away from `prior` if `inverse_temperature` > 1, toward it if < 1."""
    if len(prior) == 1:
        return prior + inverse_temperature * (predictions - prior)
    scores = prior * (predictions.clip(min=MIN_PROBABILITY) / prior) ** inverse_temperature
    return np.asarray(scores / scores.sum(axis=1, keepdims=True))
