"""The encoding, the learners and their ensemble, without dbt."""

import gc
import subprocess
import sys
import weakref

import numpy as np
import pandas as pd
import pytest

from headroom.estimators.code_pairs import derive_pair_columns
from headroom.estimators.encoding import (
    MAX_SPARSE_ONE_HOT_COLUMNS,
    Column,
    Encoding,
    derive_columns,
)
from headroom.estimators.ensemble_weights import fit_ensemble_weights
from headroom.estimators.feature_table import FeatureTable
from headroom.estimators.learners import LEARNERS
from headroom.estimators.learning_curve import Fit, fit_learning_curve
from headroom.estimators.sample import Sample
from headroom.estimators.target_encoding import is_high_cardinality_nominal


def derive_feature(kind, numbers, is_time=False):
    """Return the columns of one feature whose code i has the value `numbers[i]`."""
    values = pd.DataFrame({"number": numbers, "records": 1})
    return derive_columns(np.arange(len(numbers))[:, None], [(kind, values)], is_time)


def encode_feature(kind, numbers):
    return Encoding.fit(derive_feature(kind, numbers))


def make_features(encoding):
    cell_indices = np.arange(encoding.cell_count)
    return FeatureTable(encoding.columns, cell_indices, np.zeros_like(cell_indices))


def make_sample(outcome, cell=None, record_counts=1, cluster=-1):
    cell = np.arange(len(outcome)) if cell is None else cell
    return Sample(*np.broadcast_arrays(cell, outcome.astype(int), record_counts, 1.0, cluster))


def fit_and_predict(encoding, train, cells, learner, class_count=2, ensemble_learners=()):
    fits, rng = [Fit(1, learner, 0)], np.random.default_rng(0)
    features = make_features(encoding)
    curve = fit_learning_curve(features, train, cells, class_count, fits, ensemble_learners, rng)
    return next(curve)[2]


def test_numbers_keep_their_order_and_missing_values_get_an_indicator():
    encoding = encode_feature("number", [np.nan, -np.inf, 1e300, 2e300, 4e300, np.inf])
    np.testing.assert_array_equal(encoding.ordinal[:, 0], [np.nan, 0, 1, 2, 3, 4])
    assert (np.diff(encoding.dense[1:, 0]) >= 0).all()
    assert np.isfinite(encoding.dense).all()
    assert encoding.dense[:, -1].tolist() == [1, 0, 0, 0, 0, 0]


def test_dates_give_hour_weekday_and_month():
    dates = pd.date_range("1969-11-01", periods=500, freq="31h", unit="s")
    ranks = encode_feature("date", dates.astype("int64").astype(float)).ordinal
    fields = [dates.hour, dates.day_of_week, dates.month]
    for column, field in zip(ranks.T[1:], fields, strict=True):
        assert len(set(zip(column, field, strict=True))) == len(set(column)) == len(set(field))


def test_one_hot_width_is_bounded_for_high_cardinality():
    encoding = encode_feature("category", np.full(100_000, np.nan))
    assert encoding.dense.shape[1] < 50
    assert encoding.one_hot.shape[1] == MAX_SPARSE_ONE_HOT_COLUMNS


def test_a_numeric_column_is_nominal_only_if_its_order_is_uninformative():
    rng = np.random.default_rng(0)
    values, probabilities = rng.integers(200, size=4000), rng.random(200)
    for by_value, expected in [(probabilities, True), (np.sort(probabilities), False)]:
        sample = make_sample(rng.random(4000) < by_value[values])
        column = Column(values.astype(float), is_categorical=False)
        assert is_high_cardinality_nominal(column, sample, 2) is expected


def make_code_pair_table(rng):
    """Return three codes of 40 levels, and an outcome that only the first two together decide."""
    codes = rng.integers(40, size=(3, 8000))
    outcome = rng.integers(2, size=(40, 40))[codes[0], codes[1]]
    return [Column(values, is_categorical=True) for values in codes], outcome


@pytest.mark.parametrize("learner", ["xgboost", "logistic_regression"])
def test_a_table_of_codes_has_their_pairs_encoded(learner):
    columns, outcome = make_code_pair_table(np.random.default_rng(0))
    test_cells = np.arange(6000, 8000)
    predictions = fit_and_predict(
        Encoding(columns), make_sample(outcome[:6000]), test_cells, learner
    )
    # A model of the codes' separate effects gets about 57%.
    assert (predictions.argmax(axis=1) == outcome[test_cells]).mean() > 0.8


@pytest.mark.parametrize(("is_added", "expected_pair_count"), [(False, 0), (True, 3)])
def test_only_the_features_decide_whether_codes_are_paired(is_added, expected_pair_count):
    rng = np.random.default_rng(0)
    codes, outcome = make_code_pair_table(rng)
    numbers = [Column(v, is_categorical=False, is_added=is_added) for v in rng.random((4, 8000))]
    pairs = derive_pair_columns(codes + numbers, codes, make_sample(outcome), 2)
    assert len(pairs) == expected_pair_count


def test_a_linear_model_learns_a_number_whose_few_values_are_unordered():
    values = np.arange(300) % 3
    outcome, cells = values == 1, np.arange(300)
    encoding = Encoding([Column(values.astype(float), is_categorical=False)])
    predictions = fit_and_predict(encoding, make_sample(outcome), cells, "logistic_regression")
    np.testing.assert_array_equal(predictions.argmax(axis=1), outcome)


