"""The mean absolute error, its percentage and RMSLE, which need fits of their own."""

import numpy as np
import pandas as pd
import pytest

from tests.support.builds import BuildError, build_tables
from tests.support.metric_tables import NUMBER_SCORERS

SETTINGS = {"outcome": "y", "shuffles": 0, "estimators": ["xgboost"]}
METRICS = MAE, MAPE, RMSLE = list(NUMBER_SCORERS)


def make_table():
    """Return a table with log-normal noise, and the best predictions for each metric."""
    rng = np.random.default_rng(0)
    x = rng.integers(6, size=3000)
    median = 100.0 * 1.5**x
    table = pd.DataFrame({"x": x, "y": median * rng.lognormal(0, 1.2, 3000)})
    return table, {MAE: median, MAPE: median * np.exp(-(1.2**2)), RMSLE: median}


@pytest.fixture(scope="module")
def audited(tmp_path_factory):
    """The user's model is the best possible for the percentage error."""
    table, best = make_table()
    table["own"] = best[MAPE]
    test_records = tmp_path_factory.mktemp("metrics") / "test.csv"
    pd.DataFrame({"x": range(6)}).to_csv(test_records, index=False)
    settings = {"metric": "mape", "target": {"mae": 1, RMSLE: 2}, "test_records": test_records}
    tables = "summary options test_predictions"
    return table, best, build_tables(table, tables, predictions="own", **SETTINGS, **settings)


def test_the_audit_equals_scikit_learn(audited):
    table, _, built = audited
    scores = built["model_audit"].set_index("metric").score
    for metric, scorer in NUMBER_SCORERS.items():
        assert scores[metric] == pytest.approx(scorer(table.y, table.own), rel=1e-6)


def test_the_reference_model_is_trained_for_each_metric(audited):
    table, best, built = audited
    ceilings = built["ceilings"].set_index("metric")
    for metric, scorer in NUMBER_SCORERS.items():
        best_score, ceiling = scorer(table.y, best[metric]), ceilings.loc[metric]
        assert ceiling.achieved == pytest.approx(best_score, rel=0.02)
        assert ceiling.ceiling_low < best_score < ceiling.ceiling_high
        assert ceiling.achieved < 0.95 * scorer(table.y, table.groupby("x").y.transform("mean"))
    assert built["targets"].set_index("metric").status.to_dict() == {
        MAE: "out_of_reach",
        RMSLE: "reached",
    }
    assert set(METRICS) <= set(built["options"].query("option == 'tenfold_records'").metric)


def test_the_baseline_and_the_hindsight_bound_are_the_best_constants(audited):
    table, _, built = audited
    ceilings = built["ceilings"].set_index("metric")
    optimisers = {
        MAE: np.median,
        MAPE: lambda y: np.quantile(y, 0.5, weights=1 / y, method="inverted_cdf"),
        RMSLE: lambda y: np.expm1(np.log1p(y).mean()),
    }
    for metric, scorer in NUMBER_SCORERS.items():
        for column, groups in {"baseline": 0 * table.x, "hindsight_bound": table.x}.items():
            expected = scorer(table.y, table.y.groupby(groups).transform(optimisers[metric]))
            assert ceilings[column][metric] == pytest.approx(expected, rel=1e-6)


def test_the_best_model_for_the_metric_is_neither_behind_nor_on_another_scale(audited):
    *_, built = audited
    decision = built["decisions"].iloc[0]
    assert (decision.metric, decision.decision) == (MAPE, "collect_other_columns")
    assert "predictions" not in set(built["findings"].kind)
    assert built["model_segments"].empty


def test_the_test_predictions_are_those_for_the_chosen_metric(audited):
    _, best, built = audited
    ratios = built["test_predictions"].prediction / np.unique(best[MAPE])
    assert 0.6 < ratios.median() < 1.6


def test_without_a_metric_a_model_of_the_median_is_said_to_lead_on_the_absolute_error(audited):
    table, best = make_table()
    built = build_tables(table.assign(own=best[MAE]), "summary", predictions="own", **SETTINGS)
    assert built["decisions"].reason[0] == "other_metric"
    statement = built["summary"].set_index("topic").statement["decision"]
    assert f"set headroom_metric to {MAE} or {MAPE} or {RMSLE}." in statement
    # Only the squared error is fitted, exactly as when the other metrics are requested.
    achieved = built["ceilings"].set_index("metric").achieved.to_dict()
    assert achieved == audited[2]["ceilings"].set_index("metric").achieved.drop(METRICS).to_dict()


@pytest.mark.parametrize(
    ("outcome", "settings", "message"),
    [
        (
            0,
            {"metric": "mape"},
            "headroom_metric: .* divides by the outcome, which is 0 in 1 record",
        ),
        (-2, {"target": {"rmsle": 1}}, "headroom_target: rmsle .* which is negative in 1 record"),
        (1, {"costs": {"false_negative": 2, "false_positive": 1}}, "headroom_costs: cost is for"),
    ],
)
def test_a_metric_that_the_outcome_does_not_allow_is_refused(outcome, settings, message):
    table = make_table()[0]
    table.loc[0, "y"] = outcome
    with pytest.raises(BuildError, match=message):
        build_tables(table, "outcome_scale", **SETTINGS, **settings)
