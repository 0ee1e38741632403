"""The Jinja environment, the order of the sections, and the context that all templates share."""

from contextlib import closing, suppress
from functools import cache
from pathlib import Path

from duckdb import DuckDBPyConnection
from jinja2 import Environment, FileSystemBytecodeCache, PackageLoader, StrictUndefined
from jinja2.bccache import Bucket
from platformdirs import user_cache_path

from headroom.report import formatting
from headroom.report.axes import fit_axis
from headroom.report.reader import ResultReader

# The sections after the first page, in order, each with the topics of `summary` that it shows.
# The first page shows all other topics.
NEXT_STEP_SECTIONS = {
    "related": ["related"],
    "learning_curve": ["learning curve"],
    "audit": ["audit"],
    "segments": ["segments"],
    "labels": [],
}
EVIDENCE_SECTIONS = {
    "findings": ["findings"],
    "ceilings": ["ceiling"],
    "flagging": ["flagging"],
    "features": ["features"],
    "interactions": ["interactions"],
    "shift": ["shift"],
    "subsets": [],
    "estimators": ["estimators"],
    "periods": ["time"],
    "bounds": ["hindsight"],
    "mixed_cells": [],
    "rules": ["lookup"],
    "neighbours": ["neighbours"],
    "shuffles": ["shuffles"],
    "fano": [],
    "surface": [],
}
# With fewer records the decision is `too_small`, unless a warning comes first.
MIN_CHART_RECORDS = 50


def render_template(name: str, connection: DuckDBPyConnection, schema: str) -> str:
    with closing(ResultReader(connection, schema)) as reader:
        return get_environment().get_template(name).render(build_context(reader))


def build_context(reader: ResultReader) -> dict[str, object]:
    [run] = reader.fetch_rows("from run")
    summary = reader.fetch_rows("from summary order by position")
    decisions = reader.fetch_rows("from decisions")
    metrics = {
        row["metric"]: formatting.Metric(**row)
        for row in reader.fetch_rows("from metric_definitions")
    }
    metric = metrics[decisions[0]["metric"]]
    [ceiling] = reader.fetch_rows("from ceilings where metric = $metric", metric=metric.metric)
    sections = NEXT_STEP_SECTIONS | EVIDENCE_SECTIONS
    section_topics = {topic for topics in sections.values() for topic in topics}
    return {
        "fetch_rows": reader.fetch_rows,
        "table_descriptions": reader.table_descriptions,
        "run": run,
        "decisions": decisions,
        "metrics": metrics,
        "metric": metric,
        "ceiling": ceiling,
        "is_number": run["outcome_kind"] == "number",
        "is_time_outside_cells": run["time_column"] not in (None, *run["features"]),
        "has_scores": decisions[0]["reason"] != "too_small" and run["records"] >= MIN_CHART_RECORDS,
        "next_step_sections": NEXT_STEP_SECTIONS,
        "evidence_sections": EVIDENCE_SECTIONS,
        "first_page_summary": [row for row in summary if row["topic"] not in section_topics],
        "statements": {
            section: [row["statement"] for row in summary if row["topic"] in topics]
            for section, topics in sections.items()
        },
        "truncated_names": formatting.truncate_names(
            [*run["features"], *(run["classes"] or []), run["outcome"]]
        ),
    }


class OptionalBytecodeCache(FileSystemBytecodeCache):
    """Caches compiled templates between processes. An unusable directory only costs time.

    Delete the directory after changing the options of the Jinja environment.
    """

    def load_bytecode(self, bucket: Bucket) -> None:
        with suppress(OSError):
            super().load_bytecode(bucket)

    def dump_bytecode(self, bucket: Bucket) -> None:
        with suppress(OSError):
            Path(self.directory).mkdir(parents=True, exist_ok=True)
            super().dump_bytecode(bucket)


@cache
def get_environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("headroom.report"),
        bytecode_cache=OptionalBytecodeCache(str(user_cache_path("headroom") / "templates")),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals["fit_axis"] = fit_axis
    for function in (
        formatting.add_interval,
        formatting.format_identifier,
        formatting.format_percent,
        formatting.format_value,
        formatting.format_segment_labels,
        formatting.round_up,
        formatting.format_time_labels,
        formatting.split_verdict,
        formatting.strip_directories,
        formatting.to_sentence_case,
        formatting.truncate_names,
    ):
        environment.filters[function.__name__] = function
    return environment
