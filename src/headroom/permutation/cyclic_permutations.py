"""Generate many permutations as cyclic shifts of a few random base permutations.

Under successive shifts an item receives adjacent values of the base permutation, so one
contiguous slice holds its value in every labeling. The observed labeling is a random shift of one
base permutation, and the other base permutations are independent. Under the null hypothesis its
rank is then uniform, so the p-value is exact (the serial method of Besag and Clifford, 1989).
"""

from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from headroom.arrays import Integers

# Items x base permutations. A small input has few distinct shifts, and gets up to one base
# permutation per labeling.
MAX_BASE_PERMUTATION_VALUES = 1_000_000


class CyclicPermutations:
    """Permutations of `values` within `strata`. Labeling `observed_index` is the identity."""

    def __init__(
        self,
        values: NDArray[Any],
        strata: Integers,
        labeling_count: int,
        observed_index: int,
        rng: np.random.Generator,
    ) -> None:
        base_count = int(np.clip(MAX_BASE_PERMUTATION_VALUES // len(values), 1, labeling_count))
        shift_count = -(-labeling_count // base_count)
        observed_shift, observed_base = divmod(observed_index, base_count)

        order = rng.permutation(len(values))
        sort_keys = strata.astype(np.min_scalar_type(strata.max()))  # small types use radix sort
        order = order[np.argsort(sort_keys[order], kind="stable")]
        stratum_sizes = np.bincount(strata)

        # Each stratum's segment interleaves its base permutations, and wraps around for the shifts.
        self._offsets = np.empty(len(values), np.int64)
        segments, segment_offset = [], 0
        for items in np.split(order, np.cumsum(stratum_sizes[stratum_sizes > 0])[:-1]):
            bases = rng.permuted(np.tile(values[items], (base_count, 1)), axis=1)
            bases[observed_base] = np.roll(values[items], observed_shift)
            segments.append(bases.T[np.arange(len(items) + shift_count - 1) % len(items)].ravel())
            self._offsets[items] = segment_offset + np.arange(len(items)) * base_count
            segment_offset += len(segments[-1])
        self._windows = sliding_window_view(np.concatenate(segments), labeling_count)

    def get_values(self, item_indices: Integers) -> NDArray[Any]:
        """Return the values of `item_indices`, with the labelings as a new last axis."""
        return self._windows[self._offsets[item_indices]]
