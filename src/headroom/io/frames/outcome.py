"""Add an array-like outcome to the frame's Parquet file."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from headroom.errors import InputError
from headroom.io.arrow.conversion import to_sql_types
from headroom.io.arrow.schema import open_parquet, read_column
from headroom.io.frames.added_columns import find_unused_name, set_columns
from headroom.io.frames.array_like import convert_array_like
from headroom.io.frames.categoricals import list_categorical
from headroom.io.frames.settings import Settings
from headroom.io.names import find_name_index

DEFAULT_OUTCOME_NAME = "outcome"


def join_outcome(
    frame: object,
    path: Path,
    settings: Settings,
    name: str | None = None,
    check_transformed: Callable[[str], object] = str,
) -> dict[str, Any]:
    """Make the array-like outcome a column of the file, and return the settings that name it.

    `name` overrides the array's own name. `check_transformed` is called with the name of a column
    that the outcome replaces with other values.
    """
    reader, schema = open_parquet(path)
    with reader:
        columns = convert_array_like(
            "outcome", settings["outcome"], frame, reader.metadata.num_rows
        )
        if len(columns) != 1:
            raise InputError(f"outcome: give one column, not {len(columns):,}.")
        [outcome] = columns
        if name is not None:
            index = find_name_index(name, schema.names)
            name = name if index is None else schema.names[index]
        elif isinstance(outcome.name, str):
            index = find_name_index(outcome.name, schema.names)
            if index is None:
                name = outcome.name
            elif _is_function_of(outcome.values, column := read_column(reader, schema, index)):
                name = schema.names[index]
                if not _has_equal_values(to_sql_types(column), to_sql_types(outcome.values)):
                    check_transformed(name)
            else:  # Such as next month's sales, for which this month's are a feature.
                name = find_unused_name(DEFAULT_OUTCOME_NAME, schema.names)
        else:
            labels = to_sql_types(outcome.values)
            matching_names = (
                name
                for index, name in enumerate(schema.names)
                if _has_equal_values(to_sql_types(read_column(reader, schema, index)), labels)
            )
            name = next(matching_names, None) or find_unused_name(
                DEFAULT_OUTCOME_NAME, schema.names
            )
    set_columns(path, {name: outcome.values})
    return {"outcome": name, **list_categorical({name: outcome.categorical_type}, name, settings)}


def _is_function_of(outcome: pa.Array, column: pa.Array) -> bool:
    """Return whether `outcome` may be `column` transformed: rescaled, binned or relabelled."""
    outcomes, values = (
        to_sql_types(array).to_pandas().rank(method="dense") for array in (outcome, column)
    )
    outcomes_by_value = outcomes.groupby(values)
    if outcomes_by_value.nunique().gt(1).any():
        return False
    # Where values seldom repeat, anything is a function of them, so it must be monotonic too.
    in_value_order = outcomes_by_value.first().dropna()
    return bool(
        2 * len(in_value_order) <= len(values)
        or in_value_order.is_monotonic_increasing
        or in_value_order.is_monotonic_decreasing
    )


def _has_equal_values(first: pa.Array, second: pa.Array) -> bool:
    """Return whether two columns hold the same values, whatever their types."""
    first, second = (
        pc.if_else(array.is_nan(), None, array) if pa.types.is_floating(array.type) else array
        for array in (first, second)
    )
    try:
        return bool(
            first.cast(second.type).equals(second) and second.cast(first.type).equals(first)
        )
    except pa.ArrowException:
        return False
