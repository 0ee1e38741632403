"""F1, macro F1, Matthews correlation and cost: their thresholds, ceilings, audit and wording."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit, softmax
from sklearn.metrics import precision_recall_curve

from tests.support.builds import BuildError, build_tables
from tests.support.metric_tables import CLASS_SCORERS, COSTS

SETTINGS = {"outcome": "y", "flag": 1, "shuffles": 0, "estimators": ["logistic_regression"]}
# No result table holds the reference model's predictions by row.
REFERENCE_ROWS = """
    select outcome_id - 1 as y_true, y_pred, unnest(range(records))
    from headroom_fit_predictions join headroom_fits using (fit_id)
    join headroom_sample using (row_id) where is_reference
"""
REFERENCE_RULES = """
    select metric, unnest(rule) from headroom_decision_rules join headroom_fits using (fit_id)
    where is_reference
"""


def make_table():
    """Return a table with a rare class, and the true probabilities."""
    rng = np.random.default_rng(0)
    x = rng.normal(size=3000).round(1)
    truth = expit(1.3 * x - 2)
    return pd.DataFrame({"x": x, "y": (rng.random(3000) < truth).astype(int)}), truth


@pytest.fixture(scope="module")
def with_costs(tmp_path_factory):
    """The user's model flags at the true best threshold for the cost."""
    table, truth = make_table()
    table["own"] = (truth > 0.1).astype(int)
    test_records = tmp_path_factory.mktemp("costs") / "test.csv"
    pd.DataFrame({"x": [-2, 0.5, 2.5]}).to_csv(test_records, index=False)
    tables = "summary flagging_sweep test_predictions"
    settings = {"costs": COSTS, "predictions": "own", "test_records": test_records}
    return table, build_tables(table, tables, **SETTINGS, **settings)


def test_the_audit_equals_scikit_learn(with_costs):
    table, built = with_costs
    scores = built["model_audit"].set_index("metric").score
    for metric, scorer in CLASS_SCORERS.items():
        assert scores[metric] == pytest.approx(scorer(table.y, table.own), abs=1e-6)


def test_the_achieved_scores_equal_scikit_learns_at_the_chosen_thresholds(with_costs):
    _, built = with_costs
    rows, achieved = built.sql(REFERENCE_ROWS), built["ceilings"].set_index("metric").achieved
    thresholds = built.sql(REFERENCE_RULES).set_index("metric").flag_threshold
    for metric, scorer in CLASS_SCORERS.items():
        flags = (rows.y_pred.str[1] > thresholds[metric]).astype(int)
        assert achieved[metric] == pytest.approx(scorer(rows.y_true, flags), abs=1e-6)
    assert thresholds.cost == 0.1
    # The best threshold for F1 is half of the best F1 (Lipton, Elkan and Naryanaswamy, 2014).
    assert thresholds.f1 == pytest.approx(achieved.f1 / 2, abs=0.03)


def test_the_hindsight_bound_is_the_best_of_all_thresholds_on_the_cell_rates(with_costs):
    table, built = with_costs
    bounds = built["ceilings"].set_index("metric").hindsight_bound
    rates = table.groupby("x").y.transform("mean")
    for metric, scorer in CLASS_SCORERS.items():
        scores = [scorer(table.y, (rates >= rate).astype(int)) for rate in [*rates.unique(), 2]]
        assert bounds[metric] == pytest.approx((min if metric == "cost" else max)(scores), abs=1e-6)


def test_costs_choose_the_metric_and_are_worded_as_money(with_costs):
    table, built = with_costs
    decision, summary = built["decisions"].iloc[0], built["summary"].set_index("topic").statement
    assert (decision.metric, decision.decision) == ("cost", "collect_other_columns")
    flag_all, flag_none = 10_000 * (1 - table.y.mean()), 90_000 * table.y.mean()
    assert f"all costs {flag_all:,.0f} and flagging none {flag_none:,.0f}." in summary["cost"]
    assert "above a probability of 0.1." in summary["threshold"]
    assert "would save" in built.get_statements("option")[0]
    baseline = built["ceilings"].set_index("metric").baseline.cost
    assert 1000 * baseline == pytest.approx(min(flag_all, flag_none))


