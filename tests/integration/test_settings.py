"""Settings are honoured, and wrong ones get a short message that names the var."""

import numpy as np
import pandas as pd
import pytest
from dbt.exceptions import FailFastError

from tests.support.builds import BuildError, build, build_tables
from tests.support.macros import resolve_is_number

COUNTS = "+headroom_counts +headroom_prediction_counts"
TABLE = pd.DataFrame(
    {
        "Colour": ["red", "blue", "green"] * 20,
        "Size": [1, 2, 3, 4] * 15,
        "Weight": np.linspace(0.5, 9.5, 60),
        "Same": "x",
        "Sold": ["yes", "no", "no", "maybe", "no", "yes"] * 10,
        "Late": np.arange(60) > 50,
    }
)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"outcome": None}, "headroom_outcome: name the column"),
        ({"exclude": ["Shape"]}, 'headroom_exclude: there is no column "Shape".*Colour, Size'),
        ({"features": ["Sold"]}, "headroom_features: .* cannot be a feature"),
        ({"features": ["Size"], "exclude": ["size"]}, "headroom_features: .* 0 features"),
        ({"group": "Sold"}, "headroom_group: .* already used for headroom_outcome"),
        ({"estimators": ["svm"]}, "headroom_estimators: .*svm.* xgboost"),
        ({"shuffles": -1}, "headroom_shuffles: give a whole number"),
        ({"seed": "1; drop table x"}, "headroom_seed: give a whole number"),
        ({"target": {"accuracy": 90}}, "headroom_target: give a score from 0 to 1"),
        ({"target": {"log_loss": -1}}, "headroom_target: give a score from 0 up"),
        ({"metric": "f2"}, "headroom_metric: .*f2.* average_precision"),
        ({"worth": 0}, "headroom_worth: give a gain above 0 and up to 1"),
        ({"flag_share": 10}, "headroom_flag_share: give a share"),
        ({"candidates": ["Sold"]}, "headroom_candidates: .* already used for headroom_outcome"),
        ({"target": 0.9}, "headroom_target: give a mapping"),
        ({"checked": ["leek"]}, 'headroom_checked: "leek" is neither .* leak, entity'),
        ({"flag": "never"}, "headroom_flag: .* maybe, no, yes"),
        ({"count": "Weight"}, "headroom_count: .* is not a count"),
        ({"outcome": "Same"}, "headroom_outcome: every record has the same"),
        ({"predictions": {"yes": None}}, 'headroom_predictions: the class "yes" has no column'),
    ],
)
def test_an_invalid_setting_is_named(settings, message):
    with pytest.raises(FailFastError, match=message):
        resolve_is_number(TABLE, **{"outcome": "Sold", **settings})


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"outcomes": "Sold"}, "headroom_outcomes: no such setting"),
        ({"outcome": "Price"}, "Colour, Size, Weight, Same, Sold"),
        ({"held_out": "Colour"}, "headroom_held_out: .* must be true or false"),
        ({"group": "Same"}, "headroom_group: .* same for every record"),
        ({"group": "Colour", "held_out": "Late"}, "headroom_held_out: .* every entity"),
        ({"time": "Colour"}, "headroom_time: .* must hold dates or numbers"),
        ({"predictions": "Colour"}, "headroom_predictions: .* is not a class"),
        ({"predictions": {"yes": "Weight"}}, "headroom_predictions: .* is not a probability"),
    ],
)
def test_an_invalid_setting_stops_the_build_with_a_short_message(settings, message):
    with pytest.raises(BuildError, match=message) as error:
        build(TABLE, COUNTS, **{"outcome": "Sold", **settings})
    assert "Traceback" not in str(error.value)
    assert len(str(error.value).strip().splitlines()) <= 12


@pytest.mark.parametrize(
    ("table", "message"),
    [
        (TABLE.head(0), "has no record"),
        (pd.DataFrame(np.eye(2, 501)).add_prefix("x").assign(Sold=[1, 2]), "1 to 500"),
    ],
)
def test_an_empty_or_too_wide_table_is_rejected(table, message):
    with pytest.raises(FailFastError, match=message):
        resolve_is_number(table, outcome="Sold")


def test_a_table_with_only_an_identifier_is_rejected():
    with pytest.raises(BuildError, match="row identifier"):
        build_tables(pd.DataFrame({"id": range(60), "y": TABLE.Sold}), "run", outcome="y")


def test_counts_that_add_up_past_the_limit_are_rejected():
    table = pd.DataFrame({"x": 1, "y": ["a"] * 11_999 + ["b"], "n": 10**15})
    with pytest.raises(FailFastError, match=r"headroom_count: .* add up to more than 10\^18"):
        resolve_is_number(table, outcome="y", count="n")


def test_names_match_whatever_their_case_and_outer_spaces():
    built = build_tables(
        TABLE,
        "run feature_information",
        outcome=" SOLD ",
        features=["colour", "SIZE ", "weight"],
        exclude="Weight",
        categorical=["size"],
        flag=True,  # how YAML reads a bare yes
    )
    run = built["run"].iloc[0]
    assert (run.outcome, run.flag, list(run.features)) == ("Sold", "yes", ["Colour", "Size"])
    assert set(built["feature_information"].kind) == {"category"}


def test_special_characters_in_names_and_values_stay_text():
    # With this budget the values also pass through enum definitions.
    settings = {"estimators": ["logistic_regression"], "budgets": {"text_rows": 1}, "shuffles": 19}
    names = ['a"b', "it's", "{{ 1 / 0 }}", "select", "records", "c1", "p1", "x\\", "-- ;", "é,%s"]
    values = ["'); drop table run; --", "{% if %}", '"', "<b>", "%d {}"]
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.choice(values, (200, len(names))), columns=names)
    built = build(table, outcome="{{ 1 / 0 }}", flag="{% if %}", exclude=["it's"], **settings)
    run = built["run"].iloc[0]
    assert (run.outcome, run.flag) == ("{{ 1 / 0 }}", "{% if %}")
    assert set(run.features) == set(names) - {"{{ 1 / 0 }}", "it's"}
    assert set(run.classes) == set(values)
    assert {cell['a"b'] for cell in built["cells"].features} == set(values)


def test_predictions_for_one_class_of_two_give_both():
    table = pd.DataFrame({"x": list("aabb"), "y": [0, 1, 0, 1], "p": [0.25, 0.75, None, 0.4]})
    built = build(table, "+headroom_prediction_counts", outcome="y", predictions={1: "P"})
    rows = built.sql("from headroom_prediction_counts order by cell_id, outcome_id")
    np.testing.assert_allclose(list(rows.y_pred), [[0.75, 0.25], [0.25, 0.75], [0.6, 0.4]])
    assert list(rows.predicted_id) == [1, 2, 1]
