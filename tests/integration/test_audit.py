"""The audit of the user's own model."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit
from sklearn import metrics

from tests.support.builds import build_tables

SETTINGS = {"outcome": "y", "flag": "yes", "shuffles": 0, "estimators": []}
ALL_ADVICE = "model_audit model_segments summary"


@pytest.fixture(scope="module")
def records():
    """`truth` is each record's probability of "yes"."""
    rng = np.random.default_rng(1)
    table = pd.DataFrame({name: rng.choice(list("pqrs"), 20_000) for name in "abc"})
    table["truth"] = 0.15 + 0.65 * table.a.isin(["p", "q"]) + 0.1 * (table.b == "p")
    table["y"] = np.where(rng.random(len(table)) < table.truth, "yes", "no")
    return table


def build_audit(records, y_pred, tables, **settings):
    """Build `tables` with `y_pred` as the user's predictions: labels or probabilities of "yes"."""
    table = records.drop(columns="truth").assign(own=y_pred)
    predictions = {"yes": "own"} if table.own.dtype.kind == "f" else "own"
    return build_tables(table, tables, **SETTINGS | {"predictions": predictions} | settings)


def test_a_perfect_model_has_no_headroom_and_no_weak_segment(records):
    target = {"accuracy": 0.9, "roc_auc": 0.7, "brier_skill": 0.43}
    built = build_audit(records, records.truth, ALL_ADVICE, target=target, estimators=["xgboost"])
    scores = built["model_audit"].set_index("metric")
    is_yes, truth = records.y == "yes", records.truth
    expected = [
        metrics.accuracy_score(is_yes, truth > 0.5),
        metrics.balanced_accuracy_score(is_yes, truth > is_yes.mean()),
        1 - metrics.brier_score_loss(is_yes, truth) / np.var(is_yes),
        metrics.roc_auc_score(is_yes, truth),
        metrics.average_precision_score(is_yes, truth),
        is_yes[truth == truth.max()].mean() * 0.1 / is_yes.mean(),
        metrics.log_loss(is_yes, truth),
    ]
    np.testing.assert_allclose(scores.score[: len(expected)], expected, atol=1e-6)
    assert (scores.headroom_low == 0).all()
    assert (scores.completeness > 0.95).all()
    assert built["model_segments"].empty
    assert "predictions" not in set(built["findings"].kind)
    assert list(built["decisions"].decision) == ["collect_other_columns"]
    assert list(built["targets"].status) == ["out_of_reach", "undecided", "reached"]
    assert built.get_answer().startswith("Look for other columns. Nothing tried here helps")
    assert "model_segments is empty" in built.get_statements("audit")[1]


def test_a_model_that_fails_in_one_segment_has_that_segment_listed_once(records):
    is_broken = (records.a == "p") & (records.c == "s")
    y_pred = np.where((records.truth > 0.5) & ~is_broken, "yes", "no")
    table = records.assign(same_as_c=records.c)
    built = build_audit(
        table, y_pred, ALL_ADVICE, target={"accuracy": 0.81}, estimators=["xgboost"]
    )
    accuracy = built["model_audit"].set_index("metric").loc["accuracy"]
    assert accuracy.headroom_low < 0.65 / 16 < accuracy.headroom_high
    assert list(built["model_audit"].metric) == [
        *("accuracy", "balanced_accuracy", "f1", "macro_f1", "matthews_correlation")
    ]
    worst = built["model_segments"].iloc[0]
    assert (worst.segment, worst.records) == ('a is "p" and c is "s"', is_broken.sum())
    assert worst.model_loss == pytest.approx((records.y[is_broken] == "yes").mean())
    assert built["model_segments"].records.is_unique
    assert built["decisions"].reason[0] == "own_model_behind"
    [opening], [target] = built.get_statements("decision"), built.get_statements("target")
    assert opening.startswith("Keep modelling.")
    assert "is reachable: your model falls short" in target


@pytest.fixture(scope="module")
def noisy_labels(records):
    """Predictions of a boolean outcome, given as 0 and 1, with 10% of them flipped."""
    y_true = records.y == "yes"
    is_flipped = np.random.default_rng(2).random(len(records)) < 0.1
    y_pred = ((records.truth > 0.5) ^ is_flipped).astype(int)
    built = build_audit(records.assign(y=y_true), y_pred, "model_audit model_segments", flag=True)
    return y_true, y_pred, built


