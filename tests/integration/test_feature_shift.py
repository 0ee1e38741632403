"""feature_shift, against tables whose shift is known."""

import numpy as np
import pandas as pd
import pytest
from scipy.stats import norm
from sklearn.metrics import roc_auc_score

from tests.support.builds import build_tables

ROW_COUNT, TEST_ROW_COUNT = 8000, 2000
IS_TEST = np.arange(ROW_COUNT) >= ROW_COUNT - TEST_ROW_COUNT


def make_unshifted_features(rng, row_count):
    return {
        "normal": rng.normal(size=row_count).round(3),
        "many_values": rng.integers(row_count // 8, size=row_count).astype(str) + " kinds of",
        "rare_value": np.where(rng.random(row_count) < 0.004, "rare", "usual"),
        "constant": np.ones(row_count),
        "y": rng.choice(["no", "yes"], row_count),
    }


def build_shift(table, **settings):
    built = build_tables(table, "feature_shift", outcome="y", **settings)
    return built["feature_shift"].set_index("feature")


@pytest.fixture(scope="module")
def table():
    rng = np.random.default_rng(0)

    def draw_mask(share):
        return IS_TEST & (rng.random(ROW_COUNT) < share)

    new_names = np.char.add("new ", np.arange(ROW_COUNT).astype(str))
    return pd.DataFrame(
        {
            **make_unshifted_features(rng, ROW_COUNT),
            "mean": rng.normal(0.6 * IS_TEST),
            "variance": rng.normal(0, 1 + IS_TEST),
            "missing": np.where(draw_mask(0.15), np.nan, rng.normal(size=ROW_COUNT)),
            "category": np.where(draw_mask(0.2), new_names, rng.choice(list("abc"), ROW_COUNT)),
            "binary": rng.random(ROW_COUNT) < 0.3 + 0.3 * IS_TEST,
        }
    )


@pytest.mark.parametrize("split", ["time", "test_records"])
def test_each_kind_of_shift_is_named_and_scored_as_its_best_classifier(table, split, tmp_path):
    if split == "test_records":
        table[IS_TEST].drop(columns="y").to_parquet(tmp_path / "test.parquet")
        shift = build_shift(table[~IS_TEST], test_records=tmp_path / "test.parquet")
    else:
        shift = build_shift(table.assign(year=2024 + IS_TEST), time="year")
    expected = {
        "mean": norm.cdf(0.6 / np.sqrt(2)),
        "variance": roc_auc_score(IS_TEST, table.variance.abs()),
        "missing": roc_auc_score(IS_TEST, table.missing.isna()),
        "category": roc_auc_score(IS_TEST, table.category.str.startswith("new")),
        "binary": roc_auc_score(IS_TEST, table.binary),
    }
    assert set(shift.index[shift.is_shifted]) == set(expected)
    assert shift.shift_score[list(expected)].to_dict() == pytest.approx(expected, abs=0.025)
    # Without a shift, the score of a feature with many values has a standard deviation of 0.01.
    assert list(shift.shift_score.drop(list(expected))) == pytest.approx([0.5] * 4, abs=0.04)


def test_a_random_sample_of_entities_has_no_shift_in_their_attributes():
    rng = np.random.default_rng(1)
    entities = pd.DataFrame(rng.integers(3, size=(40, 20))).add_prefix("attribute")
    table = entities.assign(entity=entities.index, is_test=entities.index < 10)
    table = table.loc[table.index.repeat(100)].assign(y=rng.integers(2, size=4000))
    shift = build_shift(table, held_out="is_test", group="entity")
    assert shift.shift_score.max() > 0.6
    assert not shift.is_shifted.any()


def test_a_significant_shift_of_counted_rows_must_also_be_material():
    counts = {
        (False, "a"): 500_000,
        (False, "b"): 500_000,
        (True, "a"): 52_000,
        (True, "b"): 48_000,
    }
    rows = [(*key, outcome, count) for key, count in counts.items() for outcome in "pq"]
    table = pd.DataFrame(rows, columns=["is_test", "x", "y", "n"])
    [row] = build_shift(table, held_out="is_test", count="n").itertuples()
    assert row.shift_score == pytest.approx(0.51, abs=0.001)
    assert row.z > 5
    assert not row.is_shifted
