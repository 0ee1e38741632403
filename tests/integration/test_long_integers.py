"""Integers past 2^53 stay apart as feature values and as class labels."""

import numpy as np
import pandas as pd

from tests.support.builds import build_tables


def test_long_integer_features_and_labels_stay_apart_in_the_fits():
    rng = np.random.default_rng(0)
    text_offsets, bigint_offsets = rng.integers(0, 2, (2, 400))
    labels = [str(10**20 + int(offset)) for offset in text_offsets + bigint_offsets]
    table = pd.DataFrame(
        {
            "text": [str(10**20 + int(offset)) for offset in text_offsets],
            "bigint": 2**53 + bigint_offsets,
            "y": labels,
            "predicted": labels,
        }
    )
    settings = {"predictions": "predicted", "flag": 10**20 + 1, "estimators": ["xgboost"]}
    built = build_tables(table, "run estimator_scores model_audit", outcome="y", **settings)
    assert built["run"].flag.item() == str(10**20 + 1)
    assert built["model_audit"].query("metric == 'accuracy'").score.item() == 1
    scores = built["estimator_scores"].query("metric == 'accuracy'")
    assert scores.set_index("estimator").value["xgboost"] == 1
