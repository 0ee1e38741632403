"""Hive partition keys, such as year=2020, in the directories below the given path.

DuckDB's own option would also read the directories above it.
"""

import glob
from collections.abc import Sequence
from itertools import takewhile
from pathlib import Path
from urllib.parse import unquote

from headroom.io.files.context import ReadContext
from headroom.io.names import normalize_name
from headroom.io.sql import quote_literal

FILENAME_COLUMN = "headroom_partition_file"
_NULL_VALUES = ("", "null", "__hive_default_partition__")
_KEY_TYPES = ("bigint", "date", "timestamp")


def parse_partitions(pattern: str, files: Sequence[Path]) -> dict[str, list[str | None]]:
    """Return each key's value for each file. For a glob, keys are below its fixed prefix."""
    root = Path(pattern).expanduser()
    if not root.exists():
        root = Path(*takewhile(lambda part: not glob.has_magic(part), root.parts))
    depth = len(root.absolute().parts)
    partitions: dict[str, list[str | None]] = {}
    names: dict[str, str] = {}
    for index, file in enumerate(files):
        for directory in file.parent.parts[depth:]:
            key, separator, value = map(unquote, directory.partition("="))
            if key and separator:
                name = names.setdefault(normalize_name(key), key)
                if name not in partitions:
                    partitions[name] = [None] * len(files)
                partitions[name][index] = None if value.lower() in _NULL_VALUES else value
    return partitions


def build_key_sql(
    paths: Sequence[Path],
    values: Sequence[str | None],
    file_column: str | None,
    context: ReadContext,
) -> str:
    """Return the SQL of a key's column. `file_column` fills it for files without the key."""
    texts = ", ".join("null" if value is None else quote_literal(value) for value in values)
    files = ", ".join(quote_literal(str(path)) for path in paths)
    sql = f"([{texts}]::varchar[])[list_position([{files}], {FILENAME_COLUMN})]"
    if file_column and None in values:
        return f"coalesce({sql}, {file_column}::varchar)"
    for key_type in _KEY_TYPES:
        [(is_lossless,)] = context.connection.sql(
            f"select bool_and(try_cast(value as {key_type})::varchar is not distinct from value) "
            f"from unnest([{texts}]::varchar[]) as keys (value)"
        ).fetchall()
        if is_lossless:
            return f"{sql}::{key_type}"
    return sql
