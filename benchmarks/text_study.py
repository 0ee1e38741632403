"""Real tables with text: the scores against an external model, and the time against skrub.

    python -m benchmarks.text_study DIRECTORY [TABLE ...] [--skrub]

DIRECTORY holds TABLE.parquet, shuffled, with the outcome `y`. The first 3,000 rows are built with
default settings on one core. `--skrub` needs that package, and times its `tabular_pipeline` on
four folds at the four sizes of the learning curve.
"""

import argparse
import time
from pathlib import Path

import numpy as np
import pandas as pd
import psutil
from sklearn.model_selection import KFold
from threadpoolctl import threadpool_limits

from tests.support.builds import build

ROW_COUNT = 3000
# The metric, and the scores of LightGBM with a stacked ridge score on word and character TF-IDF:
# in four folds of the first 3,000 rows, and after learning from all but the last 2,500 rows.
# Each is one run, and is good to about 0.01.
EXTERNAL_SCORES = {
    "airline_tweets": ("accuracy", 0.764, 0.835),
    "wine_reviews": ("r_squared", 0.668, 0.736),
    "employee_salaries": ("r_squared", 0.881, 0.911),
}


def get_worker_cpu_seconds() -> float:
    """Return the CPU time of the running child processes, which make the fits."""
    return sum(sum(child.cpu_times()[:2]) for child in psutil.Process().children(recursive=True))


def evaluate_headroom(table: pd.DataFrame, metric: str) -> dict[str, float]:
    start, worker_start = time.process_time(), get_worker_cpu_seconds()
    ceiling = build(table, outcome="y", metric=metric)["ceilings"].set_index("metric").loc[metric]
    fit_seconds = get_worker_cpu_seconds() - worker_start
    seconds = {"fit_cpu": fit_seconds, "build_cpu": fit_seconds + time.process_time() - start}
    return {**ceiling[["achieved", "ceiling_high"]], **seconds}


def evaluate_skrub(table: pd.DataFrame, metric: str) -> dict[str, float]:
    from skrub import tabular_pipeline

    pipeline = tabular_pipeline("classifier" if metric == "accuracy" else "regressor")
    sizes = 0.5 ** np.arange(3, -1, -1)
    features, start = table.drop(columns="y"), time.process_time()
    with threadpool_limits(1):
        scores = [
            [
                pipeline.fit(features.iloc[rows], table.y.iloc[rows]).score(
                    features.iloc[test], table.y.iloc[test]
                )
                for rows in (train[: round(size * len(train))] for size in sizes)
            ]
            for train, test in KFold(4).split(table)
        ]
    return {"skrub": np.mean(scores, axis=0)[-1], "skrub_cpu": time.process_time() - start}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("directory", type=Path)
    parser.add_argument("tables", nargs="*", default=list(EXTERNAL_SCORES))
    parser.add_argument("--skrub", action="store_true")
    arguments = parser.parse_args()
    # The first build parses the project and starts the worker, which must not be timed.
    build(pd.DataFrame({"x": [0, 1] * 50, "y": [0, 0, 1, 1] * 25}), outcome="y")
    rows = {}
    for name in arguments.tables:
        metric, external, external_all_rows = EXTERNAL_SCORES[name]
        table = pd.read_parquet(arguments.directory / f"{name}.parquet").head(ROW_COUNT)
        rows[name] = {"external": external, "external_all_rows": external_all_rows}
        rows[name] |= evaluate_headroom(table, metric)
        if arguments.skrub:
            rows[name] |= evaluate_skrub(table, metric)
    print(pd.DataFrame(rows).T.round(3).to_string())


if __name__ == "__main__":
    main()
