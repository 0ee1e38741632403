"""Running the dbt project in this process, with its progress and errors in place of dbt's log."""

import gc
import os
import re
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from dbt.adapters.duckdb.connections import DuckDBConnectionManager
from dbt.adapters.duckdb.credentials import DuckDBCredentials
from dbt.cli.main import dbtRunner, dbtRunnerResult
from platformdirs import user_cache_path

from headroom.errors import InputError, raise_if_disk_full
from headroom.project import PROJECT_DIRECTORY
from headroom.runtime import dbt_patches

FULL_BUILD = ("build", "--exclude", "resource_type:seed", "resource_type:unit_test")
# dbt allocates thousands of objects for each model, so the default threshold collects constantly.
GC_THRESHOLD = 50_000
# dbt's prefix to an error, such as "Runtime Error in model x (x.sql)", and the traceback of an
# InputError in a Python model.
ERROR_PREFIX = re.compile(
    r"^\s*(\w+ )+Error( in \w+ \S+ \(.*\))?\n|Invalid Input Error: "
    r"|Python model failed:(?s:.*)headroom\.errors\.InputError: ",
    re.MULTILINE,
)


@dataclass(frozen=True)
class BuildResult:
    dbt_result: Any
    # What the project's macros printed: the summary, or why nothing was published.
    output: str


def run_build(
    settings: Mapping[str, Any],
    command: Sequence[str] = FULL_BUILD,
    show_step: Callable[[str], object] = str,
    profiles_directory: Path = PROJECT_DIRECTORY,
) -> BuildResult:
    """Run `command` with `settings`, the vars without their prefix, and close the database."""
    database = settings.get("database", "headroom")
    manifest = parse_project(DuckDBCredentials.path_derived_database_name(database))
    with TemporaryDirectory(prefix="headroom-") as target_directory:
        try:
            return run_dbt(
                command, settings, target_directory, manifest, show_step, profiles_directory
            )
        finally:
            # dbt keeps the file open, and so locked, for its next command.
            DuckDBConnectionManager.close_all_connections()  # type: ignore[no-untyped-call]


@cache
def parse_project(database_name: str) -> Any:
    """Return the manifest. dbt would parse again for any new var, but only this one matters."""
    gc.set_threshold(GC_THRESHOLD)
    cache_directory = get_cache_directory()
    with TemporaryDirectory(prefix="headroom-") as target_directory:
        settings = {"database": f"{database_name}.duckdb"}
        manifest = run_dbt(["parse"], settings, cache_directory or target_directory).dbt_result
    sources = {node.raw_code for node in manifest.nodes.values()}
    sources |= {macro.macro_sql for macro in manifest.macros.values()}
    dbt_patches.cache_templates(sources, cache_directory)
    # The manifest lasts as long as the process, so later collections can skip it.
    gc.freeze()
    gc.enable()
    return manifest


def get_cache_directory() -> Path | None:
    """Return this install's directory for dbt's partial parse, or None if it is not writable."""
    directory = user_cache_path("headroom") / sha256(bytes(PROJECT_DIRECTORY)).hexdigest()[:16]
    with suppress(OSError):
        directory.mkdir(parents=True, exist_ok=True)
    return directory if os.access(directory, os.W_OK) else None


def run_dbt(
    command: Sequence[str],
    settings: Mapping[str, Any],
    target_directory: Path | str,
    manifest: Any = None,
    show_step: Callable[[str], object] = str,
    profiles_directory: Path = PROJECT_DIRECTORY,
) -> BuildResult:
    """Run `command` without logging. Raise InputError with the first error that dbt reports."""
    output: list[str] = []
    errors: list[str] = []

    def handle_event(event: Any) -> None:
        data = event.data
        match event.info.name:
            case "PrintEvent":
                output.append(data.msg + "\n")
            case "LogStartLine":
                step = data.node_info.node_name.removeprefix("headroom_").replace("_", " ")
                show_step(f"Step {data.index} of {data.total}: {step}")
            case "MainEncounteredError":
                errors.append(data.exc)
            case "RunResultError":
                errors.append(data.msg)

    arguments = [*command, "--log-level", "none"]
    result = invoke_dbt(
        arguments, settings, target_directory, manifest, [handle_event], profiles_directory
    )
    if isinstance(result.exception, KeyboardInterrupt):
        raise result.exception
    if not result.success:
        error = errors[0] if errors else str(result.exception)
        raise_if_disk_full(error)
        raise InputError(re.sub(r"\n +", "\n", ERROR_PREFIX.sub("", error).strip()))
    return BuildResult(result.result, "".join(output))


def invoke_dbt(
    arguments: Sequence[str],
    settings: Mapping[str, object],
    target_directory: Path | str,
    manifest: Any = None,
    callbacks: Sequence[Callable[[Any], None]] = (),
    profiles_directory: Path = PROJECT_DIRECTORY,
) -> dbtRunnerResult:
    """Call dbt on the project. It writes its own files only under `target_directory`."""
    dbt_patches.apply_patches()
    dbt_patches.reset_behavior_flags()
    return dbtRunner(manifest, list(callbacks)).invoke(
        [
            *arguments,
            *("--project-dir", str(PROJECT_DIRECTORY), "--profiles-dir", str(profiles_directory)),
            *("--target-path", str(target_directory), "--log-path", str(target_directory)),
            *("--no-write-json", "--no-use-colors", "--log-level-file", "none"),
        ],
        # As values, not as YAML, so that text stays text.
        vars={f"headroom_{name}": value for name, value in settings.items()},
    )
