"""Write a frame as a Parquet file, which the build reads like any other.

The file keeps the frame's types; `io.files.parquet` converts them, as for a user's own file.
"""

import io
from collections import Counter
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import Any

import duckdb
import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from headroom.errors import InputError, raise_if_disk_full
from headroom.io.arrow.conversion import WIDE_INTEGER, map_leaves, to_storable
from headroom.io.frames.categoricals import get_categorical_type, list_categorical
from headroom.io.frames.columns import CONVERSION_ERRORS, convert_column, convert_objects, is_polars
from headroom.io.frames.settings import Settings, is_column_used
from headroom.io.messages import truncate_text
from headroom.io.names import normalize_name
from headroom.io.sql import format_select_list

# DuckDB's Arrow export garbles or truncates these types, so they are exported as text.
TEXT_EXPORTED_TYPES = ("hugeint", "uhugeint", "bignum", "bit", "time with time zone", "geometry")


def write_frame(frame: Any, path: Path, settings: Settings) -> dict[str, Any]:
    """Write `frame` to `path`, and return the `categorical` setting that its types imply."""
    try:
        categorical_types = _write_records(frame, path, settings)
    except InputError, MemoryError:
        raise
    except Exception as error:  # A lazy frame runs its query here, and may raise anything.
        raise_if_disk_full(error)
        raise InputError(f"records: cannot read them. {truncate_text(str(error), 300)}") from None
    return list_categorical(categorical_types, settings.get("outcome"), settings)


def _write_records(frame: Any, path: Path, settings: Settings) -> dict[str, pa.DataType]:
    """Write the file, and return the types of the columns that may be categorical."""
    if isinstance(frame, np.ndarray) and frame.ndim == 2:
        frame = pd.DataFrame(frame).add_prefix("x")
    elif isinstance(frame, np.ndarray) and frame.dtype.names:
        frame = pd.DataFrame(frame)
    if isinstance(frame, pd.DataFrame):
        return _write_pandas(frame, path, settings)
    if is_polars(frame) and hasattr(frame, "collect_schema"):
        return _write_polars(frame, path, settings)
    if isinstance(frame, duckdb.DuckDBPyRelation):
        return _write_relation(frame, path, settings)
    if hasattr(frame, "__arrow_c_stream__") and getattr(frame, "ndim", 2) == 2:
        stream = pa.RecordBatchReader.from_stream(frame)
        return _write_batches(stream, stream.schema, path, settings)
    raise InputError(
        "records: give a pandas or Polars frame, an Arrow table, a DuckDB relation, "
        f"a 2-D NumPy array or a path, not a {type(frame).__name__}."
    )


def _write_pandas(frame: pd.DataFrame, path: Path, settings: Settings) -> dict[str, pa.DataType]:
    _check_names([str(name) for name in frame.columns])
    columns = {str(name): column for name, column in frame.items()}
    arrays = {
        name: _convert_or_skip(
            name, partial(convert_column, column), pa.nulls(len(frame)), settings
        )
        for name, column in columns.items()
    }
    pq.write_table(pa.table(arrays), path)
    return {name: get_categorical_type(column) for name, column in columns.items()}


def _write_polars(frame: Any, path: Path, settings: Settings) -> dict[str, pa.DataType]:
    import polars as pl  # Installed, since `frame` is a Polars frame.

    schema = frame.collect_schema()
    _check_names(schema.names())
    empty_frame = pl.DataFrame(schema=schema)
    for name in schema:
        try:
            empty_frame.select(empty_frame[name]).write_parquet(io.BytesIO())
        except pl.exceptions.PolarsError:  # Such as a column of objects.
            frame = frame.lazy().collect()
            convert = partial(convert_objects, frame[name].to_list())
            array = _convert_or_skip(name, convert, pa.nulls(frame.height), settings)
            frame = frame.with_columns(pl.Series(name, _to_polars_type(array)))
    frame.lazy().sink_parquet(path)
    return {column.name: get_categorical_type(column) for column in empty_frame}


