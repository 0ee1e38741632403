"""Permutations of whole groups: each group receives the outcomes of a similar group."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from headroom.arrays import Integers
from headroom.permutation.cyclic_permutations import CyclicPermutations

GROUPS_PER_SIZE_BIN = 20


class GroupPermutations:
    """Each record's outcome in every labeling, with the interface of `CyclicPermutations`.

    Groups are permuted within strata of equal first period, last period and size. Rare sizes are
    binned with adjacent ones, and the source group's outcomes are then resampled to the right size.
    """

    def __init__(
        self,
        outcomes: NDArray[Any],
        group_ids: Integers,
        periods: Integers,
        labeling_count: int,
        observed_index: int,
        rng: np.random.Generator,
    ) -> None:
        # A record without a group forms a group of its own.
        group_ids = np.where(group_ids < 0, -1 - np.arange(len(group_ids)), group_ids)
        groups = np.unique(group_ids, return_inverse=True)[1]
        # The order within a period is random, or a record's index would correlate with its cell.
        order = np.lexsort((rng.random(len(groups)), periods, groups))
        sizes = np.bincount(groups)
        starts = np.cumsum(sizes) - sizes
        self._sorted_outcomes = outcomes[order]
        self._groups, self._sizes, self._starts = groups, sizes, starts
        self._relative_positions = (np.argsort(order) - starts[groups] + 0.5) / sizes[groups]

        period_ranges = [periods[order][starts], periods[order][starts + sizes - 1]]
        size_series = pd.Series(sizes)
        size_ranks = size_series.groupby(period_ranges).rank(method="min", ascending=False) - 1
        strata = size_series.groupby([*period_ranges, size_ranks // GROUPS_PER_SIZE_BIN]).ngroup()
        self._source_groups = CyclicPermutations(
            np.arange(len(sizes)), strata.to_numpy(), labeling_count, observed_index, rng
        )

    def get_values(self, record_indices: Integers) -> NDArray[Any]:
        """Return the outcome at each record's relative position in its source group."""
        sources = self._source_groups.get_values(self._groups[record_indices])
        positions = self._relative_positions[record_indices][..., None]
        offsets = (positions * self._sizes.take(sources)).astype(np.intp)
        return np.asarray(self._sorted_outcomes.take(self._starts.take(sources) + offsets))
