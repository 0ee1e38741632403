"""Validate a file's column count, and make its column names unique."""

import unicodedata
from collections.abc import Sequence

from headroom.errors import InputError
from headroom.io.files.context import ReadContext
from headroom.io.names import normalize_name

MAX_COLUMNS = 2_000


def check_column_count(column_count: int) -> None:
    if column_count > MAX_COLUMNS:
        raise InputError(
            f"the table has more than {MAX_COLUMNS:,} columns, Headroom's limit.\n"
            "Save a copy with only the columns to analyse."
        )


def make_names_unique(cells: Sequence[str], context: ReadContext) -> list[str]:
    """Name a blank cell columnN, and add a numeric suffix to duplicate names."""
    check_column_count(len(cells))
    header_keys = {normalize_name(cell) for cell in cells}
    names: dict[str, str] = {}
    for position, cell in enumerate(cells, 1):
        name = base = unicodedata.normalize("NFC", cell).strip() or f"column{position}"
        if normalize_name(name) in names and normalize_name(name) == normalize_name(
            context.outcome
        ):
            raise InputError(f"headroom_outcome {name!r} names two columns. Rename one of them.")
        suffix = 1
        while (key := normalize_name(name)) in names or (
            key in header_keys and key != normalize_name(cell)
        ):
            suffix += 1
            name = f"{base}_{suffix}"
        if name != base:
            context.notes.append(f"The name {base!r} is repeated; column {position} is {name!r}.")
        names[key] = context.register_name(name)
    return list(names.values())
