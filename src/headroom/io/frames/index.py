"""Add a pandas frame's index to its Parquet file, as the column that `id` names."""

from pathlib import Path
from typing import Any

import pandas as pd

from headroom.errors import InputError
from headroom.io.frames.added_columns import find_unused_name, set_columns
from headroom.io.frames.array_like import convert_array_like
from headroom.io.frames.settings import is_array_like
from headroom.io.names import find_name_index

# The name of an index that has none, as in `DataFrame.reset_index`.
DEFAULT_INDEX_NAME = "index"


def resolve_id(frame: object, requested_id: Any) -> tuple[Any, int | None]:
    """Return the name of the id column, and the level of the index of `frame` that fills it.

    `requested_id` is the index itself or a name. The level is None if the name is not a level's,
    or if a column has it too.
    """
    if not isinstance(frame, pd.DataFrame):
        if isinstance(requested_id, pd.Index):
            raise InputError("id: an index needs the records as a pandas frame. Name a column.")
        return requested_id, None
    columns = list(map(str, frame.columns))
    level_names = [DEFAULT_INDEX_NAME if name is None else str(name) for name in frame.index.names]
    if not is_array_like(requested_id):
        is_column = find_name_index(str(requested_id), columns) is not None
        return requested_id, None if is_column else find_name_index(str(requested_id), level_names)
    if isinstance(requested_id, pd.MultiIndex):
        raise InputError(
            f"id: the index has {requested_id.nlevels} levels. Name one of them, "
            "or combine them in a column."
        )
    if not (isinstance(requested_id, pd.Index) and requested_id.equals(frame.index)):
        raise InputError(
            "id: give a column's name or the frame's own index, "
            f"not this {type(requested_id).__name__}."
        )
    # After `set_index(name, drop=False)` the column would otherwise remain a feature.
    if level_names[0] in columns and frame.index.equals(
        pd.Index(frame.iloc[:, columns.index(level_names[0])])
    ):
        return level_names[0], None
    return find_unused_name(level_names[0], columns), 0


def add_index_column(frame: object, path: Path, name: str, level: int | None) -> None:
    """Add `level` of the index of `frame` to the file at `path`, unless a column has `name`."""
    if level is None or not isinstance(frame, pd.DataFrame) or level >= frame.index.nlevels:
        return
    if find_name_index(name, list(map(str, frame.columns))) is None:
        values = pd.Series(frame.index.get_level_values(level), frame.index)
        [column] = convert_array_like("id", values, frame, len(frame))
        set_columns(path, {name: column.values})
