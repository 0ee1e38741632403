"""Read access to the published result tables, in the current layout."""

from typing import Any

from duckdb import DuckDBPyConnection

from headroom.errors import InputError
from headroom.io.sql import quote_identifier
from headroom.migrations import apply_migrations
from headroom.project import SIGNATURE

Row = dict[str, Any]


def find_schema(connection: DuckDBPyConnection, requested_schema: str | None) -> str:
    """Return `requested_schema` if it holds results or, given None, the only schema that does."""
    rows = connection.sql(
        "select schema_name from duckdb_tables() "
        f"where table_name = 'run' and ends_with(comment, '{SIGNATURE}') order by 1"
    ).fetchall()
    schemas: list[str] = [name for (name,) in rows]
    if not schemas:
        raise InputError("That database holds no results of Headroom's. Build them first.")
    if requested_schema in schemas or (requested_schema is None and len(schemas) == 1):
        return requested_schema or schemas[0]
    raise InputError(f"--schema: choose one of {', '.join(schemas)}.")


class ResultReader:
    """Queries the results in one schema.

    It has its own cursor, so its current schema and temporary views do not affect `connection`.
    """

    def __init__(self, connection: DuckDBPyConnection, schema: str) -> None:
        [(database,)] = connection.sql("select current_database()").fetchall()
        self.cursor = connection.cursor()
        self.cursor.execute(f"use {quote_identifier(database)}.{quote_identifier(schema)}")
        self.table_descriptions: dict[str, str] = dict(
            self.cursor.sql(
                f"select table_name, regexp_replace(comment, '`| {SIGNATURE}', '', 'g') "
                "from duckdb_tables() "
                "where database_name = current_database() and schema_name = current_schema() "
                f"and ends_with(comment, '{SIGNATURE}')"
            ).fetchall()
        )
        apply_migrations(self.cursor, tables=self.table_descriptions.keys())

    def fetch_rows(self, sql: str, **parameters: object) -> list[Row]:
        rows = self.cursor.execute(sql, parameters).fetchall()
        columns = [column[0] for column in self.cursor.description]
        return [dict(zip(columns, row, strict=True)) for row in rows]

    def close(self) -> None:
        self.cursor.close()