def test_a_model_that_is_worse_everywhere_has_no_weak_segment(noisy_labels):
    *_, built = noisy_labels
    assert built["model_audit"].is_behind.tolist() == [True] * 5
    assert built["model_segments"].empty


def test_ones_and_zeros_are_true_and_false(noisy_labels):
    y_true, y_pred, built = noisy_labels
    assert built["model_audit"].score[0] == (y_pred == y_true).mean()


def test_true_probabilities_on_the_hardest_records_of_a_rare_class_are_not_behind(records):
    truth = np.where(records.b == "p", 0.1 + 0.1 * (records.a == "p"), 0.01)
    is_yes = np.random.default_rng(3).random(len(truth)) < truth
    rare = records.assign(y=np.where(is_yes, "yes", "no"))
    y_pred = pd.Series(truth).where(records.b == "p")
    scores = build_audit(rare, y_pred, "model_audit")["model_audit"]
    assert len(scores) == 10
    assert not (scores.is_behind | scores.beats_ceiling).any()


def test_classes_that_the_audited_records_or_the_table_lack_raise_no_finding(records):
    table = records.assign(y=records.y.mask(records.index < 8, "other"), none=0.0)
    y_pred = 0.99 * records.truth.where(records.index >= 10_000)
    columns = {"yes": "own", "no": "no", "other": "none", "unknown": "rest"}
    built = build_audit(
        table.assign(no=0.99 - y_pred, rest=0.01), y_pred, "findings", predictions=columns
    )
    assert "predictions" not in set(built["findings"].kind)
    assert not built["model_audit"].is_behind.any()


@pytest.mark.parametrize(
    ("make_predictions", "checked", "expected_text"),
    [
        (lambda table: (table.y == "yes") * 1.0, ["predictions"], "must use other information"),
        (lambda table: 1 - table.truth, [], "the other class"),
        (lambda table: np.maximum(table.truth, 1 - table.truth), [], "confidence"),
    ],
)
def test_mistaken_predictions_are_named_and_reach_no_target(
    records, make_predictions, checked, expected_text
):
    settings = {"target": {"accuracy": 0.95}, "checked": checked}
    built = build_audit(records, make_predictions(records), "findings targets", **settings)
    finding = built["findings"].query("kind == 'predictions'").squeeze()
    assert expected_text in finding.message
    assert not finding.is_urgent
    assert list(built["targets"].status) == ["out_of_reach"]


def test_predictions_that_beat_the_ceiling_stop_the_decision_until_they_are_checked():
    """No learner or derived key finds a rule on the remainder of a division by 7."""
    rng = np.random.default_rng(0)
    table = pd.DataFrame({"x": rng.normal(size=1500), "amount": rng.integers(100, 90_000, 1500)})
    table["truth"] = expit(-2.5 + 1.5 * table.x + 6 * (table.amount % 7 < 2))
    table["y"] = np.where(rng.random(len(table)) < table.truth, "yes", "no")
    settings = {"target": {"roc_auc": 0.85}, "estimators": ["logistic_regression"]}
    unchecked, checked = (
        build_audit(table, table.truth, "summary ceilings", checked=names, **settings)
        for names in ([], ["predictions"])
    )
    assert unchecked["ceilings"].set_index("metric").ceiling_high["roc_auc"] < 0.85
    assert unchecked["decisions"].decision.item() == "check_the_data"
    assert unchecked["targets"].status.item() == "undecided"
    summary = " ".join(unchecked["summary"].statement)
    assert 'list "predictions" in headroom_checked' in summary
    assert "a model that had not seen these records?" in summary
    assert "undecided until you have checked" in summary

    assert checked["decisions"].decision.item() != "check_the_data"
    assert checked["targets"].status.item() == "reached"
    assert "predictions" not in set(checked["findings"].kind)
    ceiling = checked["ceilings"].set_index("metric").ceiling_high["roc_auc"]
    assert metrics.roc_auc_score(table.y == "yes", table.truth) < ceiling < 1
