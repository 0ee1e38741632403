"""Real Spark, on the loopback address. Run by `make test-spark`, since it needs Java."""

import json
import os
import re
import subprocess
import sys
from contextlib import redirect_stdout
from io import StringIO
from pathlib import Path

import duckdb
import numpy as np
import pandas as pd
import pytest
from dbt.cli.main import dbtRunner

from tests.support.builds import PROJECT, Build, BuildError, build, build_tables
from tests.support.text_tables import make_tickets

QUICK = {"estimators": [], "shuffles": 19}
INPUT_SPECIFIC_COLUMNS = {"run": "source, rows_read, built_at", "history": "source, built_at"}
SPECIAL_NAMES = ['it\'s `a` "name"', "a.b, (c) = d;", "back\\slash ${java:os} {{ 1 }} %s", "Größe"]


@pytest.fixture(autouse=True)
def _use_temp_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("SPARK_LOCAL_IP", "127.0.0.1")
    # On tables this small, Java's optimising compiler costs more time than it saves.
    monkeypatch.setenv("JAVA_TOOL_OPTIONS", "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC")
    monkeypatch.setenv("HEADROOM_COUNTS", str(tmp_path / "it's `the` counts"))


def write_table(frame, path):
    duckdb.from_df(frame).write_parquet(str(path))
    return path


def format_vars(settings):
    return json.dumps({f"headroom_{name}": value for name, value in settings.items()}, default=str)


def count_on_spark(records, **settings):
    """The first step alone, in this process, so that one JVM serves all these tests."""
    directory = Path(os.environ["HEADROOM_COUNTS"])
    before = set(directory.glob("*"))
    options = ["--project-dir", PROJECT / "spark", "--profiles-dir", PROJECT / "profiles" / "spark"]
    options += ["--target-path", Path.cwd() / "target", "--log-level-file", "none"]
    variables = format_vars({"records": records, **settings})
    with redirect_stdout(StringIO()) as output:
        result = dbtRunner().invoke(["run", *map(str, options), "--vars", variables])
    if not result.success:
        raise BuildError(output.getvalue())
    (written,) = set(directory.glob("*")) - before
    return written


def make_edge_case_table(size=3000):
    rng = np.random.default_rng(0)

    def choose(*values):
        return np.array(values, object)[rng.integers(len(values), size=size)]

    kind = choose("a", "A", " a", "", None, "it's \\ é")
    probability = np.where(kind == "a", 0.7, 0.2)
    return pd.DataFrame(
        {
            SPECIAL_NAMES[0]: kind,
            SPECIAL_NAMES[1]: choose(0.0, -0.0, 1e-7, 2.5, None).astype(float),
            SPECIAL_NAMES[2]: pd.array(choose(True, False, None), "boolean"),
            SPECIAL_NAMES[3]: pd.array(choose(1, 2**60 + 1, None), "Int64"),
            "select": np.where(rng.random(size) < probability, "yes", choose("no", "no", "", None)),
            "customer": choose(*range(500), None).astype(float),
            "when": pd.to_datetime(choose(*range(8), None), unit="D").as_unit("ns"),
            "is test": rng.random(size) < 0.3,
            "times": rng.integers(4, size=size),
            "p(yes)": probability,
            "note": choose(*"abcdefgh"),
        }
    )


def assert_same_results(actual, expected, skipped_tables=()):
    published = "select table_name from information_schema.tables where table_schema = 'main'"
    names = list(expected.sql(published).table_name)
    assert {"summary", "cells", "accuracy_bounds", "findings"} <= set(names)
    for name in set(names) - set(skipped_tables):
        columns = (
            f"* exclude ({INPUT_SPECIFIC_COLUMNS[name]})" if name in INPUT_SPECIFIC_COLUMNS else "*"
        )
        query = f'select to_json(t) as row from (select {columns} from main."{name}") t order by 1'
        assert list(actual.sql(query).row) == list(expected.sql(query).row), name


def test_one_command_on_two_executors_equals_duckdb_alone(tmp_path, monkeypatch):
    records, table = tmp_path / "records", make_edge_case_table()
    records.mkdir()
    for part in range(4):
        missing_columns = [] if part else [SPECIAL_NAMES[2]]
        write_table(table[part::4].drop(columns=missing_columns), records / f"{part}.parquet")
    settings = {"outcome": "select", "exclude": ["note", "customer", "when"], **QUICK}
    database = tmp_path / "headroom.duckdb"
    Path("settings.yml").write_text(format_vars({"records": "records/", **settings}))
    Path("events").mkdir()
    Path("spark-defaults.conf").write_text(
        "spark.master local-cluster[2,1,1024]\n"
        "spark.driver.host 127.0.0.1\nspark.driver.bindAddress 127.0.0.1\nspark.ui.enabled false\n"
        "spark.scheduler.minRegisteredResourcesRatio 1\n"
        f"spark.eventLog.enabled true\nspark.eventLog.dir {tmp_path}/events\n"
        "spark.eventLog.compress false\nspark.eventLog.rolling.enabled false\n"
    )
    monkeypatch.setenv("SPARK_CONF_DIR", str(tmp_path))
    monkeypatch.setenv("SPARK_LOCAL_HOSTNAME", "127.0.0.1")
    monkeypatch.setenv("DBT_TARGET_PATH", str(tmp_path / "target"))
    monkeypatch.setenv("DBT_LOG_PATH", str(tmp_path / "logs"))
    command = [sys.executable, PROJECT / "spark" / "run.py", "settings.yml", "--target", "cluster"]
    subprocess.run(command, check=True)

    (events,) = Path("events").glob("app-*")
    tasks = re.findall(r'SparkListenerTaskEnd.*?"Executor ID":"(\d+)"', events.read_text())
    assert len(set(tasks)) == 2
    table.loc[::4, SPECIAL_NAMES[2]] = None
    assert_same_results(Build(database, "", {}), build(table, **settings))


