"""Run Headroom on samples of real tables: python -m benchmarks.real_study.run DIRECTORY --help

The directory holds TABLE.parquet with its rows in random order, index.csv (table, kind, outcome),
and an external model's scores in yardsticks.csv (table, training_records, accuracy, brier_skill,
roc_auc). Its subdirectory samples holds the first 8,000 records of further tables, with the outcome
in y, and their scores in yardsticks.json.
"""

import argparse
import json
from collections.abc import Iterator
from pathlib import Path

import duckdb
import numpy as np
import pandas as pd

from tests.support.builds import ENSEMBLE_LEARNERS, Build, build

RESULTS = Path(__file__).with_name("results.csv")
SIZES = [2_000, 8_000, 20_000]
# An external model needs this multiple of Headroom's records to be able to refute a ceiling.
MIN_SIZE_RATIO = 1.7
TRAINING_SHARE = 0.75  # of four folds
METRICS = ["accuracy", "brier_skill", "roc_auc"]
MODELS = " ".join(
    f"+headroom_{name}" for name in ("decisions", "options", "ceilings", "learning_curve", "cells")
)
RESULTS_QUERY = """
    select
        metric, achieved, ceiling_high, basis, reason, gain_low, options.gain, gain_high,
        log2(10) * (select avg(gain) from (
            from headroom_learning_curve as curve
            where curve.metric = ceilings.metric and outcome is null order by records desc limit 2
        )) as linear_gain,
        decision, is_close, worth
    from headroom_ceilings as ceilings
    join (from headroom_options where option = 'tenfold_records') as options using (metric)
    left join (select metric, decision, is_close, worth from headroom_decisions) using (metric)
"""
# Acknowledge all data checks, so that no decision is check_the_data.
CHECKED = ["leak", "entity", "duplicates", "left_out", "drift"]


def iter_runs(directory: Path) -> Iterator[tuple[str, int]]:
    largest = read_external_scores(directory).groupby("table").training_records.max()
    for size in SIZES:
        for table in largest.index[largest >= MIN_SIZE_RATIO * size]:
            if size <= count_records(directory, table):
                yield table, size


def count_records(directory: Path, table: str) -> int:
    return len(duckdb.read_parquet(str(directory / f"{table}.parquet")))


def read_external_scores(directory: Path) -> pd.DataFrame:
    samples = json.loads((directory / "samples" / "yardsticks.json").read_text())
    sample_scores = pd.DataFrame(
        {"table": f"samples/{name}", "training_records": int(size), **scores}
        for name, sample in samples.items()
        if sample["task"] == "classification"
        for size, scores in sample["pop"].items()
    ).rename(columns={"acc": "accuracy", "bs": "brier_skill", "auc": "roc_auc"})
    scores = pd.concat([pd.read_csv(directory / "yardsticks.csv"), sample_scores])
    return scores.dropna(subset="accuracy")


def build_sample(
    directory: Path, table: str, size: int, seed: int, fits_directory: Path | None, **settings
) -> Build:
    """Build on the first `size` records of `table`."""
    return build(
        duckdb.read_parquet(str(directory / f"{table}.parquet")).limit(size).df(),
        select=MODELS,
        cache_directory=fits_directory and fits_directory / f"{table}_{size}_{seed}",
        outcome=pd.read_csv(directory / "index.csv", index_col="table").outcome.get(table, "y"),
        seed=seed,
        estimators=ENSEMBLE_LEARNERS,
        checked=CHECKED,
        **settings,
    )


def evaluate_run(
    directory: Path, table: str, size: int, seed: int, fits_directory: Path | None
) -> pd.DataFrame:
    """Return a row per metric, with the external model's best score and its tenfold gain."""
    rows = (
        build_sample(directory, table, size, seed, fits_directory)
        .sql(RESULTS_QUERY)
        .set_index("metric")
    )
    scores = (
        read_external_scores(directory)
        .query("table == @table")
        .set_index("training_records")[METRICS]
    )
    rows["external_score"] = scores.loc[scores.index.max()]
    before, after = scores.reindex(np.array([1, 10]) * TRAINING_SHARE * size).to_numpy()
    rows["external_gain"] = pd.Series(after - before, METRICS)
    return pd.concat({(table, size, seed): rows.loc[METRICS]}, names=["table", "size", "seed"])


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, epilog="Runs already in the results file are skipped."
    )
    parser.add_argument("directory", type=Path)
    parser.add_argument("--results", type=Path, default=RESULTS)
    parser.add_argument("--fits", type=Path, help="cache directory for the fits")
    parser.add_argument("--tables", nargs="+")
    parser.add_argument("--sizes", nargs="+", type=int, default=SIZES)
    parser.add_argument("--seeds", nargs="+", type=int, default=[0])
    arguments = parser.parse_args()
    path = arguments.results
    completed = set(pd.read_csv(path, index_col=[0, 1, 2]).index) if path.exists() else set()
    for seed in arguments.seeds:
        for table, size in iter_runs(arguments.directory):
            is_selected = size in arguments.sizes and table in (arguments.tables or [table])
            if is_selected and (table, size, seed) not in completed:
                rows = evaluate_run(arguments.directory, table, size, seed, arguments.fits)
                rows.round(4).to_csv(path, mode="a", header=not path.exists())
                print(f"{table}: {size:,} records, seed {seed}", flush=True)


if __name__ == "__main__":
    main()
