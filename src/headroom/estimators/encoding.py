"""Unsupervised feature encoding. It ignores outcomes, so random folds and learners share it.

A forward fit has an encoding of its own, which is fitted on its training cells only.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
import scipy

from headroom.arrays import Floats, Integers
from headroom.estimators.numeric_features import (
    ALL_ROWS,
    RowSelection,
    derive_difference_features,
    standardize_column,
)

if TYPE_CHECKING:
    import pandas as pd

    from headroom.estimators.corpus import Corpus
    from headroom.estimators.custom_inputs import CustomInputs

NOMINAL_KINDS = ("category", "text", "embedding")
MAX_LOW_CARDINALITY_LEVELS = 32  # a categorical column with more is target encoded
MAX_DISCRETE_LEVELS = 8  # a number with no more is also one-hot encoded for linear models
MAX_DENSE_ONE_HOT_COLUMNS = 256
MAX_SPARSE_ONE_HOT_COLUMNS = 4096
MAX_EXACT_INTEGER = 2**53  # of a 64-bit float
HOUR, DAY, WEEK, YEAR = 3600, 86_400, 604_800, 31_557_600  # in seconds
# A calendar field of the time can be told from the trend only where its cycle has repeated.
MIN_FITTED_CYCLES = 1.5
# All later records fall into a tree's last interval of time. Merging the times above this
# quantile keeps a few noisy training records from setting every prediction.
MAX_TREND_QUANTILE = 0.96


@dataclass(frozen=True)
class Column:
    """One value per cell: a number (NaN if missing), or an integer that identifies a category."""

    values: Floats | Integers
    is_categorical: bool
    is_trend: bool = False  # whether this is the time itself
    cycle_seconds: float = 0  # the period of a calendar field of the time
    is_added: bool = False  # whether this is a candidate, a pattern or a difference
    fitted_cells: RowSelection = ALL_ROWS
    corpus: Corpus | None = None  # of a text or an embedding; `values` then index its rows

    @property
    def is_forward_time(self) -> bool:
        """Whether this derives from the time, in an encoding that is fitted on training cells."""
        return (self.is_trend or self.cycle_seconds > 0) and not isinstance(
            self.fitted_cells, slice
        )

    @cached_property
    def _fitted_values(self) -> np.ndarray:
        return np.unique(self.values[self.fitted_cells])

    @cached_property
    def levels(self) -> Integers:
        """The zero-based dense rank of each fitted value. NaN ranks last, then new values."""
        first, end = (self._fitted_values.searchsorted(self.values, s) for s in ("left", "right"))
        return np.where(first < end, first, self.level_count).astype(np.int32)

    @property
    def level_count(self) -> int:
        return len(self._fitted_values)

    @property
    def is_high_cardinality(self) -> bool:
        return self.level_count > MAX_LOW_CARDINALITY_LEVELS

    @property
    def is_discrete_number(self) -> bool:
        """Whether this is a number with so few values that they may be unordered codes.

        A forward time is not: an effect of each earlier time would take the place of its trend.
        """
        is_number = not self.is_categorical and not self.is_forward_time
        return is_number and 2 < self.level_count <= MAX_DISCRETE_LEVELS

    @property
    def ranks(self) -> Floats:
        """`levels`, with NaN for a missing value or a new category. A new number rounds down."""
        if self.is_categorical:
            return np.where(self.levels < self.level_count, self.levels, np.nan)
        ranks = (self._fitted_values.searchsorted(self.values, "right") - 1).clip(min=0)
        return np.asarray(np.where(np.isnan(self.values), np.nan, ranks))


@dataclass(frozen=True)
class Encoding:
    """The features as three matrices, each built on first use. Row i of each is cell i."""

    columns: list[Column]
    fitted_cells: RowSelection = ALL_ROWS
    text_columns: tuple[Column, ...] = ()  # in no matrix, since each fold encodes them
    custom_inputs: CustomInputs | None = None

    @classmethod
    def fit(
        cls,
        columns: list[Column],
        fitted_cells: RowSelection = ALL_ROWS,
        custom_inputs: CustomInputs | None = None,
    ) -> Encoding:
        """Return the encoding of `columns` and their differences, fitted on `fitted_cells`."""
        text_columns = tuple(column for column in columns if column.corpus)
        columns = [column for column in columns if not column.corpus]
        numbers = [c.values for c in columns if not c.is_categorical and not c.cycle_seconds]
        differences = derive_difference_features(numbers, fitted_cells)
        columns += [Column(values, is_categorical=False, is_added=True) for values in differences]
        columns = [replace(column, fitted_cells=fitted_cells) for column in columns]
        return cls(columns, fitted_cells, text_columns, custom_inputs)

    @property
    def cell_count(self) -> int:
        return len(self.columns[0].values)

    @property
    def has_forward_time(self) -> bool:
        return any(column.is_forward_time for column in self.columns)

    @cached_property
    def ordinal(self) -> Floats:
        """For XGBoost: each column's ranks. They split as raw values do, and fit in float32."""
        ranks = np.column_stack([column.ranks for column in self.columns]).astype(np.float32)
        return self._clip_trend(ranks, self.columns)

    @cached_property
    def dense(self) -> Floats:
        """Standardised numbers, and one-hot columns for the most frequent levels."""
        one_hot = self._encode_categories(MAX_LOW_CARDINALITY_LEVELS, MAX_DENSE_ONE_HOT_COLUMNS)
        matrix = np.hstack([self._standardized_numbers, one_hot.toarray()])
        return self._clip_trend(matrix, [c for c in self.columns if not c.is_categorical])

    @cached_property
    def one_hot(self) -> Any:
        """For linear models: like `dense`, with more levels. Sparse if it is mostly one-hot."""
        numbers = self._standardized_numbers
        one_hot = self._encode_categories(MAX_SPARSE_ONE_HOT_COLUMNS, MAX_SPARSE_ONE_HOT_COLUMNS)
        if one_hot.shape[1] <= numbers.shape[1]:
            return np.hstack([numbers, one_hot.toarray()])
        return scipy.sparse.hstack([scipy.sparse.csr_array(numbers), one_hot], format="csr")

    @cached_property
    def _standardized_numbers(self) -> Floats:
        numbers = [
            standardize_column(column.values, self.fitted_cells)
            for column in self.columns
            if not column.is_categorical
        ]
        return np.array(numbers, np.float32).reshape(-1, self.cell_count).T

    def _clip_trend(self, matrix: Floats, columns: list[Column]) -> Floats:
        """Clip a forward trend in `matrix`, in place. A neural network would run away with it."""
        for values, column in zip(matrix.T, columns, strict=False):
            if column.is_trend and column.is_forward_time:
                fitted = np.nan_to_num(values[self.fitted_cells])
                values[:] = values.clip(
                    max=np.quantile(fitted, MAX_TREND_QUANTILE, method="higher")
                )
        return matrix

    def _encode_categories(self, max_per_feature: int, max_total: int) -> Any:
        """Return sparse one-hot columns for the categories and the missing-value indicators."""
        fitted = self.fitted_cells
        features = [column.levels for column in self.columns if column.is_categorical]
        missing_masks = [np.isnan(column.values) for column in self.columns]
        features += [mask.astype(np.int32) for mask in missing_masks if mask[fitted].any()]
        blocks = [
            select_top_k_columns(encode_one_hot(f), max_per_feature, fitted) for f in features
        ]
        empty = scipy.sparse.csc_array((self.cell_count, 0), dtype=np.float32)
        stacked = scipy.sparse.hstack([empty, *blocks], format="csc")
        return select_top_k_columns(stacked, max_total, fitted)


