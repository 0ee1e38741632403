"""Pairs of high-cardinality codes, whose interactions no learner finds from their encodings."""

from itertools import combinations, islice

import numpy as np

from headroom.estimators.encoding import Column
from headroom.estimators.sample import Sample
from headroom.estimators.target_encoding import count_encoded_classes

# With a smaller share of codes among the features, their pairs added only noise on real tables.
MIN_CODE_SHARE = 0.5
MAX_ENCODED_COLUMNS = 72  # all pairs of nine codes, with two classes
# A pair needs this share of the rows in levels that repeat, and this many times the levels of
# either of its codes. Otherwise one code nearly determines the other.
MIN_REPEATED_SHARE = 0.25
MIN_LEVEL_RATIO = 1.1


def derive_pair_columns(
    columns: list[Column], nominal_columns: list[Column], train: Sample, class_count: int
) -> list[Column]:
    """Return a categorical column per pair of `nominal_columns`, if they dominate `columns`.

    Added columns take no part, so that a fit with them differs from one without in nothing else.
    """
    codes = [column for column in nominal_columns if not column.is_added]
    if len(codes) < MIN_CODE_SHARE * sum(not column.is_added for column in columns):
        return []
    pairs = (_combine_columns(first, second, train) for first, second in combinations(codes, 2))
    max_pair_count = MAX_ENCODED_COLUMNS // (count_encoded_classes(class_count) + 1)
    return list(islice(filter(None, pairs), max_pair_count))


def _combine_columns(first: Column, second: Column, train: Sample) -> Column | None:
    """Return the column of both columns' joint levels, or None if it would add nothing."""
    values = first.levels.astype(np.int64) * (second.level_count + 1) + second.levels
    cells = train.cell_indices
    _, row_counts = np.unique(values[cells], return_counts=True)
    max_level_count = max(len(np.unique(column.levels[cells])) for column in (first, second))
    is_repeated = row_counts[row_counts > 1].sum() >= MIN_REPEATED_SHARE * len(cells)
    if not is_repeated or len(row_counts) < MIN_LEVEL_RATIO * max_level_count:
        return None
    return Column(values, is_categorical=True, fitted_cells=first.fitted_cells)
