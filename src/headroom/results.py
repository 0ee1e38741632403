"""What the Python call returns."""

import os
import textwrap
import weakref
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

from headroom.project import SIGNATURE, get_result_schema
from headroom.runtime.session import make_temp_directory, remove_directory
from headroom.settings import replace_setting_names

# The command imports this too, and needs neither.
if TYPE_CHECKING:
    import duckdb
    import pandas as pd

LINE_WIDTH = 100


class Results:
    """One build's result tables, in a temporary database that lasts as long as this object."""

    def __init__(self, name: str | None = None) -> None:
        self.database = self._allocate_database()
        self.schema = get_result_schema(name)

    def __getstate__(self) -> tuple[str, bytes]:
        """A pickle holds what `save` writes, since the temporary file ends with this process."""
        from headroom.io.saving.export import export_analysis

        with TemporaryDirectory(dir=self.database.parent) as temp_directory:
            export_analysis(self.database, self.schema, path := Path(temp_directory, "export"))
            return self.schema, path.read_bytes()

    def __setstate__(self, state: tuple[str, bytes]) -> None:
        self.schema, content = state
        self.database = self._allocate_database()
        self.database.write_bytes(content)

    @property
    def tables(self) -> list[str]:
        found = self.sql(
            "select table_name from information_schema.tables where table_schema = "
            f"current_schema() and ends_with(table_comment, '{SIGNATURE}') order by 1"
        )
        return list(found.iloc[:, 0])

    def __getitem__(self, table: str) -> "pd.DataFrame":
        if table not in (tables := self.tables):
            raise KeyError(f"There is no result {table}. Choose from: {', '.join(tables)}.")
        return self.sql(f'from "{table}"')

    def __iter__(self) -> Iterator[str]:
        return iter(self.tables)

    def sql(self, query: str) -> "pd.DataFrame":
        """Any query on the results, such as `from flagging_for_budget(0.05)`."""
        with self._connect() as connection:
            frame: pd.DataFrame = connection.execute(query).df()
        return frame

    def save(self, name: str | os.PathLike[str]) -> tuple[Path, Path]:
        """Write this analysis to NAME.duckdb and its report to NAME.html. Return both paths."""
        from headroom.io.saving.save import save_results

        return save_results(self.database, self.schema, Path(name).expanduser())

    def __repr__(self) -> str:
        from headroom.report.reader import ResultReader

        # The reader migrates results that an earlier release pickled.
        with (
            self._connect() as connection,
            closing(ResultReader(connection, self.schema)) as reader,
        ):
            rows = reader.fetch_rows("from summary where section = 'answer' order by position")
        wrapper = textwrap.TextWrapper(LINE_WIDTH, break_long_words=False, break_on_hyphens=False)
        return "\n\n".join(wrapper.fill(replace_setting_names(row["statement"])) for row in rows)

    def _repr_html_(self) -> str:
        from headroom.report import render_first_page

        with self._connect() as connection:
            return render_first_page(connection, self.schema)

    def _ipython_key_completions_(self) -> list[str]:
        return self.tables

    def _allocate_database(self) -> Path:
        directory = make_temp_directory()
        weakref.finalize(self, remove_directory, directory, os.getpid())
        return directory / "headroom.duckdb"

    @contextmanager
    def _connect(self) -> Iterator["duckdb.DuckDBPyConnection"]:
        import duckdb

        with duckdb.connect(self.database, read_only=True) as connection:
            connection.execute(f"use {self.schema}")
            yield connection
