"""Convert an array-like outcome or predictions to columns aligned with the frame's rows."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from headroom.errors import InputError
from headroom.io.frames.categoricals import get_categorical_type
from headroom.io.frames.columns import CONVERSION_ERRORS, convert_column, is_polars
from headroom.io.messages import truncate_text


@dataclass(frozen=True)
class ArrayColumn:
    name: object  # None if it has no name, or only its library's default.
    values: pa.Array
    categorical_type: pa.DataType


def convert_array_like(
    setting: str, array_like: Any, index_source: object, row_count: int
) -> list[ArrayColumn]:
    """Convert a vector, matrix or frame, and check it against the rows of the records."""
    try:
        names, columns = _split_columns(array_like)
        arrays = list(map(convert_column, columns))
        if len(arrays) == 1 and pa.types.is_large_list(arrays[0].type):
            columns = arrays = _split_lists(arrays[0])
            names = [None] * len(arrays)
    except CONVERSION_ERRORS as error:
        raise InputError(
            f"{setting}: cannot convert the values: {truncate_text(str(error), 200)}."
        ) from None
    actual_row_count = len(arrays[0]) if arrays else 0
    if actual_row_count != row_count:
        shape = (actual_row_count,) if len(arrays) == 1 else (actual_row_count, len(arrays))
        raise InputError(
            f"{setting}: the shape is {shape}, but the frame has {row_count:,} rows. "
            "Give one value for each row, with NaN or None where there is none."
        )
    pandas_types = pd.Series | pd.DataFrame
    if (
        isinstance(array_like, pandas_types)
        and isinstance(index_source, pandas_types)
        and not array_like.index.equals(index_source.index)
    ):
        raise InputError(
            f"{setting}: the index is not the frame's. Use .reindex(frame.index) "
            "to match rows by index, or .to_numpy() to match them by position."
        )
    return list(map(ArrayColumn, names, arrays, map(get_categorical_type, columns), strict=True))


def _split_columns(array_like: Any) -> tuple[list[object], list[Any]]:
    """Return the names and the values of the columns."""
    names: list[Any]
    columns: list[Any]
    if isinstance(array_like, pd.DataFrame):
        names, columns = list(array_like.columns), [column for _, column in array_like.items()]
        is_default = array_like.columns.dtype.kind in "iu" and names == list(range(len(names)))
        return [None] * len(names) if is_default else names, columns
    if is_polars(array_like) and hasattr(array_like, "collect_schema"):
        columns = array_like.lazy().collect().get_columns()
        names = [column.name for column in columns]
    elif (
        isinstance(array_like, pa.Array | pa.ChunkedArray)
        or is_polars(array_like)
        or isinstance(array_like, pd.Series | pd.Index | pd.api.extensions.ExtensionArray)
    ):
        names, columns = [getattr(array_like, "name", None)], [array_like]
    elif hasattr(array_like, "__arrow_c_stream__"):
        table = pa.table(array_like)
        names, columns = table.column_names, table.columns
    else:
        array = np.asanyarray(
            array_like, dtype=None if hasattr(array_like, "__array__") else object
        )
        if array.ndim not in (1, 2):
            raise ValueError(
                f"a {type(array_like).__name__} of shape {array.shape} is not a vector or a matrix"
            )
        columns = [array] if array.ndim == 1 else list(np.asarray(array).T)
        names = [None] * len(columns)
    polars_defaults = [f"column_{index}" for index in range(len(names))]
    is_default = list(map(str, names)) in ([""], polars_defaults)
    return [None] * len(names) if is_default else names, columns


def _split_lists(rows: pa.Array) -> list[pa.Array]:
    """Return the columns of a matrix that is stored as one list for each row."""
    lengths = pc.unique(pc.list_value_length(rows)).drop_null().to_pylist()
    if len(lengths) != 1:
        raise ValueError("the rows differ in length")
    return [pc.list_element(rows, index) for index in range(lengths[0])]
