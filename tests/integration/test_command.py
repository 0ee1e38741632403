"""The headroom command, installed outside the checkout."""

import os
import re
import resource
import signal
import subprocess
import sys
from types import SimpleNamespace

import duckdb
import pytest
from dbt.adapters.duckdb.credentials import DuckDBCredentials
from dbt_common.exceptions import DbtRuntimeError

from headroom import cli
from headroom.runtime.database import check_name
from tests.support.processes import create_git_repository, run, run_checked

PIP = [sys.executable, "-m", "pip", "--quiet"]
OFFLINE = ["--no-deps", "--no-build-isolation", "--no-index"]
OUTCOME = "{{ 1 }} 'é' 🚲"
# dbt parses again for each database name, so the tests share one.
DATABASE = ["--database", "my own-resuŁts.v2.duckdb"]


def read_files(directory):
    return {
        path.relative_to(directory): path.read_bytes()
        for path in directory.rglob("*")
        if path.is_file()
    }


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """A read-only install from a wheel, with its own cache and temporary directories."""
    root = tmp_path_factory.mktemp("installed")
    url = create_git_repository(root / "repository")
    run_checked([*PIP, "wheel", *OFFLINE, "./repository"], root)
    run_checked([*PIP, "install", *OFFLINE, "--target", "site", *root.glob("*.whl")], root)
    for path in (root / "site").rglob("*"):
        path.chmod(path.stat().st_mode & ~0o222)
    (root / "tmp").mkdir()
    env = os.environ | {
        "PYTHONPATH": str(root / "site"),
        "XDG_CACHE_HOME": str(root / "cache"),
        "TMPDIR": str(root / "tmp"),
        "DBT_TARGET": "the_users_own",
    }
    return SimpleNamespace(root=root, url=url, env=env, command=root / "site/bin/headroom")


@pytest.fixture
def data_directory(tmp_path):
    rows = (f"{n % 3},{n % 7},{'no' if n % 3 else 'yes'}" for n in range(42))
    (tmp_path / "my data.csv").write_text("\n".join([f"no,010,{OUTCOME}", *rows]), "utf-8")
    return tmp_path


def test_a_wheel_builds_and_leaves_only_the_database_and_the_report(installed, data_directory):
    before = read_files(installed.root / "site")
    flags = ["--outcome", OUTCOME, "--exclude", "010", "--flag", "no", "--estimators", "none"]
    extra_flags = [*DATABASE, "--memory-limit", "1GB", "--shuffles", "9"]
    cp1252_env = installed.env | {"PYTHONIOENCODING": "cp1252"}
    result = run_checked(
        [installed.command, "my data.csv", *flags, *extra_flags], data_directory, cp1252_env
    )

    assert 'Warning: "no" gives away the outcome' in result.stdout
    report = (data_directory / "my own-resuŁts.v2.html").read_text("utf-8")
    assert "The table has 42 records and 1 feature" in report
    assert "list it in --exclude" in report
    assert "Report: my own-resu\\u0141ts.v2.html" in result.stdout
    assert "START" not in result.stdout + result.stderr
    expected_names = {"my data.csv", "my own-resuŁts.v2.duckdb", "my own-resuŁts.v2.html"}
    assert {path.name for path in data_directory.iterdir()} == expected_names
    assert read_files(installed.root / "site") == before
    assert not list((installed.root / "tmp").iterdir())
    with duckdb.connect(data_directory / extra_flags[1], read_only=True) as results:
        row = results.execute("select outcome, flag, features from run").fetchone()
    assert row == (OUTCOME, "no", ["no"])


def test_a_git_url_installs_the_same_files_as_the_wheel(installed):
    install = [*PIP, "install", *OFFLINE, "--no-compile", "--target", "from_git"]
    run_checked([*install, f"git+{installed.url}"], installed.root)
    from_wheel = read_files(installed.root / "site/headroom")
    sources = {path: data for path, data in from_wheel.items() if path.suffix != ".pyc"}
    assert read_files(installed.root / "from_git/headroom") == sources


def test_error_is_printed_once_with_flag_names(installed, data_directory):
    flags = ["--outcome", OUTCOME, "--group", "nope", *DATABASE]
    result = run([installed.command, "my data.csv", *flags], data_directory, installed.env)
    assert result.returncode == 1
    lines = result.stderr.splitlines()[1:]
    assert [line for line in lines if not line.startswith("Step ")] == [
        f'headroom: --group: there is no column "nope". The columns are: no, 010, {OUTCOME}.'
    ]


def test_full_disk_is_reported_without_a_traceback(installed, data_directory):
    def set_file_size_limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000))

    command = [installed.command, "my data.csv", "--outcome", OUTCOME, "--estimators", "none"]
    result = subprocess.run(
        [*command, *DATABASE],
        cwd=data_directory,
        env=installed.env,
        preexec_fn=set_file_size_limit,
        capture_output=True,
    )
    assert result.returncode == 1
    assert result.stderr.splitlines()[-1].startswith(b"headroom: the disk is full. Free some space")
    assert b"Traceback" not in result.stderr


def test_sigint_exits_with_130_and_removes_temp_files(installed, data_directory):
    command = [installed.command, "my data.csv", "--outcome", OUTCOME]
    pipes = {"stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, cwd=data_directory, env=installed.env, **pipes) as process:
        process.stderr.readline()
        process.send_signal(signal.SIGINT)
        assert process.stderr.read() == "headroom: interrupted.\n"
    assert process.returncode == 130
    assert not list((installed.root / "tmp").iterdir())


def test_help_imports_no_large_library(tmp_path):
    result = run_checked([sys.executable, "-X", "importtime", "-m", "headroom", "--help"], tmp_path)
    assert "--held-out" in result.stdout
    assert "headroom.cli" in result.stderr
    assert not re.search(r"\| +(dbt|duckdb|numpy|pandas|jinja2)\b", result.stderr)


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        ("--exclude a,b 1 --exclude no", {"exclude": ["a,b", "1", "no"]}),
        ("--estimators xgboost,decision_tree", {"estimators": ["xgboost", "decision_tree"]}),
        ("--estimators []", {"estimators": []}),
        ("--target accuracy=.9 roc_auc=1", {"target": {"accuracy": 0.9, "roc_auc": 1}}),
        ("--predictions guess", {"predictions": "guess"}),
        ("--predictions <=50K=p 1=p(y=1)", {"predictions": {"<=50K": "p", "1": "p(y=1)"}}),
        ("--predictions <unknown>=p", {"predictions": {"<unknown>": "p"}}),
        ("--read-options header=false", {"read_options": {"header": False}}),
        ("--read-options separator=;", {"read_options": {"separator": ";"}}),
        ("--seed 0 --held-out later", {"seed": 0, "held_out": "later"}),
    ],
)
def test_flags_become_vars(flags, expected):
    arguments = cli.build_parser().parse_args(["f.csv", *flags.split()])
    assert cli.read_settings(arguments) == {"records": "f.csv", **expected}


@pytest.mark.parametrize("arguments", [[], ["a.csv", "b.csv"], ["--exclude", "x", "a.csv"]])
def test_exactly_one_input_is_required(arguments):
    with pytest.raises(SystemExit, match="2"):
        cli.main(arguments)


@pytest.mark.parametrize("path", ['a"b.duckdb', "it's.db", "a#b.duckdb", "Main.2.db"])
def test_database_name_that_dbt_cannot_quote_is_rejected(path):
    with pytest.raises(DbtRuntimeError, match="cannot use the name"):
        check_name(DuckDBCredentials.from_dict({"path": path}))
