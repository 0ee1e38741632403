"""Coverage of candidate columns' gains: python -m benchmarks.ceiling_study.candidates

Each table has an outcome whose log-odds are additive in a few numbers and categories. One of
those is a candidate column, beside a second candidate that has no effect.
"""

import sys
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.special import expit

from benchmarks.ceiling_study.run import FIRST_SEED
from tests.support.builds import build
from tests.support.class_tables import TRUTH_RECORDS, compute_bayes_scores

RESULTS = Path(__file__).with_name("candidate_results.csv")
TABLE_COUNT = 40
SIZES = [1_000, 2_000, 4_000, 8_000]
LEVEL_COUNT = 6  # Of the informative column; a numeric one has as many equal-width bins.


def evaluate_candidates(seed: int) -> pd.DataFrame:
    """Return the estimated and the true gain of both candidates, for each metric."""
    rng = np.random.default_rng(seed)
    size, is_category = SIZES[seed % len(SIZES)], seed // len(SIZES) % 2
    slopes, category_effects = rng.normal(0, 0.6, 3), rng.normal(0, 0.6, 5)
    effects = rng.normal(0, rng.uniform(0.4, 1.2), LEVEL_COUNT)
    effects = effects if is_category else np.sort(effects)

    x, category = rng.normal(size=(TRUTH_RECORDS, 3)), rng.integers(5, size=TRUTH_RECORDS)
    informative, noise = rng.uniform(0, LEVEL_COUNT, (2, TRUTH_RECORDS))
    base_logits = (
        x @ slopes
        + 0.5 * x[:, 0] * (category == 0)
        + category_effects[category]
        - rng.uniform(0, 1.5)
    )
    level_probabilities = expit(base_logits[:, None] + effects)
    probability = level_probabilities[np.arange(TRUTH_RECORDS), informative.astype(int)]
    optimal_scores = [
        pd.Series(compute_bayes_scores(np.column_stack([1 - p, p])))
        for p in (level_probabilities.mean(1), probability)
    ]

    records = pd.DataFrame(x[:size]).add_prefix("x").assign(kind=category[:size])
    for name, values in {"planted": informative[:size], "idle": noise[:size]}.items():
        records[name] = np.char.add("v", values.astype(int).astype(str)) if is_category else values
    records["y"] = (rng.random(size) < probability[:size]).astype(int)
    # The candidates' gains depend only on these two learners.
    settings = {"estimators": ["xgboost", "logistic_regression"], "outcome": "y", "flag": 1}
    built = build(records, "+headroom_options", candidates=["planted", "idle"], **settings)
    rows = built.sql("""
        select columns[1] as candidate, metric, gain_low, gain, gain_high from headroom_options
        where len(columns) = 1
    """)
    true_gain = rows.metric.map((optimal_scores[1] - optimal_scores[0]).abs()) * (
        rows.candidate == "planted"
    )
    return rows.assign(true_gain=true_gain, size=size, seed=seed)


if __name__ == "__main__":
    first_seed, table_count = map(int, sys.argv[1:] or (FIRST_SEED, TABLE_COUNT))
    results = pd.concat(
        map(evaluate_candidates, range(first_seed, first_seed + table_count))
    ).round(4)
    if not sys.argv[1:]:
        results.to_csv(RESULTS, index=False)
    results["is_covered"] = results.true_gain.between(results.gain_low, results.gain_high)
    print(results.pivot_table("is_covered", "metric", "candidate", aggfunc="sum"))
