"""Parsing and validation of headroom_read_options."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from headroom.errors import InputError


@dataclass(frozen=True)
class ReadOptions:
    """The read options. None means that the reader detects the value."""

    separator: str | None = None
    quote: str = '"'
    escape: str | None = None
    encoding: str | None = None
    sheet: str | int | None = None
    header: int | None = None  # The header's row, from 1. Zero (false) means no header.
    pad_short_rows: bool = False
    decimal: str | None = None
    date_order: str | None = None


def _is_character(value: object) -> bool:
    return isinstance(value, str) and len(value) == 1 and value not in "\r\n\0"


def _is_encoding(value: object) -> bool:
    try:
        "a".encode(str(value))
    except LookupError, ValueError:
        return False
    return isinstance(value, str)


_VALIDATORS: dict[str, tuple[Callable[[object], bool], str]] = {
    "separator": (_is_character, "one character, or tab"),
    "quote": (lambda value: value == "" or _is_character(value), "one character, or '' for none"),
    "escape": (_is_character, "one character"),
    "encoding": (_is_encoding, "the name of an encoding, such as cp1252"),
    "sheet": (lambda value: isinstance(value, str | int), "a sheet's name or number"),
    "header": (lambda value: isinstance(value, int) and value >= 0, "a row number, or false"),
    "pad_short_rows": (lambda value: isinstance(value, bool), "true or false"),
    "decimal": (lambda value: value in (".", ","), "'.' or ','"),
    "date_order": (lambda value: value in ("dmy", "mdy", "ymd"), "dmy, mdy or ymd"),
}
# The option names of pandas and DuckDB.
_ALIASES = {"sep": "separator", "delim": "separator", "delimiter": "separator"}


def parse_options(raw_options: Mapping[str, object]) -> ReadOptions:
    if not isinstance(raw_options, Mapping):
        raise InputError("headroom_read_options must be a mapping, such as {separator: ';'}.")
    values: dict[str, Any] = {_ALIASES.get(key, key): value for key, value in raw_options.items()}
    if values.get("separator") in ("tab", r"\t"):
        values["separator"] = "\t"
    for key, value in values.items():
        if key not in _VALIDATORS:
            raise InputError(
                f"headroom_read_options has no option {key!r}. It takes: {', '.join(_VALIDATORS)}."
            )
        is_valid, expected = _VALIDATORS[key]
        if not is_valid(value):
            raise InputError(f"headroom_read_options: {key} must be {expected}, not {value!r}.")
    options = ReadOptions(**values)
    if options.separator and options.separator in (options.quote, options.escape):
        raise InputError("headroom_read_options: separator must differ from quote and escape.")
    return options
