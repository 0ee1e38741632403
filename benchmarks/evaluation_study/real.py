"""Real tables with a time column, against an external LightGBM model.

    python -m benchmarks.evaluation_study.real DIRECTORY [TABLE ...]

DIRECTORY holds TABLE.parquet, with the columns `date` and `y`. Each table is built with default
settings through the Python call, once with `time="date"` and once without.
"""

import argparse
import time
from pathlib import Path

import pandas as pd

import headroom

RESULTS = Path(__file__).with_name("real_results.csv")
# The metric, and the external model's scores on the latest fifth: trained once, and retrained
# before each quarter of that fifth. Each is one run, and is good to about 0.01.
EXTERNAL_SCORES = {
    "store_sales": ("r_squared", 0.908, 0.963),
    "bank_calls": ("roc_auc", 0.648, 0.723),
    "road_traffic": ("r_squared", 0.947, 0.951),
    "hotel_arrivals": ("roc_auc", 0.891, 0.903),
}


def evaluate_table(path: Path) -> pd.DataFrame:
    metric, trained_once, retrained = EXTERNAL_SCORES[path.stem]
    seconds = {}
    for time_column in (None, "date"):
        start = time.perf_counter()
        results = headroom.analyse(path, "y", time=time_column, metric=metric, progress=False)
        seconds[time_column] = time.perf_counter() - start
    row = results.sql(f"""
        select achieved, gain as retrain_gain, random_fold_score, ceiling_high, decision
        from ceilings
        inner join decisions using (metric)
        left join (from options where option = 'retrain') using (metric)
        where metric = '{metric}'
    """)
    keys = {"table": path.stem, "metric": metric, "external": trained_once}
    return pd.DataFrame(keys | {"external_retrained": retrained}, row.index).join(
        row.assign(seconds=seconds["date"], time_ratio=seconds["date"] / seconds[None])
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("directory", type=Path)
    parser.add_argument("tables", nargs="*", default=list(EXTERNAL_SCORES))
    parser.add_argument("--results", type=Path, default=RESULTS)
    arguments = parser.parse_args()
    # The first call starts the worker, which must not count toward a ratio.
    headroom.analyse(pd.DataFrame({"x": [0, 1] * 50, "y": [0, 0, 1, 1] * 25}), "y", progress=False)
    rows = [evaluate_table(arguments.directory / f"{name}.parquet") for name in arguments.tables]
    results = pd.concat(rows).round(4)
    results.to_csv(arguments.results, index=False)
    print(results.to_string(index=False))


if __name__ == "__main__":
    main()
