"""Individual records sorted by cell, with their outcomes in every labeling."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from headroom.arrays import Integers
from headroom.permutation.cell_counts import CellCounts
from headroom.permutation.cyclic_permutations import CyclicPermutations
from headroom.permutation.group_permutations import GroupPermutations
from headroom.runtime.progress import run_tasks

BLOCK_BYTES = 1_000_000  # of outcomes processed at once, to fit the CPU cache
TASK_COUNT = 16


class Block(NamedTuple):
    """Cells with equal training sizes and equal validation sizes, which are scored together."""

    record_indices: Integers  # of shape (cells, records per cell)
    train_size: int  # the number of leading columns that are training records


class PermutedLabels:
    """Expands `counts` to one entry per record, sorted by cell with training records first.

    `row_outcomes` is `counts.outcomes` in the dtype to permute.
    """

    def __init__(
        self,
        counts: CellCounts,
        row_outcomes: NDArray[Any],
        labeling_count: int,
        rng: np.random.Generator,
    ) -> None:
        self._counts = counts
        self._observed_index = int(rng.integers(labeling_count))
        order = np.argsort(counts.cell_indices * 2 + counts.is_validation, kind="stable")
        self.row_indices = np.repeat(order, counts.record_counts[order])
        self.observed_outcomes = outcomes = row_outcomes[self.row_indices]
        self.records_per_block = max(1, BLOCK_BYTES // (labeling_count * outcomes.itemsize))

        periods = counts.periods[self.row_indices]
        self.permutations: CyclicPermutations | GroupPermutations
        if counts.group_ids is None:
            self.permutations = CyclicPermutations(
                outcomes, periods, labeling_count, self._observed_index, rng
            )
        else:
            group_ids = counts.group_ids[self.row_indices]
            self.permutations = GroupPermutations(
                outcomes, group_ids, periods, labeling_count, self._observed_index, rng
            )

    def sum_block_scores(
        self, score_blocks: Callable[[list[Block]], NDArray[Any]], thread_count: int
    ) -> NDArray[Any]:
        """Return the sum of `score_blocks` over all cells of two or more records.

        The result has shape (statistics, labelings), with the observed labeling first.
        """
        blocks = list(self._iter_blocks())
        tasks = [blocks[start::TASK_COUNT] for start in range(TASK_COUNT)]
        totals = np.sum(run_tasks("Scoring shuffles", score_blocks, tasks, thread_count), axis=0)
        return np.roll(totals, -self._observed_index, axis=1)

    def _iter_blocks(self) -> Iterator[Block]:
        train_sizes, validation_sizes = self._counts.compute_cell_sizes()
        sizes = train_sizes + validation_sizes
        starts = np.cumsum(sizes) - sizes
        cells = np.flatnonzero(sizes > 1)
        if not len(cells):
            return
        size_keys = sizes[cells] * (train_sizes.max() + 1) + train_sizes[cells]
        order = np.argsort(size_keys)
        for equal_cells in np.split(cells[order], np.flatnonzero(np.diff(size_keys[order])) + 1):
            size, train_size = sizes[equal_cells[0]], int(train_sizes[equal_cells[0]])
            cells_per_block = max(1, self.records_per_block // size)
            for index in range(0, len(equal_cells), cells_per_block):
                block_cells = equal_cells[index : index + cells_per_block]
                yield Block(starts[block_cells, None] + np.arange(size), train_size)