def test_text_and_embeddings_carry_through(tmp_path):
    table = make_tickets(200, 0)[0].drop(columns="email")
    table.to_parquet(records := tmp_path / "records.parquet")
    settings = {"outcome": "y", "text": "title", **QUICK}
    via_spark = build(count_on_spark(records, **settings) / "counts", **settings)
    assert set(via_spark["feature_information"].kind) == {"text", "embedding"}
    assert_same_results(via_spark, build(records, **settings))


def test_every_role_carries_through(tmp_path):
    records = write_table(make_edge_case_table(), tmp_path / "records.parquet")
    roles = {"group": "CUSTOMER", "time": "when", "held_out": "is test", "count": "times"}
    roles |= {"predictions": {"yes": "p(yes)"}, "categorical": SPECIAL_NAMES[3], "seed": 3}
    settings = {"outcome": "select", "features": SPECIAL_NAMES, **roles, **QUICK}
    written = count_on_spark(records, **settings)
    assert [directory.name for directory in written.iterdir()] == ["counts"]
    via_spark, direct = build(written / "counts", **settings), build(records, **settings)
    assert_same_results(via_spark, direct)
    predictions = "from headroom_prediction_counts order by all"
    assert len(direct.sql(predictions))
    pd.testing.assert_frame_equal(via_spark.sql(predictions), direct.sql(predictions))


def test_a_named_table_and_a_second_run_overwrite_nothing(tmp_path):
    from pyspark.sql import SparkSession

    directory = Path(os.environ["HEADROOM_COUNTS"])
    directory.mkdir()
    (directory / "mine.txt").write_text("mine")
    records = write_table(
        pd.DataFrame({"x": [1, 1, 2], "y": list("aab")}), tmp_path / "records.parquet"
    )
    first = count_on_spark(records, outcome="y")
    SparkSession.builder.getOrCreate().read.parquet(str(records)).createGlobalTempView("orders")
    second = count_on_spark("global_temp.orders", outcome="y")
    for written in (first, second):
        counts = duckdb.read_parquet(str(written / "counts" / "*.parquet")).order("x").fetchall()
        assert counts == [(1, "a", "2"), (2, "b", "1")]
    assert (directory / "mine.txt").read_text() == "mine"


def test_faults_are_named(tmp_path):
    table = pd.DataFrame({"x": [1, 2, 3], "y": list("aba"), "n": ["1", "2.5", "4"]})
    records = write_table(table, tmp_path / "records.parquet")
    with pytest.raises(BuildError, match='headroom_outcome: there is no column "z"'):
        count_on_spark(records, outcome="z")
    with pytest.raises(BuildError, match="headroom_related: Spark does not join"):
        count_on_spark(records, outcome="y", related={"other": {"records": "b.csv", "key": "x"}})
    with pytest.raises(BuildError, match="headroom_id: Spark counts the rows"):
        count_on_spark(records, outcome="y", id="n")
    written = count_on_spark(records, outcome="y", count="n", budgets={"spark_rows": 1})
    for model_name in ("counts", "sample"):
        with pytest.raises(BuildError, match=r'"2\.5" is not a count'):
            build(written / model_name, outcome="y", count="n", select="+headroom_raw_row_counts")


