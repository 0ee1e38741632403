"""Print the real-table study's figures: python -m benchmarks.real_study.summarise [RESULTS]"""

import sys

import pandas as pd

from benchmarks.real_study.peer import RESULTS as PEER_RESULTS
from benchmarks.real_study.run import METRICS, RESULTS

# Chosen before any constant was tuned.
HELD_OUT_TABLES = [
    *("airline_delays", "brfss_diabetes", "credit_default_taiwan"),
    *("hotel_bookings", "skin_segmentation"),
]
# The sampling error of one external score.
SCORE_TOLERANCE = {"accuracy": 0.005, "brier_skill": 0.01, "roc_auc": 0.005}


def summarise_ceilings(runs: pd.DataFrame) -> dict[str, str]:
    runs = runs.dropna(subset="external_score")
    is_exceeded = runs.external_score - runs.metric.map(SCORE_TOLERANCE) > runs.ceiling_high
    accuracy = runs.query("metric == 'accuracy'")
    return {
        **{
            f"bound exceeded on {name}": _format_count(is_exceeded[runs.metric == name])
            for name in METRICS
        },
        "vacuous": _format_count(accuracy.ceiling_high >= 0.995),
        "where the external score is under 95%": _format_count(
            accuracy.query("external_score < 0.95").ceiling_high >= 0.995
        ),
        "median gap in accuracy": f"{(accuracy.ceiling_high - accuracy.achieved).median():.3f}",
    }


def summarise_forecasts(runs: pd.DataFrame) -> dict[str, str]:
    runs = runs.dropna(subset="external_gain")
    tolerance = runs.metric.map(SCORE_TOLERANCE)
    is_covered = runs.external_gain.between(runs.gain_low - tolerance, runs.gain_high + tolerance)
    accuracy = runs.query("metric == 'accuracy'")
    unambiguous = runs[(runs.external_gain - runs.worth).abs() > runs.worth / 2]
    return {
        **{
            f"tenfold gain covered, {name}": _format_count(is_covered[runs.metric == name])
            for name in METRICS
        },
        "its median error": _format_median_points((accuracy.gain - accuracy.external_gain).abs()),
        "that of linear extrapolation": _format_median_points(
            (accuracy.linear_gain - accuracy.external_gain).abs()
        ),
        "its median width": _format_median_points(accuracy.gain_high - accuracy.gain_low),
        "correct advice on more records": _format_count(
            (unambiguous.decision == "collect_more_records")
            == (unambiguous.external_gain > unambiguous.worth)
        ),
    }


def summarise_decisions(results: pd.DataFrame) -> dict[str, str]:
    decided = results.dropna(subset="decision")
    multi_seed = decided.groupby(["table", "size"]).filter(lambda seeds: len(seeds) > 1)
    confident_decisions = multi_seed.decision.mask(multi_seed.is_close.astype(bool))
    return {
        "cannot_tell": _format_count(decided.decision == "cannot_tell"),
        "is_close": _format_count(decided.query("seed == 0").is_close.astype(bool)),
        "seeds agree": _format_count(multi_seed.groupby(["table", "size"]).decision.nunique() == 1),
        "seeds agree, unless close": _format_count(
            confident_decisions.groupby([multi_seed.table, multi_seed["size"]]).nunique() <= 1
        ),
    }


def summarise_peer(tables: pd.DataFrame) -> dict[str, str]:
    deficit = 100 * (tables.autogluon - tables.reference)
    return {
        "points behind AutoGluon": f"{deficit.mean():.2f} on average, {deficit.max():.2f} at worst"
    }


def _format_count(is_true: pd.Series) -> str:
    return f"{is_true.sum()} of {len(is_true)}"


def _format_median_points(shares: pd.Series) -> str:
    return f"{100 * shares.median():.2f} points"


def main() -> None:
    results = pd.read_csv(sys.argv[1] if len(sys.argv) > 1 else RESULTS)
    peers, tables = pd.read_csv(PEER_RESULTS), set(results.table)
    tables |= set(peers.table)
    summary = {}
    samples = {table for table in tables if table.startswith("samples/")}
    for name, group in {
        "tuned on": tables - samples - {*HELD_OUT_TABLES},
        "held out": HELD_OUT_TABLES,
        "both": tables - samples,
        "samples": samples,
    }.items():
        runs = results[results.table.isin(group)]
        summary[name] = summarise_ceilings(runs.query("seed == 0"))
        summary[name] |= summarise_forecasts(runs.query("seed == 0")) | summarise_decisions(runs)
        if peers.table.isin(group).any():
            summary[name] |= summarise_peer(peers[peers.table.isin(group)])
    print(pd.DataFrame(summary).to_string())


if __name__ == "__main__":
    main()
