"""Ceiling coverage on simulated regression: python -m benchmarks.number_study.known --help"""

import shutil
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.neighbors import NearestNeighbors

from benchmarks.number_study.generators import GENERATORS, draw_table
from benchmarks.study_cli import run_study
from tests.support.builds import ENSEMBLE_LEARNERS, build

RESULTS = Path(__file__).with_name("known_results.csv")
# The method was developed on seeds below this one.
FIRST_SEED = 1000
SIZES = [2_000] * 4 + [5_000] * 3 + [20_000] * 3
SMOOTH_KINDS = ["no_signal", "linear", "friedman", "few_large_cells", "uneven_noise"]
VACUOUS_BOUND = 0.995


def estimate_delta_test_r_squared(table: pd.DataFrame) -> float:
    """Estimate noise as half the mean squared difference from the 1-NN (Pi and Peterson, 1994)."""
    features = pd.get_dummies(table.drop(columns="y")).astype(float)
    # Jitter breaks ties at random, or duplicate rows would all get the same neighbour.
    features += np.random.default_rng(0).normal(scale=1e-4, size=features.shape)
    nearest = NearestNeighbors(n_neighbors=1).fit(features).kneighbors()[1][:, 0]
    outcome = table.y.to_numpy()
    return float(1 - ((outcome - outcome[nearest]) ** 2).mean() / 2 / outcome.var())


def evaluate_table(kind: str, size: int, seed: int, fits_directory: Path | None) -> pd.DataFrame:
    table, optimal_scores = draw_table(kind, size, seed)
    cache_directory = fits_directory and fits_directory / f"{kind}_{size}_{seed}"
    built = build(
        table,
        "+headroom_ceilings",
        cache_directory,
        outcome="y",
        seed=seed,
        estimators=ENSEMBLE_LEARNERS,
    )
    rows = built["headroom_ceilings"].drop(columns="baseline")
    if not cache_directory:
        shutil.rmtree(built.database.parent)
    rows.insert(1, "best", rows.metric.map(optimal_scores))
    rows["delta_test"] = rows.metric.map({"r_squared": estimate_delta_test_r_squared(table)})
    return pd.DataFrame({"kind": kind, "size": size, "seed": seed}, rows.index).join(rows)


def print_summary(results: pd.DataFrame) -> None:
    results = results.assign(
        is_covered=results.best.between(results.ceiling_low, results.ceiling_high),
        width=results.ceiling_high - results.ceiling_low,
    )
    r_squared_rows = results.query("metric == 'r_squared'")
    large = r_squared_rows.query("size >= 20_000")
    by_kind = results.pivot_table("is_covered", "kind", "metric", aggfunc="sum", sort=False)
    by_kind["is_vacuous"] = (
        (r_squared_rows.ceiling_high >= VACUOUS_BOUND).groupby(r_squared_rows.kind).sum()
    )
    print(by_kind.join(large.groupby("kind").width.median().round(3)).to_string())
    print(f"all {len(r_squared_rows)} tables: {by_kind.sum().to_dict()}")
    smooth = large[large.kind.isin(SMOOTH_KINDS)]
    print(f"smooth, 20,000+: median width {smooth.width.median():.3f}")
    delta_test_misses = smooth[(smooth.delta_test - smooth.best).abs() > 0.05]
    ratio = (
        (delta_test_misses.ceiling_high - delta_test_misses.best)
        / (delta_test_misses.delta_test - delta_test_misses.best)
    ).abs()
    print(f"optimistic bound's error over the Delta test's: {ratio.round(2).tolist()}")


if __name__ == "__main__":
    print_summary(pd.read_csv(run_study(evaluate_table, GENERATORS, SIZES, FIRST_SEED, RESULTS)))
