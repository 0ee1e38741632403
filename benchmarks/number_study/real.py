"""Ceilings of real regression tables: python -m benchmarks.number_study.real DIRECTORY --help

The directory is that of benchmarks.real_study.run, whose yardsticks.csv also has r_squared.
"""

import argparse
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.real_study.run import RESULTS_QUERY, TRAINING_SHARE, build_sample

RESULTS = Path(__file__).with_name("real_results.csv")
SIZES = [1_000, 8_000]
HELD_OUT_TABLES = ["ailerons", "bike_sharing_hourly"]  # Not seen while the method was developed.
SCORE_TOLERANCE = 0.01  # The sampling error of one external score.


def evaluate_run(
    directory: Path, table: str, size: int, curve: pd.DataFrame, fits_directory: Path | None
) -> pd.DataFrame:
    """Return Headroom's results and the external model's, interpolated in log training size."""
    row = (
        build_sample(directory, table, size, 0, fits_directory, metric="r_squared")
        .sql(RESULTS_QUERY)
        .query("metric == 'r_squared'")
    )
    sizes = np.log(np.array([1, 10]) * TRAINING_SHARE * size)
    same_size_score, tenfold_score = np.interp(
        sizes, np.log(curve.training_records), curve.r_squared, right=np.nan
    )
    external = {
        "external_same_size": same_size_score,
        "external_score": curve.r_squared.iloc[-1],
        "external_gain": tenfold_score - same_size_score,
    }
    return pd.DataFrame({"table": table, "size": size}, row.index).join(row.assign(**external))


def summarise_runs(runs: pd.DataFrame) -> dict[str, str]:
    forecast = runs.dropna(subset="external_gain")
    is_covered = forecast.external_gain.between(
        forecast.gain_low - SCORE_TOLERANCE, forecast.gain_high + SCORE_TOLERANCE
    )
    is_vacuous = runs.ceiling_high >= 0.995
    unsaturated = is_vacuous[runs.external_score < 0.95]
    score_difference = runs.achieved - runs.external_same_size
    return {
        "bound exceeded": f"{(runs.external_score > runs.ceiling_high).sum()} of {len(runs)}",
        "vacuous": f"{is_vacuous.sum()} of {len(runs)}",
        "perfect": f"{(runs.ceiling_high >= 1).sum()} of {len(runs)}",
        "with an external score under 0.95": f"{unsaturated.sum()} of {len(unsaturated)}",
        "median gap": f"{(runs.ceiling_high - runs.achieved).median():.3f}",
        "achieved minus the external score": f"{score_difference.mean():+.4f}",
        "tenfold gain covered": f"{is_covered.sum()} of {len(is_covered)}",
    }


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("directory", type=Path)
    parser.add_argument("--results", type=Path, default=RESULTS)
    parser.add_argument("--fits", type=Path, help="cache directory for the fits")
    parser.add_argument("--tables", nargs="+")
    arguments = parser.parse_args()
    external_scores = pd.read_csv(arguments.directory / "yardsticks.csv").dropna(subset="r_squared")
    runs = pd.concat(
        evaluate_run(arguments.directory, table, size, curve, arguments.fits)
        for table, curve in external_scores.groupby("table")
        for size in SIZES
        if table in (arguments.tables or [table])
    )
    runs.round(4).to_csv(arguments.results, index=False)
    is_held_out = runs.table.isin(HELD_OUT_TABLES)
    groups = {"development": runs[~is_held_out], "held out": runs[is_held_out], "all": runs}
    print(pd.DataFrame({name: summarise_runs(group) for name, group in groups.items()}).to_string())


if __name__ == "__main__":
    main()
