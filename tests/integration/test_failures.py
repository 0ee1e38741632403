"""Failed, partial and killed builds, and databases that hold the user's own objects."""

import json
import os
import resource
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import duckdb
import pandas as pd
import pytest
from dbt.adapters.base.impl import DEFAULT_BASE_BEHAVIOR_FLAGS
from dbt.adapters.duckdb.connections import DuckDBConnectionManager

from headroom.runtime.dbt_runner import invoke_dbt
from headroom.settings import convert_to_json
from tests.support.builds import PROJECT, BuildError, build, parse_project

FAST_SETTINGS = {"outcome": "y", "estimators": [], "shuffles": 9}
MEMORY_CAPPED_PROFILES = PROJECT / "profiles/memory_capped"
TABLE = pd.DataFrame({"x": list("ab") * 30, "z": list("uvw") * 20, "y": list("ppq") * 20})


@pytest.fixture(scope="module")
def first_build(tmp_path_factory):
    directory = tmp_path_factory.mktemp("failures")
    (directory / "first").mkdir()
    TABLE.head(40).to_csv(directory / "first" / "part.csv", index=False)
    TABLE.to_csv(directory / "second.csv", index=False)
    return directory, build(directory / "first", **FAST_SETTINGS)


@pytest.fixture
def files(first_build, tmp_path):
    """A directory of 40 records, a file of 60, and a database with the directory's results."""
    directory, built = first_build
    database = Path(shutil.copy(built.database, tmp_path))
    return directory / "first", directory / "second.csv", database


def get_published_counts(database):
    with duckdb.connect(database, read_only=True) as connection:
        return connection.sql(
            "select records from run union select sum(records) from cells "
            "union select max(records) from accuracy_bounds"
        ).fetchall()


@pytest.fixture(scope="module")
def start_dbt(tmp_path_factory):
    """Start dbt on a directory's `records`. The vars are constant, so it parses only once."""
    target = tmp_path_factory.mktemp("target")
    variables = {
        f"headroom_{name}": value for name, value in {"records": "records", **FAST_SETTINGS}.items()
    }

    def start(directory, *flags, subcommand="build", profiles=PROJECT):
        command = [
            Path(sys.executable).parent / "dbt",
            subcommand,
            "--vars",
            json.dumps(variables),
            *flags,
        ]
        command += ["--project-dir", PROJECT, "--profiles-dir", profiles]
        command += ["--target-path", target, "--log-path", target]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        return subprocess.Popen(command, cwd=directory, text=True, **pipes)

    start.target = target
    return start


def capture_dbt_log(capsys, *command, profiles=PROJECT, **settings):
    """Run dbt in this process, and return its log."""
    variables = {
        name: convert_to_json(name, value) for name, value in {**FAST_SETTINGS, **settings}.items()
    }
    invoke_dbt(command, variables, settings["database"].parent, parse_project(), (), profiles)
    DuckDBConnectionManager.close_all_connections()
    return capsys.readouterr().out


def test_failed_build_keeps_the_previous_results_and_a_rebuild_replaces_them(files):
    first, second, database = files
    size = database.stat().st_size
    with pytest.raises(BuildError):
        build(second, database=database, held_out="z", **FAST_SETTINGS)
    assert get_published_counts(database) == [(40,)]
    assert (
        "published nothing"
        in build(first, "+headroom_run", database=database, **FAST_SETTINGS).output
    )

    # The input of this build is a user's table in the same database, which must survive it.
    with duckdb.connect(database) as connection:
        connection.execute('create table "My Orders" as from read_csv(?)', [str(second)])
    rebuilt = build("my orders", database=database, **{**FAST_SETTINGS, "shuffles": 0})
    assert len(rebuilt['"My Orders"']) == 60
    assert get_published_counts(database) == [(60,)]
    assert rebuilt["shuffle_tests"].empty
    assert database.stat().st_size < 1.5 * size


@pytest.mark.parametrize("signal_number", [signal.SIGINT, signal.SIGKILL])
def test_signal_keeps_the_previous_results(files, start_dbt, signal_number):
    _, second, database = files
    shutil.copy(second, database.with_name("records"))
    with start_dbt(database.parent) as dbt:
        assert any("OK" in line and "headroom_cell_totals" in line for line in dbt.stdout)
        os.kill(dbt.pid, signal_number)
        dbt.stdout.read()
    assert get_published_counts(database) == [(40,)]


def write_large_table(path):
    crashes = duckdb.read_parquet(str(PROJECT / "seeds/french_crashes.parquet"))
    crashes.select("* rename (severity as y)").write_parquet(str(path))


def test_out_of_memory_is_reported_and_keeps_the_previous_results(files, capsys, monkeypatch):
    *_, database = files
    monkeypatch.setenv("HEADROOM_MEMORY_LIMIT", "25MB")
    write_large_table(records := database.with_name("records"))
    output = capture_dbt_log(
        capsys, "build", profiles=MEMORY_CAPPED_PROFILES, records=records, database=database
    )
    assert "too little memory" in output
    assert get_published_counts(database) == [(40,)]


