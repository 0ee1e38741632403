"""The permutation tests through dbt: exact within their budget, and close past it."""

import numpy as np
import pandas as pd
import pytest

from tests.support.builds import build_tables

TABLES = "shuffle_tests rule_scores accuracy_bounds feature_information"


def build_shuffle_tests(table, **settings):
    return build_tables(table, TABLES, outcome="y", estimators=[], **settings)


def get_tests(built):
    return built["shuffle_tests"].set_index("statistic")


def get_published_scores(built):
    bound = built["accuracy_bounds"].query("min_cell_size == 1").accuracy_bound.item()
    scores = built["rule_scores"]
    return [bound, scores.query("rule == 'cell_majority' and metric == 'accuracy'").value.item()]


def make_zipf_cells(records, signal):
    rng = np.random.default_rng(0)
    cell = np.minimum(rng.zipf(1.15, records), 10**6)
    outcome = np.where(rng.random(records) < signal, cell % 3, rng.integers(3, size=records))
    return pd.DataFrame({"cell": cell, "y": outcome})


def test_p_counts_the_shuffles_that_do_as_well():
    table = make_zipf_cells(2000, signal=0)
    built = build_shuffle_tests(table)
    tests = get_tests(built)
    assert tests.observed.tolist() == get_published_scores(built)
    for statistic, scores in built["shuffle_scores"].groupby("statistic"):
        assert sorted(scores.shuffle) == list(range(1, 1000))
        assert tests.p_value[statistic] == (1 + sum(scores.value >= scores.observed)) / 1000
    assert not tests.is_at_floor.any()

    rng = np.random.default_rng(1)
    cell = pd.factorize(table.cell)[0]
    bounds = [
        np.bincount(cell * 3 + rng.permutation(table.y), minlength=6000).reshape(-1, 3).max(1).sum()
        for _ in range(500)
    ]
    assert tests.shuffled_mean["accuracy_bound"] == pytest.approx(np.mean(bounds) / 2000, abs=0.001)


def test_with_entities_some_blank_and_time_a_signal_reaches_the_floor():
    table = make_zipf_cells(3000, signal=0.4).assign(year=np.arange(3000) // 600)
    table["person"] = [None if row % 7 == 0 else f"p{row // 3}" for row in range(3000)]
    built = build_shuffle_tests(table, group="person", time="year", shuffles=99)
    assert get_tests(built).observed.tolist() == get_published_scores(built)
    assert get_tests(built).p_value.tolist() == [0.01, 0.01]
    assert get_tests(built).is_at_floor.all()


def test_a_sample_of_cells_keeps_both_statistics_close():
    table = make_zipf_cells(300_000, signal=0.3)
    built = build_shuffle_tests(table, budgets={"shuffle_records": 60_000})
    tests = get_tests(built)
    assert tests.records["accuracy_bound"] == pytest.approx(60_000, rel=0.1)
    np.testing.assert_allclose(tests.observed, get_published_scores(built), atol=0.015)


@pytest.fixture(scope="module")
def unique_records():
    """A build in which no two records share a cell, and a number determines the class."""
    y = np.arange(1500) % 30
    table = {"a": np.linspace(0, 1, 1500), "triple": 3 * y, "y": [f"c{k}" for k in y]}
    return build_shuffle_tests(pd.DataFrame(table), shuffles=19)


def test_without_duplicate_feature_vectors_the_lookup_is_undefined(unique_records):
    tests = get_tests(unique_records)
    assert tests.loc["accuracy_bound", ["observed", "p_value"]].tolist() == [1, 1]
    assert tests.loc["held_out_accuracy", ["observed", "shuffled_mean", "p_value"]].isna().all()


def test_a_number_that_determines_the_outcome_removes_all_uncertainty(unique_records):
    best = unique_records["feature_information"].iloc[0]
    assert (best.feature, best.uncertainty_share) == ("triple", 1)
