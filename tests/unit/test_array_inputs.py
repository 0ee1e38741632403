"""An outcome and predictions passed as arrays, with no dbt build."""

import datetime as dt

import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import LabelEncoder

from headroom.errors import InputError
from headroom.io.files.source import read_table
from headroom.io.frames.outcome import join_outcome
from headroom.io.frames.predictions import join_predictions
from headroom.io.frames.writer import write_frame

BINS = pd.cut([7, 15, 1], [0, 5, 10, 20])
OUTCOMES = {
    "intervals": BINS,
    "categorical": pd.Categorical(["b", "a", "c"], ["c", "b", "a"], ordered=True),
    "integers": [10, -1, 9],
    "floats": np.array([10, 2, 1], "float32"),
    "long_integers": pd.Series([10**21, 9 * 10**20, 5], dtype=object),
    "booleans": [True, False],
    "digits": ["10", "9", "09"],
    "strings": ["b", "É", "a", "Z", "B"],
    "dates": [dt.date(2024, 2, 1), dt.date(2023, 1, 1), dt.date(2025, 1, 1)],
    "timestamps": pd.to_datetime(["2024-02-01", "2023-01-01"]).tz_localize("Asia/Tokyo"),
    "durations": pd.to_timedelta([10, 2, -1], "min"),
    "periods": pd.PeriodIndex(["2024Q2", "2023Q4"], freq="Q"),
}


def read_texts(path):
    """Return the table as the build formats it."""
    table = read_table(str(path), "", {}, [], path.parent / "temp")
    return duckdb.sql(f"select columns(*)::varchar from {table.sql}").df()


def match_predictions(outcome, predictions, directory, **settings):
    """Return the outcome's texts, and the labels or {class: probabilities}."""
    frame, path = pd.DataFrame({"y": outcome}), directory / "frame"
    write_frame(frame, path, {})
    settings |= {"outcome": " Y", "predictions": predictions}
    joined = join_predictions(frame, path, settings)
    names = joined["predictions"]
    assert joined.get("categorical") == (None if isinstance(names, str) else ["y"])
    texts = read_texts(path)
    if isinstance(names, str):
        return list(texts.y), list(texts[names])
    return list(texts.y), {key: list(texts[name].astype(float)) for key, name in names.items()}


@pytest.mark.parametrize("kind", OUTCOMES)
def test_each_probability_column_is_matched_to_its_class(kind, tmp_path):
    outcome = pd.Series(OUTCOMES[kind])
    features = np.eye(len(outcome))
    # cross_val_predict encodes the labels first, so it takes dtypes that `fit` alone refuses.
    encoder = LabelEncoder().fit(outcome.astype(object) if kind == "durations" else outcome)
    labels = [list(encoder.classes_).index(label) for label in outcome]
    model = LogisticRegression().fit(features, labels)
    matrix = model.predict_proba(features)
    named = pd.DataFrame(matrix, columns=encoder.classes_).iloc[:, ::-1]
    own_values = {value: matrix[:, index] for index, value in enumerate(sorted(outcome))}
    texts = pd.DataFrame(own_values).rename(columns=str).iloc[:, ::-1]
    unnamed = [matrix, matrix.tolist(), pd.DataFrame(matrix), pl.DataFrame(matrix, orient="row")]
    for predictions in [
        *unnamed,
        named,
        own_values,
        pa.table(texts),
        pl.from_pandas(texts.add_prefix("p_")),
    ]:
        classes, probabilities = match_predictions(outcome, predictions, tmp_path)
        assert list(pd.DataFrame(probabilities).idxmax(axis=1)) == classes


@pytest.mark.parametrize("kind", OUTCOMES)
def test_predicted_labels_are_formatted_as_the_outcome_is(kind, tmp_path):
    outcome = pd.Series(OUTCOMES[kind])
    for labels in (outcome, outcome.to_numpy(), list(outcome)):
        classes, predicted = match_predictions(outcome, labels, tmp_path)
        assert predicted == classes


