"""Delimited text, such as CSV. Python parses the first rows for the header; DuckDB the rest.

Validating 2.4 million rows of 19 short columns (235 MB) takes 2.8 CPU seconds, against 1.9 for one
`read_csv` of every column, on two cores with DuckDB 2.0.1. It takes 3.8 if a column is mostly
blank, since that column is searched to its end for JSON objects.
"""

import csv
import re
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from headroom.errors import InputError
from headroom.io.files.context import FileRelation, ReadContext
from headroom.io.files.delimited.dialect import (
    detect_separator,
    normalize_text,
    parse_rows,
    split_lines,
)
from headroom.io.files.delimited.escapes import convert_escapes_to_quotes
from headroom.io.files.delimited.header import HEAD_ROWS, Row, find_header
from headroom.io.files.delimited.non_records import filter_records, profile_rows
from headroom.io.files.delimited.rejected_rows import MAX_REJECTS, validate_rejected_rows
from headroom.io.files.encoding import (
    MAX_ROW_BYTES,
    ROW_TOO_LONG_MESSAGE,
    SUPPORTED_FORMATS_HINT,
    UTF8,
    convert_to_utf8,
    open_text,
)
from headroom.io.sql import quote_literal, quote_path

_HEAD_CHARACTERS = 4_000_000
_OTHER_FORMATS = {"ARFF": r"(?im)^@attribute\s", "HTML or XML": r"(?i)\A\s*<([?!]|html|table)"}


def read_delimited(path: Path, encoding: str, context: ReadContext) -> FileRelation:
    csv.field_size_limit(max(csv.field_size_limit(), _HEAD_CHARACTERS + MAX_ROW_BYTES))
    with open_text(path, encoding) as file:
        head_text = file.read(_HEAD_CHARACTERS) + file.readline(MAX_ROW_BYTES)
    first_lines = [line + "\n" for line in head_text.split("\n", HEAD_ROWS)[:HEAD_ROWS]]
    if max(map(len, first_lines)) > MAX_ROW_BYTES:
        raise InputError(ROW_TOO_LONG_MESSAGE)
    for name, signature in _OTHER_FORMATS.items():
        if re.search(signature, "".join(first_lines)):
            raise InputError(
                f"it is {name}, which Headroom does not read.\n{SUPPORTED_FORMATS_HINT}"
            )
    separator = context.options.separator or detect_separator(first_lines, context)
    normalize = partial(normalize_text, separator=separator, quote=context.options.quote)
    path, line_count = convert_to_utf8(path, encoding, normalize, context)
    if context.options.escape not in (None, context.options.quote):
        options = replace(context.options, separator=separator, quote='"', escape=None)
        path = convert_escapes_to_quotes(path, separator, context)
        return read_delimited(path, UTF8, replace(context, options=options))
    head = parse_rows(split_lines(normalize(head_text)), separator, context)
    count_filled_rows = partial(_count_filled_rows, path, separator, context)
    header = find_header(_add_row_name_column(head, context), count_filled_rows, context)

    scan = _prepare_scan(path, len(header.cells), header.first_record, separator, context)
    context.connection.execute(
        "drop table if exists reject_errors; drop table if exists reject_scans"
    )
    validating_scan = scan(
        f"store_rejects = true, rejects_limit = {MAX_REJECTS}, "
        f"rejects_line_size_limit = {MAX_ROW_BYTES}"
    )
    row_count, has_non_records, fields = profile_rows(validating_scan, header, context)
    rejected_count = validate_rejected_rows(
        scan("ignore_errors = true"), header, row_count, separator, context
    )
    source = scan(f"ignore_errors = {rejected_count > 0}")

    # DuckDB skips empty lines silently, so their count is derived from the line count.
    preamble_line_count = sum("".join(row).count("\n") + 1 for row in head[: header.first_record])
    if uncounted_line_count := line_count - preamble_line_count - row_count - rejected_count:
        newline_count_sql = "coalesce(sum(len(string_split(concat(*columns(*)), chr(10))) - 1), 0)"
        [(embedded_newline_count,)] = context.connection.sql(
            f"select {newline_count_sql} from {source}"
        ).fetchall()
        context.skipped_rows["empty"] += uncounted_line_count - embedded_newline_count
    relation = FileRelation(f"(select {fields} from {source})", row_count, separator)
    if has_non_records:
        records = filter_records(source, header, context)
        # An unnamed column may have had values only in the rows that were dropped.
        fields = profile_rows(records, header, context)[2]
        return context.write_relation(f"select {fields} from {records}", relation)
    return relation


def _add_row_name_column(head: list[Row], context: ReadContext) -> list[Row]:
    """Add a blank header cell if the records start with row names, as R writes them."""
    body = [row for row in head[1:] if row]
    is_wider = len(body) > 1 and all(len(row) == len(head[0]) + 1 for row in body)
    if (
        context.options.header != 0
        and is_wider
        and len({row[0] for row in body}) == len(body)
        and any(row[-1].strip() for row in body)
    ):
        context.notes.append("Each record has a field more than the header: its first, a row name.")
        return [["", *head[0]], *head[1:]]
    return head


def _prepare_scan(
    path: Path, width: int, first_record: int, separator: str, context: ReadContext
) -> Callable[[str], str]:
    """Return a function from error options to a read_csv call.

    Every option is explicit, because DuckDB's detection drops rows and rounds values.
    """
    columns = ", ".join(f"c{index}: 'varchar'" for index in range(width))
    quote, is_padded = context.options.quote, context.options.pad_short_rows
    return lambda on_error: (
        f"read_csv({quote_path(path)}, columns = {{{columns}}}, "
        f"delim = {quote_literal(separator)}, "
        f"quote = {quote_literal(quote)}, escape = {quote_literal(quote)}, {on_error}, "
        f"skip = {first_record}, null_padding = {is_padded}, parallel = {not is_padded}, "
        f"max_line_size = {MAX_ROW_BYTES}, header = false, auto_detect = false, "
        "strict_mode = true, compression = 'none', hive_partitioning = false)"
    )


def _count_filled_rows(
    path: Path,
    separator: str,
    context: ReadContext,
    width: int,
    first_record: int,
    first_column: int,
) -> int:
    """Count the rows that have a value in `first_column` or past it."""
    source = _prepare_scan(path, width, first_record, separator, context)("ignore_errors = true")
    cells = "".join(f", c{index}" for index in range(first_column, width))
    query = f"select count(*) from {source} where trim(concat(''{cells})) <> ''"
    [(row_count,)] = context.connection.sql(query).fetchall()
    return int(row_count)
