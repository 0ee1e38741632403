"""Fits that are tested on later or held-out records, without dbt."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from headroom.estimators.encoding import Column, Encoding, derive_columns, drop_incomplete_cycles
from headroom.estimators.feature_table import FeatureTable
from headroom.estimators.forward import ForwardPlan, fit_forward
from headroom.estimators.learning_curve import Fit
from headroom.estimators.sample import Sample
from headroom.estimators.validation import split_validation_forward

ENSEMBLE = ["logistic_regression", "xgboost", "neural_network", "extra_trees", "nearest_neighbours"]


def derive_time_columns(days):
    dictionary = pd.DataFrame({"number": 86_400.0 * np.arange(days.max() + 1), "records": 1})
    return derive_columns(days[:, None], [("date", dictionary)], is_time=True)


def make_features(days, *columns):
    return FeatureTable([*columns, *derive_time_columns(days)], np.arange(len(days)), days)


def make_sample(outcomes, cluster_ids=-1):
    return Sample(*np.broadcast_arrays(np.arange(len(outcomes)), outcomes, 1, 1.0, cluster_ids))


def predict_forward(features, train, test_cells, learner="reference", training_fraction=1):
    plan, rng = ForwardPlan(training_fraction, has_entities=False), np.random.default_rng(0)
    class_count = 1 if train.is_regression else 2
    fits = [Fit(1, learner, 0)]
    return next(fit_forward(plan, features, train, test_cells, class_count, fits, ENSEMBLE, rng))[
        1:3
    ]


def test_predictions_depend_neither_on_other_test_cells_nor_on_the_outcome_scale():
    rng, days = np.random.default_rng(0), np.arange(400)
    amounts = np.r_[rng.normal(size=350), np.nan, 1e9 * rng.normal(size=49)]
    shops = np.r_[rng.integers(40, size=350), np.arange(100, 150)]
    features = make_features(days, Column(amounts, False), Column(shops, True))
    train = make_sample(amounts[:300] + shops[:300] % 3 + rng.normal(size=300))
    _, expected = predict_forward(features, train, days[300:350])
    rescaled = replace(train, outcomes=(train.outcomes - 7) / 13)
    _, actual = predict_forward(features, rescaled, days[300:])
    np.testing.assert_allclose(13 * actual[:50] + 7, expected, atol=1e-5)


def test_validation_records_are_the_latest_and_of_other_entities():
    days, entities = np.repeat(np.arange(10), 30), np.tile(np.arange(30), 10)
    sample = make_sample(days % 2, entities)
    split = split_validation_forward(make_features(days), sample, np.random.default_rng(0))
    validation, tuning = split.validation.cell_indices, split.tuning.subsets[0].cell_indices
    assert (set(days[validation]), set(days[tuning])) == ({8, 9}, set(range(8)))
    assert not set(entities[validation]) & set(entities[tuning])
    assert split.final.subsets[0].total_record_count == len(days)


def test_a_single_training_time_is_validated_at_random():
    days = np.zeros(100, int)
    sample = make_sample(np.arange(100) % 2)
    split = split_validation_forward(make_features(days), sample, np.random.default_rng(0))
    assert (split.validation.total_record_count, split.final) == (10, None)


def test_a_model_is_refitted_on_its_validation_records():
    rng, days = np.random.default_rng(0), np.arange(600)
    x = rng.normal(size=600)
    # The level changes only in the records that validate the fit.
    train = make_sample((x + 3 * (days >= 420))[:500])
    features = make_features(days, Column(x, False))
    record_count, predictions = predict_forward(features, train, days[500:], "xgboost")
    assert record_count == 500
    assert np.mean(predictions[:, 0] - x[500:]) > 2


def test_the_training_fraction_thins_the_records():
    days = np.arange(4000)
    train = make_sample(days[:3000] % 2)
    record_count, _ = predict_forward(
        make_features(days), train, days[3000:], "majority_class", 0.5
    )
    assert record_count == pytest.approx(1500, abs=100)


@pytest.mark.parametrize(
    ("day_count", "expected_cycles"), [(8, set()), (300, {7}), (600, {7, 365})]
)
def test_a_calendar_field_needs_its_cycle_to_repeat(day_count, expected_cycles):
    columns = drop_incomplete_cycles(derive_time_columns(np.arange(700)), np.arange(day_count))
    assert {c.cycle_seconds // 86_400 for c in columns if not c.is_trend} == expected_cycles


def test_only_the_linear_model_extrapolates_the_trend():
    encoding = Encoding.fit(derive_time_columns(np.arange(20))[:1], np.arange(10))
    for matrix in (encoding.ordinal, encoding.dense):
        assert (matrix[10:, 0] == matrix[9, 0]).all()
    assert (np.diff(encoding.one_hot[:, 0]) > 0).all()