def test_full_disk_is_reported_and_keeps_the_previous_results(files, start_dbt, monkeypatch):
    *_, database = files
    monkeypatch.setenv("HEADROOM_MEMORY_LIMIT", "2GB")
    write_large_table(database.with_name("records"))
    with start_dbt(database.parent, profiles=MEMORY_CAPPED_PROFILES) as dbt:
        resource.prlimit(dbt.pid, resource.RLIMIT_FSIZE, (database.stat().st_size,) * 2)
        assert "the disk is full" in dbt.stdout.read()
    assert get_published_counts(database) == [(40,)]


def test_a_partial_build_publishes_only_unchanged_input(files):
    first, second, database = files
    assert (
        "published nothing"
        not in build(first, "+headroom_run", database=database, **FAST_SETTINGS).output
    )
    assert (
        "published nothing"
        in build(second, "+headroom_run", database=database, **FAST_SETTINGS).output
    )
    assert (
        "published nothing"
        in build(first, "headroom_summary", database=database, **FAST_SETTINGS).output
    )
    assert get_published_counts(database) == [(40,)]


def test_modified_file_in_a_directory_stops_a_partial_build_from_publishing(files):
    first, _, database = files
    before = (first / "part.csv").stat()
    os.utime(first / "part.csv", (before.st_atime, before.st_mtime + 60))
    partial_build = build(first, "headroom_summary", database=database, **FAST_SETTINGS)
    os.utime(first / "part.csv", ns=(before.st_atime_ns, before.st_mtime_ns))
    assert "published nothing" in partial_build.output


def test_empty_flag_and_retry_publish_nothing_and_log_the_reason(files, start_dbt):
    first, _, database = files
    shutil.copytree(first, database.with_name("records"))
    with start_dbt(database.parent, "--empty", "--select", "headroom_run") as dbt:
        assert "--empty and --sample hide the records" in dbt.stdout.read()
    run_results = start_dbt.target / "run_results.json"
    run_results.write_text(run_results.read_text().replace('"success"', '"error"'))
    with start_dbt(database.parent, subcommand="retry") as dbt:
        assert "dbt retry runs only the steps that were left" in dbt.stdout.read()
    assert get_published_counts(database) == [(40,)]


def test_user_table_with_a_result_name_is_never_replaced(files):
    first, _, database = files
    with duckdb.connect(database) as connection:
        connection.execute("create or replace table Summary as select 'mine' as owner")
    with pytest.raises(BuildError, match="Headroom did not make"):
        build(first, database=database, **FAST_SETTINGS)
    with duckdb.connect(database) as connection:
        assert connection.sql("from summary").fetchall() == [("mine",)]


@pytest.mark.parametrize("name", ["headroom.csv", "headroom.duckdb"])
def test_non_database_file_is_not_overwritten(files, name):
    _, second, database = files
    path = database.with_name(name)
    path.write_text(text := second.read_text())
    with pytest.raises(BuildError, match="headroom_database"):
        build(second, database=path, **FAST_SETTINGS)
    assert path.read_text() == text


def test_corrupt_database_is_not_reported_as_locked(files):
    first, _, database = files
    database.write_bytes(database.read_bytes()[:20_000])
    with pytest.raises(BuildError, match=r"^headroom_database: IO Error"):
        build(first, database=database, **FAST_SETTINGS)


def test_first_build_can_be_partial_and_reads_a_views_current_columns(tmp_path, capsys):
    with duckdb.connect(database := tmp_path / "headroom.duckdb") as connection:
        connection.execute(
            "create table orders as select range % 2 as x from range(40);"
            "create view recent as select * from orders;"
            "alter table orders add column y boolean; update orders set y = x = 1"
        )
    select = ["--select", "+headroom_accuracy_bounds"]
    output = capture_dbt_log(capsys, "build", *select, records="recent", database=database)
    assert "Completed successfully" in output
    with duckdb.connect(database) as connection:
        counts = connection.sql("select records from main_headroom_work.headroom_outcomes")
        assert counts.fetchall() == [(20,), (20,)]


def test_locked_database_gives_a_short_message(files, capsys, monkeypatch):
    first, _, database = files
    monkeypatch.setattr("headroom.runtime.database.LOCK_WAIT_SECONDS", 1)
    shell = [Path(sys.executable).parent / "duckdb", "-cmd", "select 'open'", database]
    with subprocess.Popen(shell, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as shell_process:
        shell_process.stdout.readline()
        output = capture_dbt_log(capsys, "build", records=first, database=database)
    assert "is open in another program" in output
    assert "Traceback" not in output
    assert len(output.splitlines()) < 20


def test_repeated_builds_do_not_accumulate_dbt_behavior_flags():
    sizes = set()
    for _ in range(2):
        build(TABLE, "headroom_settings", **FAST_SETTINGS)
        sizes.add(len(DEFAULT_BASE_BEHAVIOR_FLAGS))
    assert len(sizes) == 1


def test_results_are_stored_in_the_format_of_duckdb_1_4(first_build):
    _, built = first_build
    tags = built.sql("select tags from duckdb_databases() where path is not null").tags[0]
    assert tags["storage_version"] == "v1.4.0+"
    assert built["run"].format_version[0] == 2
