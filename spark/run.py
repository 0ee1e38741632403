"""Count the records on Spark, then build the results from those counts on DuckDB."""

import argparse
import json
import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import yaml

from headroom.errors import InputError
from headroom.io.files.discovery import list_files

PROJECT = Path(__file__).resolve().parent.parent


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("settings", type=Path, help="a YAML file of headroom_ settings")
    parser.add_argument("--target", default="local", help="an output of profiles/spark")
    parser.add_argument("--counts", type=Path, default="headroom_counts", help="output directory")
    arguments = parser.parse_args()
    try:
        settings = yaml.safe_load(arguments.settings.read_bytes())
    except (OSError, yaml.YAMLError) as error:
        sys.exit(f"Cannot read the settings: {error}")
    if not isinstance(settings, dict):
        sys.exit(f"{arguments.settings} must hold settings, such as `headroom_outcome: churned`.")
    check_test_records(settings)

    counts = count_on_spark(settings, arguments.target, arguments.counts.absolute())
    settings["headroom_records"] = str(counts)
    run_dbt(["build"], PROJECT, PROJECT / "profiles" / "memory_capped", settings)


def check_test_records(settings: dict[str, object]) -> None:
    """Exit before Spark starts if DuckDB, which reads the test records, would not find them."""
    if (location := settings.get("headroom_test_records")) is None:
        return
    try:
        list_files(str(location))
    except InputError as error:
        reason = str(error).splitlines()[0]
        sys.exit(
            f"headroom_test_records: cannot read {location}: {reason} With Spark, give local "
            "files, or put the test rows in the records and mark them in headroom_held_out."
        )


def count_on_spark(settings: dict[str, object], target: str, directory: Path) -> Path:
    """Run the Spark project. Return the directory of its sample, or else of its counts."""
    os.environ["HEADROOM_COUNTS"] = str(directory)
    with TemporaryDirectory() as target_directory:
        command = ["run", "--target", target, "--target-path", target_directory]
        run_dbt(command, PROJECT / "spark", PROJECT / "profiles" / "spark", settings)
        results = json.loads(Path(target_directory, "run_results.json").read_bytes())
    run_directory = directory / str(results["metadata"]["invocation_id"])
    return (
        run_directory / "sample"
        if (run_directory / "sample").exists()
        else run_directory / "counts"
    )


def run_dbt(command: list[str], project: Path, profiles: Path, settings: dict[str, object]) -> None:
    """Run dbt in a subprocess, so that the JVM frees its memory before DuckDB starts."""
    dbt = Path(sys.executable).with_name("dbt")
    path_flags = ["--project-dir", str(project), "--profiles-dir", str(profiles)]
    variables = yaml.safe_dump(settings)
    if status := subprocess.call([str(dbt), *command, *path_flags, "--vars", variables]):
        sys.exit(status)


if __name__ == "__main__":
    main()
