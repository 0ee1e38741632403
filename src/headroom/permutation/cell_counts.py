"""The input of a permutation test, and the accuracy statistics of its class counts."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from headroom.arrays import Integers


@dataclass(frozen=True)
class CellCounts:
    """Parallel arrays. Each row represents `record_counts` records that agree in all fields."""

    cell_indices: Integers  # zero-based
    outcomes: NDArray[Any]  # zero-based class indices, or floats for regression
    periods: Integers  # outcomes are permuted only within a period
    is_validation: Integers  # 0 or 1
    record_counts: Integers
    group_ids: Integers | None = None  # negative for a record that is in no group

    @property
    def class_count(self) -> int:
        return int(self.outcomes.max()) + 1

    @property
    def matched_record_count(self) -> int:
        """The number of validation records whose cell has training records."""
        train_sizes, validation_sizes = self.compute_cell_sizes()
        return int(validation_sizes[train_sizes > 0].sum())

    def compute_cell_sizes(self) -> tuple[Integers, Integers]:
        """Return each cell's training record count and validation record count."""
        sizes = np.zeros((2, self.cell_indices.max() + 1), np.int64)
        np.add.at(sizes, (self.is_validation, self.cell_indices), self.record_counts)
        return sizes[0], sizes[1]


def compute_tie_priority(train_totals: Integers) -> Integers:
    """Return positive priorities of shape (classes, 1, labelings); the highest breaks a tie.

    Classes rank by `train_totals`, of shape (classes, labelings), and then by lowest index.
    """
    class_count = len(train_totals)
    ranks = np.argsort(np.argsort(-train_totals, axis=0, kind="stable"), axis=0)
    return (class_count - ranks).astype(np.min_scalar_type(class_count))[:, None]


def count_correct(train: Integers, validation: Integers, tie_priority: Integers) -> Integers:
    """Return the in-sample and held-out counts of correct predictions, of shape (2, labelings).

    `train` and `validation` are counts of shape (classes, cells, labelings). All the cells must
    have the same training size and validation size. The class axis may repeat a class, and may
    omit one whose count is 0.
    """
    correct = np.zeros((2, train.shape[-1]), np.int64)
    correct[0] = (train + validation).max(axis=0).sum(axis=0)
    if train[:, 0, 0].any() and validation[:, 0, 0].any():
        majority_priority = (train == train.max(axis=0)) * tie_priority
        is_predicted = majority_priority == majority_priority.max(axis=0)
        correct[1] = (is_predicted * validation).max(axis=0).sum(axis=0)
    return correct
