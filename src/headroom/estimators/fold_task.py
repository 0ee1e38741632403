"""The unit of work that is sent to a worker process."""

from collections.abc import Iterator
from copy import deepcopy
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

import numpy as np

from headroom.arrays import Floats, Integers
from headroom.estimators.baselines import BASELINES
from headroom.estimators.feature_table import FeatureTable
from headroom.estimators.forward import ForwardPlan, fit_forward
from headroom.estimators.learning_curve import Fit, FitResult, fit_learning_curve
from headroom.estimators.losses import LossPlan, fit_loss
from headroom.estimators.median_blend import MEDIAN_LEARNER
from headroom.estimators.sample import Sample

KEY_COLUMNS = ["fit_id", "fold_index", "training_records", "row_id"]


class FoldResult(NamedTuple):
    """One fit's matrices, each with a row per test row."""

    keys: Integers  # `KEY_COLUMNS`
    predictions: Floats
    loss_predictions: Floats  # for each of `LossPlan.names`, in the outcome's units


@dataclass(frozen=True)
class FoldTask:
    """All fits on one train/test split. Row ids are one-based indices into `sample`."""

    fold_index: int
    sample: Sample
    features: FeatureTable
    train_row_ids: Integers
    test_row_ids: Integers
    class_count: int
    fits: list[Fit]
    ensemble_learners: list[str]
    forward_plan: ForwardPlan | None  # None if training and test rows are exchangeable
    rng: np.random.Generator
    loss_plan: LossPlan

    def run(self) -> list[FoldResult]:
        row_cells = self.sample.cell_indices[self.test_row_ids - 1]
        test_cells, inverse = np.unique(row_cells, return_inverse=True)
        train = self.sample.select_rows(self.train_row_ids - 1)
        losses = self.loss_plan.names
        loss_predictions = {
            fit.fit_id: np.full((len(test_cells), len(losses)), np.nan) for fit in self.fits
        }
        for index, name in enumerate(losses):
            for fit_id, predictions in self._fit_for_loss(name, train, test_cells):
                loss_predictions[fit_id][:, index] = predictions[:, 0]
        results: list[FoldResult] = []
        for fit, record_count, predictions, _ in self._fit(train, test_cells):
            keys = np.broadcast_arrays(fit.fit_id, self.fold_index, record_count, self.test_row_ids)
            results.append(
                FoldResult(
                    np.column_stack(keys),
                    predictions[inverse].astype(np.float32),
                    loss_predictions[fit.fit_id][inverse],
                )
            )
        return results

    def _fit(self, train: Sample, test_cells: Integers) -> Iterator[FitResult]:
        fit_curve = (
            partial(fit_forward, self.forward_plan) if self.forward_plan else fit_learning_curve
        )
        return fit_curve(
            self.features,
            train,
            test_cells,
            self.class_count,
            self.fits,
            self.ensemble_learners,
            self.rng,
        )

    def _fit_for_loss(
        self, name: str, train: Sample, test_cells: Integers
    ) -> Iterator[tuple[int, Floats]]:
        """Yield the id of each fit but the baselines, and its predictions for the loss `name`."""
        restore = self.loss_plan.restore_units
        transform, loss = fit_loss(name, restore(train.outcomes), train.sample_weights)

        def convert_sample(sample: Sample) -> Sample:
            outcomes = transform.apply(restore(sample.outcomes))
            return replace(sample, outcomes=outcomes, absolute_loss=loss)

        has_median = loss is not None and "xgboost" in self.ensemble_learners
        inputs = self.features.custom_inputs and self.features.custom_inputs.transform_outcomes(
            transform
        )
        task = replace(
            self,
            features=replace(self.features, custom_inputs=inputs),
            fits=[
                replace(fit, learner=MEDIAN_LEARNER) if loss and fit.learner == "xgboost" else fit
                for fit in self.fits
                if fit.learner not in BASELINES
            ],
            ensemble_learners=self.ensemble_learners + [MEDIAN_LEARNER] * has_median,
            forward_plan=self.forward_plan and self.forward_plan.map_samples(convert_sample),
            # A copy, so that asking for a metric changes no other metric's figures.
            rng=deepcopy(self.rng),
        )
        for result in task._fit(convert_sample(train), test_cells):
            yield result.fit.fit_id, transform.invert(result.predictions)
