"""A weighted sample of records, with random splitting and aggregation."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from headroom.arrays import Floats, Integers
from headroom.estimators.losses import AbsoluteLoss


@dataclass(frozen=True)
class Sample:
    """Parallel arrays. Each row represents records with the same cell, outcome and cluster."""

    cell_indices: Integers  # rows of the `Encoding` matrices
    outcomes: NDArray[Any]  # zero-based class indices, or standardised floats for regression
    record_counts: Integers
    class_weights: Floats  # weight per record; below 1 for an oversampled class
    cluster_ids: Integers  # shared by dependent records; negative for independent ones
    absolute_loss: AbsoluteLoss | None = None  # what to minimise, in place of the squared error

    def __len__(self) -> int:
        return len(self.cell_indices)

    @property
    def is_regression(self) -> bool:
        return self.outcomes.dtype.kind == "f"

    @property
    def total_record_count(self) -> int:
        return int(self.record_counts.sum())

    @property
    def sample_weights(self) -> Floats:
        return np.asarray(self.record_counts * self.class_weights)

    def select_rows(self, row_indices: Integers) -> Sample:
        arrays: dict[str, Any] = {
            name: value[row_indices]
            for name, value in vars(self).items()
            if isinstance(value, np.ndarray)
        }
        return replace(self, **arrays)

    def split_randomly(self, fraction: float, rng: np.random.Generator) -> tuple[Sample, Sample]:
        """Return a random `fraction` of the records, and the remainder.

        Independent records are stratified by outcome. A cluster goes whole to one side.
        """
        # Systematic sampling from a random order within each class keeps rare classes on both
        # sides in proportion.
        selected_counts = np.zeros_like(self.record_counts)
        order = np.lexsort((rng.random(len(self)), self.outcomes))
        cumulative_counts = np.r_[0, self.record_counts[order].cumsum()]
        selected_counts[order] = np.diff(np.floor(cumulative_counts * fraction + rng.random()))
        # A binomial draw is equivalent to sampling each of a row's records independently.
        is_repeated = self.record_counts > 1
        selected_counts[is_repeated] = rng.binomial(self.record_counts[is_repeated], fraction)

        clustered = np.flatnonzero(self.cluster_ids >= 0)
        clusters, cluster_of_row = np.unique(self.cluster_ids[clustered], return_inverse=True)
        is_selected = rng.permutation(len(clusters)) < round(fraction * len(clusters))
        selected_counts[clustered] = self.record_counts[clustered] * is_selected[cluster_of_row]
        return (
            self._replace_record_counts(selected_counts),
            self._replace_record_counts(self.record_counts - selected_counts),
        )

    def sample_records(self, fraction: float, rng: np.random.Generator) -> Sample:
        """Return a random `fraction` of the records, ignoring clusters, or all if that is none."""
        if fraction >= 1:
            return self
        return self._replace_record_counts(rng.binomial(self.record_counts, fraction)) or self

    def merge_equal_rows(self) -> Sample:
        """Return one row per cell, outcome and cluster, sorted by those."""
        keys = np.column_stack([self.cell_indices, self.outcomes, self.cluster_ids])
        _, first_rows, groups = np.unique(keys, axis=0, return_index=True, return_inverse=True)
        record_counts = np.bincount(groups, self.record_counts).astype(np.int64)
        return replace(self.select_rows(first_rows), record_counts=record_counts)

    def map_cells(self, cell_keys: Integers) -> Sample:
        """Return a copy whose `cell_indices` are the `cell_keys` of this one's cells."""
        return replace(self, cell_indices=cell_keys[self.cell_indices])

    def merge_duplicates(self) -> Sample:
        """Return one row per cell and class, or for regression per cell, with its mean outcome.

        The result's `cluster_ids` are meaningless, so call `split_randomly` before this.
        """
        if self.absolute_loss:
            return self  # A median cannot be fitted to cell means.
        keys = self.cell_indices.astype(np.int64)
        if not self.is_regression:
            keys = keys * (self.outcomes.max(initial=0) + 1) + self.outcomes
        _, first_rows, groups = np.unique(keys, return_index=True, return_inverse=True)
        record_counts = np.bincount(groups, self.record_counts).astype(np.int64)
        merged = replace(self.select_rows(first_rows), record_counts=record_counts)
        if self.is_regression:
            outcome_sums = np.bincount(groups, self.record_counts * self.outcomes)
            return replace(merged, outcomes=outcome_sums / record_counts)
        return merged

    def build_targets(self, class_count: int) -> Floats:
        """Return the outcomes in the shape of predictions: one-hot classes, or one column."""
        return self.outcomes[:, None] if self.is_regression else np.eye(class_count)[self.outcomes]

    def sum_by_group(
        self, groups: Integers, group_count: int, class_count: int
    ) -> tuple[Floats, Floats]:
        """Return weighted target sums (groups, classes) and weight sums (groups, 1).

        `groups` holds each row's group index.
        """
        weights = self.sample_weights
        if self.is_regression:
            target_sums = np.bincount(groups, weights * self.outcomes, group_count)
        else:
            keys = groups.astype(np.int64) * class_count + self.outcomes
            target_sums = np.bincount(keys, weights, group_count * class_count)
        weight_sums = np.bincount(groups, weights, group_count)
        # For an empty sample, bincount returns integers.
        return (
            target_sums.reshape(group_count, class_count).astype(float),
            weight_sums[:, None].astype(float),
        )

    def compute_prior(self, class_count: int, pseudocount: float = 0.5) -> Floats:
        """Return the class frequencies or the mean, with additive smoothing by `pseudocount`."""
        target_sums, weight_sums = self.sum_by_group(np.zeros(len(self), np.int64), 1, class_count)
        smoothed_sums = target_sums[0] + pseudocount * (class_count > 1)
        return np.asarray(smoothed_sums / (weight_sums[0] + pseudocount * class_count))

    def compute_variance(self, class_count: int) -> float:
        """Return the variance of the targets, summed over classes."""
        mean_square = (
            np.average(self.outcomes**2, weights=self.sample_weights) if self.is_regression else 1
        )
        return float(mean_square - (self.compute_prior(class_count) ** 2).sum())

    def _replace_record_counts(self, record_counts: Integers) -> Sample:
        """Return a copy with `record_counts`, without the rows whose count is 0."""
        return replace(self, record_counts=record_counts).select_rows(np.flatnonzero(record_counts))
