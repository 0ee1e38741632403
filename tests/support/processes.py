"""Subprocess helpers for the tests of installed copies."""

import shutil
import subprocess
import sys
from pathlib import Path

from tests.support.builds import PROJECT


def run(command, directory, env=None):
    return subprocess.run(command, cwd=directory, env=env, text=True, capture_output=True)


def run_checked(command, directory, env=None):
    result = run(command, directory, env)
    assert result.returncode == 0, result.stdout + result.stderr
    return result


def build_dbt_command(*arguments):
    return [sys.executable, "-c", "from dbt.cli.main import cli; cli()", *arguments]


def create_git_repository(directory: Path) -> str:
    """Commit a copy of the working tree to a new repository in `directory`; return its URL."""
    list_files_command = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"]
    for name in run_checked(list_files_command, PROJECT).stdout.split("\0"):
        if (PROJECT / name).is_file():
            (directory / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(PROJECT / name, directory / name)
    author = ["-c", "user.name=test", "-c", "user.email=test@example.com"]
    for command in (["init", "-b", "main"], ["add", "."], [*author, "commit", "-m", "Copy"]):
        run_checked(["git", *command], directory)
    return directory.as_uri()
