"""Time Headroom and two peer implementations, and print each target with its measurement."""

import argparse
import os
import platform
import sys
import traceback
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.speed.parts import PARTS, TableRuns
from benchmarks.speed.tables import SHAPES

LIBRARIES = ("dbt-core", "duckdb", "pandas", "polars", "scipy", "numpy", "scikit-learn")
VERDICTS = {True: "met", False: "**missed**", None: ""}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.speed", description=__doc__)
    default_parts = [part for part in PARTS if part != "scale"]
    add = parser.add_argument
    add("--part", nargs="+", choices=PARTS, default=default_parts, help="default: all but scale")
    add("--table", nargs="+", choices=["example", *SHAPES], help="default: each part's own")
    add("--keep-tables", type=Path, metavar="DIRECTORY", help="keep generated tables for reuse")
    arguments = parser.parse_args()

    parts_by_table = {}
    for part, tables in (PARTS[name] for name in arguments.part):
        for table in arguments.table or tables:
            parts_by_table.setdefault(table, []).append(part)
    print(describe_machine(), "| table | target | measured | |", sep="\n\n")
    print("|---|---|---|---|", flush=True)
    is_successful = True
    for table, parts in parts_by_table.items():
        with TemporaryDirectory(prefix="headroom-bench-") as temp_directory:
            tables = (arguments.keep_tables or Path(temp_directory)).absolute()
            tables.mkdir(parents=True, exist_ok=True)
            runs = TableRuns(table, tables, temp_directory)
            for part in parts:
                is_successful &= print_rows(part, runs)
    sys.exit(
        0 if is_successful else "A part failed, or a peer's answers differ from the product's."
    )


def print_rows(part, runs) -> bool:
    """Return whether `part` ran and the peers agree. An exception does not stop other parts."""
    is_successful = True
    try:
        for target, measurement, is_met in part(runs):
            print(f"| {runs.name} | {target} | {measurement} | {VERDICTS[is_met]} |", flush=True)
            is_successful &= bool(is_met) or not target.endswith("answers agree")
    except Exception:
        traceback.print_exc()
        print(f"| {runs.name} | {part.__name__} | failed | {VERDICTS[False]} |", flush=True)
        return False
    return is_successful


def describe_machine() -> str:
    cpu_info = Path("/proc/cpuinfo")
    lines = cpu_info.read_text().splitlines() if cpu_info.exists() else []
    names = (line.partition(": ")[2] for line in lines if line.startswith("model name"))
    memory = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES") / 1e9
    return (
        f"{os.cpu_count()} cores of {next(names, platform.machine())}, {memory:.0f} GB, "
        f"{platform.system()}; load {os.getloadavg()[0]:.1f} at the start. "
        f"Python {platform.python_version()}, "
        + ", ".join(f"{name} {version(name)}" for name in LIBRARIES)
        + "."
    )


if __name__ == "__main__":
    main()
