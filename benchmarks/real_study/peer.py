"""Compare with AutoGluon: python -m benchmarks.real_study.peer DIRECTORY PYTHON

PYTHON is that of an environment with autogluon.tabular. It and the reference model train on three
of Headroom's folds of a table's first 20,000 records, and are scored on the fourth.
"""

import argparse
import json
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

import duckdb
import pandas as pd

from benchmarks.real_study.run import SIZES, build_sample
from tests.support.builds import Build

RESULTS = Path(__file__).with_name("peer_results.csv")
TABLES = [
    *("adult", "airline_delays", "amazon_access", "covertype", "credit_default_taiwan"),
    *("electricity", "hotel_bookings", "letter", "poker_hand", "satimage"),
]
SPLIT_QUERY = """
    select fold, outcome_id as outcome, features
    from headroom_sample join headroom_cells using (cell_id), range(headroom_sample.records)
    order by row_id
"""
ACCURACY_QUERY = """
    select sum(records * (y_pred[outcome_id] = list_max(y_pred))::int) / sum(records)
    from headroom_fit_predictions join headroom_fits using (fit_id)
    join headroom_sample using (row_id) where is_reference and fold = 0
"""


def load_split(built: Build) -> pd.DataFrame:
    rows = built.sql(SPLIT_QUERY)
    # In random order, or AutoGluon's own holdout could follow the order of the cells.
    return pd.DataFrame(rows.pop("features").tolist()).join(rows).sample(frac=1, random_state=0)


def run_autogluon(records: pd.DataFrame, python: Path, *options: object) -> dict[str, float | str]:
    """`records` and `options` are as autogluon_fit.py takes them."""
    with TemporaryDirectory() as directory:
        duckdb.from_df(records).write_csv(f"{directory}/split.csv")
        script = Path(__file__).with_name("autogluon_fit.py")
        command = [python, script, f"{directory}/split.csv", *map(str, options)]
        output = subprocess.run(command, check=True, capture_output=True, text=True).stdout
    return json.loads(output.splitlines()[-1])


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("directory", type=Path)
    parser.add_argument("python", type=Path)
    parser.add_argument("--tables", nargs="+", default=TABLES)
    parser.add_argument("--results", type=Path, default=RESULTS)
    parser.add_argument("--fits", type=Path, help="cache directory for the fits")
    arguments = parser.parse_args()
    results = {}
    for table in arguments.tables:
        built = build_sample(arguments.directory, table, max(SIZES), 0, arguments.fits)
        results[table] = {"reference": built.sql(ACCURACY_QUERY).iloc[0, 0]}
        results[table] |= run_autogluon(load_split(built), arguments.python)
        print(table, results[table], flush=True)
    pd.DataFrame.from_dict(results, "index").rename_axis("table").round(4).to_csv(arguments.results)


if __name__ == "__main__":
    main()
