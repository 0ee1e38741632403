"""Ceiling coverage on simulated tables: python -m benchmarks.ceiling_study.run --help

Each special rule of the ceiling was switched off in turn. The bound then fails for these kinds:

- no bound on a sparse table where little was learned: parities and deep interactions;
- no bound on a tiny table where little was learned: tiny_checkerboard;
- no bound while learning speeds up: fine_checkerboard;
- singletons take the bound of duplicates: uneven_cells;
- the scaled Gaussian signal, and the predicted variance of duplicates' products: rare_cells;
- a separate bound for the flagged class: rare_third_class.
"""

import shutil
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.study_cli import run_study
from tests.support.builds import ENSEMBLE_LEARNERS, build
from tests.support.class_tables import draw_table
from tests.support.class_truths import TRUTHS

RESULTS = Path(__file__).with_name("results.csv")
# The method was tuned on seeds below this one.
FIRST_SEED = 2000
SIZES = [2_000] * 3 + [5_000] * 3 + [20_000] * 3 + [100_000]
MODELS = "+headroom_ceilings"


def evaluate_table(
    kind: str, size: int, seed: int, fits_directory: Path | None = None
) -> pd.DataFrame:
    """Return the ceiling interval and the true optimal score of each metric."""
    table = draw_table(kind, size, seed)
    cache_directory = fits_directory and fits_directory / f"{kind}_{size}_{seed}"
    built = build(
        table.records,
        MODELS,
        cache_directory,
        seed=seed,
        estimators=ENSEMBLE_LEARNERS,
        **table.settings,
    )
    rows = built["headroom_ceilings"].drop(columns="baseline")
    rows = rows[rows["metric"].isin(list(table.best))]
    if not cache_directory:
        shutil.rmtree(built.database.parent)
    rows.insert(1, "best", rows["metric"].map(table.best))
    is_accuracy = rows["metric"] == "accuracy"
    rows.loc[is_accuracy, ["cover_hart_low", "cover_hart_high"]] = compute_cover_hart_bounds(
        table.nearest_neighbour_error, table.classes
    )
    return pd.DataFrame({"kind": kind, "size": size, "seed": seed}, rows.index).join(rows)


def compute_cover_hart_bounds(error: float, class_count: int) -> tuple[float, float]:
    """Return the bounds on the optimal accuracy that the asymptotic 1-NN `error` implies."""
    max_error = (class_count - 1) / class_count
    return 1 - error, 1 - max_error * (1 - np.sqrt(max(0, 1 - error / max_error)))


if __name__ == "__main__":
    run_study(evaluate_table, TRUTHS, SIZES, FIRST_SEED, RESULTS)
