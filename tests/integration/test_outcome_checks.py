"""Sentinels in a number outcome, and predictions on another scale.

Each model is compiled once, and then run on small tables in place of its parents.
"""

from pathlib import Path

import duckdb
import numpy as np
import pandas as pd
import pytest

from headroom.runtime import dbt_runner
from tests.support.builds import build_tables

RNG = np.random.default_rng(0)
ROW_COUNT = 2000
LEVEL = RNG.integers(0, 10, ROW_COUNT)
SCORE = (50 + 8 * LEVEL + RNG.normal(0, 12, ROW_COUNT)).round(1)
AMOUNT = RNG.lognormal(5, 1.2, ROW_COUNT).round(2)
RATING = RNG.integers(1, 6, ROW_COUNT)


def insert_values(outcomes, *values, count=40):
    return np.concatenate([outcomes, np.repeat(values, count)])


@pytest.fixture(scope="module")
def built():
    table = pd.DataFrame({"x": LEVEL, "y": np.where(RNG.random(ROW_COUNT) < 0.03, 9999, SCORE)})
    return build_tables(table, "summary", outcome="y", estimators=[], shuffles=0)


@pytest.fixture(scope="module")
def run_model(built, tmp_path_factory):
    compiled = dbt_runner.run_dbt(
        ["compile", "--select", "headroom_sentinels headroom_prediction_errors"],
        {"database": str(built.database), "predictions": "x"},
        str(tmp_path_factory.mktemp("target")),
    )
    queries = {result.node.name: result.node.compiled_code for result in compiled.dbt_result}

    def run_query(name, **tables):
        with duckdb.connect(config={"threads": 1}) as connection:
            connection.execute(f"attach ':memory:' as {Path(built.database).stem}")
            connection.execute("create schema headroom.main_headroom_work")
            for table_name, table in tables.items():
                relation = f"headroom.main_headroom_work.headroom_{table_name}"
                connection.from_df(table).create_view("fixture")
                connection.execute(f"create table {relation} as from fixture")
            return connection.sql(queries[f"headroom_{name}"]).df()

    return run_query


def find_sentinels(run_model, outcomes):
    numbers, counts = np.unique(np.asarray(outcomes, float), return_counts=True)
    values = pd.DataFrame({"number": numbers, "value": numbers, "records": counts})
    detections = run_model(
        "sentinels",
        values=values.assign(column_id=1, code=values.index),
        columns=pd.DataFrame({"column_id": [1], "name": "y", "role": "outcome", "is_date": False}),
        settings=pd.DataFrame({"is_number": [True]}),
    )
    return [value for details in detections.details for value in details["sentinel_values"]]


def test_a_sentinel_is_quoted_and_decides(built):
    finding = built["findings"].query("kind == 'sentinel'").iloc[0]
    assert (finding.feature, finding.is_urgent) == ("y", True)
    assert " is 9999 in " in finding.message
    assert built["decisions"].decision.item() == "check_the_data"
    assert 'Does 9999 in "y" stand for a missing value?' in " ".join(built["summary"].statement)


@pytest.mark.parametrize(
    ("outcomes", "sentinels", "count"),
    [
        (SCORE, [-999], 40),
        (SCORE, [999.9], 40),
        (SCORE, [9998, 9999], 40),
        (SCORE, [-9999, 99999], 40),
        (SCORE, [9999], 1),
        (SCORE, [500], 40),
        (SCORE, [9999], 5000),
        (AMOUNT, [-1], 40),
        (AMOUNT, [-9, -8], 40),
        (AMOUNT, [99999], 40),
        (AMOUNT * (LEVEL > 4), [-1], 40),
        (RATING, [98, 99], 40),
    ],
)
def test_sentinels_are_found(run_model, outcomes, sentinels, count):
    assert find_sentinels(run_model, insert_values(outcomes, *sentinels, count=count)) == sentinels


