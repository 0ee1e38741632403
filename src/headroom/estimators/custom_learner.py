"""Fit a user's scikit-learn estimator as one of the learners."""

import io
from collections.abc import Iterator
from contextlib import chdir, contextmanager, redirect_stdout
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import scipy
import sklearn
from sklearn.utils.validation import has_fit_parameter

from headroom.arrays import Floats, Integers
from headroom.estimators.custom_inputs import CustomInputs
from headroom.estimators.custom_source import report_failure
from headroom.estimators.neural_network import sample_rows_by_weight
from headroom.estimators.training_data import FeatureMatrices, Predictor, TrainingData

# Without `sample_weight`, a row is repeated for each of its records, up to the larger of these.
MAX_REPEATED_ROWS, MAX_MEAN_REPEATS = 10_000, 4
# CatBoost must be told which columns are not numbers, and allows no missing value in them.
COLUMN_PARAMETERS = {"cat_features": "category", "text_features": "str"}
FRAME_ADVICE = (
    "It gets a data frame that can hold categories, text and missing values. "
    "If it needs them encoded, put it in a Pipeline."
)


def fit_custom_estimator(name: str, inputs: CustomInputs, data: TrainingData) -> Predictor:
    """Fit the estimator `name` on the feature values, with a number outcome in its own units."""
    model, train = inputs.sources[name].load_estimator(), data.train
    parameters: dict[str, Any] = {
        parameter: columns
        for parameter, dtype in COLUMN_PARAMETERS.items()
        if has_fit_parameter(model, parameter)
        and (columns := [c for c, kind in inputs.frame.dtypes.items() if str(kind) == dtype])
    }
    filled_columns = [column for columns in parameters.values() for column in columns]

    def build_frame(cell_indices: Integers) -> Any:
        frame = inputs.frame.iloc[cell_indices].reset_index(drop=True)
        for column in filled_columns:
            frame[column] = frame[column].astype("str").fillna("")
        return frame

    # Rows are sorted by cell, which would bias an estimator's own validation split.
    rng = np.random.default_rng(data.seed)
    rows: Integers = rng.permutation(len(train))
    if (train.sample_weights != 1).any():
        if has_fit_parameter(model, "sample_weight"):
            parameters["sample_weight"] = train.sample_weights[rows]
        else:
            max_rows = max(MAX_REPEATED_ROWS, MAX_MEAN_REPEATS * len(train))
            row_count = min(train.total_record_count, max_rows)
            rows = sample_rows_by_weight(train.sample_weights, row_count, rng)
    outcomes = train.outcomes[rows]
    outcomes = inputs.convert_to_units(outcomes) if data.is_regression else outcomes
    with _isolate_estimator(name, f"failed to fit {len(rows):,} rows", FRAME_ADVICE):
        _set_missing_seeds(model, data.seed)
        model.fit(build_frame(train.cell_indices[rows]), outcomes, **parameters)

    def predict(features: FeatureMatrices) -> Floats:
        frame = build_frame(features.cell_indices)
        with _isolate_estimator(name, "failed to predict"):
            if data.is_regression:
                predictions = inputs.standardize_outcomes(_predict_numbers(model, frame))
            else:
                predictions = _predict_probabilities(model, frame, data.class_count)
            if predictions.shape != (len(frame), data.class_count):
                raise ValueError(f"{len(frame)} rows gave an array of shape {predictions.shape}")
            if not np.isfinite(predictions).all():
                raise ValueError("a prediction is NaN or infinite")
        return predictions

    return predict


def _predict_numbers(model: Any, frame: Any) -> Floats:
    if hasattr(model, "predict_proba"):
        raise TypeError("it is a classifier, and the outcome is a number")
    return np.asarray(model.predict(frame), float).reshape(-1, 1)


def _predict_probabilities(model: Any, frame: Any, class_count: int) -> Floats:
    """Return the best that `model` offers: probabilities, the softmax of scores, or its classes."""
    classes = np.asarray(getattr(model, "classes_", range(class_count)), int)
    if hasattr(model, "predict_proba"):
        columns = np.asarray(model.predict_proba(frame), float)
    elif hasattr(model, "decision_function"):
        scores = np.asarray(model.decision_function(frame), float)
        scores = np.column_stack([np.zeros(len(scores)), scores]) if scores.ndim == 1 else scores
        columns = scipy.special.softmax(scores, axis=1)
    elif hasattr(model, "classes_"):
        columns = np.reshape(model.predict(frame), (-1, 1)) == classes
    else:
        raise TypeError("it is no classifier, and the outcome is classes")
    if columns.shape[1:] != classes.shape or (columns < 0).any():
        raise ValueError(f"expected a probability for each of {len(classes)} classes")
    probabilities = np.zeros((len(columns), class_count))
    probabilities[:, classes] = columns / columns.sum(axis=1, keepdims=True)
    return probabilities


def _set_missing_seeds(model: Any, seed: int) -> None:
    """Set each `random_state` that is None, in nested estimators too."""
    parameters = model.get_params() if hasattr(model, "get_params") else {}
    unset = [key for key, value in parameters.items() if value is None]
    if seeds := {key: seed for key in unset if key.split("__")[-1] == "random_state"}:
        model.set_params(**seeds)


@contextmanager
def _isolate_estimator(name: str, problem: str, advice: str = "") -> Iterator[None]:
    """Restore the input checks that the worker turns off, and discard log lines and log files."""
    with (
        TemporaryDirectory(prefix="headroom-") as directory,
        chdir(directory),
        redirect_stdout(io.StringIO()),
        sklearn.config_context(assume_finite=False, skip_parameter_validation=False),
        report_failure(name, problem, advice),
    ):
        yield
