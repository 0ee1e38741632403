"""Permute the classes of individual records. This is the faster method for many small cells."""

import numpy as np

from headroom.arrays import Integers
from headroom.permutation.cell_counts import CellCounts, compute_tie_priority, count_correct
from headroom.permutation.permuted_labels import TASK_COUNT, Block, PermutedLabels
from headroom.runtime.progress import run_tasks

MAX_UINT8 = 255  # sums are fastest in uint8, so records are counted in chunks of this size


def count_correct_by_records(
    counts: CellCounts, permutation_count: int, rng: np.random.Generator, thread_count: int
) -> Integers:
    """Return `count_correct` over all cells, for the observed labeling and each permutation."""
    class_count, labeling_count = counts.class_count, permutation_count + 1
    row_outcomes = counts.outcomes.astype(np.min_scalar_type(class_count))
    labels = PermutedLabels(counts, row_outcomes, labeling_count, rng)

    def count_classes(record_indices: Integers, max_count: int) -> Integers:
        """Return counts of shape (classes, cells, labelings), in a dtype that holds `max_count`."""
        cell_count, size = record_indices.shape
        totals = np.zeros((class_count, cell_count, labeling_count), np.min_scalar_type(max_count))
        for start in range(0, size, MAX_UINT8):
            outcomes = labels.permutations.get_values(record_indices[:, start : start + MAX_UINT8])
            for label in range(1, class_count):
                totals[label] += (outcomes == label).view(np.uint8).sum(axis=1, dtype=np.uint8)
        totals[0] = size - totals.sum(axis=0, dtype=totals.dtype)
        return totals

    def count_class_totals(is_included: Integers) -> Integers:
        """Return counts of shape (classes, labelings) over the records in a mask."""
        chunks = np.array_split(np.flatnonzero(is_included), TASK_COUNT)
        totals = run_tasks(
            "Shuffling", lambda chunk: count_classes(chunk[None], len(chunk)), chunks, thread_count
        )
        return np.asarray(np.sum(totals, axis=0, dtype=np.int64)[:, 0])

    is_validation = counts.is_validation[labels.row_indices]
    train_totals: Integers
    if not counts.matched_record_count:
        # There are no held-out predictions, and so no ties to break.
        train_totals = np.zeros((class_count, labeling_count), np.int64)
    elif counts.group_ids is None:
        # Permutations preserve the class totals, so only the smaller split needs counting.
        class_totals = np.bincount(labels.observed_outcomes, minlength=class_count)[:, None]
        train_totals = class_totals - count_class_totals(is_validation)
    else:
        train_totals = count_class_totals(1 - is_validation)
    tie_priority = compute_tie_priority(train_totals)

    def score_blocks(blocks: list[Block]) -> Integers:
        correct = np.zeros((2, labeling_count), np.int64)
        for record_indices, train_size in blocks:
            size = record_indices.shape[1]
            if size <= class_count // 2:
                outcomes = labels.permutations.get_values(record_indices)
                correct += _count_correct_in_small_cells(outcomes, train_size, tie_priority)
            else:
                train = count_classes(record_indices[:, :train_size], size)
                validation = count_classes(record_indices[:, train_size:], size)
                correct += count_correct(train, validation, tie_priority)
        return correct

    correct: Integers = labels.sum_block_scores(score_blocks, thread_count)
    # In sample, a cell of one record is correct in every labeling.
    correct[0] += np.count_nonzero(np.add(*counts.compute_cell_sizes()) == 1)
    return correct


def _count_correct_in_small_cells(
    outcomes: Integers, train_size: int, tie_priority: Integers
) -> Integers:
    """Return `count_correct` for cells with far fewer records than there are classes.

    `outcomes` has shape (cells, records, labelings). The records' own classes replace the class
    axis, so the cost does not depend on the number of classes.
    """
    classes = outcomes.swapaxes(0, 1)
    split_counts = np.zeros((2, *classes.shape), np.uint8)
    for index, record_class in enumerate(classes):
        split_counts[int(index >= train_size)] += (classes == record_class).view(np.uint8)
    if 0 < train_size < len(classes):
        labeling_count = classes.shape[-1]
        flat_indices = classes * np.intp(labeling_count) + np.arange(labeling_count)
        tie_priority = tie_priority.take(flat_indices)
    return count_correct(split_counts[0], split_counts[1], tie_priority)
