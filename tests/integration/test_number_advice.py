"""The scores, ceiling, audit and advice for a number outcome, on tables with known truths."""

import re

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import mean_absolute_error, r2_score, root_mean_squared_error

from tests.support.builds import build_tables

UNIT = 1e-7  # detects any assumption that an RMSE is near 1
NOISE = 0.5


@pytest.fixture(scope="module")
def audited():
    """The user's model is the true mean, except in one shop."""
    rng = np.random.default_rng(0)
    table = pd.DataFrame({"x": rng.normal(size=3000), "shop": rng.choice(list("abcd"), 3000)})
    table["extra"] = rng.integers(2, size=3000)
    mean = table.x + (table.shop == "a")
    table["y"] = UNIT * (
        mean + NOISE * np.sqrt(0.5) * (2 * table.extra - 1 + rng.normal(size=3000))
    )
    table["own"] = UNIT * table.x
    settings = {"predictions": "own", "candidates": ["extra"], "metric": "rmse"}
    tables = "summary options learning_curve estimator_scores"
    target = {"rmse": 0.2 * UNIT, "r_squared": 0.7}
    return table, build_tables(table, tables, outcome="y", shuffles=0, target=target, **settings)


def test_the_reference_scores_equal_scikit_learns(audited):
    """No result table holds the reference model's predictions, so this reads work tables."""
    table, built = audited
    rows = built.sql(
        "select outcome_number as y_true, y_pred[1] as y_pred from headroom_fit_predictions"
        " join headroom_fits using (fit_id) join headroom_sample using (row_id) where is_reference"
    ) * table.y.std(ddof=0)
    scorers = (mean_absolute_error, r2_score, root_mean_squared_error)
    expected = [scorer(rows.y_true, rows.y_pred) for scorer in scorers]
    np.testing.assert_allclose(built["learning_curve"].query("is_last").value, expected, rtol=1e-6)


def test_the_reference_scores_agree_with_each_other_and_with_normal_errors(audited):
    table, built = audited
    scores = built["learning_curve"].query("is_last").set_index("metric")
    rmse = scores.value.rmse
    assert rmse / UNIT == pytest.approx(NOISE, rel=0.05)
    assert scores.value.r_squared == pytest.approx(1 - rmse**2 / table.y.var(ddof=0))
    assert scores.value.mean_absolute_error / rmse == pytest.approx(np.sqrt(2 / np.pi), rel=0.06)
    # With normal errors, the RMSE has a relative standard error of 1 / sqrt(2 n).
    assert scores.standard_error.rmse / rmse == pytest.approx(1 / np.sqrt(6000), rel=0.25)
    assert set(built["estimator_scores"].estimator) == {
        *("linear_regression", "decision_tree", "random_forest"),
        *("xgboost", "neural_network", "mean_baseline"),
    }


def test_the_ceiling_is_narrow_contains_the_bayes_score_and_its_two_metrics_agree(audited):
    table, built = audited
    ceilings = built["ceilings"].set_index("metric")
    skill, error = ceilings.loc["r_squared"], ceilings.loc["rmse"]
    assert len(ceilings) == 2
    assert error.ceiling_low < NOISE * UNIT < error.ceiling_high
    assert skill.ceiling_low < 1 - NOISE**2 / (1 + 3 / 16 + NOISE**2) < skill.ceiling_high < 0.88
    assert error.baseline == pytest.approx(table.y.std(ddof=0), rel=1e-8, abs=0)
    assert 1 - (error.ceiling_low / error.baseline) ** 2 == pytest.approx(
        skill.ceiling_high, abs=0.005
    )


def test_the_audit_finds_the_missed_shop(audited):
    table, built = audited
    audit = built["model_audit"].set_index("metric")
    expected = [r2_score(table.y, table.own), root_mean_squared_error(table.y, table.own)]
    np.testing.assert_allclose(audit.score, expected, rtol=1e-8)
    assert audit.is_behind.all()
    worst, shop = built["model_segments"].iloc[0], table.query("shop == 'a'")
    assert (worst.segment, worst.loss) == ('shop is "a"', "rmse")
    assert worst.model_loss / root_mean_squared_error(shop.y, shop.own) == pytest.approx(1)