def test_a_sample_keeps_cells_whole_and_estimates_the_bound(tmp_path):
    # Lone records, pairs spelled in two ways, and one cell that holds half of all records.
    rng = np.random.default_rng(1)
    cell = np.concatenate([np.arange(60_000), np.arange(30_000), np.full(90_000, 60_000)])
    is_yes = rng.random(len(cell)) < np.where(cell == 60_000, 0.4, 0.5)
    low = pd.Series(cell % 250).astype(str) + np.where(np.arange(len(cell)) < 60_000, "", ".0")
    table = pd.DataFrame({"high": cell // 250, "low": low, "y": np.where(is_yes, "yes", "no")})
    by_cell = pd.crosstab(cell, is_yes)
    true_bound = by_cell.max(axis=1).sum() / len(cell)

    settings = {"outcome": "y", "budgets": {"spark_rows": 18_000}, **QUICK}
    written = count_on_spark(write_table(table, tmp_path / "records.parquet"), **settings)
    built = build(written / "sample", **settings)

    run = built["run"].iloc[0]
    assert run.sampled_from == len(cell)
    assert run.sample_share == pytest.approx(0.2, abs=0.001)
    assert run.records == pytest.approx(0.2 * len(cell), rel=0.03)
    cells = built.sql(
        "select 250 * features['high']::int + features['low']::int as cell, records from cells"
    ).set_index("cell")
    assert cells.records[60_000] == pytest.approx(0.2 * 90_000, rel=0.03)
    small = cells.records.drop(60_000)
    assert (small == by_cell.sum(axis=1)[small.index]).all()
    assert built["accuracy_bounds"].accuracy_bound[0] == pytest.approx(true_bound, abs=0.01)
    expected_text = f"Spark handed over a sample: {run.records:,} of 180,000 records"
    assert built.get_answer().startswith("Warning: Spark handed over a sample")
    assert built["findings"].query("kind == 'sampled'").message.str.startswith(expected_text).any()


def test_a_number_outcome_in_a_few_large_cells_is_counted_whole_or_sampled(tmp_path):
    rng = np.random.default_rng(2)
    table = pd.DataFrame({"x": rng.integers(4, size=20_000)})
    table["y"] = (1e9 + 10 * table.x + rng.normal(0, 10, len(table))).round(3)
    settings = {"outcome": "y", "budgets": {"spark_rows": 4000}, **QUICK}
    written = count_on_spark(write_table(table, tmp_path / "records.parquet"), **settings)
    assert len(duckdb.read_parquet(str(written / "sample" / "*.parquet"))) < 5000
    bound = 1 - table.groupby("x").y.transform("var", ddof=0).mean() / table.y.var(ddof=0)
    for model_name, tolerance in {"counts": 1e-6, "sample": 0.03}.items():
        built = build(written / model_name, "+headroom_variance_bounds", **settings)
        actual = built["headroom_variance_bounds"].r_squared_bound[0]
        assert actual == pytest.approx(bound, abs=tolerance)


def test_duckdb_reads_the_test_records_beside_the_counts(tmp_path):
    rng = np.random.default_rng(3)
    table = pd.DataFrame({"key": range(900), "x": rng.integers(5, size=900)})
    table["y"] = rng.random(900) < table.x / 5
    table["is_even"] = table.key % 2 == 0
    test = table[600:].assign(p=table.x / 5, y=table.y.astype("boolean").mask(table.key >= 800))
    records = write_table(table[:600], tmp_path / "records.parquet")
    settings = {"outcome": "y", "id": "key", "predictions": {"true": "p"}, **QUICK}
    settings |= {"segments": "is_even", "exclude": "is_even"}
    settings["test_records"] = write_table(test, tmp_path / "test.parquet")
    written = count_on_spark(records, budgets={"spark_rows": 8}, **settings)
    assert len(duckdb.read_parquet(str(written / "counts" / "*.parquet"))) <= 20
    via_spark = build(written / "counts", **settings)
    assert_same_results(via_spark, build(records, **settings), ["row_predictions"])
    assert list(via_spark["segment_scores"].records) == [100, 100]
    assert list(via_spark["test_predictions"].id) == list(range(800, 900))
    with pytest.raises(BuildError, match="cannot be added to a sample that Spark drew"):
        build(written / "sample", "headroom_settings", **settings)


def test_a_spark_table_as_test_records_is_refused_before_spark_starts():
    settings = {"records": "shop.orders", "outcome": "y", "test_records": "shop.new_orders"}
    Path("settings.yml").write_text(format_vars(settings))
    command = [sys.executable, PROJECT / "spark" / "run.py", "settings.yml"]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    assert result.returncode == 1
    assert re.match("headroom_test_records: .* mark them in headroom_held_out", result.stderr)


@pytest.mark.parametrize(
    ("setting", "evaluation"), [("time", "latest_records"), ("held_out", "held_out")]
)
def test_a_sample_keeps_the_evaluation_records(tmp_path, setting, evaluation):
    rng = np.random.default_rng(4)
    is_late = np.arange(20_000) >= 16_000
    table = pd.DataFrame(rng.integers(100, size=(20_000, 2)), columns=["x", "noise"])
    table = table.assign(y=(table.x < 50) != is_late, late=is_late.astype(int))
    settings = {"outcome": "y", setting: "late", "budgets": {"spark_rows": 3000}}
    written = count_on_spark(write_table(table, tmp_path / "records.parquet"), **settings)
    built = build_tables(written / "sample", "run ceilings", estimators=["xgboost"], **settings)
    run = built["run"].iloc[0]
    assert run.evaluation == evaluation
    assert run.evaluation_records == pytest.approx(0.2 * run.records, rel=0.15)
    # The rule reverses in the evaluation records.
    assert built["ceilings"].set_index("metric").achieved["accuracy"] < 0.05
