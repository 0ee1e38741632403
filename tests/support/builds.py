"""Builds for tests and studies: in this process, on one core, of any selection of models."""

from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp
from typing import Any

import duckdb
import pandas as pd

from headroom.errors import InputError
from headroom.io.frames.writer import write_frame
from headroom.project import PROJECT_DIRECTORY
from headroom.runtime import dbt_runner
from headroom.settings import convert_to_json

PROJECT = PROJECT_DIRECTORY
ONE_CORE_PROFILES = Path(__file__).with_name("one_core")
BuildError = InputError
# The reference model is the same without the two learners that are only compared, and costs less.
ENSEMBLE_LEARNERS = [
    *("logistic_regression", "xgboost", "neural_network", "extra_trees", "nearest_neighbours")
]
TEMP_DIRECTORY = TemporaryDirectory(prefix="headroom-builds-")


@dataclass(frozen=True)
class Build:
    database: Path
    output: str
    seconds: dict[str, float]
    compiled_sql: dict[str, str] = field(default_factory=dict)

    def sql(self, query: str) -> pd.DataFrame:
        """Query result tables by their public names, and work tables by their models' names."""
        with duckdb.connect(self.database, read_only=True) as connection:
            connection.execute("set search_path = 'main,main_headroom_work'")
            return connection.sql(query).df()

    def __getitem__(self, table: str) -> pd.DataFrame:
        return self.sql(f"from {table}")

    def get_statements(self, topic: str) -> list[str]:
        summary = self["summary"].sort_values("position")
        return list(summary.statement[summary.topic == topic])

    def get_answer(self) -> str:
        """Return the printed part of the summary, as one paragraph."""
        summary = self["summary"].sort_values("position")
        return " ".join(summary.statement[summary.section == "answer"])


def parse_project() -> Any:
    return dbt_runner.parse_project("headroom")


def build(
    records: pd.DataFrame | Path | str,
    select: str | None = None,
    cache_directory: Path | None = None,
    **settings: Any,
) -> Build:
    """Build with `settings`, the vars without their prefix.

    `select` is a dbt selection, which skips dbt's tests and publishing. A build that finished in
    `cache_directory` is not fitted again: only the SQL after the fits runs.
    """
    directory = cache_directory or Path(mkdtemp(dir=TEMP_DIRECTORY.name))
    directory.mkdir(parents=True, exist_ok=True)
    fitted_marker = directory / "fitted"
    if isinstance(records, pd.DataFrame):
        settings |= write_frame(records, directory / "records.parquet", settings)
        records = directory / "records.parquet"
    settings = {"records": records, "database": directory / "headroom.duckdb", **settings}
    command = ["run", "--select", select] if select else list(dbt_runner.FULL_BUILD)
    if fitted_marker.exists():
        command += ["--exclude", "+headroom_fit_predictions", "staging"]
    variables = {name: convert_to_json(name, value) for name, value in settings.items()}
    result = dbt_runner.run_build(variables, command, profiles_directory=ONE_CORE_PROFILES)
    if cache_directory:
        fitted_marker.touch()
    seconds = {run.node.name: run.execution_time for run in result.dbt_result}
    nodes = [run.node for run in result.dbt_result if run.node.resource_type == "model"]
    compiled_sql = {node.name: node.compiled_code for node in nodes}
    return Build(Path(settings["database"]), result.output, seconds, compiled_sql)


def build_tables(records: pd.DataFrame | Path | str, tables: str, **settings: Any) -> Build:
    """Build only the result `tables`, such as "run findings", and the models that they need.

    Every result table that was built can then be queried by its public name.
    """
    built = build(records, " ".join(f"+headroom_{name}" for name in tables.split()), **settings)
    with duckdb.connect(built.database) as connection:
        for node in parse_project().nodes.values():
            if node.name in built.seconds and getattr(node, "access", None) == "public":
                name = node.name.removeprefix("headroom_")
                connection.execute(
                    f"create or replace view {name} as from main_headroom_work.{node.name}"
                )
    return built


def query_with_macros(sql: str) -> pd.DataFrame:
    """Return the result of SQL that calls the project's macros."""
    command = ["compile", "--inline", "{{ headroom_define_sql_macros(0) }}" + sql]
    compiled = dbt_runner.run_dbt(command, {"database": ":memory:"}, TEMP_DIRECTORY.name)
    with duckdb.connect() as connection:
        return connection.sql(compiled.dbt_result[0].node.compiled_code).df()
