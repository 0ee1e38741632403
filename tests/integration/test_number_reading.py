"""Which outcomes are measurements, how they are parsed, and which features leak them."""

import numpy as np
import pandas as pd
import pytest
from dbt.exceptions import FailFastError

from tests.support.builds import BuildError, build_tables
from tests.support.macros import resolve_is_number

RNG = np.random.default_rng(0)
AMOUNTS = RNG.integers(100, 500_000, 200) / 100


def make_table(outcomes):
    return pd.DataFrame({"x": np.arange(len(outcomes)) % 3, "y": outcomes})


@pytest.mark.parametrize(
    ("outcomes", "settings", "is_number"),
    [
        (np.arange(600) % 10 / 7, {}, False),
        (np.arange(600) % 11 / 7, {}, True),
        (np.arange(600) % 30, {}, False),
        (np.arange(599) % 30, {}, True),
        (np.arange(2000) % 51, {}, True),
        (np.arange(2000) % 51, {"categorical": ["y"]}, False),
        (np.arange(600) % 5, {"metric": "rmse"}, True),
        (np.arange(600) % 5, {"target": {"r_squared": 0.5}}, True),
        ([f"${k % 30},000" for k in range(1, 300)], {}, True),
        ([f"row {k % 30}" for k in range(300)], {}, False),
    ],
)
def test_task_type_follows_the_number_of_values(outcomes, settings, is_number):
    assert resolve_is_number(make_table(outcomes), outcome="y", **settings) is is_number


@pytest.mark.parametrize(
    ("outcomes", "settings", "message"),
    [
        (AMOUNTS, {"flag": "3"}, "headroom_flag: .*measurement.*headroom_categorical"),
        (AMOUNTS, {"metric": "accuracy"}, "headroom_metric: accuracy is for classes"),
        (AMOUNTS, {"predictions": {"1": "x"}}, "headroom_predictions: give one column"),
        (AMOUNTS, {"categorical": ["y"]}, "too many values.*is listed in headroom_categorical"),
        (["a", "b"] * 50, {"target": {"rmse": 3}}, "headroom_target: rmse is for numbers"),
        ([f"name {k}" for k in range(200)], {}, "too many values.*does not hold numbers"),
    ],
)
def test_a_setting_of_the_other_task_type_is_rejected(outcomes, settings, message):
    table = make_table(outcomes).assign(z=lambda rows: rows.index % 2)
    with pytest.raises(FailFastError, match=message):
        resolve_is_number(table, outcome="y", **settings)


def test_text_in_a_numeric_outcome_is_rejected():
    with pytest.raises(BuildError, match='"<50" is no number'):
        build_tables(make_table([*AMOUNTS.astype(str), "<50"]), "run", outcome="y")


@pytest.mark.parametrize(
    ("separator", "format_amount"),
    [
        (",", str),
        (",", '"${:,.2f}"'.format),
        (";", lambda amount: f"{amount:,.2f} €".translate(str.maketrans(",.", ".,"))),
    ],
)
def test_formatted_and_missing_amounts(tmp_path, separator, format_amount):
    rows = [
        ("x", "y", "p"),
        *((str(k % 3), format_amount(y), format_amount(y + 1)) for k, y in enumerate(AMOUNTS)),
    ]
    rows += [("9", missing, format_amount(1)) for missing in ["", "NA", "inf", "-inf", "unknown"]]
    (tmp_path / "t.csv").write_text("\n".join(map(separator.join, rows)), encoding="utf-8")
    tables = "run cells prediction_counts"
    built = build_tables(tmp_path / "t.csv", tables, outcome="y", predictions="p")
    run = built["run"].iloc[0]
    assert (run.records, run.records_left_out) == (200, 5)
    assert (run.outcome_mean, run.outcome_spread) == pytest.approx((AMOUNTS.mean(), AMOUNTS.std()))
    assert len(built["cells"]) == 3
    predictions = built["headroom_prediction_counts"]
    np.testing.assert_allclose(
        np.hstack(predictions.y_pred) - predictions.outcome_number, 1 / AMOUNTS.std()
    )


def find_leaks(table):
    built = build_tables(table, "findings", outcome="y", estimators=[], shuffles=0)
    return built["findings"].query("kind == 'leak'")


def make_features(seed=1):
    return (
        pd.DataFrame(np.random.default_rng(seed).lognormal(size=(800, 6))).add_prefix("x").round(2)
    )


@pytest.mark.parametrize(
    ("formula", "word"),
    [("x1 + x4", "sum"), ("1.2 * x1 * x4", "product"), ("x4 - x1", "difference")],
)
def test_a_total_of_two_features_is_a_leak(formula, word):
    findings = find_leaks(make_features().eval(f"y = {formula}"))
    assert findings[["feature", "other_feature", "is_urgent"]].to_numpy().tolist() == [
        ["x1", "x4", True]
    ]
    assert findings.message.item().startswith(f"The {word} of")


def test_a_copy_in_other_units_and_bins_of_the_outcome_leak_but_a_strong_cause_does_not():
    table, rng = make_features(), np.random.default_rng(2)
    table["smokes"] = rng.choice(["no", "yes"], 800)
    table["y"] = table.x0 + 6 * (table.smokes == "yes") + rng.normal(size=800)
    table["logged"] = np.log(table.y + 10)
    table["band"] = pd.qcut(table.y, 3, ["low", "middle", "high"]).astype(str)
    assert sorted(find_leaks(table).feature) == ["band", "logged"]
