"""What leaves a build: the stand-alone database, the report, a saved file and a pickle."""

import os
import pickle
import subprocess
import sys
import time
from types import SimpleNamespace

import duckdb
import numpy as np
import pandas as pd
import pytest

import headroom
from tests.support.builds import BuildError, build

PRIVATE = "zq7private"


def make_visits(row_count=900):
    """Every value that must not be stored contains PRIVATE. Salaries are constant in a patient."""
    rng = np.random.default_rng(0)
    rows = np.arange(row_count)
    # Patients 0 to 9 share a salary.
    patient = np.where(rows < 300, 30, rng.integers(0, 30, row_count))
    ward = rng.integers(0, 2, row_count)
    outcome = (rng.random(row_count) < 0.2 + 0.6 * ward).astype(int)
    return pd.DataFrame(
        {
            "email": [f"{PRIVATE}{row}@example.com" for row in rows],
            "note": [f"the {PRIVATE} note on the pay of grade {max(key, 9)}" for key in patient],
            "letter": [f"the {PRIVATE} letter on visit {row}" for row in rows],
            "card": 4_000_123_000_000_000 + rng.permutation(10**6)[:row_count],
            "ssn": [f"{PRIVATE}-{row}" for row in rows],
            # Two spellings of each key, which a finding would quote for a feature.
            "patient": [f"{PRIVATE}{key}{'aA'[row % 2]}" for row, key in enumerate(patient)],
            "salary": [f"s{70_000 if key < 10 else 50_000 + key}" for key in patient],
            "ward": ward,
            "y": outcome,
            # Wrong only for the patient with 300 visits.
            "guess": np.where(patient == 30, 1 - ward, ward),
        }
    )


@pytest.fixture(scope="module")
def builds(tmp_path_factory):
    """Two analyses in one database. The user adds tables of their own between them."""
    directory = tmp_path_factory.mktemp("privacy")
    database = directory / "headroom.duckdb"
    # Two rows hold only an e-mail address, so the reader skips them.
    stray_row = pd.DataFrame({"email": [f"{PRIVATE}@example.com"]})
    visits = make_visits().convert_dtypes()
    visits = pd.concat([visits[:450], stray_row, visits[450:], stray_row])
    visits.to_csv(path := directory / "visits.csv", index=False)
    settings = {"outcome": "y", "exclude": "ssn", "group": "patient", "shuffles": 9}
    first = headroom.analyse(
        path,
        database=database,
        candidates=["letter", "card"],
        predictions="guess",
        estimators="logistic_regression",
        **settings,
    )
    content = database.read_bytes()
    with duckdb.connect(database) as connection:
        connection.execute(f"""
            create table visits as from '{path}';
            create table main_headroom_store.mine as select '{PRIVATE}' as secret;
            create macro get_secret() as '{PRIVATE}';
            alter table ceilings rename to limits;
            create schema main_headroom_second;
            create table main_headroom_second.mine as select '{PRIVATE}' as secret
        """)
    second = headroom.analyse("visits", database=database, name="second", estimators=[], **settings)
    return SimpleNamespace(first=first, second=second, content=content, database=database)


def list_objects(path):
    with duckdb.connect(path, read_only=True) as connection:
        tables = "select table_schema, table_name from information_schema.tables"
        return set(connection.sql(tables).fetchall())


def test_a_stand_alone_database_holds_no_identifier_entity_key_or_free_text(builds):
    assert PRIVATE.encode() not in builds.content
    # Compression could hide a value from the search above.
    for schema, table in list_objects(builds.first.database):
        rows = f'{schema}."{table}" as t'
        has_secret = f"regexp_matches(t::varchar, '{PRIVATE}|4000123000\\d{{6}}')"
        assert builds.first.sql(f"from {rows} where {has_secret}").empty, table
    assert builds.first["run"].features[0].tolist() == ["note", "salary", "ward"]


def test_the_report_shows_no_cell_or_segment_of_under_five_entities(builds):
    cells = builds.first["largest_mixed_cells"]
    entities = {cell.features["salary"]: cell.entities for cell in cells.itertuples()}
    assert (entities["s50030"], entities["s70000"]) == (1, 10)
    report = builds.database.with_suffix(".html").read_text("utf-8")
    assert "s70000" in report
    assert "s500" not in report
    assert PRIVATE not in report