VALID_OUTCOMES = {
    "top_coded": np.minimum(AMOUNT, 999),
    "zero_inflated": insert_values(SCORE + 1000, 0, count=900),
    "heavy_tail": RNG.pareto(0.8, ROW_COUNT).round(),
    "heavy_tail_by_entity": np.repeat(AMOUNT[:200], 10),
    "one_outlier": insert_values(SCORE, 5000, count=1),
    "price_list": np.repeat([9, 19, 29, 49, 99, 199, 999], 50),
    "price_tiers": np.repeat([5, 10, 25, 50, 100, 250, 500, 999], 50),
    "delay_from_minus_one": RNG.geometric(0.1, ROW_COUNT) - 2,
    "two_modes": SCORE + 5000 * (LEVEL == 0),
}


@pytest.mark.parametrize("outcomes", VALID_OUTCOMES.values(), ids=VALID_OUTCOMES)
def test_valid_outcomes_have_no_sentinel(run_model, outcomes):
    assert find_sentinels(run_model, outcomes) == []


def has_scale_error(run_model, outcomes, predictions):
    mean, deviation = outcomes.mean(), outcomes.std()
    skill = 1 - np.mean((outcomes - predictions) ** 2) / deviation**2
    counts = pd.DataFrame({"outcome_number": (outcomes - mean) / deviation, "records": 1})
    counts["y_pred"] = [[value] for value in (predictions - mean) / deviation]
    audit = {"metric": ["r_squared"], "score_high": skill + 0.1, "beats_ceiling": False}
    detections = run_model(
        "prediction_errors",
        prediction_counts=counts,
        model_audit=pd.DataFrame(audit).assign(records=len(outcomes)),
        outcome_scale=pd.DataFrame({"outcome_mean": [mean], "outcome_spread": deviation}),
        ceiling_intervals=pd.DataFrame({"metric": ["r_squared"], "baseline": 0.0}),
        evaluation=pd.DataFrame({"evaluation": ["random_folds"]}),
        fits=pd.DataFrame({"fit_id": [1], "split": "folds", "is_reference": True}),
        scores=pd.DataFrame({"fit_id": [1], "metric": "r_squared", "value": 0, "is_overall": True}),
    )
    return [details["error_type"] for details in detections.details] == ["scale"]


MEDIAN = np.exp(3 + 0.5 * LEVEL)
NOISE = RNG.normal(size=ROW_COUNT)
# Each outcome, with its conditional mean and median.
OUTCOMES = {
    "normal": (SCORE, 50.0 + 8 * LEVEL, 50.0 + 8 * LEVEL),
    "lognormal": (MEDIAN * np.exp(NOISE), MEDIAN * np.exp(0.5), MEDIAN),
    "extreme": (MEDIAN * np.exp(2 * NOISE), MEDIAN * np.exp(2), MEDIAN),
    "half_zeros": (MEDIAN * (NOISE > 0) * RNG.gamma(4, 0.5, ROW_COUNT), MEDIAN, 0 * MEDIAN),
}
RESCALINGS = {
    "log": np.log,
    "log10": np.log10,
    "square_root": np.sqrt,
    "standardised": lambda mean: (mean - mean.mean()) / mean.std(),
    "thousands": lambda mean: mean / 1000,
    "cents": lambda mean: mean * 100,
}


@pytest.mark.parametrize("rescale", RESCALINGS.values(), ids=RESCALINGS)
@pytest.mark.parametrize("name", OUTCOMES)
def test_rescaled_predictions_are_reported(run_model, name, rescale):
    outcomes, mean, _ = OUTCOMES[name]
    assert has_scale_error(run_model, outcomes, rescale(mean))


@pytest.mark.parametrize("factor", [0.001, 100])
def test_rescaled_predictions_of_a_centred_outcome_are_reported(run_model, factor):
    assert has_scale_error(run_model, SCORE - SCORE.mean(), factor * 8 * (LEVEL - LEVEL.mean()))


@pytest.mark.parametrize("name", OUTCOMES)
def test_valid_predictions_are_not_reported(run_model, name):
    outcomes, mean, median = OUTCOMES[name]
    shrunk = 0.05 * mean + 0.95 * outcomes.mean()
    shuffled = np.random.default_rng(1).permutation(mean)
    models = [mean, median, shrunk, shuffled, 0.85 * mean]
    assert [has_scale_error(run_model, outcomes, model) for model in models] == [False] * 5