def test_the_sweep_has_every_threshold_of_the_reference_model(with_costs):
    _, built = with_costs
    rows = built.sql(REFERENCE_ROWS)
    precision, recall, thresholds = precision_recall_curve(rows.y_true, rows.y_pred.str[1])
    sweep = built.sql("from flagging_sweep where basis = 'reference' order by threshold")
    expected = np.column_stack([thresholds, precision[:-1], recall[:-1]])
    np.testing.assert_allclose(sweep[["threshold", "precision", "recall"]], expected, atol=1e-6)
    achieved = built["ceilings"].set_index("metric").achieved.cost
    assert sweep[sweep.threshold > 0.1].cost.iloc[0] == pytest.approx(achieved)


def test_the_test_predictions_use_the_threshold(with_costs):
    predictions = with_costs[1]["test_predictions"]
    assert predictions.flag_probability[1] < 0.5
    assert list(predictions.prediction) == [0, 1, 1]


def test_a_model_built_for_another_metric_is_not_told_to_keep_modelling():
    table, truth = make_table()
    table["own"] = (truth > 0.22).astype(int)
    built = build_tables(table, "summary", predictions="own", **SETTINGS)
    decision = built["decisions"].iloc[0]
    assert (decision.metric, decision.reason) == ("accuracy", "other_metric")
    statement = built["summary"].set_index("topic").statement["decision"]
    assert "set headroom_metric to balanced_accuracy or f1" in statement
    assert "cost" not in set(built["ceilings"].metric)


def test_probabilities_from_class_weights_get_a_fair_threshold():
    table, truth = make_table()
    table["own"] = 8 * truth / (8 * truth + 1 - truth)
    built = build_tables(table, "model_audit", predictions={"1": "own"}, metric="F1", **SETTINGS)
    audit = built["model_audit"].set_index("metric")
    assert audit.score.f1 == pytest.approx(audit.reference_score.f1, abs=0.01)
    assert audit.score.f1 > CLASS_SCORERS["f1"](table.y, (table.own > 0.25).astype(int)) + 0.05


def test_several_classes_get_a_rule_that_beats_the_most_probable_class():
    rng = np.random.default_rng(0)
    x = rng.normal(size=(3000, 2)).round(1)
    truth = softmax(np.column_stack([np.zeros(3000), 1.2 * x - [2, 3]]), axis=1)
    table = pd.DataFrame(x, columns=["a", "b"]).assign(y=rng.multinomial(1, truth).argmax(axis=1))
    built = build_tables(table, "ceilings", **SETTINGS)
    rows, ceilings = built.sql(REFERENCE_ROWS), built["ceilings"].set_index("metric")
    rules, probabilities = built.sql(REFERENCE_RULES).set_index("metric"), np.stack(rows.y_pred)
    cell_shares = pd.get_dummies(table.y).groupby([table.a, table.b]).transform("mean").to_numpy()
    for metric in ("macro_f1", "matthews_correlation"):
        scorer, rule = CLASS_SCORERS[metric], rules.loc[metric]
        classes = (rule.scales * (probabilities - rule.thresholds)).argmax(axis=1)
        assert ceilings.achieved[metric] == pytest.approx(scorer(rows.y_true, classes), abs=1e-3)
        assert ceilings.achieved[metric] > scorer(rows.y_true, probabilities.argmax(axis=1)) + 0.02
        assert scorer(table.y, cell_shares.argmax(axis=1)) < ceilings.hindsight_bound[metric] < 1


def test_a_forecast_agrees_with_its_own_flat_learning_curve():
    """Flipped labels limit the AUC to 0.88 at once, while the probabilities keep improving."""
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.choice(list("abcdef"), (2000, 12))).add_prefix("x")
    table["y"] = ((table.x0 < "d") ^ (rng.random(2000) < 0.12)).astype(int)
    built = build_tables(
        table, "decisions options learning_curve", outcome="y", estimators=["xgboost"]
    )
    curve = built["learning_curve"].query("metric == 'roc_auc'")
    tenfold = built["options"].query("metric == 'roc_auc' and option == 'tenfold_records'")
    assert not curve.is_rising.tail(2).any()
    assert tenfold.gain.item() < 0.01  # Converting the Brier skill's slope would give 0.03.
    assert built["decisions"].decision[0] == "collect_other_columns"


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"metric": "cost"}, "headroom_costs: give the cost of missing"),
        ({"costs": {"false_negative": 5}}, "headroom_costs: give the cost of missing"),
        ({"costs": COSTS | {"false_positive": -1}}, "give a false_positive cost above 0"),
        ({"costs": 5}, "headroom_costs: give a mapping"),
    ],
)
def test_bad_costs_are_refused(settings, message):
    with pytest.raises(BuildError, match=message):
        build_tables(make_table()[0], "settings", **SETTINGS, **settings)
