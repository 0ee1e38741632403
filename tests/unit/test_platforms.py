"""Behaviour that depends on the platform: Windows, MotherDuck and the Python that runs make."""

import os
import shutil
import subprocess
import sys
from unittest.mock import Mock

import duckdb
import psutil
import pytest
from dbt.adapters.duckdb.credentials import DuckDBCredentials
from dbt.adapters.duckdb.environments.motherduck import MotherDuckEnvironment
from dbt_common.exceptions import DbtRuntimeError

from headroom.runtime import database
from tests.support.builds import PROJECT, parse_project
from tests.support.processes import run

EXIT_TIMEOUT_SECONDS = 30
WINDOWS_PREFIX = 'IO Error: Cannot open file "C:\\data\\results.duckdb": '
WINDOWS_SUFFIX = "\n\nFile is already open in \nC:\\bin\\duckdb.exe (PID 4120)"
WINDOWS_ENGLISH = "The process cannot access the file because it is being used by another process."
WINDOWS_FRENCH = "Le processus ne peut pas accéder au fichier."
# As on Windows, the pool's process sees no change in os.getppid() when its parent exits.
PARENT_SCRIPT = """
import os, time
from headroom.estimators.process_pool import start_process_pool

def freeze_parent_id():
    parent_id = os.getppid()
    os.getppid = lambda: parent_id

def block():
    print(os.getpid(), flush=True)
    time.sleep(300)

pool = start_process_pool(1)
pool.submit(freeze_parent_id).result()
pool.submit(block).result()
"""


@pytest.mark.parametrize(
    ("message", "is_lock_conflict"),
    [
        (WINDOWS_PREFIX + WINDOWS_ENGLISH + WINDOWS_SUFFIX, True),
        (WINDOWS_PREFIX + WINDOWS_ENGLISH, True),
        (WINDOWS_PREFIX + WINDOWS_FRENCH + WINDOWS_SUFFIX, True),
        (WINDOWS_PREFIX + "Access is denied.", False),
        ('IO Error: Cannot open file "/lock/results.duckdb": No such file or directory', False),
    ],
)
def test_only_a_lock_conflict_is_retried(monkeypatch, message, is_lock_conflict):
    connect = Mock(side_effect=duckdb.IOException(message))
    monkeypatch.setattr(database.duckdb, "connect", connect)
    monkeypatch.setattr(database, "time", Mock())
    expected = "is open in another program" if is_lock_conflict else "Cannot open file"
    with pytest.raises(DbtRuntimeError, match=expected):
        database.wait_until_writable("results.duckdb", {})
    assert connect.call_count == (database.LOCK_WAIT_SECONDS if is_lock_conflict else 1)


def test_a_running_fit_exits_when_its_parent_is_killed():
    command = [sys.executable, "-c", PARENT_SCRIPT]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as parent:
        child = psutil.Process(int(parent.stdout.readline()))
        parent.kill()
        try:
            # The child inherits stdout, so EOF means that it has exited.
            parent.communicate(timeout=EXIT_TIMEOUT_SECONDS)
        except subprocess.TimeoutExpired:
            child.kill()
            pytest.fail(f"process {child.pid} outlived its parent")


def test_python_models_run_locally_when_motherduck_flights_are_the_default():
    profile = {"path": "md:shop", "flights": {"enabled_by_default": True}}
    # A mock in place of the environment, so that nothing connects.
    environment = Mock(creds=DuckDBCredentials.from_dict(profile))
    methods = {
        MotherDuckEnvironment.submission_method(environment, node.to_dict())
        for node in parse_project().nodes.values()
        if getattr(node, "language", None) == "python"
    }
    assert methods == {"local"}
    assert MotherDuckEnvironment.submission_method(environment, {"config": {}}) == "flight"


def test_make_refuses_an_old_python_in_one_line(tmp_path):
    for name in ("Makefile", "pyproject.toml"):
        shutil.copy(PROJECT / name, tmp_path)
    (tmp_path / "sitecustomize.py").write_text("import sys; sys.version_info = (3, 13, 0)")
    environment = {"PATH": os.environ["PATH"], "PYTHONPATH": str(tmp_path)}
    result = run(["make", f"PYTHON={sys.executable}"], tmp_path, environment)
    message, _make_error = result.stderr.splitlines()
    assert message.startswith("Headroom needs Python 3.14 or later, not 3.13.")
    assert not (tmp_path / ".venv").exists()
