"""Hold out a validation set, and divide the training set into nested subsets."""

from dataclasses import dataclass

import numpy as np

from headroom.arrays import Integers
from headroom.estimators.encoding import Encoding
from headroom.estimators.feature_table import FeatureTable
from headroom.estimators.sample import Sample

MAX_HALVING_COUNT = 3
VALIDATION_FRACTION = 0.1
MAX_VALIDATION_ROWS = 6_000
# A forward fit is refitted on its validation records too, so it can afford more of them. They
# then reach about as far past the other records as the evaluation records do.
LATEST_FRACTION = 0.2
MAX_LATEST_FRACTION = 0.7  # ties in time can leave too few earlier records to learn from
VALIDATION_CLUSTER_FRACTION = 1 / 3


@dataclass(frozen=True)
class TrainingSets:
    """Non-empty nested training subsets, indexed by halving count, and their encoding."""

    encoding: Encoding
    subsets: list[Sample]


@dataclass(frozen=True)
class ValidationSplit:
    """The learners are tuned on `tuning` and `validation`, and then refitted on `final`, if any."""

    validation: Sample
    tuning: TrainingSets
    final: TrainingSets | None = None


def split_validation_randomly(
    features: FeatureTable, sample: Sample, rng: np.random.Generator
) -> ValidationSplit:
    """Hold out random records. The encoding is fitted on all cells."""
    validation, train = _hold_out_randomly(sample, rng)
    encoding = Encoding.fit(features.columns, custom_inputs=features.custom_inputs)
    return ValidationSplit(
        _merge_validation(validation),
        TrainingSets(encoding, _build_nested_subsets(train, rng)),
    )


def split_validation_forward(
    features: FeatureTable, sample: Sample, rng: np.random.Generator
) -> ValidationSplit:
    """Hold out the latest records, or random ones if the times allow no such split.

    Each encoding is fitted on its own training cells only.
    """

    def build_training_sets(train: Sample) -> TrainingSets:
        return TrainingSets(
            features.fit_encoding(train.cell_indices), _build_nested_subsets(train, rng)
        )

    is_latest = _find_latest_rows(sample, features.time_codes[sample.cell_indices])
    if not is_latest.any():
        validation, train = _hold_out_randomly(sample, rng)
        return ValidationSplit(_merge_validation(validation), build_training_sets(train))

    # The test records are of other entities as well as later, so the validation records are too.
    clusters = rng.permutation(np.unique(sample.cluster_ids[sample.cluster_ids >= 0]))
    held_out_clusters = clusters[: round(VALIDATION_CLUSTER_FRACTION * len(clusters))]
    is_held_out = np.isin(sample.cluster_ids, held_out_clusters)
    is_validation = is_latest & (is_held_out | (sample.cluster_ids < 0))
    is_train = ~is_latest & ~is_held_out
    if not (is_validation.any() and is_train.any()):
        is_validation, is_train = is_latest, ~is_latest
    validation = sample.select_rows(np.flatnonzero(is_validation))
    validation = validation.sample_records(MAX_VALIDATION_ROWS / len(validation), rng)
    return ValidationSplit(
        _merge_validation(validation),
        build_training_sets(sample.select_rows(np.flatnonzero(is_train))),
        build_training_sets(sample),
    )


def _find_latest_rows(sample: Sample, time_codes: Integers) -> np.ndarray:
    """Return a mask of about the latest `LATEST_FRACTION` of the records, splitting no time."""
    times, inverse = np.unique(time_codes, return_inverse=True)
    time_counts = np.bincount(inverse, sample.record_counts)
    tail_fractions = time_counts[::-1].cumsum()[::-1] / time_counts.sum()
    start = np.abs(tail_fractions - LATEST_FRACTION).argmin()
    return np.asarray((time_codes >= times[start]) & (tail_fractions[start] <= MAX_LATEST_FRACTION))


def _hold_out_randomly(sample: Sample, rng: np.random.Generator) -> tuple[Sample, Sample]:
    """Return a validation set and a non-empty training set."""
    validation_fraction = min(VALIDATION_FRACTION, MAX_VALIDATION_ROWS / len(sample))
    validation, train = sample.split_randomly(validation_fraction, rng)
    return (validation, train) if len(train) else (train, validation)


def _build_nested_subsets(train: Sample, rng: np.random.Generator) -> list[Sample]:
    subsets = [train]
    for _ in range(MAX_HALVING_COUNT):
        half, _remainder = subsets[-1].split_randomly(0.5, rng)
        subsets.append(half if len(half) else subsets[-1])
    return [subset.merge_duplicates() for subset in subsets]


def _merge_validation(validation: Sample) -> Sample:
    # Merging regression rows into cell means would remove the irreducible error from the
    # validation loss, and so inflate each learner's relative loss reduction.
    return validation if validation.is_regression else validation.merge_duplicates()
