"""The report: one self-contained HTML page, rendered from the published result tables."""

from pathlib import Path
from tempfile import TemporaryDirectory

import duckdb

from headroom.errors import InputError
from headroom.report.page import render_template
from headroom.report.reader import find_schema
from headroom.settings import SETTING_FORMATS, replace_setting_names

# Identifies a file as a report, which Headroom may overwrite.
SIGNATURE = b'<meta name="generator" content="Headroom">'
SIGNATURE_SEARCH_BYTES = 300


def resolve_report_path(database: Path, schema: str = "main") -> Path:
    """Return the report's path. Raise InputError if a file other than a report is there."""
    analysis = schema.partition("_headroom_")[2]
    path = database.with_suffix(f".{analysis}.html" if analysis else ".html")
    if path == database:
        raise InputError(f"headroom_database: the report needs the name {path}. Use .duckdb.")
    if path.exists() and not is_report(path):
        raise InputError(
            f"The report would replace {path}, which Headroom did not make. "
            "Move that file, or choose another headroom_database."
        )
    return path


def is_report(path: Path) -> bool:
    try:
        with path.open("rb") as file:
            return SIGNATURE in file.read(SIGNATURE_SEARCH_BYTES)
    except OSError:
        return False


def render_first_page(connection: duckdb.DuckDBPyConnection, schema: str) -> str:
    """Return the first page as an HTML fragment with scoped styles, for a notebook."""
    return replace_setting_names(render_template("notebook.html", connection, schema))


def write_report(
    connection: duckdb.DuckDBPyConnection, schema: str, database: Path, interface: str
) -> Path:
    """Write the report of the results in `schema` beside `database`, and return its path."""
    return write_report_to(resolve_report_path(database, schema), connection, schema, interface)


def write_report_to(
    path: Path, connection: duckdb.DuckDBPyConnection, schema: str, interface: str
) -> Path:
    """Replace `path` atomically with the report of the results in `schema`.

    `interface` is the key of SETTING_FORMATS by which the report names the settings.
    """
    html = render_template("report.html", connection, schema)
    html = replace_setting_names(html, SETTING_FORMATS[interface])
    try:
        with TemporaryDirectory(prefix=".headroom-", dir=path.parent) as temp_directory:
            temp_path = Path(temp_directory) / path.name
            temp_path.write_text(html, encoding="utf-8")
            temp_path.replace(path)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from None
    return path


def write_report_from_file(database: Path, schema: str | None, interface: str = "dbt") -> Path:
    """Open `database` read-only and write its report. `schema` may be None if it has only one."""
    try:
        with duckdb.connect(database, read_only=True) as connection:
            return write_report(connection, find_schema(connection, schema), database, interface)
    except duckdb.Error as error:
        raise InputError(f"Cannot read {database}: {str(error).splitlines()[0]}") from None
