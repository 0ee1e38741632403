"""Quoting of values, names and paths for DuckDB's SQL."""

import glob
from collections.abc import Iterable, Sequence
from pathlib import Path


def quote_literal(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"


def quote_identifier(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def format_select_list(fields: Iterable[tuple[str, str]]) -> str:
    """Format (expression, column name) pairs as the list of a SELECT."""
    return ", ".join(f"{value} as {quote_identifier(name)}" for value, name in fields)


def quote_path(path: Path) -> str:
    """Quote `path` and escape it: DuckDB treats every path as a glob, even `data[1].csv`."""
    return quote_literal(glob.escape(str(path)))


def build_parquet_scan(paths: Sequence[Path], filename_column: str | None = None) -> str:
    files = ", ".join(map(quote_path, paths))
    option = f", filename = {quote_literal(filename_column)}" if filename_column else ""
    return f"read_parquet([{files}], union_by_name = true, hive_partitioning = false{option})"
