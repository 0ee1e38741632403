"""Save the Python call's results as a database and a report."""

from pathlib import Path
from tempfile import TemporaryDirectory

import duckdb

from headroom.errors import InputError, raise_if_disk_full
from headroom.io.saving.export import CATALOG_QUERY, export_analysis
from headroom.io.sql import quote_literal
from headroom.project import HISTORY, SIGNATURE
from headroom.report import resolve_report_path, write_report_to


def save_results(source: Path, schema: str, name: Path) -> tuple[Path, Path]:
    stem = name.with_suffix("") if name.suffix in (".duckdb", ".html") else name
    database = Path(f"{stem}.duckdb")
    try:
        report = resolve_report_path(database)
        with TemporaryDirectory(prefix=".headroom-", dir=database.parent) as temp_directory:
            temp_path = Path(temp_directory, "export.duckdb")
            export_analysis(source, schema, temp_path)
            if database.exists():
                validate_and_merge_history(temp_path, schema, database)
            report.unlink(missing_ok=True)
            temp_path.replace(database)
    except (OSError, duckdb.Error) as error:
        raise_if_disk_full(error)
        cause = getattr(error, "strerror", None) or str(error).splitlines()[0]
        raise InputError(f"Cannot write {database}: {cause}") from None
    with duckdb.connect(source, read_only=True) as connection:
        return database, write_report_to(report, connection, schema, "python")


def validate_and_merge_history(export: Path, schema: str, existing: Path) -> None:
    """Add the history of `existing` to `export`. Raise if replacing it would lose anything else."""
    with duckdb.connect(export) as connection:
        # Attaching read-write proves that no other process has it open, and replays its log.
        connection.execute(f"attach {quote_literal(str(existing))} as existing (type duckdb)")
        rows = connection.sql(f"""
            with objects as ({CATALOG_QUERY})
            select
                schema_name || '.' || name,
                (schema_name = 'main_headroom_work' and starts_with(name, 'headroom_')) or (
                    (schema_name, name) in (
                        select (schema_name, name) from objects
                        where database_name = current_database()
                    )
                    and (schema_name <> '{schema}' or ends_with(comment, '{SIGNATURE}'))
                )
            from objects
            where database_name = 'existing'
            order by 1
        """).fetchall()
        if others := [name for name, is_replaceable in rows if not is_replaceable]:
            raise InputError(
                f"Saving would replace {existing}, which also holds {others[0]}. "
                "Save under another name."
            )
        if HISTORY in dict(rows):
            connection.execute(
                f"create or replace table {HISTORY} as "
                f"from existing.{HISTORY} union by name from {HISTORY} order by built_at, metric"
            )