def derive_columns(
    codes: Integers, dictionaries: Iterable[tuple[str, pd.DataFrame]], is_time: bool = False
) -> list[Column]:
    """Return the columns of `codes`, a dictionary-encoded matrix of shape (cells, features).

    `dictionaries` yields, for each feature, its kind and a frame that is indexed by code and holds
    each distinct value's numeric form and record count. `is_time` is for `headroom_time`.
    """
    columns: list[Column] = []
    for feature_codes, (kind, dictionary) in zip(codes.T, dictionaries, strict=True):
        unique_codes, inverse = np.unique(feature_codes, return_inverse=True)
        columns += [
            replace(derived, values=derived.values[inverse])
            for derived in _derive_feature_columns(kind, dictionary.loc[unique_codes], is_time)
        ]
    return columns


def drop_incomplete_cycles(columns: list[Column], fitted_cells: Integers) -> list[Column]:
    """Return `columns` without the time's calendar fields whose cycle is not repeated."""
    times = np.concatenate([[], *(c.values[fitted_cells] for c in columns if c.is_trend)])
    times = times[np.isfinite(times)]
    span = np.ptp(times) if len(times) else 0
    return [column for column in columns if MIN_FITTED_CYCLES * column.cycle_seconds <= span]


def encode_one_hot(levels: Integers) -> Any:
    """Return a CSC matrix with one column per level."""
    row_indices = np.arange(len(levels), dtype=np.int32)
    return scipy.sparse.csc_array((np.ones(len(levels), np.float32), (row_indices, levels)))


