"""The estimator scores, the learning curve and the scores by period, through dbt."""

import os
import subprocess
import sys
from concurrent.futures.process import BrokenProcessPool
from dataclasses import replace
from functools import cache

import duckdb
import numpy as np
import pandas as pd
import pytest
from sklearn import metrics
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_predict

from headroom.estimators import process_pool
from headroom.estimators.dataset_loader import DatasetLoader
from headroom.estimators.fit_plan import FitPlan, run_fits
from headroom.estimators.process_pool import acquire_process_pool, start_process_pool
from headroom.model_settings import Settings
from tests.support.builds import PROJECT, build_tables

TABLES = "estimator_scores learning_curve period_scores"
LEARNERS = ["logistic_regression", "decision_tree", "random_forest", "xgboost", "neural_network"]
RECORD_COUNT = 4000


def make_additive_table(record_count):
    """Return three classes with additive log-odds over four features, and the Bayes accuracy."""
    rng = np.random.default_rng(0)
    codes = rng.integers(4, size=(record_count, 4))
    odds = np.exp(sum(rng.normal(size=(4, 3))[column] for column in codes.T))
    probabilities = odds / odds.sum(axis=1, keepdims=True)
    table = pd.DataFrame(np.array(list("pqrs"))[codes], columns=list("abcd"))
    table["y"] = np.array(list("xyz"))[rng.multinomial(1, probabilities).argmax(axis=1)]
    return table, probabilities.max(axis=1).mean()


def compute_sklearn_scores(y_true, probabilities):
    y_pred = probabilities.argmax(axis=1)
    one_hot = np.eye(probabilities.shape[1])[y_true]
    return {
        "accuracy": metrics.accuracy_score(y_true, y_pred),
        "balanced_accuracy": metrics.balanced_accuracy_score(y_true, y_pred),
        "brier_skill": metrics.r2_score(one_hot, probabilities, multioutput="variance_weighted"),
        "log_loss": metrics.log_loss(y_true, probabilities),
        "f1": metrics.f1_score(y_true == 0, y_pred == 0),
        "macro_f1": metrics.f1_score(y_true, y_pred, average="macro"),
        "matthews_correlation": metrics.matthews_corrcoef(y_true, y_pred),
    }


def get_overall_scores(built, estimator):
    scores = built["estimator_scores"]
    return scores[(scores.estimator == estimator) & scores.outcome.isna()].set_index("metric")


def predict_cell_majority(table, year):
    """Return the classes of `year`, and smoothed cell frequencies from the years before it."""
    table = table.assign(cell=table.a + table.b + table.c + table.d)
    train, test = table[table.year < year], table[table.year == year]
    counts = pd.crosstab(train.cell, train.y).reindex(test.cell, fill_value=0)
    smoothed = (counts + train.y.value_counts(normalize=True)).to_numpy()
    return pd.factorize(test.y, sort=True)[0], smoothed / smoothed.sum(axis=1, keepdims=True)


@pytest.fixture(scope="module")
def built():
    table, _ = make_additive_table(RECORD_COUNT)
    return build_tables(table, TABLES, outcome="y", estimators=LEARNERS)


