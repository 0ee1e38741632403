"""The Python call, headroom.analyse."""

import gc
import os
import signal
import sys
import tempfile
from pathlib import Path
from types import SimpleNamespace

import duckdb
import nbformat
import numpy as np
import pandas as pd
import polars as pl
import pytest
from nbclient import NotebookClient

import headroom
from headroom import InputError
from headroom.runtime.progress import StatusLine
from headroom.runtime.worker import get_worker

FAST_SETTINGS = {"estimators": [], "shuffles": 0}
ROW_INDEX = np.arange(300)
FRAME = pd.DataFrame(
    {
        "plan": np.where(ROW_INDEX % 2, "gold", "basic"),
        "age": ROW_INDEX % 7,
        "churned": np.where((ROW_INDEX % 2 == 0) != (ROW_INDEX // 2 % 5 == 0), "yes", "no"),
    },
    index=ROW_INDEX[::-1],
)
PROBABILITIES = np.where(FRAME.plan == "basic", 0.8, 0.2)


def capture_process_state():
    return (
        dict(os.environ),
        [signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM)],
        tempfile.gettempdir(),
        Path.cwd(),
        list(Path.cwd().iterdir()),
        gc.get_threshold(),
    )


@pytest.fixture(scope="module")
def calls(tmp_path_factory):
    """Two calls that build in one database, with the environment of a user's own dbt project."""
    database = tmp_path_factory.mktemp("call") / "headroom.duckdb"
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("DBT_TARGET", "the_users_own")
        patch.chdir(tmp_path_factory.mktemp("working"))
        Path(".env").write_text("DBT_TARGET=the_users_own\n")
        before = capture_process_state()
        first = headroom.analyse(
            FRAME,
            "churned",
            features=FRAME.columns[:2],
            predictions=np.column_stack([1 - PROBABILITIES, PROBABILITIES]),
            target={"accuracy": np.float32(0.5)},
            group=None,
            database=database,
            **FAST_SETTINGS,
        )
        shorter = pl.DataFrame(FRAME.head(200).to_dict("list"))
        second = headroom.analyse(
            shorter.drop("churned"), shorter["churned"], database=database, **FAST_SETTINGS
        )
        return SimpleNamespace(first=first, second=second, states=(before, capture_process_state()))


def test_results_are_frames_and_survive_a_later_call(calls):
    assert list(calls.first["run"].loc[0, ["source", "records"]]) == ["data frame", 300]
    assert calls.second["run"].records[0] == 200
    assert calls.first["cells"].records.sum() == 300
    assert "any_model" in set(calls.first["options"].option)
    assert set(calls.second["history"].records) == {300, 200}
    assert calls.first.sql("from subset_scores(['plan'])").accuracy_bound[0] == pytest.approx(0.8)
    assert "options" in calls.first
    assert "within 300 records" in " ".join(repr(calls.first).split())
    with pytest.raises(KeyError, match=r"no result option\. Choose from: .*options"):
        calls.first["option"]


def test_an_array_of_probabilities_is_audited(calls):
    audit = calls.first["model_audit"].set_index("metric").score
    assert (audit["accuracy"], audit["roc_auc"]) == pytest.approx((0.8, 0.8))


def test_insignificant_change_between_calls_is_attributed_to_chance(calls):
    [statement] = calls.second["summary"].query("topic == 'change'").statement
    assert "a change that chance could explain." in statement


def test_small_table_gives_a_small_database(calls):
    assert calls.first.database.stat().st_size < 4e6


def test_call_does_not_change_process_state(calls):
    before, after = calls.states
    assert before == after


def test_saving_again_replaces_the_results_and_keeps_their_history(calls, tmp_path):
    calls.second.save(tmp_path / "churn.v2")
    database, report = calls.first.save(tmp_path / "churn.v2.duckdb")
    assert {path.name for path in tmp_path.iterdir()} == {"churn.v2.duckdb", "churn.v2.html"}
    assert "The table has 300 records" in report.read_text("utf-8")
    with duckdb.connect(database, read_only=True) as saved:
        assert saved.sql("select sum(records) from cells").fetchall() == [(300,)]
        builds = saved.sql("select records from history where metric = 'accuracy'").fetchall()
    assert builds == [(300,), (200,)]


def test_save_never_overwrites_user_files(calls, tmp_path):
    with duckdb.connect(tmp_path / "shop.duckdb") as shop:
        shop.execute("create table orders as select 1")
    (tmp_path / "notes.duckdb").write_text("mine")
    (tmp_path / "page.html").write_text("mine")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    for name, message in [
        ("shop", r"also holds main\.orders"),
        ("notes", "not a valid DuckDB database"),
        ("page", "which Headroom did not make"),
        ("no/directory", "No such file or directory"),
    ]:
        with pytest.raises(InputError, match=message):
            calls.first.save(tmp_path / name)
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


@pytest.mark.parametrize(
    ("records", "settings", "message"),
    [
        (FRAME, {"group": "nope"}, '^group: there is no column "nope". The columns are: plan, age'),
        (FRAME, {"outcomes": "x"}, "^outcomes: no such setting. Use one of: records, outcome, "),
        (FRAME, {"outcome": None}, "^outcome: name the column"),
        ("missing.csv", {"outcome": FRAME.churned}, "^outcome: an array needs the records as a"),
        (FRAME, {"seed": np.random.default_rng()}, "^seed: give text or numbers, not a Generator"),
        (FRAME, {"memory_limit": 2}, "^memory_limit: give a size such as 2GB"),
        (FRAME, {"predictions": PROBABILITIES[1:]}, r"^predictions: the shape is \(299,\)"),
        (FRAME, {"predictions": np.ones((300, 3))}, "3 columns, but the outcome has 2 values"),
        (FRAME, {"predictions": pd.Series(PROBABILITIES)}, "the index is not the frame's"),
        (FRAME.assign(Plan=1), {}, '^records: 2 columns are named "plan"'),
        (FRAME.head(0), {}, "^records: the table has no record"),
        (None, {}, "^records: give a pandas or Polars frame, an Arrow table, .* not a None"),
        ("{{ 1 / 0 }}.csv", {}, r"^Cannot read {{ 1 / 0 }}\.csv: no file found"),
        ("missing.csv", {"predictions": PROBABILITIES}, "an array needs the records as a frame"),
    ],
)
def test_invalid_input_raises_input_error_with_keyword_names(records, settings, message):
    with pytest.raises(InputError, match=message) as raised:
        headroom.analyse(records, **{"outcome": "churned", **settings})
    assert "headroom_" not in str(raised.value)


def test_temp_directory_is_emptied_and_may_be_deleted_between_calls(tmp_path):
    FRAME.to_csv(path := tmp_path / "customers.csv.gz")
    for _ in range(2):
        with pytest.raises(InputError, match='no column "nope"'):
            headroom.analyse(path, outcome="churned", group="nope")
        Path(get_worker().temp_directory).rmdir()


def test_interrupted_or_killed_worker_is_replaced(monkeypatch):
    worker, interrupted = get_worker(), []

    def raise_interrupt(_, line):
        if line.startswith("Step"):
            interrupted.extend([worker.process, worker.temp_directory])
            raise KeyboardInterrupt

    monkeypatch.setattr(StatusLine, "show", raise_interrupt)
    with pytest.raises(KeyboardInterrupt):
        headroom.analyse(FRAME, outcome="churned")
    process, temp_directory = interrupted
    assert process.poll() is not None
    assert not Path(temp_directory).exists()

    # Simulate the out-of-memory killer.
    monkeypatch.setattr(
        StatusLine, "show", lambda _, line: "Step" in line and worker.process.kill()
    )
    with pytest.raises(InputError, match="the build ended early"):
        headroom.analyse(FRAME, outcome="churned")


def test_notebook_shows_progress_and_the_report_summary(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
    FRAME.to_csv(tmp_path / "customers.csv", index=False)
    cells = [
        "import headroom, pandas; frame = pandas.read_csv('customers.csv')",
        "results = headroom.analyse(frame, 'churned', predictions=(frame.plan == 'basic') * 0.9, "
        f"name='q1', **{FAST_SETTINGS})",
        "results",
        "results.save('churn');",
    ]
    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, cells)))
    NotebookClient(notebook, resources={"metadata": {"path": tmp_path}}).execute()

    assert {output.name for output in notebook.cells[1].outputs} == {"stderr"}
    assert notebook.cells[1].outputs[0].text.startswith("Reading the table\n")
    [output] = notebook.cells[2].outputs
    assert "How well could any model predict" in output.data["text/html"]
    assert "<svg" in output.data["text/html"]
    file_names = {path.name for path in tmp_path.iterdir()}
    assert file_names == {"customers.csv", "churn.duckdb", "churn.html"}
