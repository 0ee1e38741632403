"""The task type follows the outcome's meaning, and dates and durations have a unit."""

import duckdb
import numpy as np
import pandas as pd
import pytest
from dbt.exceptions import FailFastError

from tests.support.builds import build, build_tables
from tests.support.macros import resolve_is_number

RNG = np.random.default_rng(0)
ROW_COUNT = 900
LEVEL = RNG.integers(0, 12, ROW_COUNT)
RATING = (80 + LEVEL + RNG.normal(0, 2, ROW_COUNT)).round().clip(78, 93).astype(int)
CODE = np.where(RNG.random(ROW_COUNT) < 0.8, LEVEL, RNG.integers(0, 12, ROW_COUNT))
CODE_BY_FREQUENCY = np.minimum(RNG.geometric(0.2, ROW_COUNT), 14)
# Its histogram is flat, so only the feature shows the order.
QUANTILE = pd.qcut(LEVEL + RNG.normal(0, 3, ROW_COUNT), 15, labels=False)
DATE = pd.Timestamp("2025-03-01") + pd.to_timedelta(LEVEL, unit="D")

TASK_TYPES = {
    "rating": ({"y": RATING}, {}, True),
    "flat_order": ({"y": QUANTILE}, {}, True),
    "copy_of_code": ({"y": CODE}, {}, False),
    "code_by_frequency": ({"x": CODE_BY_FREQUENCY * 5 % 17, "y": CODE_BY_FREQUENCY}, {}, False),
    "code_sorted_by_row": ({"row": range(ROW_COUNT), "y": np.sort(CODE)}, {}, False),
    "count_without_signal": ({"y": RNG.poisson(5, ROW_COUNT)}, {}, True),
    "class_metric": ({"y": RATING}, {"metric": "accuracy"}, False),
    "flag": ({"y": RATING}, {"flag": 85}, False),
    "predicted_mean": ({"y": LEVEL % 4, "p": LEVEL / 5}, {"predictions": "p"}, True),
    "one_unknown_label": (
        {"y": LEVEL % 4 * 2, "p": np.r_[3, LEVEL[1:] % 4 * 2]},
        {"predictions": "p"},
        False,
    ),
    "confidence": ({"y": LEVEL % 3, "p": 0.4 + LEVEL % 6 / 10}, {"predictions": "p"}, False),
    "predicted_label": ({"y": LEVEL % 4 + 1, "p": LEVEL % 4}, {"predictions": "p"}, False),
    "dashed_labels": ({"y": [f"{level}-{level + 1}" for level in LEVEL]}, {}, False),
    "five_dates": ({"y": DATE.where(LEVEL < 5, DATE.min())}, {}, False),
    "duration_text": ({"y": [f"{level % 6}h 30m" for level in LEVEL]}, {}, True),
    "long_integer_labels": ({"y": [str(10**20 + int(value)) for value in QUANTILE]}, {}, False),
}


def is_measurement(records, **settings):
    return resolve_is_number(records, outcome="y", **settings)


@pytest.mark.parametrize(("columns", "settings", "expected"), TASK_TYPES.values(), ids=TASK_TYPES)
def test_task_type(columns, settings, expected):
    assert is_measurement(pd.DataFrame({"x": LEVEL} | columns), **settings) is expected


def test_order_is_found_in_counted_rows_with_local_spellings(tmp_path):
    table = pd.DataFrame(
        {
            "x": [f"{level * 90 + index % 9},5 €" for index, level in enumerate(LEVEL)],
            "y": [f"{200 * value:,} €".replace(",", ".") for value in QUANTILE],
        }
    )
    table.value_counts().to_csv(tmp_path / "table.csv", sep=";")
    run = build_tables(tmp_path / "table.csv", "run", outcome="y", count="count")["run"]
    assert run.outcome_kind.item() == "number"


def test_order_is_found_in_a_sample_of_columns_of_any_type():
    rng = np.random.default_rng(1)
    table = pd.DataFrame(rng.normal(size=(30_000, 2)), columns=["x", "noise"])
    table["y"] = pd.qcut(table.x + rng.normal(size=len(table)), 12, labels=False)
    assert is_measurement(table.assign(day=DATE[0], tags=[[1, 2]] * len(table), is_new=True))


def test_too_many_dates_for_classes_cannot_be_flagged():
    table = pd.DataFrame({"x": LEVEL, "y": pd.date_range("2025-01-01", periods=ROW_COUNT)})
    with pytest.raises(FailFastError, match=r"headroom_flag: .* is read as a measurement"):
        is_measurement(table, flag="2025-01-01")


@pytest.mark.parametrize("date_format", ["%Y-%m-%d", "%d%b%Y:%H:%M:%S"])
def test_dates_and_their_predictions_are_in_days(tmp_path, date_format):
    predicted = DATE + pd.Timedelta(days=2)
    table = pd.DataFrame({"x": LEVEL, "y": DATE, "p": predicted})
    table.to_csv(tmp_path / "table.csv", index=False, date_format=date_format)
    built = build(
        tmp_path / "table.csv", "+headroom_prediction_counts", outcome="y", predictions="p"
    )
    scale = built["headroom_outcome_scale"].iloc[0]
    assert (scale.outcome_unit, scale.outcome_spread) == ("days", pytest.approx(LEVEL.std()))
    counts = built["headroom_prediction_counts"]
    errors = np.hstack(counts.y_pred) - counts.outcome_number
    np.testing.assert_allclose(errors * scale.outcome_spread, 2)


def test_interval_columns_are_exact_seconds(tmp_path):
    seconds = {"-10 minutes": -600, "200 microseconds": 0.0002, "1 day": 86400}
    seconds |= {"30 days": 2592000, "360 days": 31104000, "1 year": 31557600}
    with duckdb.connect(tmp_path / "headroom.duckdb") as connection:
        connection.execute(
            "create table waits as select to_days(30 * (length(text) % 2)::integer) as x,"
            " text::interval as y from unnest(?) as texts (text), range(10)",
            [list(seconds)],
        )
    built = build("waits", "+headroom_outcome_scale", cache_directory=tmp_path, outcome="y")
    values = built.sql("select number from headroom_values order by column_id, code")
    assert values.number.tolist() == [0, 2592000, *seconds.values()]
    assert built["headroom_outcome_scale"].outcome_unit.item() == "seconds"