def test_the_advice_is_in_the_outcomes_units(audited):
    _, built = audited
    decision = built["decisions"].iloc[0]
    assert (decision.metric, decision.decision) == ("rmse", "keep_modelling")
    assert decision.worth / UNIT == pytest.approx(0.02 * NOISE, rel=0.05)
    options = (
        built["options"].query("metric == 'rmse'").set_index("option")[["gain_low", "gain_high"]]
    )
    low, high = (options / UNIT).T.to_numpy()
    expected_gains = {
        "better_model": np.sqrt(0.5) - NOISE,
        "candidate_columns": NOISE * (1 - np.sqrt(0.5)),
    }
    for option, gain in expected_gains.items():
        index = options.index.get_loc(option)
        assert low[index] - 0.01 < gain < high[index] + 0.01
    assert built["targets"].status.tolist() == ["reached", "out_of_reach"]
    assert built["summary"].statement.notna().all()
    assert "an RMSE of 0.00000007" in built.get_answer()
    assert "heavy_tails" not in set(built["findings"].kind)


def test_large_cells_are_subsampled_and_heavy_tails_are_reported():
    rng = np.random.default_rng(1)
    table = pd.DataFrame({"x": rng.choice(4, 20_000, p=[0.7, 0.2, 0.09, 0.01])})
    table["y"] = 3 * table.x + rng.lognormal(sigma=1.2, size=20_000)
    table["own"] = np.log(table.y).groupby(table.x).transform("mean").where(table.index < 300)
    settings = {"budgets": {"curve_rows": 4000}, "predictions": "own"}
    built = build_tables(
        table, "summary", outcome="y", estimators=["xgboost"], shuffles=9, **settings
    )
    sampled = built["findings"].query("kind == 'sampled'").message.str.cat()
    sample_size = re.search(r"holding ([\d,]+) of the 20,000 records", sampled)[1]
    assert int(sample_size.replace(",", "")) < 4_500
    skill = built["ceilings"].set_index("metric").loc["r_squared"]
    assert skill.ceiling_low < skill.hindsight_bound < skill.ceiling_high
    assert built["model_audit"].records.tolist() == [300, 300]
    messages = built["findings"].set_index("kind").message
    assert "make half of the squared error" in messages["heavy_tails"]
    assert "another scale" in messages["predictions"]


def test_constant_held_out_outcomes_leave_r_squared_and_its_permutation_test_undefined():
    table = pd.DataFrame({"x": np.arange(400) % 4, "held": np.arange(400) >= 300})
    table["y"] = np.where(table.held, 1, table.x + np.random.default_rng(0).normal(size=400))
    built = build_tables(table, "summary", outcome="y", estimators=[], shuffles=9, held_out="held")
    assert "shuffles" not in set(built["summary"].topic)
    assert built["summary"].statement[0].startswith("Cannot tell. The outcome does not vary")


def test_entities_inflate_r_squared_until_they_are_the_group():
    rng = np.random.default_rng(2)
    patient = np.repeat(np.arange(100), 12)
    table = pd.DataFrame({"patient_id": [f"p{k}" for k in patient], "x": rng.normal(size=1200)})
    table["y"] = rng.normal(size=100)[patient] + 0.3 * rng.normal(size=1200)
    settings = {"outcome": "y", "estimators": ["xgboost"], "shuffles": 99}
    ungrouped = build_tables(table, "findings decisions", **settings)
    message = ungrouped["findings"].query("kind == 'entity'").message.item()
    random_split_score, separated_split_score = map(float, re.findall(r"-?\d+\.\d+", message))
    assert separated_split_score < 0.1 < 0.7 < random_split_score
    assert ungrouped["decisions"].decision.item() == "check_the_data"
    table["x"] = (table.x > 0) + 2 * (patient % 5)
    grouped = build_tables(table, "ceilings shuffle_tests", group="patient_id", **settings)
    assert grouped["ceilings"].ceiling_low[0] < 0
    assert (grouped["shuffle_tests"].p_value > 0.05).all()
