"""A new database file that holds one analysis and nothing else."""

from pathlib import Path

import duckdb

from headroom.io.sql import quote_identifier, quote_literal
from headroom.project import HISTORY, SIGNATURE, STORAGE_VERSION, get_store_schema

# Each table takes at least one block, and a user's own database may have much larger ones.
MAX_BLOCK_BYTES = 65_536
# Every table, view, macro, sequence and type that a database holds.
CATALOG_QUERY = """
    select database_name, schema_name, table_name as name, 'table' as kind, comment, null as sql
    from duckdb_tables()
    union all
    select database_name, schema_name, view_name, 'view', comment, sql
    from duckdb_views() where not internal
    union all
    select
        database_name, schema_name, function_name, 'macro table', comment,
        format(
            'create macro "{}"."{}"({}) as table {}',
            schema_name, function_name, array_to_string(parameters, ', '), macro_definition
        )
    from duckdb_functions() where not internal
    union all
    select database_name, schema_name, sequence_name, 'sequence', comment, null
    from duckdb_sequences()
    union all
    select database_name, schema_name, type_name, 'type', comment, null
    from duckdb_types() where not internal
"""


def export_analysis(source: Path, schema: str, target: Path) -> None:
    """Create `target` from the objects in the analysis's manifest, and its rows of the history.

    A copy of `source` would also hold other tables, and dropped ones in its free blocks.
    """
    store_schema = get_store_schema(schema)
    with duckdb.connect() as connection:
        connection.execute(
            f"attach {quote_literal(str(source))} as source (type duckdb, read_only)"
        )
        [(block_bytes,)] = connection.sql(
            "select block_size from pragma_database_size() where database_name = 'source'"
        ).fetchall()
        connection.execute(f"""
            attach {quote_literal(str(target))} as target (
                type duckdb,
                storage_version '{STORAGE_VERSION}',
                block_size {min(block_bytes, MAX_BLOCK_BYTES)}
            );
            use target;
            begin transaction;
            create schema if not exists {schema};
            create schema if not exists {store_schema};
            create schema if not exists {HISTORY.partition(".")[0]};
            create table {HISTORY} as from source.{HISTORY}
            where name is not distinct from (select name from source.{schema}.run)
        """)
        objects = connection.sql(f"""
            select schema_name, name, kind, comment, sql
            from ({CATALOG_QUERY})
            semi join source.{store_schema}.manifest using (schema_name, name)
            -- A macro of the user's keeps its name, and so can be in the manifest.
            where database_name = 'source'
                and (schema_name <> '{schema}' or ends_with(comment, '{SIGNATURE}'))
            order by list_position(['table', 'view', 'macro table'], kind), schema_name, name
        """).fetchall()
        for schema_name, name, kind, comment, definition in objects:
            path = f"{schema_name}.{quote_identifier(name)}"
            connection.execute(definition or f"create table {path} as from source.{path}")
            if comment:
                connection.execute(f"comment on {kind} {path} is {quote_literal(comment)}")
        copy_column_comments(connection, schema)
        connection.execute("commit")


def copy_column_comments(connection: duckdb.DuckDBPyConnection, schema: str) -> None:
    columns = connection.sql(f"""
        select table_name, column_name, comment
        from duckdb_columns()
        semi join source.{get_store_schema(schema)}.manifest as manifest
            on manifest.schema_name = '{schema}' and manifest.name = table_name
        where database_name = 'source' and schema_name = '{schema}' and comment is not null
    """).fetchall()
    connection.execute(
        ";".join(
            f"comment on column {schema}.{quote_identifier(table)}.{quote_identifier(column)} "
            f"is {quote_literal(comment)}"
            for table, column, comment in columns
        )
    )
