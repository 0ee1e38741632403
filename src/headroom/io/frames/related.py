"""Prepare the Python call's `related` for the build."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from headroom.errors import InputError
from headroom.io.frames.settings import list_names
from headroom.io.frames.test_records import locate_test_file
from headroom.io.frames.writer import write_frame


def write_related_frames(related: Any, directory: Path, has_database: bool) -> Any:
    """Return `related` with each table's `records` as a path. dbt reports any other mistake."""
    if not isinstance(related, Mapping):
        return related
    tables = dict(related)
    for index, (name, table) in enumerate(related.items()):
        if not isinstance(table, Mapping):
            raise InputError(
                f'related: for "{name}", give a dict, such as {{"records": frame, "key": "id"}}.'
            )
        records = table.get("records")
        if isinstance(records, str | os.PathLike):
            tables[name] = {**table, "records": locate_test_file(records, has_database)}
        elif records is not None:
            # The macro headroom_format_table_reference knows a frame by the end of this name.
            path = directory / f"related {index} data frame"
            used_names = list_names([table.get("key"), table.get("time"), table.get("columns")])
            try:
                write_frame(records, path, {"features": used_names})
            except InputError as error:
                raise InputError(f'related: for "{name}", {error}') from None
            tables[name] = {**table, "records": path}
    return tables
