"""Migrations that present results of an earlier stored format in the current layout.

They are applied as temporary views, so the database can be read-only and is never modified.

To add a migration, add one file to this directory, named with the next number:

    -- Format 2: adds largest_mixed_cells.entities
    select *, null::bigint as entities from largest_mixed_cells

The query returns the whole table. It sees every result table as the preceding migrations left it.
The first line gives the last `run.format_version` that needs the migration, and its effect:

- `adds TABLE` or `adds TABLE.COLUMN` is skipped where that already exists, so an addition needs no
  new format version.
- `rewrites TABLE` always runs on that format and earlier ones. Use it when stored values change
  their meaning, and raise the version here and in the `headroom_run` model.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from importlib.resources.abc import Traversable

from duckdb import DuckDBPyConnection

from headroom.errors import InputError
from headroom.io.sql import quote_identifier

CURRENT_FORMAT_VERSION = 2
HEADER_PATTERN = re.compile(r"-- Format (\d+): (adds|rewrites) (\w+)(?:\.(\w+))?\n")


@dataclass(frozen=True)
class Migration:
    format_version: int
    is_addition: bool
    table: str
    column: str | None
    sql: str

    def is_needed(
        self, cursor: DuckDBPyConnection, stored_version: int, relation: str | None
    ) -> bool:
        """`relation` holds this migration's table so far, and is None if there is no such table."""
        if stored_version > self.format_version:
            return False
        if not self.is_addition or relation is None:
            return True
        return self.column is not None and self.column not in cursor.sql(f"from {relation}").columns


def parse_migration(path: Traversable) -> Migration:
    sql = path.read_text("utf-8")
    header = HEADER_PATTERN.match(sql)
    if header is None:
        raise ValueError(f"The first line of {path.name} must match {HEADER_PATTERN.pattern}")
    version, action, table, column = header.groups()
    return Migration(int(version), action == "adds", table, column, sql)


@cache
def load_migrations() -> list[Migration]:
    """Return the migrations in the order of their file names."""
    paths = sorted(files(__name__).iterdir(), key=lambda path: path.name)
    return [parse_migration(path) for path in paths if path.name.endswith(".sql")]


def apply_migrations(cursor: DuckDBPyConnection, tables: Iterable[str]) -> None:
    """Shadow each outdated or missing result table with a temporary view on `cursor`.

    `tables` names the stored result tables, which are in the cursor's current schema.
    Raise InputError if a later release stored them.
    """
    [(database, schema, stored_version)] = cursor.sql(
        "select current_database(), current_schema(), format_version from run"
    ).fetchall()
    if stored_version > CURRENT_FORMAT_VERSION:
        raise InputError(
            f"These results have format_version {stored_version}, but this release of Headroom "
            f"reads versions up to {CURRENT_FORMAT_VERSION}. Upgrade Headroom to read them."
        )
    stored = {table: ".".join(map(quote_identifier, (database, schema, table))) for table in tables}
    migrated: dict[str, str] = {}
    for index, migration in enumerate(load_migrations()):
        relations = stored | migrated
        if migration.is_needed(cursor, stored_version, relations.get(migration.table)):
            # DuckDB resolves a view's names on each use. The CTEs pin them to this step's tables.
            ctes = ", ".join(
                f"{quote_identifier(table)} as (from {relation})"
                for table, relation in relations.items()
            )
            view = migrated[migration.table] = f"headroom_migration_{index}"
            cursor.execute(f"create temp view {view} as with {ctes} from ({migration.sql}\n)")
    for table, view in migrated.items():
        cursor.execute(f"create temp view {quote_identifier(table)} as from {view}")