def select_top_k_columns(matrix: Any, k: int, fitted: RowSelection = ALL_ROWS) -> Any:
    """Return the `k` columns of a one-hot `matrix` with the most ones in `fitted`, in their order.

    A column with none is dropped.
    """
    row_counts = np.zeros(matrix.shape[0])
    row_counts[fitted] = 1
    counts = row_counts @ matrix
    return matrix[:, np.sort(np.argsort(-counts, kind="stable")[: min(k, (counts > 0).sum())])]


def _derive_feature_columns(kind: str, dictionary: pd.DataFrame, is_time: bool) -> Iterator[Column]:
    """Yield the columns derived from one feature, with one entry per row of `dictionary`."""
    if kind in NOMINAL_KINDS:
        # Levels are frequency ranks, so that one split can separate rare values from common ones.
        frequency_order = np.argsort(-dictionary["records"].to_numpy(), kind="stable")
        yield Column(np.argsort(frequency_order).astype(np.int32), is_categorical=True)
        return
    numbers = _split_rounded_integers(dictionary["number"].to_numpy(float, na_value=np.nan))
    yield Column(numbers, is_categorical=False, is_trend=is_time)
    if kind != "number":
        is_finite = np.isfinite(numbers)
        epoch_seconds = np.where(is_finite, numbers, 0).astype(np.int64)
        for cycle_seconds, field in _extract_calendar_fields(kind, epoch_seconds):
            if len(np.unique(field[is_finite])) > 1:
                values = np.where(is_finite, field, -1)
                yield Column(values, is_categorical=True, cycle_seconds=is_time * cycle_seconds)
        if is_time and kind == "date":
            # Months are too coarse for holidays. An ordered position lets a tree isolate any week.
            year_phase = np.where(is_finite, epoch_seconds % YEAR // DAY, np.nan)
            yield Column(year_phase, is_categorical=False, cycle_seconds=YEAR)


def _split_rounded_integers(numbers: Floats) -> Floats:
    """Return ranks if distinct integers were rounded to one float, else `numbers` unchanged.

    `numbers` has one entry for each distinct value, in ascending order.
    """
    is_finite = np.isfinite(numbers)
    long_integers = numbers[is_finite & (np.abs(numbers) >= MAX_EXACT_INTEGER)]
    if len(np.unique(long_integers)) == len(long_integers):
        return numbers
    return np.where(is_finite, np.arange(len(numbers)), numbers)


def _extract_calendar_fields(kind: str, epoch_seconds: Integers) -> Iterator[tuple[int, Integers]]:
    """Yield the hour and, for dates, the day of the week and the month, each after its cycle."""
    yield DAY, epoch_seconds // HOUR % 24
    if kind == "date":
        yield WEEK, epoch_seconds // DAY % 7
        months = epoch_seconds.astype("datetime64[s]").astype("datetime64[M]").astype(np.int64)
        yield YEAR, months % 12