def _to_polars_type(array: pa.Array) -> pa.Array:
    """Polars has no 256-bit decimals, and reads a UUID as bytes."""

    def convert(leaf: pa.Array, data_type: pa.DataType) -> pa.Array:
        if not pa.types.is_decimal256(data_type) and data_type != pa.uuid():
            return leaf
        return pa.array([None if value is None else str(value) for value in leaf.to_pylist()])

    return map_leaves(array, array.type, convert)


def _write_relation(
    relation: duckdb.DuckDBPyRelation, path: Path, settings: Settings
) -> dict[str, pa.DataType]:
    _check_names(relation.columns)
    casts = [
        f"#{position}::{_get_export_type(sql_type)}"
        for position, sql_type in enumerate(relation.types, 1)
    ]
    schema = pa.table(relation.limit(0)).schema
    stream = relation.select(
        format_select_list(zip(casts, relation.columns, strict=True))
    ).to_arrow_reader()

    def restore_integers(leaf: pa.Array, data_type: pa.DataType) -> pa.Array:
        is_integer = pa.types.is_decimal(data_type) and not pa.types.is_decimal(leaf.type)
        return leaf.cast(WIDE_INTEGER) if is_integer else leaf

    def convert(array: pa.Array, name: str) -> pa.Array:
        return to_storable(map_leaves(array, schema.field(name).type, restore_integers))

    return _write_batches(stream, stream.schema, path, settings, convert)


def _get_export_type(sql_type: Any) -> Any:
    if sql_type.id in TEXT_EXPORTED_TYPES:
        return duckdb.sqltype("varchar")
    match sql_type.id:
        case "variant":
            return duckdb.sqltype("json")
        case "list" | "array":
            return duckdb.list_type(_get_export_type(sql_type.children[0][1]))
        case "map":
            return duckdb.map_type(*(_get_export_type(child) for _, child in sql_type.children))
        case "struct":
            fields = {name: _get_export_type(child) for name, child in sql_type.children}
            return duckdb.struct_type(fields)
    return sql_type


def _write_batches(
    batches: Iterable[pa.RecordBatch],
    schema: pa.Schema,
    path: Path,
    settings: Settings,
    convert: Callable[[pa.Array, str], pa.Array] = lambda array, _: to_storable(array),
) -> dict[str, pa.DataType]:
    """Write a stream one batch at a time, so that it need not fit in memory."""
    _check_names(schema.names)

    def convert_arrays(arrays: Iterable[pa.Array], types: Iterable[pa.DataType]) -> pa.Table:
        converted = [
            _convert_or_skip(
                name, partial(convert, array, name), pa.nulls(len(array), data_type), settings
            )
            for name, array, data_type in zip(schema.names, arrays, types, strict=True)
        ]
        return pa.table(converted, schema.names)

    empty_arrays = [pa.nulls(0, data_type) for data_type in schema.types]
    stored_schema = convert_arrays(empty_arrays, [pa.null()] * len(schema)).schema
    with pq.ParquetWriter(path, stored_schema) as writer:
        for batch in batches:
            writer.write_table(convert_arrays(batch.columns, stored_schema.types))
    return dict(zip(schema.names, schema.types, strict=True))


def _convert_or_skip(
    name: str, convert: Callable[[], pa.Array], nulls: pa.Array, settings: Settings
) -> pa.Array:
    """Return the converted column, or `nulls` if conversion fails and the column is unused."""
    try:
        array = convert()
        pq.write_table(pa.table({name: array[:0]}), pa.MockOutputStream())
    except (*CONVERSION_ERRORS, OSError) as error:
        if is_column_used(name, settings):
            raise InputError(
                f'records: cannot convert the column "{name}": {truncate_text(str(error), 200)}. '
                "Convert it to text or numbers, or list it in exclude."
            ) from None
        return nulls
    return array


def _check_names(names: list[str]) -> None:
    """DuckDB would rename the second of two, and a setting would then find the wrong one."""
    if not names:
        raise InputError("records: the frame has no columns.")
    for name, column_count in Counter(map(normalize_name, names)).items():
        if column_count > 1:
            raise InputError(f'records: {column_count} columns are named "{name}". Rename them.')