def test_a_split_keeps_clusters_whole():
    rng = np.random.default_rng(0)
    cluster = rng.integers(100, size=1000)
    sample = make_sample(cluster % 2, record_counts=rng.integers(1, 5, 1000), cluster=cluster)
    selected, remainder = sample.split_randomly(0.1, rng)
    assert len(set(selected.cluster_ids)) == 10
    assert not set(selected.cluster_ids) & set(remainder.cluster_ids)
    assert selected.total_record_count + remainder.total_record_count == sample.total_record_count


@pytest.mark.parametrize("present", [[1, 3], [0, 1, 3]])
def test_boosting_recovers_class_frequencies_from_large_counts_with_absent_classes(present):
    rng = np.random.default_rng(0)
    frequencies = np.zeros((6, 5))
    frequencies[:, present] = rng.dirichlet(np.full(len(present), 3), size=6)
    cell, outcome = np.nonzero(frequencies)
    sample = make_sample(outcome, cell, (frequencies[cell, outcome] * 3e9).astype(np.int64))
    encoding = encode_feature("category", np.full(7, np.nan))
    predictions = fit_and_predict(encoding, sample, np.arange(7), "xgboost", class_count=5)
    np.testing.assert_allclose(predictions[:6], frequencies, atol=0.02)
    # Level 6 is absent from the training set.
    assert predictions[6, present].sum() == pytest.approx(1)


def test_ensemble_weights_recover_the_true_mixture():
    rng = np.random.default_rng(0)
    probabilities = dict(zip("abc", rng.beta(0.3, 0.3, (3, 20_000)), strict=True))
    sample = make_sample(rng.random(20_000) < 0.7 * probabilities["a"] + 0.3 * probabilities["b"])
    weights, _ = fit_ensemble_weights(
        {name: np.column_stack([1 - p, p]) for name, p in probabilities.items()}, sample
    )
    assert weights == pytest.approx({"a": 0.7, "b": 0.3, "c": 0}, abs=0.03)


def test_an_uninformative_learner_is_pruned_at_the_smallest_size(monkeypatch):
    rng, train_sizes = np.random.default_rng(0), []

    def fit_uninformative(data):
        train_sizes.append(len(data.train))
        return lambda features: np.full((len(features.cell_indices), 2), 0.5)

    monkeypatch.setitem(LEARNERS, "uninformative", fit_uninformative)
    x = rng.normal(size=24_000)
    probability = 1 / (1 + np.exp(-2 * x))
    sample, encoding = make_sample(rng.random(len(x)) < probability), Encoding([Column(x, False)])
    ensemble_learners = ["logistic_regression", "uninformative"]
    predictions = fit_and_predict(
        encoding, sample, np.arange(100), "reference", ensemble_learners=ensemble_learners
    )
    np.testing.assert_allclose(predictions[:, 1], probability[:100], atol=0.03)
    assert train_sizes == [pytest.approx(0.9 * 24_000 / 8, abs=2)]


def test_a_useful_learner_that_is_not_refitted_stays_in_the_ensemble(monkeypatch):
    rng, train_sizes = np.random.default_rng(0), []
    x = rng.normal(size=24_000)
    probability = 1 / (1 + np.exp(-2 * x - np.sin(6 * x)))

    def fit_oracle(data):
        train_sizes.append(len(data.train))
        true_probabilities = np.column_stack([1 - probability, probability])
        return lambda features: true_probabilities[features.cell_indices]

    monkeypatch.setitem(LEARNERS, "oracle", fit_oracle)
    monkeypatch.setattr("headroom.estimators.learning_curve.MIN_LOSS_REDUCTION_PER_ROW", 1)
    sample, encoding = make_sample(rng.random(len(x)) < probability), Encoding([Column(x, False)])
    # The linear model is fitted at full size in any case, so it is never pruned.
    fits = [Fit(1, "reference", 0), Fit(2, "logistic_regression", 0)]
    ensemble_learners = ["oracle", "logistic_regression"]
    features = make_features(encoding)
    curve = fit_learning_curve(features, sample, np.arange(100), 2, fits, ensemble_learners, rng)
    predictions = next(curve)[2]
    np.testing.assert_allclose(predictions[:, 1], probability[:100], atol=0.04)
    assert len(train_sizes) == 1


def test_training_data_is_freed_without_the_garbage_collector(monkeypatch, request):
    references = []

    def fit_and_track(data):
        references.append(weakref.ref(data))
        return LEARNERS["xgboost"](data)

    monkeypatch.setitem(LEARNERS, "tracked", fit_and_track)
    request.addfinalizer(gc.enable)
    gc.disable()
    x = np.arange(100.0)
    fit_and_predict(Encoding([Column(x, False)]), make_sample(x > 50), np.arange(9), "tracked")
    assert [reference() for reference in references] == [None]


def test_a_worker_imports_no_data_frame_library():
    script = """
import sys
from headroom.estimators import fold_task, learners, process_pool
assert not {"pandas", "duckdb", "dbt"} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", script], check=True)
