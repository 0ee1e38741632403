"""Ceilings against published scores: python -m benchmarks.real_study.published DIRECTORY --help

The directory is that of benchmarks.real_study.run, with published.csv (table, metric, best_score,
gain_over_default_xgboost).
"""

import argparse
from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from benchmarks.real_study.run import build_sample, count_records

RESULTS = Path(__file__).with_name("published_results.csv")
SIZES = [2_000, 8_000]
SEEDS = range(5)
# The sampling error of a published score, which is from one fold.
SCORE_TOLERANCE, RELATIVE_RMSE_TOLERANCE = 0.01, 0.03
MAX_SMALL_TABLE_RECORDS, SMALL_TABLE_FACTOR = 1_100, 3
RESULTS_QUERY = """
    select
        metric, achieved, if(metric = 'rmse', ceiling_low, ceiling_high) as optimistic_bound, basis,
        gain_high as model_gain_high
    from headroom_ceilings
    join (from headroom_options where option = 'better_model') using (metric)
"""


def iter_runs(directory: Path, published: pd.DataFrame) -> Iterator[tuple[str, int, int]]:
    """Yield each table, size and seed. A table with a published gain is also run whole."""
    for table, gain in published.gain_over_default_xgboost.items():
        record_count = count_records(directory, table)
        runs = {(min(size, record_count), seed) for size in SIZES for seed in SEEDS}
        if pd.notna(gain):
            runs.add((record_count, 0))
        yield from ((table, size, seed) for size, seed in sorted(runs))


def evaluate_run(
    directory: Path, published: pd.Series, size: int, seed: int, fits_directory: Path | None
) -> pd.DataFrame:
    table = str(published.name)
    rows = build_sample(directory, table, size, seed, fits_directory).sql(RESULTS_QUERY)
    row = rows[rows.metric == published.metric].assign(
        record_count=count_records(directory, table),
        best_score=published.best_score,
        published_gain=published.gain_over_default_xgboost,
    )
    return pd.DataFrame({"table": table, "size": size, "seed": seed}, row.index).join(row)


def print_summary(runs: pd.DataFrame) -> None:
    is_loss = runs.metric == "rmse"
    lead = (runs.best_score - runs.optimistic_bound) * is_loss.map({True: -1, False: 1})
    tolerance = (RELATIVE_RMSE_TOLERANCE * runs.best_score).where(is_loss, SCORE_TOLERANCE)
    tolerance[runs.record_count <= MAX_SMALL_TABLE_RECORDS] *= SMALL_TABLE_FACTOR
    runs = runs.assign(is_exceeded=lead > 0, is_clearly_exceeded=lead > tolerance, runs=1)
    counts = runs[runs["size"] <= max(SIZES)].groupby(["table", "size"])
    counts = counts[["runs", "is_exceeded", "is_clearly_exceeded"]].sum()
    print(counts.to_string(), counts.sum().to_string(), sep="\n")
    whole = runs.query("size == record_count and seed == 0").dropna(subset="published_gain")
    columns = ["table", "achieved", "optimistic_bound", "published_gain", "model_gain_high"]
    print(whole[columns].to_string())
    covered_count = (whole.published_gain <= whole.model_gain_high).sum()
    print(f"published gain covered: {covered_count} of {len(whole)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("directory", type=Path)
    parser.add_argument("--results", type=Path, default=RESULTS)
    parser.add_argument("--fits", type=Path, help="cache directory for the fits")
    arguments = parser.parse_args()
    published = pd.read_csv(arguments.directory / "published.csv", index_col="table")
    runs = pd.concat(
        evaluate_run(arguments.directory, published.loc[table], size, seed, arguments.fits)
        for table, size, seed in iter_runs(arguments.directory, published)
    )
    runs.round(4).to_csv(arguments.results, index=False)
    print_summary(runs)


if __name__ == "__main__":
    main()
