"""Conversion of Arrow arrays to the types that Parquet stores and that SQL reads correctly."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import pandas as pd

# Registers the Arrow extension types pandas.period and pandas.interval.
import pandas.core.arrays.arrow.extension_types  # type: ignore[import-not-found]
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import types

type LeafConverter = Callable[[pa.Array, pa.DataType], pa.Array]

WIDE_INTEGER = pa.decimal256(76, 0)
# Arrow has no 128-bit integers. These placeholder types declare those of a Polars file.
INT128, UINT128 = pa.binary(2**20 + 1), pa.binary(2**20)
_MAX_SQL_PRECISION = 38
_TICKS_PER_SECOND = {"s": 1, "ms": 10**3, "us": 10**6, "ns": 10**9}
# The lengths that DuckDB's epoch() gives to the parts of an interval.
_SECONDS_PER_YEAR, _SECONDS_PER_MONTH, _SECONDS_PER_DAY = 31_557_600, 2_592_000, 86_400
_INTERVAL_LAYOUT = np.dtype([("months", "i4"), ("days", "i4"), ("nanoseconds", "i8")])
_SEMANTIC_EXTENSIONS = ("pandas.period", "pandas.interval", "arrow.bool8")
_PARQUET_EXTENSIONS = ("arrow.uuid", "arrow.json")


def to_storable(array: pa.Array) -> pa.Array:
    """Return the same values in a type that Parquet can store. The type depends on no value."""
    return map_leaves(array, array.type, _store_leaf)


def restore_types(array: pa.Array, declared_type: pa.DataType) -> pa.Array:
    """Give an array of Parquet's physical values the type that its writer declared."""
    return map_leaves(array, declared_type, _restore_leaf)


def to_sql_types(array: pa.Array) -> pa.Array:
    """Convert durations to seconds, periods to timestamps, intervals to text, and so on."""
    return map_leaves(array, array.type, _convert_leaf)


def should_convert(data_type: pa.DataType) -> bool:
    """Return whether DuckDB would misread a Parquet column of this declared type."""
    data_type = _get_value_type(data_type)
    return (
        types.is_duration(data_type)
        or _is_wide_decimal(data_type)
        or data_type in (INT128, UINT128)
        or _get_extension_name(data_type) in _SEMANTIC_EXTENSIONS
        or any(should_convert(data_type.field(i).type) for i in range(data_type.num_fields))
    )


def find_durations(name: str, data_type: pa.DataType) -> Iterator[str]:
    """Yield the names of duration columns. A struct's fields are named by their path."""
    if types.is_duration(data_type):
        yield name
    elif types.is_struct(data_type):
        for field in data_type:
            yield from find_durations(f"{name}.{field.name}", field.type)


def is_numeric(data_type: pa.DataType) -> bool:
    checks = (types.is_integer, types.is_floating, types.is_decimal)
    return any(check(data_type) for check in checks)


def is_code_type(data_type: pa.DataType) -> bool:
    """Return whether the type is an unordered categorical of numbers."""
    is_unordered = types.is_dictionary(data_type) and not data_type.ordered
    return bool(is_unordered and is_numeric(data_type.value_type))


def map_leaves(array: pa.Array, declared_type: pa.DataType, convert: LeafConverter) -> pa.Array:
    """Decode `array`, and call `convert` on each scalar array in it with its declared type."""
    if isinstance(array, pa.ChunkedArray):
        array = _combine_chunks(array)
    declared_type = _get_value_type(declared_type)
    if types.is_dictionary(array.type):
        return map_leaves(array.dictionary, declared_type, convert).take(array.indices)
    if types.is_run_end_encoded(array.type):
        rows = np.arange(array.offset, array.offset + len(array))
        runs = np.searchsorted(array.run_ends.to_numpy(), rows, side="right")
        return map_leaves(array.values, declared_type, convert).take(runs)
    if _is_opaque_extension(array.type):
        return map_leaves(array.storage, declared_type, convert)
    if types.is_struct(array.type) and types.is_struct(declared_type) and len(declared_type):
        fields = [
            map_leaves(child, field.type, convert)
            for child, field in zip(array.flatten(), declared_type, strict=True)
        ]
        return pa.StructArray.from_arrays(fields, array.type.names, mask=array.is_null())
    if types.is_map(array.type):
        entry_type = pa.struct([declared_type.key_field, declared_type.item_field])
        entries = array.cast(pa.list_(array.type.field(0)))
        entries = map_leaves(entries, pa.list_(entry_type), convert)
        offsets, (keys, items) = entries.offsets.cast(pa.int32()), entries.values.flatten()
        return pa.MapArray.from_arrays(offsets, keys, items, mask=array.is_null())
    if types.is_nested(array.type) and hasattr(array.type, "value_type"):
        values = map_leaves(array.flatten(), declared_type.field(0).type, convert)
        lengths = pc.list_value_length(array).fill_null(0)
        return build_lists(values, lengths.to_numpy(), array.is_null())
    return convert(array, declared_type)


def build_lists(values: pa.Array, lengths: Any, null_mask: pa.Array) -> pa.Array:
    offsets = np.concatenate([[0], np.cumsum(lengths)]).astype(np.int64)
    return pa.LargeListArray.from_arrays(offsets, values, mask=null_mask)


