"""Derive the `categorical` setting from a frame's dtypes."""

from collections.abc import Mapping
from typing import Any

import pandas as pd
import pyarrow as pa

from headroom.io.arrow.conversion import is_code_type, is_numeric
from headroom.io.frames.columns import is_polars
from headroom.io.frames.settings import Settings, has_number_metric, to_list
from headroom.io.names import normalize_name


def list_categorical(
    types: Mapping[str, pa.DataType], outcome: object, settings: Settings
) -> dict[str, Any]:
    """Add unordered categoricals of numbers, and an outcome of labels, to `categorical`."""
    is_array = pd.api.types.is_list_like(outcome)
    outcome_key = normalize_name(str(getattr(outcome, "name", None) if is_array else outcome))

    def is_categorical(name: str, data_type: pa.DataType) -> bool:
        if normalize_name(name) != outcome_key:
            return is_code_type(data_type)
        has_labels = is_code_type(data_type) or _is_label_type(data_type)
        # A Series replaces the column of its name, and its own type then decides.
        return has_labels and not is_array and not has_number_metric(settings)

    names = [name for name, data_type in types.items() if is_categorical(name, data_type)]
    return {"categorical": [*to_list(settings.get("categorical")), *names]}


def _is_label_type(data_type: pa.DataType) -> bool:
    """Return whether the type is a categorical of anything but numbers, which may be a rating."""
    return pa.types.is_dictionary(data_type) and not is_numeric(data_type.value_type)


def get_categorical_type(values: Any) -> pa.DataType:
    """Return the Arrow dictionary type of a categorical column, or the null type."""
    dtype = getattr(values, "dtype", None)
    if isinstance(dtype, pd.CategoricalDtype):
        value_type = pa.float64() if dtype.categories.dtype.kind in "iuf" else pa.string()
        return pa.dictionary(pa.int32(), value_type, bool(dtype.ordered))
    if is_polars(dtype) and hasattr(dtype, "categories"):
        return pa.dictionary(pa.int32(), pa.string())
    if isinstance(values, pa.Array | pa.ChunkedArray):
        return values.type
    return dtype.pyarrow_dtype if isinstance(dtype, pd.ArrowDtype) else pa.null()
