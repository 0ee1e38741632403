"""Refit a forward ensemble on a schedule, keeping its learners and their tuned parameters."""

from dataclasses import dataclass

import numpy as np

from headroom.arrays import Floats, Integers
from headroom.estimators.ensemble import Ensemble
from headroom.estimators.feature_table import FeatureTable
from headroom.estimators.learning_curve import FitResult
from headroom.estimators.sample import Sample
from headroom.estimators.training_data import FoldEncoding
from headroom.estimators.training_step import TrainingSizeStep


@dataclass(frozen=True)
class RetrainingStage:
    train: Sample
    new_records: Sample  # those of `train` that the previous stage did not have
    test_cells: Integers


def predict_with_retraining(
    reference: FitResult,
    features: FeatureTable,
    test_cells: Integers,
    stages: list[RetrainingStage],
    rng: np.random.Generator,
) -> Floats:
    """Return `reference.predictions` for the sorted `test_cells`, with each stage's cells replaced.

    A learner is refitted on as many records as it first had, so the difference from `reference`
    comes from newer records and not from more. The ensemble is tuned on how the previous stage's
    learners predicted the new records, so it shifts its weight to those that adapt.
    """
    predictions = reference.predictions.copy()
    class_count = predictions.shape[1]
    members = {name: step.final for name, step in reference.members.items()}
    sizes = {name: step.train.total_record_count for name, step in members.items()}
    for stage in stages:
        validation = stage.new_records
        ensemble = Ensemble.fit(
            members[max(sizes, key=sizes.__getitem__)].train,
            validation,
            class_count,
            {name: step.predict(name, validation.cell_indices) for name, step in members.items()},
            features.twin_ids,
            is_validation_later=True,
        )
        subsets = {
            size: stage.train.sample_records(
                size / stage.train.total_record_count, rng
            ).merge_duplicates()
            for size in sorted(set(sizes.values()))
        }
        largest = subsets[max(subsets)]
        encoding = FoldEncoding.fit(
            features.fit_encoding(largest.cell_indices), largest, class_count
        )
        members = {
            name: TrainingSizeStep(
                encoding,
                subsets[sizes[name]],
                validation,
                stage.test_cells,
                class_count,
                rng,
                step.tuned_parameters,
            )
            for name, step in members.items()
        }
        test = {name: step.predict_test(name) for name, step in members.items()}
        positions = test_cells.searchsorted(stage.test_cells)
        predictions[positions] = ensemble.predict(largest, stage.test_cells, test)
    return predictions