@pytest.fixture(scope="module")
def drifting_table():
    """Five years of 1,000 records. The classes are rotated in the last year."""
    table = make_additive_table(5000)[0].assign(year=np.arange(5000) // 1000 + 1)
    table.loc[table.year == 5, "y"] = table.y.map({"x": "y", "y": "z", "z": "x"})
    return table


@pytest.fixture(scope="module")
def built_with_time(drifting_table):
    settings = {"outcome": "y", "time": "year", "flag": "x", "estimators": ["xgboost"]}
    return build_tables(drifting_table, TABLES, **settings)


def test_logistic_regression_scores_as_in_scikit_learn(built):
    table, _ = make_additive_table(RECORD_COUNT)
    y_true = pd.factorize(table.y, sort=True)[0]
    features = pd.get_dummies(table.drop(columns="y"))
    probabilities = cross_val_predict(
        LogisticRegression(), features, y_true, cv=4, method="predict_proba"
    )
    expected = compute_sklearn_scores(y_true, probabilities)
    actual = get_overall_scores(built, "logistic_regression").value[list(expected)]
    assert actual.to_dict() == pytest.approx(expected, abs=0.01)


@pytest.mark.parametrize("learner", LEARNERS)
def test_each_learner_nears_the_bayes_accuracy_with_a_binomial_error(built, learner):
    accuracy = get_overall_scores(built, learner).loc["accuracy"]
    assert accuracy.value == pytest.approx(make_additive_table(RECORD_COUNT)[1], abs=0.03)
    binomial_error = np.sqrt(accuracy.value * (1 - accuracy.value) / RECORD_COUNT)
    assert accuracy.standard_error == pytest.approx(binomial_error, rel=0.3)


def test_class_recalls_average_to_the_accuracies(built):
    recalls = built["estimator_scores"].query("estimator == 'xgboost' and metric == 'recall'")
    class_counts = make_additive_table(RECORD_COUNT)[0].y.value_counts()
    assert recalls.set_index("outcome").records.to_dict() == class_counts.to_dict()
    scores = get_overall_scores(built, "xgboost").value
    assert recalls.value.mean() == pytest.approx(scores["balanced_accuracy"])
    assert np.average(recalls.value, weights=recalls.records) == pytest.approx(scores["accuracy"])


def test_the_baseline_predicts_the_majority_class(built):
    scores = get_overall_scores(built, "majority_baseline").value
    frequencies = make_additive_table(RECORD_COUNT)[0].y.value_counts(normalize=True)
    assert scores["accuracy"] == frequencies.max()
    assert scores["balanced_accuracy"] == pytest.approx(1 / 3)
    assert scores["matthews_correlation"] == 0


def test_the_curve_doubles_up_to_all_training_records_and_flattens(built):
    curve = built["learning_curve"].query("metric == 'brier_skill' and outcome.isna()")
    assert curve.records.max() == pytest.approx(0.75 * 0.9 * RECORD_COUNT, rel=0.02)
    np.testing.assert_allclose(curve.share, 0.5 ** np.arange(3, -1, -1), rtol=0.1)
    np.testing.assert_allclose(curve.gain[1:], np.diff(curve.value))
    assert curve.gain_standard_error.iloc[-1] < curve.standard_error.iloc[-1] / 2
    assert curve.is_rising.iloc[1]
    assert curve.gain.iloc[-1] < curve.gain.iloc[1] / 2


def test_predictions_do_not_depend_on_thread_count(built):
    with duckdb.connect(built.database, read_only=True) as connection:

        def get_tables(names):
            return [connection.table(f"main_headroom_work.headroom_{name}") for name in names]

        plan = FitPlan(*get_tables(["fits", "splits", "test_rows"]), class_count=3)
        inputs = get_tables(["sample", "sampled_cells", "features", "columns", "values"])
        outcome_scale, stored_settings = get_tables(["outcome_scale", "settings"])
        loader = DatasetLoader(*inputs, False, pytest.fail, outcome_scale, estimator_sources=[])
        settings = replace(Settings.read(stored_settings), thread_count=2)
        [expected] = get_tables(["initial_predictions"])
        assert run_fits(connection, plan, loader, settings).fetchall() == expected.fetchall()


def test_a_time_split_trains_on_earlier_records_only(built_with_time):
    latest = get_overall_scores(built_with_time, "xgboost").loc["accuracy"]
    assert latest.records == 1000
    assert latest.value < 0.3
    scores = built_with_time["period_scores"].query("rule == 'xgboost' and metric == 'accuracy'")
    is_accurate = scores.set_index("period").value > 0.5
    assert is_accurate.to_dict() == {2: True, 3: True, 4: True, 5: False}


@pytest.mark.parametrize("year", range(2, 6))
def test_class_metrics_equal_those_of_scikit_learn(built_with_time, drifting_table, year):
    expected = compute_sklearn_scores(*predict_cell_majority(drifting_table, year))
    scores = built_with_time["period_scores"].set_index(["period", "rule", "metric"]).value
    actual = scores[year, "cell_majority"][list(expected)]
    assert actual.to_dict() == pytest.approx(expected, abs=1e-6)


def test_ranking_metrics_match_scikit_learn_and_errors_the_bootstrap(
    built_with_time, drifting_table
):
    y_true, probabilities = predict_cell_majority(drifting_table, year=4)
    rng = np.random.default_rng(0)

    def compute_ranking_scores(indices):
        is_flag = y_true[indices] == 0
        # The noise breaks ties at random.
        y_score = probabilities[indices, 0] + 1e-12 * rng.random(len(indices))
        return {
            "roc_auc": metrics.roc_auc_score(is_flag, y_score),
            "average_precision": metrics.average_precision_score(is_flag, y_score),
            "recall_at_share": is_flag[np.argsort(y_score)[-100:]].sum() / is_flag.sum(),
        }

    scores = built_with_time["period_scores"].query("period == 4 and rule == 'cell_majority'")
    scores = scores.set_index("metric")
    expected = pd.DataFrame([compute_ranking_scores(np.arange(1000)) for _ in range(20)]).mean()
    assert scores.value[expected.index].to_dict() == pytest.approx(expected.to_dict(), abs=0.003)
    bootstrap_scores = pd.DataFrame(
        compute_sklearn_scores(y_true[indices], probabilities[indices])
        | compute_ranking_scores(indices)
        for indices in rng.integers(1000, size=(80, 1000))
    )
    expected_errors = bootstrap_scores.std().to_dict()
    assert scores.standard_error.to_dict() == pytest.approx(expected_errors, rel=0.35)


def test_a_group_split_prevents_memorising_random_labels():
    rng = np.random.default_rng(2)
    people = pd.DataFrame(rng.normal(size=(400, 3)), columns=list("abc"))
    people = people.assign(y=rng.integers(2, size=400), person=range(400))
    learners = ["decision_tree", "xgboost"]
    table = people.loc[people.index.repeat(9)]
    built = build_tables(table, TABLES, outcome="y", group="person", estimators=learners)
    for learner in learners:
        accuracy = get_overall_scores(built, learner).loc["accuracy"]
        assert accuracy.value == pytest.approx(0.5, abs=0.08)
        assert accuracy.standard_error == pytest.approx(0.5 / np.sqrt(400), rel=0.3)
    curve = built["learning_curve"].query("metric == 'brier_skill'")
    assert curve.value.max() < 0.05
    assert not curve.is_rising.any()


def test_a_sample_over_budget_keeps_a_rare_class_and_is_reported():
    rng = np.random.default_rng(3)
    table = pd.DataFrame({"x": rng.normal(size=40_000), "y": np.arange(40_000) < 100})
    settings = {
        "outcome": "y",
        "estimators": ["xgboost"],
        "shuffles": 0,
        "budgets": {"estimator_records": 1000, "curve_rows": 4000},
    }
    built = build_tables(table, f"{TABLES} findings", **settings)
    scores = get_overall_scores(built, "xgboost")
    assert scores.value["balanced_accuracy"] == pytest.approx(0.5, abs=0.02)
    assert scores.value["accuracy"] == pytest.approx(0.9975, abs=0.002)
    assert scores.training_records.max() < 1000
    # One fold is scored. Its 25 or so rare records give a standard error of about 0.06 in ROC AUC.
    assert scores.standard_error["roc_auc"] < 0.09
    assert built["learning_curve"].records.max() == pytest.approx(0.75 * 0.9 * 4100, rel=0.06)
    messages = built["findings"].query("kind == 'sampled'").message
    assert messages.str.contains("estimators were compared after learning from a random").any()
    assert messages.str.contains(r"sample of cells, holding [34],\d{3} of the 40,000 records").any()


def test_ten_records_and_a_singleton_class_build_without_warnings(capfd, recwarn, monkeypatch):
    # A new process pool, since the workers of an earlier one write to another test's capture.
    monkeypatch.setattr(process_pool, "_get_pool", cache(process_pool._get_pool.__wrapped__))
    table = pd.DataFrame({"a": list("pppqqqrrrs"), "y": list("xxxyyyxxyz")})
    scores = build_tables(table, "estimator_scores", outcome="y")["estimator_scores"]
    singleton_recalls = scores.query("metric == 'recall' and outcome == 'z'")
    assert singleton_recalls.value.tolist() == [0] * 6
    assert singleton_recalls.standard_error.isna().all()
    assert "Warning" not in capfd.readouterr().err
    assert not [warning for warning in recwarn if "sklearn" in warning.filename]


def test_a_broken_process_pool_is_replaced():
    with pytest.raises(BrokenProcessPool):
        start_process_pool(1).submit(os._exit, 1).result()
    with acquire_process_pool(1) as pool:
        assert pool.submit(int, "7").result() == 7


def test_without_estimators_tables_are_empty_and_no_learning_library_is_imported():
    script = f"""
import sys
from tests.support.builds import build_tables
built = build_tables("seeds/headroom_ten_records.csv", "{TABLES}", outcome="outcome", estimators=[])
assert all(built[name].empty for name in {TABLES.split()})
assert not {{"sklearn", "xgboost"}} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", script], cwd=PROJECT, check=True)