def test_a_saved_file_holds_one_analysis_and_its_history(builds, tmp_path):
    database, _ = builds.second.save(tmp_path / "share")
    assert PRIVATE.encode() not in database.read_bytes()
    objects = list_objects(database)
    schema = "main_headroom_second"
    assert {name for each, name in objects if each == schema} == set(builds.second.tables)
    assert {each for each, _ in objects} == {schema, f"{schema}_store", "main_headroom_store"}
    assert {name for each, name in objects if each == "main_headroom_store"} == {"history"}
    with duckdb.connect(database, read_only=True) as saved:
        assert saved.sql(f"select distinct name from {schema}.history").fetchall() == [("second",)]
        [(tags,)] = saved.sql("select tags from duckdb_databases() where path <> ''").fetchall()
    assert tags["storage_version"] == "v1.4.0+"


def test_a_saved_file_answers_every_query_as_the_results_do(builds, tmp_path):
    database, _ = builds.first.save(tmp_path / "share")
    queries = [
        *(f"from {table}" for table in builds.first.tables),
        "from subset_scores(['ward'])",
        "from outcomes_where({ward: 1})",
        "from flagging_for_budget(0.1)",
        "from flagging_for_cost(3)",
        "from flagged_cells(0.5)",
        f"from rows_of_cell('{builds.database.with_name('visits.csv')}', 1)",
        "select table_name, column_name, comment from duckdb_columns() "
        "where schema_name = 'main' and not internal",
        "select function_name, comment from duckdb_functions() where not internal "
        "and schema_name = 'main'",
    ]
    with duckdb.connect(database, read_only=True) as saved:
        for query in queries:
            ordered = f"select t::varchar as text from ({query}) as t order by 1"
            assert list(saved.sql(ordered).df().text) == list(builds.first.sql(ordered).text)


@pytest.mark.parametrize(
    "statement",
    [
        "alter table ceilings rename to ceilings_january",
        "alter view cells rename to cells_january",
        "create table main_headroom_store.january as from ceilings",
        "create schema main_headroom_work; create table main_headroom_work.january as select 1",
        "create sequence january",
        "create type january as enum ('a')",
    ],
)
def test_saving_again_loses_nothing_that_the_user_added(builds, tmp_path, statement):
    database, _ = builds.first.save(tmp_path / "churn")
    with duckdb.connect(database) as connection:
        connection.execute(statement)
    before = list_objects(database)
    with pytest.raises(headroom.InputError, match=r"also holds \S+january"):
        builds.first.save(tmp_path / "churn")
    assert list_objects(database) == before


def test_a_build_keeps_a_result_that_was_renamed_like_a_work_model(builds, tmp_path):
    database = tmp_path / "headroom.duckdb"
    database.write_bytes(builds.database.read_bytes())
    built = build("visits", database=database, outcome="y", features="ward", estimators=[])
    assert built["limits"].equals(builds.first["ceilings"])


def test_a_selection_without_the_raw_tables_that_it_reads_is_refused(tmp_path):
    with pytest.raises(BuildError, match=r"reads headroom_value_codes.*Add staging to --select"):
        build(make_visits(), "headroom_values", outcome="y")


def test_a_pickle_opens_in_another_process_and_holds_what_a_saved_file_does(builds):
    content = pickle.dumps(builds.second)
    assert PRIVATE.encode() not in content
    script = "import pickle, sys; print(pickle.load(sys.stdin.buffer)['cells'].records.sum())"
    output = subprocess.check_output([sys.executable, "-c", script], input=content)
    assert int(output) == 900


def test_nothing_stays_in_the_temporary_directory_after_the_caller_is_killed(tmp_path):
    script = (
        "import headroom, pandas as pd;"
        "headroom.analyse(pd.DataFrame({'x': [1, 2] * 50, 'y': [0, 1] * 50}), outcome='y')"
    )
    environment = os.environ | {"TMPDIR": str(tmp_path)}
    deadline = time.monotonic() + 60
    with subprocess.Popen([sys.executable, "-c", script], env=environment) as caller:
        while not list(tmp_path.rglob("raw_input.duckdb")):
            assert time.monotonic() < deadline
            time.sleep(0.05)
        assert list(tmp_path.rglob("data frame"))
        caller.kill()
    while list(tmp_path.iterdir()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