def _combine_chunks(array: pa.ChunkedArray) -> pa.Array:
    return array.combine_chunks() if array.num_chunks else pa.nulls(0, array.type)


def _get_extension_name(data_type: pa.DataType) -> str | None:
    return getattr(data_type, "extension_name", None)


def _is_opaque_extension(data_type: pa.DataType) -> bool:
    return _get_extension_name(data_type) not in (None, *_SEMANTIC_EXTENSIONS, *_PARQUET_EXTENSIONS)


def _is_wide_decimal(data_type: pa.DataType) -> bool:
    return bool(types.is_decimal(data_type) and data_type.precision > _MAX_SQL_PRECISION)


def _get_value_type(data_type: pa.DataType) -> pa.DataType:
    """Return the type of the values behind an encoding or an opaque extension."""
    if types.is_dictionary(data_type) or types.is_run_end_encoded(data_type):
        return _get_value_type(data_type.value_type)
    return _get_value_type(data_type.storage_type) if _is_opaque_extension(data_type) else data_type


def _store_leaf(array: pa.Array, data_type: pa.DataType) -> pa.Array:
    if types.is_float16(data_type):
        return array.cast(pa.float32())
    if types.is_string_view(data_type):
        return array.cast(pa.large_string())
    if types.is_binary_view(data_type):
        return array.cast(pa.large_binary())
    if types.is_decimal(data_type) and not 0 <= data_type.scale <= data_type.precision:
        scale = max(data_type.scale, 0)
        return pa.array(array.to_pylist(), pa.decimal256(WIDE_INTEGER.precision, scale))
    if types.is_decimal256(data_type) and not _is_wide_decimal(data_type):
        return array.cast(pa.decimal128(data_type.precision, data_type.scale))
    if types.is_interval(data_type):
        return _convert_interval(array)
    if types.is_union(data_type):
        texts = [None if value is None else str(value) for value in array.to_pylist()]
        return pa.array(texts, pa.large_string())
    if types.is_struct(data_type):  # It has no fields.
        return pa.nulls(len(array))
    return array


def _convert_interval(array: pa.Array) -> pa.Array:
    buffer = array.buffers()[1] or b""
    parts = np.frombuffer(buffer, _INTERVAL_LAYOUT, array.offset + len(array))[array.offset :]
    months, days = parts["months"].astype(np.int64), parts["days"].astype(np.int64)
    years, months = np.sign(months) * np.divmod(abs(months), 12)
    seconds = years * _SECONDS_PER_YEAR + months * _SECONDS_PER_MONTH + days * _SECONDS_PER_DAY
    microseconds = seconds * 10**6 + parts["nanoseconds"] // 1000
    null_mask = array.is_null().to_numpy(zero_copy_only=False)
    return pa.array(microseconds, pa.duration("us"), mask=null_mask)


def _restore_leaf(array: pa.Array, declared_type: pa.DataType) -> pa.Array:
    if declared_type in (INT128, UINT128):
        is_signed = declared_type == INT128
        integers = [
            None if value is None else int.from_bytes(value, "little", signed=is_signed)
            for value in array.to_pylist()
        ]
        return pa.array(integers, WIDE_INTEGER)
    if _get_extension_name(declared_type) in _SEMANTIC_EXTENSIONS:
        storage = map_leaves(array, declared_type.storage_type, pa.Array.cast)
        return pa.ExtensionArray.from_storage(declared_type, storage)
    if types.is_float16(array.type):
        return array.cast(pa.float32())
    return array.cast(declared_type) if types.is_duration(declared_type) else array


def _convert_leaf(array: pa.Array, data_type: pa.DataType) -> pa.Array:
    if types.is_duration(data_type):
        ticks = array.cast(pa.int64()).cast(pa.float64(), safe=False)
        return pc.divide(ticks, float(_TICKS_PER_SECOND[data_type.unit]))
    if _is_wide_decimal(data_type):
        return _convert_wide_decimals(array)
    match _get_extension_name(data_type):
        case "pandas.period":
            return pa.array(pd.PeriodIndex(array.to_pandas()).to_timestamp())
        case "pandas.interval":
            return _format_intervals(array)
        case "arrow.bool8":
            return array.storage.cast(pa.bool_())
    return array


def _convert_wide_decimals(array: pa.Array) -> pa.Array:
    """Return floats if a value has a fraction, else int64, or digits if int64 overflows."""
    try:
        digits = array.cast(WIDE_INTEGER).cast(pa.large_string())
    except pa.ArrowInvalid:
        return array.cast(pa.string()).cast(pa.float64())  # A direct cast rounds incorrectly.
    try:
        return digits.cast(pa.int64())
    except pa.ArrowInvalid:
        return digits


def _format_intervals(array: pa.Array) -> pa.Array:
    """Format each interval as pandas does. Without nulls, integer bounds stay integers."""
    is_valid = array.storage.flatten()[0].is_valid()
    codes, intervals = pd.factorize(array.filter(is_valid).to_pandas())
    texts = pa.array(map(str, intervals), pa.large_string()).take(codes)
    return pc.replace_with_mask(pa.nulls(len(array), texts.type), is_valid, texts)
