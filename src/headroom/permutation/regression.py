"""Permute a numeric outcome, and compute R² from each cell's sum and sum of squares."""

import numpy as np

from headroom.arrays import Floats, Integers
from headroom.permutation.cell_counts import CellCounts
from headroom.permutation.permuted_labels import Block, PermutedLabels

ROUNDING_DECIMALS = 10  # so that equivalent labelings tie, regardless of summation order


def compute_r_squared(
    counts: CellCounts, permutation_count: int, rng: np.random.Generator, thread_count: int
) -> Floats:
    """Return in-sample and held-out R² of shape (2, labelings), with the observed labeling first.

    R² is NaN where the scored outcomes have no variance.
    """
    labeling_count = permutation_count + 1
    labels = PermutedLabels(counts, counts.outcomes, labeling_count, rng)

    def sum_moments(record_indices: Integers) -> Floats:
        """Return the outcomes' sums and sums of squares, of shape (2, cells, labelings)."""
        moments = np.zeros((2, len(record_indices), labeling_count))
        for start in range(0, record_indices.shape[1], labels.records_per_block):
            chunk = record_indices[:, start : start + labels.records_per_block]
            outcomes = labels.permutations.get_values(chunk)
            moments += outcomes.sum(axis=1), np.einsum("crl,crl->cl", outcomes, outcomes)
        return moments

    def score_blocks(blocks: list[Block]) -> Floats:
        """Return in-sample and held-out squared error, then the held-out records' two moments."""
        totals = np.zeros((4, labeling_count))
        for record_indices, train_size in blocks:
            size = record_indices.shape[1]
            train = sum_moments(record_indices[:, :train_size])
            validation = sum_moments(record_indices[:, train_size:])
            sums, squares = train + validation
            totals[0] += (squares - sums**2 / size).sum(axis=0)
            if 0 < train_size < size:
                mean = train[0] / train_size
                explained = mean * (2 * validation[0] - (size - train_size) * mean)
                totals[1] += (validation[1] - explained).sum(axis=0)
                totals[2:] += validation.sum(axis=1)
        return totals

    *squared_errors, sums, squares = labels.sum_block_scores(score_blocks, thread_count)
    total_squares = np.broadcast_arrays(
        labels.observed_outcomes.var() * len(labels.observed_outcomes),
        squares - sums**2 / max(1, counts.matched_record_count),
    )
    denominators = np.where(np.round(total_squares, ROUNDING_DECIMALS) > 0, total_squares, np.nan)
    return np.asarray(np.round(1 - np.array(squared_errors) / denominators, ROUNDING_DECIMALS))