@pytest.mark.parametrize(
    ("outcome", "names", "expected"),
    [
        ([1, 10, 11], ["prediction_10", "prediction_11", "prediction_1"], ["10", "11", "1"]),
        ([0, 1], ["proba(1)", "proba(0)"], ["1", "0"]),
        ([0, 1], ["1.0", "0.0"], ["1", "0"]),
        ([-1, 1], ["p_1", "p_-1"], ["1", "-1"]),
        ([1, 2, 3], [0, 1, 2], ["1", "2", "3"]),
        ([1, 2, 3], [3, 2, 1], ["3", "2", "1"]),
        ([True, False], ["True", "False"], ["true", "false"]),
        (["no", "yes"], ["probYes", "probNo"], ["yes", "no"]),
        (["good", "very good"], ["p_very_good", "p_good"], ["very good", "good"]),
        (["a", "b", "c"], ["c", "a"], ["c", "a"]),
        (["a", "b"], ["p_c", "p_b", "p_a"], ["c", "b", "a"]),
        ([0, 1], ["prediction_10", "prediction_11"], None),
        ([1, 2], ["p_0.1", "p_0.2"], None),
        ([1, 2, 3], ["p0", "p1", "p2"], None),
        (["a", "b"], ["first", "second"], None),
        (["a", "b"], ["not_a", "not_b"], None),
        (["a", "b"], ["a", "A"], None),
    ],
)
def test_named_columns_are_matched_by_name_or_rejected(outcome, names, expected, tmp_path):
    predictions = pd.DataFrame(np.full((len(outcome), len(names)), 0.25), columns=names)
    if expected:
        assert list(match_predictions(outcome, predictions, tmp_path)[1]) == expected
    else:
        with pytest.raises(InputError, match=rf"names \({names[0]}, .*classes \({outcome[0]}, "):
            match_predictions(outcome, predictions, tmp_path)


@pytest.mark.parametrize(
    ("outcome", "name", "expected"),
    [
        (["churn", "stay"], None, "stay"),
        (["churn", "stay"], "score", "stay"),
        (["churn", "stay"], "churn_probability", "churn"),
        (["churn", "not_churn"], "p_not_churn", "not_churn"),
        ([True, False], "p_false", "false"),
        ([0, 1], "model_1", "1"),
        (["churn", "stay"], "p_not_churn", None),
        (["churned", "stayed"], "p_churn", None),
        (["churned", "stayed"], "p_stay", "stayed"),
        ([0, 1], "p_negative", None),
        ([0, 1], "fold_0", None),
        ([1, 2], 1, None),
    ],
)
def test_a_series_of_probabilities_is_matched_by_its_name(outcome, name, expected, tmp_path):
    predictions = pd.Series([0.9, 0.2], name=name)
    if expected:
        assert match_predictions(outcome, predictions, tmp_path)[1] == {expected: [0.9, 0.2]}
    else:
        with pytest.raises(InputError, match="cannot match the names"):
            match_predictions(outcome, predictions, tmp_path)


def test_probabilities_of_only_0_and_1_are_recognized_by_name(tmp_path):
    predictions = pd.Series([1.0, 0.0], name="proba_0")
    assert match_predictions([0, 1], predictions, tmp_path)[1] == {"0": [1, 0]}


@pytest.mark.parametrize("container", [pd.Series, pl.Series, pa.array])
def test_a_column_of_lists_is_a_matrix(container, tmp_path):
    predictions = container([[0.1, 0.9], [0.7, 0.3]])
    assert match_predictions(["a", "b"], predictions, tmp_path)[1] == {
        "a": [0.1, 0.7],
        "b": [0.9, 0.3],
    }
    with pytest.raises(InputError, match="the rows differ in length"):
        match_predictions(["a", "b"], container([[0.1, 0.9], [0.7]]), tmp_path)


def test_missing_values_are_no_class_and_no_prediction(tmp_path):
    predictions = [[0.1, 0.9], [0.7, 0.3], [1, 0]]
    expected = {"9.0": [0.1, 0.7, 1], "10.0": [0.9, 0.3, 0]}
    assert match_predictions([10, 9, None], predictions, tmp_path)[1] == expected
    probabilities = match_predictions(["a", "b", "a"], [0.9, None, 0], tmp_path)[1]
    assert probabilities == {"b": pytest.approx([0.9, np.nan, 0], nan_ok=True)}


