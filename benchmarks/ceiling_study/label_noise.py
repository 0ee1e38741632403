"""Add label noise at known rates: python -m benchmarks.ceiling_study.label_noise

Moving a fraction f of the labels uniformly to the K - 1 other classes turns each probability p into
p (1 - f) + (1 - p) f / (K - 1). The argmax is unchanged, so the optimal accuracy maps likewise.
"""

from typing import Any

import duckdb
import numpy as np
import pandas as pd

from tests.support.builds import build
from tests.support.class_truths import CRASHES

RATES = [0, 0.1, 0.2, 0.4]


def compute_noisy_intervals(
    records: pd.DataFrame, rates: list[float], outcome: str, **settings: Any
) -> pd.DataFrame:
    """Return each rate's accuracy interval, and the one implied by the first rate, which is 0."""
    labels, classes = pd.factorize(records[outcome])
    rng = np.random.default_rng(0)
    rows = []
    for rate in rates:
        shift = rng.integers(1, len(classes), len(labels)) * (rng.random(len(labels)) < rate)
        flipped = records.assign(**{outcome: classes[(labels + shift) % len(classes)]})
        built = build(flipped, select="+headroom_ceilings", outcome=outcome, **settings)
        rows.append(built["headroom_ceilings"].loc[0, ["ceiling_low", "ceiling_high"]])
    intervals = pd.DataFrame(rows, index=pd.Index(rates, name="rate"), dtype=float)
    for end in ("low", "high"):
        clean_bound = intervals[f"ceiling_{end}"].iloc[0]
        intervals[f"expected_{end}"] = [
            clean_bound * (1 - rate) + (1 - clean_bound) * rate / (len(classes) - 1)
            for rate in rates
        ]
    return intervals


if __name__ == "__main__":
    print(
        compute_noisy_intervals(duckdb.read_parquet(str(CRASHES)).df(), RATES, "severity").round(4)
    )
