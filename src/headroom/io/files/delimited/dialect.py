"""Detect the separator of delimited text, and parse its first rows in Python."""

import csv
import re
from collections.abc import Iterable
from itertools import islice

from headroom.io.files.column_names import check_column_count
from headroom.io.files.context import ReadContext
from headroom.io.files.delimited.header import HEAD_ROWS, Row, find_header_index, get_filled_cells

_SEPARATORS = [",", ";", "\t", "|"]
_DIALECT_LINES = 50


def normalize_text(text: str, separator: str, quote: str) -> str:
    """Remove what DuckDB would read as data: byte-order marks, NULs and padding around quotes."""
    text = text.replace("\ufeff", "").replace("\0", "")
    separator_pattern, quote_pattern = re.escape(separator), re.escape(quote or "\0")
    quoted = rf"(?:{quote_pattern}[^{quote_pattern}\n]*{quote_pattern})++"
    if separator == " ":
        return re.sub(rf"(?m)({quoted})|^ +| +$|( ) +", r"\1\2", text)
    has_tabs = separator != "\t" and "\t" in text
    if quote and quote in text and (has_tabs or f"  {quote}" in text):
        padding = "[ \t]*" if has_tabs else " *"
        return re.sub(
            rf"(?m)(^|{separator_pattern}){padding}({quoted}){padding}(?={separator_pattern}|$)",
            r"\1\2",
            text,
        )
    return text


def split_lines(text: str) -> list[str]:
    """Unlike str.splitlines, split only at line ends that CSV has."""
    return re.findall(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+", text)


def parse_rows(lines: Iterable[str], separator: str, context: ReadContext) -> list[Row]:
    quote, escape = context.options.quote, context.options.escape
    reader = csv.reader(
        lines,
        delimiter=separator,
        quotechar=quote or None,
        quoting=csv.QUOTE_MINIMAL if quote else csv.QUOTE_NONE,
        escapechar=None if escape == quote else escape,
        skipinitialspace=True,
    )
    rows: list[Row] = list(islice(reader, HEAD_ROWS))
    check_column_count(max(map(len, rows), default=0))
    return rows


def detect_separator(lines: list[str], context: ReadContext) -> str:
    """Return the separator that isolates a known column name in a header, or else CleverCSV's."""
    separators_by_row: dict[int, list[str]] = {}
    for separator in _SEPARATORS if context.options.header != 0 else []:
        rows = parse_rows(
            (normalize_text(line, separator, context.options.quote) for line in lines),
            separator,
            context,
        )
        index = find_header_index(rows, context)
        if index is not None and len(get_filled_cells(rows[index])) > 1:
            separators_by_row.setdefault(index, []).append(separator)
    candidates = (
        separators_by_row[min(separators_by_row)] if separators_by_row else [*_SEPARATORS, " "]
    )
    if len(candidates) == 1:
        return candidates[0]
    import clevercsv

    sample = "".join(line[:2_000].rstrip() + "\n" for line in lines[:_DIALECT_LINES])
    dialect = clevercsv.Detector().detect(sample, delimiters=candidates)
    return str(dialect.delimiter) if dialect and dialect.delimiter else candidates[0]
