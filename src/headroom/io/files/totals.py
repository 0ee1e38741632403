"""Detect rows of totals, subtotals and means by their values, regardless of their label."""

import numpy as np

from headroom.arrays import Floats, Integers
from headroom.io.files.amounts import load_amounts
from headroom.io.files.context import FileRelation, ReadContext
from headroom.io.names import find_name_index

_MAX_ROWS = 1 << 20  # The row limit of spreadsheets, which are the source of total rows.
_MIN_ROWS = 12  # With fewer rows, values can add up by chance.
_EDGE_ROWS = 5  # Totals and means are within this many rows of either end.
_NEARBY_ROWS = 100  # Searched first for a subtotal's start, to avoid quadratic time.
_RELATIVE_TOLERANCE = 1e-4
_MEAN_TOLERANCE = 0.02  # In standard deviations.


def remove_totals(relation: FileRelation, context: ReadContext) -> FileRelation:
    index = find_name_index(context.outcome, context.connection.sql(f"from {relation.sql}").columns)
    if (
        index is None and not context.record_columns
    ) or not _EDGE_ROWS <= relation.row_count <= _MAX_ROWS:
        return relation
    amounts, classes = load_amounts(relation, index, context)
    with np.errstate(all="ignore"):
        total_indexes = _find_totals(amounts, classes) or _map_reversed_indexes(
            _find_totals(amounts[::-1], classes[::-1]), amounts
        )
    if not total_indexes:
        return relation
    is_total = f"row_number() over () - 1 in (select unnest({sorted(total_indexes)}))"
    context.skipped_rows["total"] += len(total_indexes)
    return context.write_relation(f"from {relation.sql} qualify not {is_total}", relation)


def _map_reversed_indexes(total_indexes: set[int], rows: Floats) -> set[int]:
    return {len(rows) - 1 - index for index in total_indexes}


def _find_totals(rows: Floats, classes: Integers) -> set[int]:
    """Return the indexes of the totals at the end of `rows`, and of any subtotals above them."""
    if len(rows) < _MIN_ROWS:
        is_total = classes[-1] not in classes[:-1] and _is_sum_of(rows[-1], rows[:-1])
        return {len(rows) - 1} if is_total else set()
    total_indexes = _find_approximate_totals(rows, classes)
    for index in range(len(rows) - _EDGE_ROWS, len(rows)):
        sums, max_values = np.nansum(rows[:index], axis=0), np.fmax.reduce(abs(rows[:index]))
        if (
            np.isclose(rows[index], sums, rtol=_RELATIVE_TOLERANCE, atol=0)
            & (abs(sums) > 3 * max_values)
        ).any():
            total_indexes.add(index)
    # A subtotal can follow its records or precede them.
    body = rows[:-1]
    subtotals = _find_subtotals(body) or _map_reversed_indexes(_find_subtotals(body[::-1]), body)
    if subtotals and _is_sum_of(rows[-1], rows[sorted(subtotals)]):
        return total_indexes | subtotals | {len(body)}
    return total_indexes | _find_subtotals(rows)


def _find_approximate_totals(rows: Floats, classes: Integers) -> set[int]:
    """Find rows with a unique outcome whose values are near a mean, a count or an outdated sum."""
    _, class_indexes, class_sizes = np.unique(classes, return_inverse=True, return_counts=True)
    is_singleton = class_sizes[class_indexes] == 1
    if is_singleton.mean() > 0.5 or not is_singleton[-_EDGE_ROWS:].any():
        return set()
    total_indexes: set[int] = set()
    other_rows, start = rows[~is_singleton], 0
    max_values, column_sums = np.fmax.reduce(other_rows), np.nansum(other_rows, axis=0)
    counts = np.isfinite(other_rows).sum(axis=0)
    deviations = np.sqrt(np.nansum((other_rows - column_sums / counts) ** 2, axis=0) / counts)
    for index in map(int, np.flatnonzero(is_singleton)):
        row, sums = rows[index], np.array([column_sums, np.nansum(rows[start:index], axis=0)])
        is_sum = (abs(np.log2(row / sums)) < 1).any(axis=0) & (row > 2 * max_values)
        is_match = (
            is_sum
            | (abs(row - column_sums / counts) < _MEAN_TOLERANCE * deviations)
            | (row == len(other_rows))
        )
        is_match &= is_sum | (index >= len(rows) - _EDGE_ROWS)
        follows_total = index - 1 in total_indexes and index > len(rows) - _EDGE_ROWS
        # A mean or a count matches by chance more often than a sum, so a sum weighs more.
        if is_match.sum() + 0.5 * is_sum.any() > 0.5 * np.isfinite(row).sum() or follows_total:
            total_indexes.add(index)
        start = index + 1
    # If an ordinary record has a unique numeric outcome too, uniqueness is no evidence.
    if set(np.flatnonzero(is_singleton & np.isfinite(rows[:, 0])).tolist()) - total_indexes:
        return set()
    return total_indexes if max(total_indexes, default=0) >= len(rows) - _EDGE_ROWS else set()


def _find_subtotals(rows: Floats) -> set[int]:
    """Find rows that sum those since the previous subtotal, if such groups cover all `rows`."""
    zero_filled = np.nan_to_num(rows)
    prefix_sums = np.cumsum(zero_filled, axis=0) - zero_filled
    total_indexes: set[int] = set()
    index = len(rows) - 1
    # Require groups of two on average: a duplicated record looks like a group of one.
    while index > 0 and 3 * len(total_indexes) <= len(rows) - index + _NEARBY_ROWS:
        for first in (max(0, index - _NEARBY_ROWS), 0):
            relative_errors = abs(prefix_sums[index] - prefix_sums[first:index] - rows[index]) / (
                abs(rows[index]) + _RELATIVE_TOLERANCE
            )
            start = first + int(np.nansum(np.minimum(relative_errors, 1), axis=1).argmin())
            if (start > first or not first) and _is_sum_of(rows[index], rows[start:index]):
                break
        else:
            return set()
        total_indexes.add(index)
        index = start - 1
    return total_indexes if index < 0 and 3 * len(total_indexes) <= len(rows) else set()


def _is_sum_of(row: Floats, others: Floats) -> bool:
    """Compare `row` with the sum of `others`, in the columns where its value is unique."""
    if len(others) == 1:
        return np.array_equal(row, others[0], equal_nan=True)
    is_informative = ~np.isnan(row) & ~(others == row).any(axis=0) & ~np.isnan(others).all(axis=0)
    float_error = 1e-12 * np.nansum(abs(others), axis=0)
    is_match = np.isclose(
        row, np.nansum(others, axis=0), rtol=_RELATIVE_TOLERANCE, atol=float_error
    )[is_informative]
    return bool(is_match.any() and is_match.mean() >= 0.5)
