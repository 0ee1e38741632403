"""A user's estimators in a build: their input, their scores and their failures."""

import numpy as np
import pandas as pd
import pytest
from sklearn.base import BaseEstimator, RegressorMixin

import headroom
from tests.support.builds import BuildError, build

DTYPES = {
    **{"code": "float64", "day": "float64", "is_new": "float64", "note": "str"},
    **{"shop": "category", "vector.0": "float32", "vector.1": "float32"},
}


def make_orders(row_count, seed):
    """The outcome follows the code's remainder, which no built-in learner finds."""
    rng = np.random.default_rng(seed)
    codes = rng.integers(0, 10**6, row_count)
    return pd.DataFrame(
        {
            "code": codes,
            "day": pd.Timestamp("2024-01-01") + pd.to_timedelta(rng.integers(0, 2, row_count), "D"),
            "is_new": rng.random(row_count) < 0.5,
            "note": [f"Order number {code}" for code in codes],
            "shop": rng.choice(["north", f"south {seed}"], row_count),
            "vector": list(rng.normal(size=(row_count, 2))),
            "y": 100 + 10 * (codes % 7) + rng.normal(size=row_count),
        }
    )


def test_an_instance_gets_the_values_and_joins_the_reference_model():
    # A local class, as in a notebook, cannot be imported by the processes that fit it.
    class RemainderRegressor(RegressorMixin, BaseEstimator):
        def fit(self, frame, outcomes):
            assert frame.dtypes.astype(str).to_dict() == DTYPES
            assert np.abs(outcomes - self.predict(frame)).max() < 6
            return self

        def predict(self, frame):
            assert list(frame.note) == [f"Order number {code:.0f}" for code in frame.code]
            return 100 + 10 * (frame.code % 7)

    orders, test_orders = make_orders(400, 0), make_orders(20, 1)
    results = headroom.analyse(
        orders,
        "y",
        time="day",
        target={"r_squared": 0.9, "rmsle": 0.1},
        test_records=test_orders.drop(columns="y"),
        estimators=[RemainderRegressor(), "sklearn.dummy:DummyRegressor"],
        shuffles=0,
    )
    scores = results["estimator_scores"].query("metric == 'r_squared'").set_index("estimator").value
    [name] = scores.filter(like=":RemainderRegressor").index
    latest = orders[orders.day == orders.day.max()]
    expected = 1 - ((latest.y - 100 - 10 * (latest.code % 7)) ** 2).mean() / latest.y.var(ddof=0)
    assert scores[name] == pytest.approx(expected, abs=1e-5)
    assert scores["sklearn.dummy:DummyRegressor"] < 0.01
    achieved = results["ceilings"].set_index("metric").achieved
    assert achieved["r_squared"] > 0.95
    assert achieved["rmsle"] < 0.03
    assert np.abs(results["test_predictions"].prediction - test_orders.y).mean() < 4
    # A custom estimator may be a pretrained model.
    [option] = results.sql("from summary where statement like 'A better model%'").statement
    assert "pretrained" not in option


@pytest.mark.parametrize(
    ("name", "problem"),
    [
        ("absent_package:Model", "could not be loaded: ModuleNotFoundError"),
        ("sklearn.linear_model:Ridge", r"failed to fit \d+ rows: ValueError: .* Pipeline\.$"),
    ],
)
def test_a_failure_stops_the_build_with_the_name_and_no_traceback(name, problem):
    orders = make_orders(60, 0)[["shop", "y"]]
    with pytest.raises(BuildError, match=f'^headroom_estimators: "{name}" {problem}'):
        build(orders, "+headroom_fit_predictions", outcome="y", estimators=name)
