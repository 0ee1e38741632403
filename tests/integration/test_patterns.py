"""The residual scan, against planted patterns and a direct computation of its statistic."""

import numpy as np
import pandas as pd
import pytest

from tests.support.builds import build, build_tables
from tests.support.class_tables import draw_table
from tests.support.pattern_tables import draw_pattern_table

FAST = {"estimators": ["logistic_regression"]}
HOSTILE_NAME = """<b>it's "{{ n }}"</b>"""
FORWARD_PREDICTIONS = """
    select cell_id, time_code, y_pred[1] as y_pred from {}
    inner join headroom_fits using (fit_id)
    inner join headroom_sample using (row_id)
    inner join (select vector_id, time_code from headroom_sampled_cells) using (vector_id)
    where is_reference
    order by all
"""


@pytest.fixture(scope="module")
def round_amounts(tmp_path_factory):
    table = draw_pattern_table("round_amounts", 1500, seed=0)
    records = table.records.rename(columns={"quantity": HOSTILE_NAME})
    # Two test rows that differ only in a last digit, with values that no record has.
    test_path = tmp_path_factory.mktemp("patterns") / "test.parquet"
    test_rows = records.drop(columns="y").iloc[[0, 0]].assign(x0=0.0, x1=0.0)
    test_rows.assign(**{HOSTILE_NAME: [90_010, 90_011]}).to_parquet(test_path, index=False)
    settings = {"test_records": test_path, "candidates": ["x1"], "flag": "c1", "shuffles": 0}
    return table, build(
        records, outcome="y", budgets={"pattern_terms": 360_000}, **settings, **FAST
    )


def test_a_rule_on_the_last_digit_is_named_learned_and_covered(round_amounts):
    table, built = round_amounts
    [pattern] = built["interactions"].itertuples()
    assert list(pattern.features) == [HOSTILE_NAME]
    assert pattern.derived_key in ("last_digit", "trailing_zeros")
    assert pattern.is_in_reference
    skill = built["ceilings"].set_index("metric").loc["brier_skill"]
    assert skill.ceiling_low < table.best_skill < skill.ceiling_high
    gains = built.sql("from options where option = 'better_model'").set_index("metric").gain
    assert gains["brier_skill"] > 0.05

    [statement] = built.sql(
        "from summary where topic = 'interactions' and section = 'answer'"
    ).statement
    assert f'of "{HOSTILE_NAME}"' in statement
    report = built.database.with_suffix(".html").read_text("utf-8")
    assert "Which features should you engineer?" in report
    assert "<b>it" not in report


def test_the_predictions_of_test_rows_use_the_pattern(round_amounts):
    _, built = round_amounts
    with_pattern, without_pattern = built["test_predictions"].flag_probability
    assert with_pattern - without_pattern > 0.25


def test_the_tests_over_the_budget_are_reported(round_amounts):
    _, built = round_amounts
    [message] = built.sql("from findings where message like '%pattern_terms%'").message
    # Five features, their ten pairs, and the derived keys: three, four and one of the numbers.
    assert " of 23 features, derived keys and pairs" in message


def test_the_statistic_matches_a_sum_over_pairs_of_records(round_amounts):
    _, built = round_amounts
    rows = built.sql(f"""
        select fold, (outcome_id = 1)::integer - y_pred[1] as residual, number
        from headroom_initial_predictions
        inner join headroom_fits using (fit_id)
        inner join headroom_sample using (row_id)
        inner join (select vector_id, codes from headroom_sampled_cells) using (vector_id)
        inner join headroom_feature_values as dictionary on code = codes[dictionary.feature_id]
        inner join headroom_features as features on dictionary.feature_id = features.feature_id
        where is_reference and feature = $${HOSTILE_NAME}$$
    """)
    residuals = (rows.residual - rows.groupby("fold").residual.transform("mean")).to_numpy()
    folds = rows.fold.to_numpy()
    keys = {
        "last_digit": rows.number % 10,
        "trailing_zeros": sum(rows.number % unit == 0 for unit in (10, 100, 1000)),
    }
    patterns = built["headroom_residual_patterns"]
    assert len(patterns) == 5
    for pattern in patterns.itertuples():
        is_used = folds != (-1 if pd.isna(pattern.excluded_fold) else pattern.excluded_fold)
        sums = []
        for group in rows.groupby(keys[pattern.derived_key]).indices.values():
            used = group[is_used[group]]
            is_pair = folds[used, None] < folds[used]
            terms = np.outer(residuals[used], residuals[used])[is_pair] / (len(group) + 10)
            sums.append((terms.sum(), len(terms) / (len(group) + 10), (terms**2).sum()))
        products, pair_weights, variances = np.array(sums).T
        gain = products.sum() / pair_weights.sum() / (residuals**2).mean()
        degrees = variances.sum() ** 2 / (variances**2).sum()
        ratio = 1 + products.sum() / np.sqrt(variances.sum()) * np.sqrt(2 / degrees)
        assert pattern.gain == pytest.approx(gain, rel=1e-5)
        assert pattern.z == pytest.approx(np.sqrt(degrees * (ratio - 1 - np.log(ratio))), rel=1e-5)


def test_a_hidden_checkerboard_raises_the_optimistic_bound():
    table = draw_table("hidden_pattern", 5000, seed=1)
    built = build_tables(table.records, "ceilings interactions", **FAST, **table.settings)
    assert [list(features) for features in built["interactions"].features] == [["x2", "x3"]]
    accuracy = built["ceilings"].set_index("metric").loc["accuracy"]
    assert accuracy.basis == "patterns"
    assert accuracy.achieved + 0.1 < table.best["accuracy"] < accuracy.ceiling_high < 0.92


def test_the_effects_of_entities_are_no_pattern_and_change_no_prediction():
    table = draw_pattern_table("entities", 1200, seed=0)
    built = build(
        table.records, "+headroom_interactions +headroom_fit_predictions", **FAST, **table.settings
    )
    assert built["headroom_interactions"].empty
    assert built.sql("from headroom_initial_predictions except from headroom_fit_predictions").empty


def test_a_pattern_of_the_evaluation_records_reaches_no_forward_prediction():
    """The training records have a pattern in the day. The latest ones gain one in the quantity."""
    table = draw_pattern_table("payday", 2500, seed=0)
    records = table.records[["x0", "quantity", "day", "y"]]
    is_latest = records.day > records.day.quantile(0.81)
    round_outcomes = np.where(records.quantity % 10 < 5, "c0", "c1")
    original, changed = (
        build(records.assign(y=outcomes), "+headroom_fit_predictions", **FAST, **table.settings)
        for outcomes in (records.y, records.y.mask(is_latest, round_outcomes))
    )
    patterns = changed.sql("select distinct split, derived_key from headroom_residual_patterns")
    assert set(patterns.itertuples(index=False, name=None)) == {
        ("scan", "day_of_month"),
        ("folds", "last_digit"),
    }
    initial = original.sql(FORWARD_PREDICTIONS.format("headroom_initial_predictions"))
    expected = original.sql(FORWARD_PREDICTIONS.format("headroom_fit_predictions"))
    assert (expected.y_pred - initial.y_pred).abs().max() > 0.2
    actual = changed.sql(FORWARD_PREDICTIONS.format("headroom_fit_predictions"))
    np.testing.assert_allclose(actual, expected, atol=1e-4)
