"""Which records are evaluated, and that each headline figure is about them."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit
from sklearn.metrics import roc_auc_score

from tests.support.builds import build, build_tables

SETTINGS = {"outcome": "y", "estimators": ["xgboost"], "shuffles": 0}


def make_table(record_count):
    """Return five records at each time, whose outcome has the probability `p`."""
    rng = np.random.default_rng(0)
    table = pd.DataFrame(
        {"x": rng.integers(-3, 4, record_count), "t": np.arange(record_count) // 5}
    )
    table["p"] = expit(table.x)
    return table.assign(y=(rng.random(record_count) < table.p).astype(int))


@pytest.fixture(scope="module")
def built_with_reversal():
    """Return a build of counted rows whose pattern reverses in the last three of 16 years."""
    rows = [
        (x, year, y, round(1000 * expit(x * (2 * y - 1) * (1 if year < 2018 else -1))))
        for x in range(-2, 3)
        for year in range(2005, 2021)
        for y in (0, 1)
    ]
    table = pd.DataFrame(rows, columns=["x", "year", "y", "n"])
    settings = {"time": "year", "count": "n", "flag": 1, "target": {"roc_auc": 0.7}}
    latest = table[table.year >= 2018]
    return build(table, **SETTINGS, **settings), roc_auc_score(
        latest.y, -latest.x, sample_weight=latest.n
    )


def test_the_ceiling_runs_from_the_forward_score_to_the_best_score_in_the_period(
    built_with_reversal,
):
    built, best_auc = built_with_reversal
    ceiling = built["ceilings"].set_index("metric").loc["roc_auc"]
    assert ceiling.achieved == pytest.approx(1 - best_auc, abs=0.01)
    assert ceiling.random_fold_score == pytest.approx(best_auc, abs=0.01)
    assert best_auc <= ceiling.ceiling_high < best_auc + 0.02
    assert (ceiling.verdict, ceiling.reason) == ("cannot_tell", "shift")
    assert built["targets"].status[0] == "undecided"


def test_a_gap_from_drift_goes_to_retraining_and_not_to_a_better_model(built_with_reversal):
    built, _ = built_with_reversal
    gains = built["options"].query("metric == 'roc_auc'").set_index("option")
    assert gains.gain_low["retrain"] > 0.2
    assert gains.gain_high["better_model"] < 0.01
    assert built["decisions"].decision[0] == "retrain"
    assert "The score collapses in the latest periods" in built.get_answer()


def test_thresholds_are_scored_on_the_latest_records_and_cells_omit_the_time(built_with_reversal):
    built, _ = built_with_reversal
    rule = built.sql("from flagging_for_budget(0.5) where basis = 'reference'").iloc[0]
    assert rule.records == built["run"].evaluation_records[0] == 15_000
    assert len(built["cells"]) == 5
    assert 'no model that ignores "year"' in built["summary"].set_index("topic").statement.hindsight


def test_later_predictions_set_the_latest_records_and_are_audited_forward():
    table = make_table(1000)
    table["p"] = table.p.where(table.index >= 700)
    tables = "run decisions model_audit period_scores"
    built = build_tables(table, tables, **SETTINGS, time="t", predictions={1: "p"})
    run, audit = built["run"].iloc[0], built["model_audit"].set_index("metric").loc["roc_auc"]
    assert (run.evaluation, run.evaluation_records, audit.records) == ("latest_records", 300, 300)
    assert audit.score == pytest.approx(roc_auc_score(table.y[700:], table.p[700:]))
    achieved = built["headroom_ceiling_intervals"]
    assert audit.reference_score == pytest.approx(achieved.set_index("metric").achieved.roc_auc)
    assert built["decisions"].decision[0] not in ("keep_modelling", "retrain")
    scores = built["period_scores"].query("metric == 'roc_auc'").set_index(["rule", "period"]).value
    assert list(scores["own_model"].index) == [8, 9, 10]
    assert list(scores["reference"].index) == list(range(2, 11))
    assert scores["own_model"][10] == pytest.approx(roc_auc_score(table.y[900:], table.p[900:]))


@pytest.mark.parametrize(
    ("marked_rows", "expected_training_records"),
    [(slice(252, 400), 250), (slice(0, None, 4), 375)],
    ids=["a period", "a random test set"],
)
def test_with_a_time_a_marked_period_is_learned_from_earlier_records(
    marked_rows, expected_training_records
):
    table = make_table(500).assign(is_test=False)
    table.iloc[marked_rows, -1] = True
    built = build(table, "+headroom_evaluation_counts", **SETTINGS, time="t", held_out="is_test")
    counts = built["headroom_evaluation_counts"]
    assert counts.records[counts.is_evaluation].sum() == table.is_test.sum()
    assert counts.records[counts.is_training].sum() == expected_training_records


@pytest.mark.parametrize(
    ("test_outcomes", "expected_decision", "expected_text"),
    [
        ([0] * 60, "cannot_tell", "The outcome does not vary in the test set of 60 records"),
        ([0, 1], "collect_more_records", "under 50 independent records"),
    ],
    ids=["one outcome", "two records"],
)
def test_an_uninformative_test_set_gives_no_verdict(
    test_outcomes, expected_decision, expected_text
):
    test_set = pd.DataFrame({"y": test_outcomes, "is_test": True}).eval("x = 6 * y - 3")
    table = pd.concat([make_table(300)[["x", "y"]].assign(is_test=False), test_set])
    built = build_tables(table, "summary", **SETTINGS, held_out="is_test")
    assert built["decisions"].decision[0] == expected_decision
    assert expected_text in built["summary"].statement[0]


def test_a_sample_of_timestamps_keeps_its_budget_and_ignores_the_evaluation_outcomes():
    table = make_table(40_000).assign(t=np.arange(40_000))[["x", "t", "y"]]
    table["y"] *= table.t % 50 == 0
    changed = table.assign(y=table.y.mask(table.t >= 32_000, table.t % 2))
    settings = {"time": "t", "budgets": {"curve_rows": 2000}}
    original_sample, changed_sample = (
        build(records, "+headroom_sample", **SETTINGS, **settings)["headroom_sample"]
        for records in (table, changed)
    )
    # Each class has a reserve on top of the budget.
    assert 1800 < len(original_sample) < 2500
    assert original_sample.eval("records * weight").sum() == pytest.approx(40_000, rel=0.1)
    pd.testing.assert_frame_equal(
        *(
            sample.query("is_training").sort_values("row_id", ignore_index=True)
            for sample in (original_sample, changed_sample)
        )
    )
