"""Conversion of one column of pandas, Polars, NumPy or Python values to an Arrow array."""

import json
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from itertools import chain
from typing import Any
from uuid import UUID

import numpy as np
import pandas as pd
import pyarrow as pa

from headroom.io.arrow.conversion import WIDE_INTEGER, build_lists, to_storable

# Mappings with more distinct keys are maps, not structs, and become JSON text.
MAX_STRUCT_FIELDS = 200
MAX_EXACT_FLOAT_INTEGER = 2**53
# What pyarrow and pandas raise for values that do not fit a type.
CONVERSION_ERRORS = (pa.ArrowException, ArithmeticError, RecursionError, TypeError, ValueError)
_BOOLEANS, _INTEGERS, _FLOATS = (bool, np.bool_), (int, np.integer), (float, np.floating)
_COLLECTIONS = (list, tuple, set, frozenset, np.ndarray)


def is_polars(value: object) -> bool:
    return any(base.__module__.startswith("polars.") for base in type(value).__mro__)


def convert_column(values: Any) -> pa.Array:
    """Return a one-dimensional sequence as an array that Parquet can store."""
    if isinstance(values, pa.Array | pa.ChunkedArray):
        return to_storable(values)
    if is_polars(values):
        with suppress(pa.ArrowInvalid):  # Arrow has no 128-bit integers.
            if not values.dtype.is_object():
                return to_storable(values.to_arrow())
        return convert_objects(values.to_list())
    if not hasattr(values, "dtype"):
        return convert_objects(list(values))
    if isinstance(values, np.ma.MaskedArray):
        return convert_objects(values.tolist())
    if isinstance(values.dtype, pd.CategoricalDtype):
        categorical = pd.Categorical(values)
        codes = pa.array(categorical.codes, mask=categorical.codes < 0)
        return convert_column(categorical.categories).take(codes)
    if isinstance(values.dtype, pd.SparseDtype):
        return convert_column(np.asarray(values))
    if not pd.api.types.is_object_dtype(values.dtype):
        with suppress(*CONVERSION_ERRORS):  # Arrow has no complex numbers, for example.
            return to_storable(pa.array(values, from_pandas=True))
    return convert_objects(list(values))


def convert_objects(objects: Sequence[Any]) -> pa.Array:
    """Return the one type that holds all the objects exactly, or else their text."""
    is_null = pd.isna(np.fromiter(objects, object, len(objects)))
    present = [value for value, is_missing in zip(objects, is_null, strict=True) if not is_missing]
    try:
        array = _convert_uniform(present)
    except CONVERSION_ERRORS:
        array = None
    if array is None:
        array = pa.array(map(_format_object, present), pa.large_string())
    return array.take(pa.array(np.cumsum(~is_null) - 1, mask=is_null))


def _convert_uniform(values: list[Any]) -> pa.Array | None:
    """Convert objects of one kind. pyarrow's own inference truncates some mixtures."""
    classes = set(map(type, values))

    def has_only_types(*bases: Any) -> bool:
        return all(issubclass(value_class, bases) for value_class in classes)

    if (
        has_only_types(str)
        or has_only_types(bytes, bytearray)
        or has_only_types(UUID)
        or has_only_types(_BOOLEANS)
    ):
        return pa.array(values)
    if has_only_types(timedelta, np.timedelta64):
        return pa.array(pd.to_timedelta(values))
    if has_only_types(_INTEGERS):
        integers = list(map(int, values))
        return pa.array(integers, pa.int64() if max(map(abs, integers)) < 2**63 else WIDE_INTEGER)
    if has_only_types(Decimal, int):
        return to_storable(pa.array(list(map(Decimal, values))))
    if has_only_types(_INTEGERS, _FLOATS, Decimal):
        exact = (value for value in values if not isinstance(value, _FLOATS))
        is_lossless = all(abs(value) <= MAX_EXACT_FLOAT_INTEGER for value in exact)
        return pa.array(map(float, values), pa.float64()) if is_lossless else None
    if classes == {date} or (has_only_types(time) and not any(value.tzinfo for value in values)):
        return pa.array(values)
    if has_only_types(date, np.datetime64):
        has_zone = any(isinstance(value, datetime) and value.tzinfo for value in values)
        return pa.array(pd.to_datetime(values, utc=has_zone))
    if has_only_types(pd.Period) or has_only_types(pd.Interval):
        return pa.array(pd.array(values))
    if has_only_types(Mapping):
        rows = [{str(key): item for key, item in value.items()} for value in values]
        keys = list(dict.fromkeys(chain.from_iterable(rows)))
        if 0 < len(keys) <= MAX_STRUCT_FIELDS:
            fields = [convert_objects([row.get(key) for row in rows]) for key in keys]
            return pa.StructArray.from_arrays(fields, keys)
    if has_only_types(_COLLECTIONS):
        lists = list(map(_list_items, values))
        items = convert_objects(list(chain.from_iterable(lists)))
        return build_lists(items, list(map(len, lists)), None)
    return None


def _list_items(collection: Any) -> list[Any]:
    is_unordered = isinstance(collection, set | frozenset)
    return sorted(collection, key=repr) if is_unordered else list(collection)


def _format_object(value: object) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, Mapping):
        fields = {str(key): item for key, item in value.items()}
        return json.dumps(fields, default=_format_object, ensure_ascii=False)
    text = str(_list_items(value) if isinstance(value, set | frozenset) else value)
    if re.search(r" at 0x[0-9a-fA-F]+>", text):
        raise TypeError(f"a value of type {type(value).__name__} has no text representation")
    return text
