"""Prepare the Python call's `test_records` for the build."""

import glob
import os
import re
from pathlib import Path
from typing import Any

import pyarrow.compute as pc

from headroom.errors import InputError
from headroom.io.arrow.schema import open_parquet, read_column
from headroom.io.frames.index import add_index_column
from headroom.io.frames.outcome import join_outcome
from headroom.io.frames.predictions import join_predictions
from headroom.io.frames.settings import Settings, is_array_like
from headroom.io.frames.writer import write_frame
from headroom.io.names import find_name_index


def locate_test_file(location: str | os.PathLike[str], has_database: bool) -> str:
    """Return `location` as an absolute path, since a build of a frame runs in another directory.

    With `has_database`, a `location` that matches no file is a table's name, and is unchanged.
    """
    path = Path(location).expanduser()
    is_match = path.exists() or any(glob.iglob(str(path), recursive=True))  # noqa: PTH207
    is_path = is_match or not has_database
    return str(path.absolute()) if is_path and os.fspath(location) else os.fspath(location)


def check_transformed_outcome(test_records: Any, name: str) -> None:
    """Raise InputError if `test_records` may hold the outcome `name` before its transformation."""
    if test_records is None or isinstance(test_records, tuple):
        return
    # An Arrow table's `columns` are arrays. A path or a stream has no names before it is read.
    names = getattr(test_records, "column_names", getattr(test_records, "columns", None))
    if names is None or find_name_index(name, list(map(str, names))) is not None:
        raise InputError(
            f'test_records: the outcome is the column "{name}" transformed, but that column of the '
            "test records would be read unchanged. Give a frame without it, or (frame, outcomes)."
        )


def write_test_frame(
    test_records: Any, path: Path, settings: Settings, index_level: int | None = None
) -> dict[str, Any]:
    """Write a frame, or a pair of a frame and its outcomes, and return the settings for it.

    If it has outcomes, array-like `predictions` are of its rows. `index_level` is the level of
    the records' index that is the id, if any.
    """
    is_pair = isinstance(test_records, tuple) and len(test_records) == 2
    frame, outcomes = test_records if is_pair else (test_records, None)
    try:
        write_frame(frame, path, settings)
        if outcomes is not None:
            join_outcome(frame, path, {"outcome": outcomes}, str(settings.get("outcome")))
        add_index_column(frame, path, str(settings.get("id")), index_level)
    except InputError as error:
        raise InputError(f"test_records: {re.sub('^records: ', '', str(error))}") from None
    if is_array_like(settings.get("predictions")) and _has_outcomes(path, settings):
        return {"test_records": path, **join_predictions(frame, path, settings)}
    return {"test_records": path}


def _has_outcomes(path: Path, settings: Settings) -> bool:
    reader, schema = open_parquet(path)
    with reader:
        index = find_name_index(str(settings.get("outcome")), schema.names)
        if index is None:
            return False
        is_missing = read_column(reader, schema, index).is_null(nan_is_null=True)
    return not pc.all(is_missing).as_py()
