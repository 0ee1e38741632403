"""Compare a peer's results with Headroom's."""

import numpy as np

from benchmarks.speed.formulas import MIN_CELL_SIZES

EXACT_QUERIES = {
    "bounds": "accuracy_bound from headroom_accuracy_bounds"
    f" where min_cell_size in {MIN_CELL_SIZES} order by min_cell_size",
    "largest mixed cells": "min(records) from headroom_largest_mixed_cells group by cell_id"
    " order by 1 desc",
    "rules": "value from headroom_rule_scores where metric = 'accuracy' order by rule",
    "held_out sweep": "flagged, true_flags from headroom_flagging_sweep where basis = 'held_out'"
    " order by 1",
    "hindsight sweep": "flagged, true_flags from headroom_flagging_sweep where basis = 'hindsight'"
    " order by 1",
    "fano": "error_floor from headroom_fano_bounds where is_bound order by estimate",
    "guessing": "accuracy from headroom_guessing_accuracy order by policy",
    "neighbours": "pairs - flag_pairs, flag_pairs from headroom_neighbour_rates order by distance",
    "observed": "observed from headroom_shuffle_tests order by statistic",
}
SHUFFLE_STANDARD_ERRORS = 4


def list_disagreements(build, results):
    """Name the results that differ beyond rounding or, for permutations, sampling error."""
    differing = [
        name
        for name, query in EXACT_QUERIES.items()
        if name in results and not is_close(results[name], build.sql(f"select {query}"))
    ]
    subsets = build["headroom_subset_information"]
    by_subset = dict(
        zip(
            subsets.features.map(tuple),
            subsets[["cells", "alone_share", "bits"]].values,
            strict=True,
        )
    )
    by_feature = build["headroom_feature_information"].set_index("feature")[["cells", "bits"]]
    for subset, (cells, alone_share, bits) in results["subsets"].items():
        if (
            subset in by_subset and not is_close([cells, alone_share, bits], by_subset[subset])
        ) or (len(subset) == 1 and not is_close([cells, bits], by_feature.loc[subset[0]])):
            differing.append(f"subset {', '.join(subset)}")

    headroom_scores = (
        build["headroom_shuffle_scores"].pivot(index="shuffle", columns="statistic").value
    )
    headroom_scores, peer_scores = (
        headroom_scores.to_numpy(float, na_value=np.nan),
        results["shuffled"],
    )
    error = headroom_scores.std(axis=0) * np.sqrt(1 / len(headroom_scores) + 1 / len(peer_scores))
    if (
        abs(headroom_scores.mean(axis=0) - peer_scores.mean(axis=0))
        > SHUFFLE_STANDARD_ERRORS * error + 1e-9
    ).any():
        differing.append("shuffled")
    return differing


def is_close(peer_values, headroom_values):
    headroom_values = (
        headroom_values.to_numpy(float, na_value=np.nan)
        if hasattr(headroom_values, "to_numpy")
        else headroom_values
    )
    peer_values, headroom_values = np.ravel(peer_values), np.ravel(headroom_values)
    return len(peer_values) == len(headroom_values) and np.allclose(
        peer_values, headroom_values, 1e-12, 1e-9, equal_nan=True
    )


def compute_score_differences(build, scores):
    """Return Headroom's score minus the peer's, in standard errors, by (estimator, metric)."""
    headroom_scores = build["headroom_estimator_scores"].query("outcome.isna()")
    headroom_scores = headroom_scores.set_index(["estimator", "metric"])
    return {
        key: (headroom_scores.value[key] - score) / headroom_scores.standard_error[key]
        for key, score in scores.items()
    }
