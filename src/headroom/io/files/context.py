"""The state that the file readers share, and their result types."""

import uuid
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from duckdb import DuckDBPyConnection

from headroom.io.files.options import ReadOptions
from headroom.io.names import normalize_name
from headroom.io.sql import build_parquet_scan, quote_literal


@dataclass(frozen=True)
class SourceRelation:
    """The user's records. `sql` can follow FROM; its columns are `columns`, by position.

    The staging macros receive these fields as JSON.
    """

    sql: str
    columns: list[str]
    types: list[str]
    is_text: bool
    separator: str | None  # Used to infer the decimal mark: 'cells' in a workbook, None in JSON.
    unsaved_columns: list[str]  # Columns of formulas that have no cached value.
    skipped_rows: dict[str, int]
    notes: list[str]
    duration_columns: list[str]  # Converted to seconds.
    code_columns: list[str]  # Numbers that the file declares as unordered categories.


@dataclass(frozen=True)
class FileRelation:
    """The records of one file."""

    sql: str
    row_count: int
    separator: str | None = None
    parquet_path: Path | None = None  # A file with exactly these records, if any.
    is_text: bool = True


@dataclass(frozen=True)
class ReadContext:
    """The inputs of one `read_table` call, and the notes and counts that it accumulates."""

    outcome: str
    options: ReadOptions
    missing_markers: Sequence[str]  # Texts that denote a missing value, in lower case.
    temp_directory: Path
    connection: DuckDBPyConnection
    # The records' column names if this is a test file, which need not have the outcome.
    record_columns: Sequence[str] = ()
    skipped_rows: Counter[str] = field(default_factory=Counter)
    notes: list[str] = field(default_factory=list)
    unsaved_columns: list[str] = field(default_factory=list)
    duration_columns: list[str] = field(default_factory=list)
    code_columns: list[str] = field(default_factory=list)
    canonical_names: dict[str, str] = field(default_factory=dict)

    def register_name(self, name: str) -> str:
        """Return the first registered spelling of `name`, so that files can be unioned by name."""
        return self.canonical_names.setdefault(normalize_name(name), name)

    def make_temp_path(self) -> Path:
        self.temp_directory.mkdir(parents=True, exist_ok=True)
        return self.temp_directory / uuid.uuid4().hex

    def write_relation(self, query: str, base: FileRelation) -> FileRelation:
        """Write `query` to a temporary Parquet file, and return `base` pointed at that file."""
        target = self.make_temp_path()
        [(row_count,)] = self.connection.execute(
            f"copy ({query}) to {quote_literal(str(target))} (format parquet, row_group_size 20000)"
        ).fetchall()
        return replace(
            base, sql=build_parquet_scan([target]), row_count=row_count, parquet_path=target
        )
