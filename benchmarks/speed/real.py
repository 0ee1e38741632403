"""Time whole analyses of real tables: python -m benchmarks.speed.real DIRECTORY --help

The directory is that of benchmarks.real_study.run. Each time is the median of `--repeats` runs.
"""

import argparse
import json
import sys
from pathlib import Path
from statistics import median
from subprocess import check_output
from tempfile import TemporaryDirectory, mkdtemp

import duckdb
import pandas as pd

from benchmarks.real_study.peer import run_autogluon
from benchmarks.speed.dbt_build import run_dbt
from benchmarks.speed.resource_usage import measure

# No constant of the learners or of the learning curve was tuned on these tables.
RUNS = [
    *("airline_delays:8000", "hotel_bookings:8000", "bike_sharing_hourly:8000", "ailerons:8000"),
    *("credit_default_taiwan:20000", "brfss_diabetes:20000", "diamonds:20000"),
]
TRAINING_SHARES = [1 / 8, 1 / 4, 1 / 2, 1]
SECOND_CALL_SCRIPT = """
import sys, time, headroom
for _ in range(2):
    started = time.perf_counter()
    headroom.analyse(sys.argv[1], outcome=sys.argv[2])
print(time.perf_counter() - started)
"""


def time_command(path: Path, outcome: str) -> float:
    command = [sys.executable, "-m", "headroom", path, "--outcome", outcome]
    return measure(command, Path(mkdtemp(dir=path.parent))).seconds


def time_dbt(path: Path, outcome: str) -> float:
    return run_dbt(path, outcome, path.parent).cost.seconds


def time_second_call(path: Path, outcome: str) -> float:
    return float(
        check_output([sys.executable, "-c", SECOND_CALL_SCRIPT, path, outcome]).split()[-1]
    )


INTERFACES = {"command": time_command, "dbt": time_dbt, "second_call": time_second_call}


def main() -> None:
    parser = argparse.ArgumentParser()
    add = parser.add_argument
    add("directory", type=Path)
    add("--runs", nargs="+", default=RUNS, metavar="TABLE:RECORDS")
    add("--interfaces", nargs="+", choices=INTERFACES, default=["command"])
    add("--repeats", type=int, default=3)
    add(
        "--autogluon", type=Path, metavar="PYTHON", help="also time it once, at four training sizes"
    )
    arguments = parser.parse_args()
    index = pd.read_csv(arguments.directory / "index.csv", index_col="table")
    for table, size in (run.split(":") for run in arguments.runs):
        outcome = index.outcome[table]
        records = duckdb.read_parquet(str(arguments.directory / f"{table}.parquet")).limit(
            int(size)
        )
        row: dict[str, object] = {"table": table, "records": len(records)}
        with TemporaryDirectory() as temp_directory:
            path = Path(temp_directory) / "records.parquet"
            records.write_parquet(str(path))
            for name in arguments.interfaces:
                row[name] = round(
                    median(INTERFACES[name](path, outcome) for _ in range(arguments.repeats)), 1
                )
        if arguments.autogluon:
            split = (
                records.df()
                .rename(columns={outcome: "outcome"})
                .assign(fold=lambda rows: rows.index % 4)
            )
            task_flags = ["--number"] * (index.kind[table] == "number")
            row |= run_autogluon(
                split, arguments.autogluon, *task_flags, "--shares", *TRAINING_SHARES
            )
            row["ratio"] = round(row[arguments.interfaces[0]] / row["autogluon_seconds"], 2)
        print(json.dumps(row), flush=True)


if __name__ == "__main__":
    main()
