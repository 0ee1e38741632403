"""A user's estimator as a learner, against direct fits with scikit-learn."""

import numpy as np
import pandas as pd
import pytest
from sklearn.dummy import DummyRegressor
from sklearn.ensemble import ExtraTreesRegressor
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

from headroom.errors import InputError
from headroom.estimators.custom_inputs import CustomInputs
from headroom.estimators.custom_source import EstimatorSource, list_estimator_sources
from headroom.estimators.encoding import Column, Encoding
from headroom.estimators.sample import Sample
from headroom.estimators.training_data import FoldEncoding
from headroom.estimators.training_step import TrainingSizeStep
from headroom.io.estimators import write_estimators

RNG = np.random.default_rng(0)
FRAME = pd.DataFrame({"x": RNG.normal(size=60)})
COUNTS = RNG.integers(1, 5, 60)
NUMBERS = FRAME.x.to_numpy() + RNG.normal(size=60)
# The middle one of three classes is absent from the training rows.
CLASSES = 2 * (NUMBERS > 0)


class NanRegressor(DummyRegressor):
    def predict(self, frame):
        return np.full(len(frame), np.nan)


@pytest.fixture
def predict(tmp_path):
    def predict_cells(estimator, outcomes, frame=FRAME):
        [item] = write_estimators(estimator, tmp_path)
        [source] = list_estimator_sources({item["name"]: item["pickle"]})
        inputs = CustomInputs({source.name: source}, frame, outcome_mean=100, outcome_spread=10)
        cells, class_count = np.arange(60), 1 if outcomes is NUMBERS else 3
        train = Sample(cells, outcomes, COUNTS, np.ones(60), np.full(60, -1))
        shared = Encoding.fit([Column(cells, is_categorical=False)], custom_inputs=inputs)
        encoding, rng = FoldEncoding.fit(shared, train, class_count), np.random.default_rng(0)
        step = TrainingSizeStep(encoding, train, train, cells, class_count, rng)
        return step.predict_test(source.name)

    return predict_cells


@pytest.mark.parametrize("estimator", [LinearRegression, make_pipeline(LinearRegression())])
def test_counts_are_weights_or_repeated_rows(predict, estimator):
    expected = LinearRegression().fit(FRAME, NUMBERS, COUNTS).predict(FRAME)
    assert predict(estimator, NUMBERS)[:, 0] == pytest.approx(expected, abs=1e-4)


def test_a_number_outcome_is_in_its_own_units(predict):
    assert predict(DummyRegressor(strategy="constant", constant=105), NUMBERS) == pytest.approx(0.5)


def test_probabilities_go_to_their_classes(predict):
    expected = LogisticRegression().fit(FRAME, CLASSES, COUNTS).predict_proba(FRAME)
    probabilities = predict("sklearn.linear_model:LogisticRegression", CLASSES)
    assert probabilities == pytest.approx(np.insert(expected, 1, 0, axis=1), abs=1e-4)


def test_decision_scores_keep_their_ranking(predict):
    assert list(predict(LinearSVC(), CLASSES)[:, 2].argsort()) == list(FRAME.x.argsort())


def test_an_unseeded_estimator_is_reproducible(predict):
    forest = make_pipeline(ExtraTreesRegressor(2, max_depth=2))
    assert np.array_equal(predict(forest, NUMBERS), predict(forest, NUMBERS))


@pytest.mark.parametrize(
    ("estimator", "outcomes", "message"),
    [
        (LinearRegression(), CLASSES, '"sklearn:LinearRegression" .* no classifier'),
        (LogisticRegression(), NUMBERS, '"sklearn:LogisticRegression" failed to fit 60 rows'),
        (NanRegressor(), NUMBERS, 'NanRegressor" failed to predict: .* NaN or infinite'),
        (3, NUMBERS, '"builtins:int" could not be loaded: .* lacks `fit`'),
        ("sklearn.svm:Absent", NUMBERS, '"sklearn.svm:Absent" could not be loaded'),
    ],
)
def test_a_failure_names_the_estimator(predict, estimator, outcomes, message):
    with pytest.raises(InputError, match=message):
        predict(estimator, outcomes)


def test_instances_of_one_class_get_different_names(tmp_path):
    setting = write_estimators(["xgboost", LinearSVC(C=1), LinearSVC(C=2)], tmp_path)
    assert [item["name"] for item in setting[1:]] == ["sklearn:LinearSVC", "sklearn:LinearSVC 2"]


def test_a_module_in_the_working_directory_is_found(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path / "restores sys.path")
    (tmp_path / "own_models.py").write_text("from sklearn.svm import SVR as Model")
    source = EstimatorSource("own_models:Model", None, str(tmp_path))
    assert type(source.load_estimator()).__name__ == "SVR"
