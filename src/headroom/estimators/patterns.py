"""Turn the patterns that the residual scan found into feature columns."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from headroom.arrays import Floats, Integers
from headroom.estimators.dataset_loader import DatasetLoader
from headroom.estimators.encoding import Column

# In bin widths. A record near the edge of a bin in one grid is central in the other, so together
# the grids approximate its nearest neighbours (an averaged shifted histogram; Scott, 1985).
GRID_SHIFTS = (0, 0.5)


@dataclass(frozen=True)
class Pattern:
    """What defines the groups of a row of `headroom_residual_patterns`."""

    column_ids: tuple[int, ...]
    formula: str | None  # SQL on `number`, for a derived key
    bin_count: int | None  # None for exact values


@dataclass(frozen=True)
class KeyValues:
    """One of a pattern's columns, with a value per row of the sample. A missing one is NaN."""

    values: Floats
    is_ordered: bool


def load_key_values(loader: DatasetLoader, pattern: Pattern) -> list[KeyValues]:
    """Return the values that `pattern` groups by, for each row of `loader.sample`."""
    keys = []
    for column_id in pattern.column_ids:
        [(role, is_ordered)] = (
            loader.columns.filter(f"column_id = {column_id}").select("role, is_ordered").fetchall()
        )
        code = "time_code"
        if role != "time":
            feature_ids = loader.features.filter(f"column_id = {column_id}")["feature_id"]
            code = f"codes[{feature_ids.fetchall()[0][0]}]"
        # The code of a new test value is not in order, and a long integer's number is not exact.
        is_binned = bool(is_ordered and pattern.bin_count)
        value = "number" if is_binned else "code"
        if pattern.formula:
            value = f"case when isfinite(number) then {pattern.formula} end"
        dictionary = loader.values.filter(f"column_id = {column_id}")
        rows = (
            loader.sample.select("row_id, vector_id")
            .join(loader.cells.select(f"vector_id, {code} as code"), "vector_id")
            .join(dictionary.select(f"code, {value} as value").set_alias("keys"), "code", "left")
        )
        values = rows.order("row_id").select("coalesce(value::double, 'nan') as value")
        keys.append(KeyValues(np.asarray(values.fetchnumpy()["value"]), is_binned))
    return keys


def derive_pattern_columns(
    keys: list[KeyValues], bin_count: int | None, cell_indices: Integers, train_rows: Integers
) -> Iterator[Column]:
    """Yield categorical columns that identify each cell's group, so that it is target encoded.

    `cell_indices` holds each row's cell. The bins are the quantiles of the rows `train_rows`.
    """
    for shift in GRID_SHIFTS if bin_count else [0]:
        groups = np.zeros(len(cell_indices), np.int64)
        for key in keys:
            values = key.values[: len(cell_indices)]
            if bin_count and key.is_ordered:
                values = _assign_bins(values, values[train_rows], bin_count, shift)
            levels, level_indices = np.unique(values, return_inverse=True)
            groups = groups * len(levels) + level_indices
        cell_groups = np.zeros(cell_indices.max() + 1, np.int64)
        cell_groups[cell_indices] = groups
        yield Column(cell_groups, is_categorical=True, is_added=True)


def _assign_bins(values: Floats, train_values: Floats, bin_count: int, shift: float) -> Floats:
    """Return each value's quantile bin, or `values` if `train_values` has at most `bin_count`."""
    if len(np.unique(train_values)) <= bin_count:
        return values
    ordered = np.sort(train_values)
    mid_ranks = (ordered.searchsorted(values, "left") + ordered.searchsorted(values, "right")) / 2
    bins = np.floor(bin_count * mid_ranks / len(ordered) + shift).clip(max=bin_count - 1)
    return np.where(np.isnan(values), np.nan, bins)
