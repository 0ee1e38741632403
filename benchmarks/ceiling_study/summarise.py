"""Print the study's tables from its results: python -m benchmarks.ceiling_study.summarise"""

import sys

import pandas as pd

from benchmarks.ceiling_study.run import RESULTS

VACUOUS_BOUND = 0.995
SMOOTH_KINDS = ["smooth_categories", "few_large_cells", "gaussians_2", "gaussians_8"]


def add_coverage_columns(results: pd.DataFrame) -> pd.DataFrame:
    """Add the derived columns that the study's targets refer to."""
    return results.assign(
        is_covered=results.best.between(results.ceiling_low, results.ceiling_high),
        gap=(results.best - results.achieved)
        * results.metric.ne("log_loss").map({True: 1, False: -1}),
        is_vacuous=results.metric.eq("accuracy") & (results.ceiling_high >= VACUOUS_BOUND),
        width=results.ceiling_high - results.ceiling_low,
        cover_hart_width=results.cover_hart_high - results.cover_hart_low,
    )


def summarise_by_kind(results: pd.DataFrame) -> pd.DataFrame:
    """Return coverage counts by generator, and median accuracy widths at 20,000+ records."""
    covered_counts = results.pivot_table("is_covered", "kind", "metric", aggfunc="sum", sort=False)
    covered_counts["is_vacuous"] = results.groupby("kind").is_vacuous.sum()
    large = results.query("metric == 'accuracy' and size >= 20_000")
    medians = large.groupby("kind")[["width", "cover_hart_width"]].median()
    return covered_counts.join(medians.map("{:.3f}".format))


def compute_targets(results: pd.DataFrame) -> dict[str, str]:
    accuracy = results.query("metric == 'accuracy'")
    smooth = accuracy[accuracy.kind.isin(SMOOTH_KINDS) & (accuracy["size"] >= 20_000)]
    largest = smooth.query("size >= 100_000")
    codes = accuracy.query("kind == 'numbered_code' and size >= 20_000")
    at_limit = results.query("verdict == 'at_the_limit'")
    room_left = results.query("verdict == 'room_left'")
    covered_counts = results.groupby(["kind", "metric"]).is_covered.sum()
    relative_width = largest.width / largest.cover_hart_width
    cover_hart_gap = largest.cover_hart_high - largest.achieved
    return {
        **{
            f"{metric} covered": _format_fraction(rows.is_covered)
            for metric, rows in results.groupby("metric")
        },
        "accuracy vacuous": _format_fraction(accuracy.is_vacuous),
        "basis": str(accuracy.basis.value_counts().to_dict()),
        "lowest coverage of a kind": f"{covered_counts.min()}, {covered_counts.idxmin()}",
        "smooth, 20,000+: half the Cover-Hart width or less": _format_fraction(
            smooth.width <= smooth.cover_hart_width / 2
        ),
        "numbered code, 20,000+: widest": f"{codes.width.max():.3f}",
        "smooth, 100,000+: width / Cover-Hart width": f"{relative_width.median():.3f}",
        "smooth, 100,000+: width / gap": f"{(largest.width / cover_hart_gap).median():.3f}",
        "at_the_limit with a gap over 0.02": _format_fraction(at_limit.gap > 0.02),
        "room_left with a gap under 0.01": _format_fraction(room_left.gap < 0.01),
    }


def _format_fraction(is_true: pd.Series) -> str:
    return f"{is_true.sum()} of {len(is_true)} ({is_true.mean():.1%})"


def main() -> None:
    results = add_coverage_columns(pd.read_csv(sys.argv[1] if len(sys.argv) > 1 else RESULTS))
    print(summarise_by_kind(results).to_string(), end="\n\n")
    for target, value in compute_targets(results).items():
        print(f"{target}: {value}")


if __name__ == "__main__":
    main()
