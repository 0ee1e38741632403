"""Case-insensitive matching of column names."""

import unicodedata
from collections.abc import Sequence


def normalize_name(name: str) -> str:
    """Return the key by which names are compared, as the macro headroom_normalize_names does."""
    return unicodedata.normalize("NFC", name).strip().lower()


def find_name_index(name: str, names: Sequence[str]) -> int | None:
    key = normalize_name(name)
    return next((index for index, other in enumerate(names) if normalize_name(other) == key), None)
