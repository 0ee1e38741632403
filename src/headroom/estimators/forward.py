"""Fits whose test records are later than the training records, or marked as a test set.

Their predictions depend only on the training records and on each test record's own features.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace

import numpy as np

from headroom.arrays import Floats, Integers
from headroom.estimators.feature_table import FeatureTable
from headroom.estimators.learning_curve import ENSEMBLE_LEARNER, Fit, FitResult, fit_learning_curve
from headroom.estimators.retraining import RetrainingStage, predict_with_retraining
from headroom.estimators.sample import Sample
from headroom.estimators.validation import split_validation_forward

RETRAINED_LEARNER = "retrained_reference"
# Standardised outcomes are rounded, which removes the rounding error of their previous scale.
OUTCOME_DECIMALS = 6
# Training records count as copies if they have a twin this many times as often as test cells do.
MIN_COPY_EXCESS = 2


@dataclass(frozen=True)
class ForwardPlan:
    training_fraction: float  # a random fraction of the training records is used
    has_entities: bool  # whether the sample's clusters are entities
    retraining_stages: list[RetrainingStage] = field(default_factory=list)

    def map_samples(self, convert: Callable[[Sample], Sample]) -> ForwardPlan:
        stages = [
            replace(stage, train=convert(stage.train), new_records=convert(stage.new_records))
            for stage in self.retraining_stages
        ]
        return replace(self, retraining_stages=stages)


def fit_forward(
    plan: ForwardPlan,
    features: FeatureTable,
    train: Sample,
    test_cells: Integers,
    class_count: int,
    fits: list[Fit],
    ensemble_learners: list[str],
    rng: np.random.Generator,
) -> Iterator[FitResult]:
    """Yield what `fit_learning_curve` does, with nothing that the test outcomes could affect.

    The exception is a fit of `RETRAINED_LEARNER`, which follows `plan.retraining_stages`.
    """

    def merge_rows(sample: Sample) -> Sample:
        # Clusters other than entities come from a data check, which reads the test outcomes too.
        cluster_ids = np.where(plan.has_entities, sample.cluster_ids, -1)
        return replace(sample, cluster_ids=cluster_ids).merge_equal_rows()

    train = merge_rows(train).sample_records(plan.training_fraction, rng)
    # Evaluation cells are numbered last, so the training cells' indices do not depend on them.
    new_cells = [stage.new_records.cell_indices for stage in plan.retraining_stages]
    cells = np.unique(np.concatenate([train.cell_indices, test_cells, *new_cells]))
    features, test_cells = features.select_cells(cells), cells.searchsorted(test_cells)
    mean, spread = _compute_outcome_scale(train)
    if inputs := features.custom_inputs:
        features = replace(features, custom_inputs=inputs.rescale_outcomes(mean, spread))

    def convert_sample(sample: Sample) -> Sample:
        sample = replace(sample, cell_indices=cells.searchsorted(sample.cell_indices))
        if not sample.is_regression:
            return sample
        return replace(sample, outcomes=((sample.outcomes - mean) / spread).round(OUTCOME_DECIMALS))

    def convert_result(fit: Fit, record_count: int, predictions: Floats) -> FitResult:
        return FitResult(fit, record_count, mean + spread * predictions.astype(float), {})

    train = convert_sample(train)
    if not plan.has_entities and _has_copies(features, train, test_cells):
        train = replace(train, cluster_ids=train.cell_indices)
    stages = [
        RetrainingStage(
            convert_sample(merge_rows(stage.train)),
            convert_sample(stage.new_records),
            cells.searchsorted(stage.test_cells),
        )
        for stage in plan.retraining_stages
    ]
    retrained_fits = [fit for fit in fits if fit.learner == RETRAINED_LEARNER]
    for result in fit_learning_curve(
        features,
        train,
        test_cells,
        class_count,
        [fit for fit in fits if fit not in retrained_fits],
        ensemble_learners,
        rng,
        split_validation_forward,
    ):
        yield convert_result(result.fit, result.record_count, result.predictions)
        if result.fit.learner == ENSEMBLE_LEARNER and result.fit.halving_count == 0:
            for fit in retrained_fits:
                # A generator of its own, since these fits learn from evaluation records.
                retrained = predict_with_retraining(
                    result, features, test_cells, stages, rng.spawn(1)[0]
                )
                yield convert_result(fit, result.record_count, retrained)


def _compute_outcome_scale(train: Sample) -> tuple[float, float]:
    """Return the mean and the spread of a number. The sample is scaled by those of all records."""
    if not train.is_regression or train.absolute_loss:
        return 0, 1
    mean = np.average(train.outcomes, weights=train.record_counts)
    variance = np.average((train.outcomes - mean) ** 2, weights=train.record_counts)
    return mean, variance**0.5 if np.ptp(train.outcomes) > 0 else 1


def _has_copies(features: FeatureTable, train: Sample, test_cells: Integers) -> bool:
    """Return whether twins are common within `train` but not across the split, as if oversampled.

    A random validation set would then be easier than the test set. One by time would not.
    """
    if np.ptp(features.time_codes[train.cell_indices]) > 0:
        return False
    cell_sizes = np.bincount(train.cell_indices, train.record_counts)
    twin_share = cell_sizes[cell_sizes > 1].sum() / cell_sizes.sum()
    test_twin_share = np.isin(features.twin_ids[test_cells], features.twin_ids[train.cell_indices])
    return bool(twin_share > MIN_COPY_EXCESS * test_twin_share.mean())