@pytest.mark.parametrize(
    ("outcome", "predictions", "settings"),
    [
        ([0, 1], [1.0, 0.0], {}),
        ([0.1, 0.5, 0.7], [[0.2], [0.4], [0.9]], {}),
        ([0, 1], [0.2, 0.9], {"metric": "rmse"}),
        ([0, 1], [0.2, 0.9], {"target": {"r_squared": 0.5}}),
    ],
)
def test_numbers_that_are_not_probabilities_stay_one_column(
    outcome, predictions, settings, tmp_path
):
    predicted = match_predictions(outcome, np.array(predictions), tmp_path, **settings)[1]
    assert list(map(float, predicted)) == list(np.ravel(predictions))


FRAME = pd.DataFrame({"outcome": [5, 6, 7], "y": [1.0, None, 0.0]}, index=[9, 8, 7])


@pytest.mark.parametrize(
    ("outcome", "name", "column_count", "expected"),
    [
        (FRAME.y, "y", 2, "1.0"),
        (FRAME[["y"]], "y", 2, "1.0"),
        (FRAME.y.to_numpy(), "y", 2, "1.0"),
        ([1, None, 0], "y", 2, "1"),
        (FRAME.y * 2, "y", 2, "2.0"),
        (pl.Series("label", ["a", "b", "a"]), "label", 3, "a"),
        (pa.array([True, True, True]), "outcome_2", 3, "true"),
        (BINS, "outcome_2", 3, "(5, 10]"),
        (pd.to_timedelta([1, 2, 3], "min"), "outcome_2", 3, "60.0"),
    ],
)
def test_array_like_outcome_becomes_one_column(outcome, name, column_count, expected, tmp_path):
    write_frame(FRAME, path := tmp_path / "frame", {"outcome": outcome})
    settings = join_outcome(FRAME, path, {"outcome": outcome})
    texts = read_texts(path)
    assert (settings["outcome"], texts.shape[1], texts[name][0]) == (name, column_count, expected)
    assert settings["categorical"] == ([name] if outcome is BINS else [])


@pytest.mark.parametrize(
    ("outcome", "message"),
    [
        (pd.Series(["secret"] * 3), "the index is not the frame's"),
        (["secret"] * 2, r"the shape is \(2,\), but the frame has 3 rows"),
        (np.full((3, 2), "secret"), "give one column, not 2"),
        ({"secret", "b", "c"}, "cannot convert the values: a set"),
    ],
)
def test_bad_labels_are_rejected_without_printing_them(outcome, message, tmp_path):
    write_frame(FRAME, path := tmp_path / "frame", {})
    with pytest.raises(InputError, match=f"^outcome: {message}") as raised:
        join_outcome(FRAME, path, {"outcome": outcome})
    assert "secret" not in str(raised.value)


@pytest.mark.parametrize(
    ("transform", "expected_name"),
    [
        (np.log, "sales"),
        (lambda sales: sales > 4, "sales"),
        (lambda sales: sales.shift(-1), "outcome"),
    ],
)
def test_a_series_replaces_only_a_column_that_it_transforms(transform, expected_name, tmp_path):
    frame = pd.DataFrame({"sales": [3.0, 9.0, 1.0, 7.0, 5.0, 2.0]})
    settings = {"outcome": transform(frame.sales)}
    write_frame(frame, path := tmp_path / "frame", settings)
    assert join_outcome(frame, path, settings)["outcome"] == expected_name
    assert set(read_texts(path).columns) == {"sales", expected_name}


def test_a_categorical_of_numbers_is_a_measurement_on_request(tmp_path):
    frame = pd.DataFrame({"y": pd.Categorical([1, 2, 3])})
    for settings in ({"outcome": "y", "metric": "rmse"}, {"outcome": frame.y.astype(float)}):
        assert write_frame(frame, tmp_path / "frame", settings) == {"categorical": []}
