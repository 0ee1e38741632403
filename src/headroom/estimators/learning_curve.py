"""Fit the learners at doubling training sizes, pruning those that add little to the ensemble."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from headroom.arrays import Floats, Integers
from headroom.estimators.baselines import BASELINES
from headroom.estimators.ensemble import Ensemble
from headroom.estimators.ensemble_weights import fit_ensemble_weights
from headroom.estimators.feature_table import FeatureTable
from headroom.estimators.median_blend import MEDIAN_LEARNER
from headroom.estimators.sample import Sample
from headroom.estimators.training_data import FoldEncoding
from headroom.estimators.training_step import TrainingSizeStep
from headroom.estimators.validation import (
    MAX_HALVING_COUNT,
    TrainingSets,
    ValidationSplit,
    split_validation_randomly,
)

ENSEMBLE_LEARNER = "reference"
MIN_ROWS_FOR_PRUNING = 5_000  # a smaller fit is cheap, and too noisy to rank the learners by
# To be refitted, a learner must reduce the ensemble's loss by this fraction per row of its next
# fit: 0.1% for 5,000 rows, 2% for 100,000.
MIN_LOSS_REDUCTION_PER_ROW = 2e-7
# A learner that is not refitted keeps its last fit in the ensemble at this loss reduction.
MIN_LOSS_REDUCTION_TO_KEEP = 0.003
# A learner with a smaller ensemble weight is not worth a second fit on the validation records.
MIN_WEIGHT_TO_REFIT = 0.05
# Boosting is refitted regardless, since it adapts fastest if the ensemble is retrained.
ADAPTIVE_LEARNER = "xgboost"


@dataclass(frozen=True)
class Fit:
    """A request for the test predictions of `learner`, on 2**-`halving_count` of the data."""

    fit_id: int
    learner: str
    halving_count: int


class FitResult(NamedTuple):
    fit: Fit
    record_count: int  # of the training records
    predictions: Floats
    members: dict[str, TrainingSizeStep]  # an ensemble's learners, each with its fitted step


def fit_learning_curve(
    features: FeatureTable,
    train: Sample,
    test_cells: Integers,
    class_count: int,
    fits: list[Fit],
    ensemble_learners: list[str],
    rng: np.random.Generator,
    split_validation: Callable[
        [FeatureTable, Sample, np.random.Generator], ValidationSplit
    ] = split_validation_randomly,
) -> Iterator[FitResult]:
    """Yield each of `fits` with its training record count and its predictions for `test_cells`.

    Baselines use all of `train`. The other learners hold out a validation set, and are fitted on
    nested subsets of the remainder, smallest first.
    """
    for fit in fits:
        if fit.learner in BASELINES:
            predictions = BASELINES[fit.learner](
                train.map_cells(features.twin_ids), features.twin_ids[test_cells], class_count
            )
            yield FitResult(fit, train.total_record_count, predictions, {})
    fits = [fit for fit in fits if fit.learner not in BASELINES]
    if not fits:
        return

    split = split_validation(features, train, rng)
    validation, subsets = split.validation, split.tuning.subsets
    tuning_steps = _build_steps(split.tuning, validation, test_cells, class_count, rng)
    refits = (
        _build_steps(split.final, validation, test_cells, class_count, rng) if split.final else {}
    )
    for halving_count, refit in refits.items():
        tuning_steps[halving_count].refit = refit
    ensemble_fits = [fit for fit in fits if fit.learner == ENSEMBLE_LEARNER]
    active_learners = ensemble_learners if ensemble_fits else []
    members: dict[str, TrainingSizeStep] = {}
    for halving_count in list(tuning_steps):
        # Popped, so that a step's matrices are freed once no member of the ensemble needs them.
        step = tuning_steps.pop(halving_count)
        members |= dict.fromkeys(active_learners, step)
        next_row_count = len(subsets[halving_count - 1]) if halving_count else 0
        if next_row_count >= MIN_ROWS_FOR_PRUNING:
            refit_threshold = MIN_LOSS_REDUCTION_PER_ROW * next_row_count
            keep_threshold = min(refit_threshold, MIN_LOSS_REDUCTION_TO_KEEP)
            # These are fitted at a larger size in any case, so pruning them would save nothing.
            required = {fit.learner for fit in fits if fit.halving_count < halving_count}
            required.add(MEDIAN_LEARNER)  # Pruning goes by the squared error.
            members = _prune_learners(members, validation, keep_threshold, required)
            active = {name: step for name in active_learners if name in members}
            active_learners = list(_prune_learners(active, validation, refit_threshold, required))

        for fit in (fit for fit in fits if fit.halving_count == halving_count):
            record_count = step.final.train.total_record_count
            if fit.learner != ENSEMBLE_LEARNER:
                yield FitResult(fit, record_count, step.predict_test(fit.learner), {})
            elif not refits:
                ensemble = _tune_ensemble(step, members, features.twin_ids)
                test = {name: member.predict_test(name) for name, member in members.items()}
                predictions = ensemble.predict(step.train, test_cells, test)
                yield FitResult(fit, record_count, predictions, members)
    if refits and ensemble_fits:
        # Tuning on later records is noisy. Done once, it adds no noise to the curve's slope.
        yield from _refit_ensemble(step, members, refits, ensemble_fits, features.twin_ids)


def _tune_ensemble(
    step: TrainingSizeStep, members: dict[str, TrainingSizeStep], twin_ids: Integers
) -> Ensemble:
    """Return the ensemble of `members`, which maps learners to their largest step."""
    predictions = {name: member.predict_validation(name) for name, member in members.items()}
    return Ensemble.fit(
        step.train, step.validation, step.class_count, predictions, twin_ids, bool(step.refit)
    )


def _refit_ensemble(
    step: TrainingSizeStep,
    members: dict[str, TrainingSizeStep],
    refits: dict[int, TrainingSizeStep],
    fits: list[Fit],
    twin_ids: Integers,
) -> Iterator[FitResult]:
    """Tune the ensemble at `step`, and yield `fits` from `refits`, all with the same parameters."""
    weights = _tune_ensemble(step, members, twin_ids).learner_weights
    members = {
        name: member
        for name, member in members.items()
        if weights[name] >= MIN_WEIGHT_TO_REFIT or name in (ADAPTIVE_LEARNER, MEDIAN_LEARNER)
    }
    ensemble = _tune_ensemble(step, members, twin_ids)
    for fit in fits:
        refit = refits[fit.halving_count]
        # A pruned learner is not fitted on more records than it was tuned for.
        fit_members = {
            name: member
            if len(member.final.train) <= len(refit.train)
            else replace(refit, tuned_parameters=member.tuned_parameters)
            for name, member in members.items()
        }
        test = {name: member.predict_test(name) for name, member in fit_members.items()}
        predictions = ensemble.predict(refit.train, refit.test_cells, test)
        yield FitResult(fit, refit.train.total_record_count, predictions, fit_members)


def _build_steps(
    sets: TrainingSets,
    validation: Sample,
    test_cells: Integers,
    class_count: int,
    rng: np.random.Generator,
) -> dict[int, TrainingSizeStep]:
    """Return the steps by halving count, smallest training set first."""
    # Selected once, on the largest subset: a change between sizes would distort the curve.
    encoding = FoldEncoding.fit(sets.encoding, sets.subsets[0], class_count)
    halving_counts = range(MAX_HALVING_COUNT, -1, -1)
    return {
        count: TrainingSizeStep(
            encoding, sets.subsets[count], validation, test_cells, class_count, step_rng
        )
        for count, step_rng in zip(halving_counts, rng.spawn(len(sets.subsets)), strict=True)
    }


def _prune_learners(
    members: dict[str, TrainingSizeStep],
    validation: Sample,
    min_loss_reduction: float,
    required: set[str],
) -> dict[str, TrainingSizeStep]:
    """Return the `members` that remain after backward elimination, which spares `required`.

    The least useful learner is removed while that raises the ensemble's validation loss by at
    most the fraction `min_loss_reduction`.
    """
    remaining = dict(members)

    def compute_loss(excluded: str | None = None) -> float:
        predictions = {
            name: step.predict_validation(name)
            for name, step in remaining.items()
            if name != excluded
        }
        return fit_ensemble_weights(predictions, validation)[1]

    while losses := {name: compute_loss(name) for name in remaining if name not in required}:
        least_useful = min(losses, key=losses.__getitem__)
        if losses[least_useful] > compute_loss() * (1 + min_loss_reduction):
            break
        del remaining[least_useful]
    return remaining
