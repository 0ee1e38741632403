"""headroom_test_records and headroom_id."""

import shutil

import numpy as np
import pandas as pd
import pytest

from tests.support.builds import BuildError, build, build_tables

TRAINING_ROW_COUNT = 600
ENCODED_ROWS = "+headroom_encoded_rows +headroom_test_rows"


def make_table(row_count=800):
    rng = np.random.default_rng(0)
    table = pd.DataFrame(
        {
            "key": [f"K{index * 37 % 1009:04}" for index in range(row_count)],
            "amount": rng.normal(0, 2, row_count).round(3),
            "rooms": rng.integers(1, 5, row_count),
            "town": rng.choice(["Ely", "Rye"], row_count),
            "is_new": rng.random(row_count) < 0.5,
        }
    )
    probabilities = 1 / (1 + np.exp(-1.5 * table.amount))
    return table.assign(y=np.where(rng.random(row_count) < probabilities, "yes", "no"))


TABLE = make_table()
TRAIN, TEST = TABLE[:TRAINING_ROW_COUNT], TABLE[TRAINING_ROW_COUNT:]


def write_csv(frame, path, **options):
    frame.to_csv(path, index=False, **options)
    return path


def assert_equal_tables(actual, expected, names):
    for name in names.split():
        query = f"from {name} order by all"
        assert len(expected.sql(query)), name
        pd.testing.assert_frame_equal(actual.sql(query), expected.sql(query), obj=name)


def test_rows_with_an_outcome_give_the_counts_of_the_stacked_table(tmp_path):
    """The file differs in format, decimal mark, column order and case, and has the predictions."""
    test = TEST.assign(p=(1 / (1 + np.exp(-TEST.amount))).round(4))
    test.iloc[::10, test.columns.get_loc("y")] = None
    saved = test.assign(extra=1).rename(columns=str.upper).iloc[:, ::-1]
    path = write_csv(saved, tmp_path / "test.csv", sep=";", decimal=",")
    stacked = pd.concat([TRAIN.assign(is_test=False), test.dropna().assign(is_test=True)])
    settings = {"outcome": "y", "predictions": {"yes": "p"}}
    tables = "counts evaluation evaluation_counts prediction_counts feature_values"
    actual = build_tables(TRAIN, f"{tables} test_rows", test_records=path, **settings)
    expected = build_tables(stacked, tables, held_out="is_test", **settings)
    assert_equal_tables(actual, expected, " ".join(f"headroom_{name}" for name in tables.split()))
    assert list(actual["headroom_test_rows"].id) == list(range(1, len(test), 10))


def test_rows_without_an_outcome_are_encoded_as_the_records_and_change_nothing(tmp_path):
    dates = pd.date_range("2024-01-01", periods=len(TRAIN)).strftime("%d/%m/%Y")
    records = write_csv(TRAIN.assign(day=dates), tmp_path / "train.csv", sep=";", decimal=",")
    (path := tmp_path / "test.csv").write_text(
        "Rows to score\n\nTown,day,amount,rooms,is_new,y\n"
        f"ely ,02/01/2024,{TRAIN.amount[0]},2.0,true,\n"
        "Hove,02/01/2030,7.125,9,FALSE,?\n"
        ",2024-01-02,unknown,,True,NA\n"
    )
    actual = build(records, ENCODED_ROWS, outcome="y", test_records=path)
    expected = build(records, ENCODED_ROWS, outcome="y")
    assert_equal_tables(actual, expected, "headroom_encoded_rows headroom_values headroom_columns")
    decoded = actual.sql("""
        from (select id, unnest(range(1, 6)) as feature_id, unnest(codes) as code,
            unnest(numbers) as test_number from headroom_test_rows)
        join headroom_features using (feature_id)
        left join headroom_values using (column_id, code)
    """).set_index(["id", "feature"])
    values = decoded.value.fillna("new").unstack()
    assert list(values.columns) == ["amount", "day", "is_new", "rooms", "town"]
    assert values.to_numpy().tolist() == [
        [str(TRAIN.amount[0]), "2024-01-02", "True", "2", "Ely"],
        ["new", "new", "False", "new", "new"],
        ["new", "2024-01-02", "True", "new", "new"],
    ]
    assert list(decoded.test_number[2][["amount", "day", "rooms"]]) == [
        *(7.125, pd.Timestamp("2030-01-02").timestamp(), 9)
    ]


@pytest.mark.parametrize(
    ("test", "settings", "message"),
    [
        (
            TEST,
            {"held_out": "is_new"},
            "test_records: it cannot be combined with headroom_held_out",
        ),
        (TEST.drop(columns="town"), {}, 'test_records: the table has no column "town"'),
        (TEST.drop(columns=["key", "y"]), {"id": "key"}, 'no column "key", which headroom_id'),
        (TEST.drop(columns="rooms"), {"time": "rooms"}, 'no column "rooms", which headroom_time'),
        (TEST, {"id": "y"}, 'headroom_id: "y" is already used for headroom_outcome'),
        (TEST[:0], {}, "test_records: the table has no rows"),
        (TEST.assign(y=None, amount=TEST.key), {}, r'"amount" holds "K\d+", which is not a number'),
    ],
    ids=["mark", "feature", "id", "time", "id role", "empty", "format"],
)
def test_unusable_test_records_are_rejected_by_name(tmp_path, test, settings, message):
    path = write_csv(test, tmp_path / "test.csv")
    with pytest.raises(BuildError, match=message):
        build(TRAIN, ENCODED_ROWS, outcome="y", test_records=path, **settings)


@pytest.fixture(scope="module")
def predicted(tmp_path_factory):
    """A full build whose test file has no outcome, and its settings."""
    path = write_csv(TEST.drop(columns="y"), tmp_path_factory.mktemp("predicted") / "test.csv")
    records = write_csv(TRAIN, path.with_name("train.csv"))
    settings = {"outcome": "y", "id": "KEY", "flag": "yes", "shuffles": 0}
    settings |= {"estimators": ["logistic_regression"]}
    return build(records, test_records=path, **settings), records, path, settings


def test_each_test_row_is_predicted_in_order_under_its_id(predicted):
    built = predicted[0]
    predictions = built["test_predictions"]
    assert list(predictions.id) == list(TEST.key)
    true_probabilities = 1 / (1 + np.exp(-1.5 * TEST.amount.to_numpy()))
    assert abs(predictions.flag_probability - true_probabilities).mean() < 0.06
    assert list(predictions.prediction == "yes") == list(predictions.flag_probability > 0.5)
    statements = built["summary"].set_index("topic").statement
    assert "200 test rows without an outcome" in statements["test_predictions"]
    assert "The test records do not differ clearly" in statements["shift"]
    report = built.database.with_suffix(".html").read_text("utf-8")
    assert 'id="shift"' in report
    assert TEST.key.iloc[0] not in report


def test_an_id_is_stored_only_with_its_rows_prediction(predicted):
    built = predicted[0]
    tables = built.sql("select schema_name, table_name from duckdb_tables()")

    def find_tables(key):
        queries = [
            f"select '{name}' as name from {schema}.{name} t where t::varchar like '%{key}%'"
            for schema, name in tables.itertuples(index=False)
        ]
        return set(built.sql(" union all ".join(queries)).name)

    expected = {"row_predictions", "headroom_row_predictions", "headroom_input_rows"}
    assert find_tables(TRAIN.key.iloc[1]) == expected
    expected = {"test_predictions", "headroom_test_predictions", "headroom_test_rows"}
    assert find_tables(TEST.key.iloc[0]) == expected


def test_the_figures_beside_unlabelled_rows_are_those_of_the_records_alone(predicted):
    built, records, _, settings = predicted
    tables = "ceilings learning_curve"
    expected = build_tables(records, f"{tables} feature_shift test_predictions", **settings)
    assert_equal_tables(built, expected, tables)
    assert expected["feature_shift"].empty
    assert expected["test_predictions"].empty


def test_a_replaced_test_file_stops_a_partial_build_from_publishing(predicted, tmp_path):
    built, records, path, settings = predicted
    settings = settings | {"test_records": path, "database": shutil.copy(built.database, tmp_path)}
    assert "published nothing" not in build(records, "headroom_summary", **settings).output
    write_csv(TEST[1:].drop(columns="y"), path)
    assert "published nothing" in build(records, "headroom_summary", **settings).output


def test_a_number_is_predicted_in_its_units_from_the_time(tmp_path):
    days = pd.date_range("2024-01-01", periods=420)
    means = 1000 + 200 * (days.day_of_week >= 5)
    rng = np.random.default_rng(0)
    table = pd.DataFrame({"day": days, "x": rng.integers(3, size=420), "y": rng.normal(means, 20)})
    table[400:][::-1].drop(columns="y").to_parquet(path := tmp_path / "test.parquet")
    settings = {"time": "day", "id": "day", "estimators": ["xgboost"], "test_records": path}
    built = build_tables(table[:400], "test_predictions", outcome="y", **settings)
    predictions = built["test_predictions"][::-1]
    assert list(predictions.id) == list(days[400:])
    assert list(predictions.prediction) == pytest.approx(list(means[400:]), abs=60)
    assert predictions.flag_probability.isna().all()


def test_without_estimators_a_row_gets_the_outcomes_of_its_duplicates(tmp_path):
    records = pd.DataFrame({"x": list("aabc") * 50, "y": [0, 0, 1, None] * 50})
    path = write_csv(pd.DataFrame({"x": list("bza")}), tmp_path / "test.csv")
    built = build_tables(
        records, "test_predictions notes", outcome="y", estimators=[], test_records=path
    )
    predictions = built["test_predictions"]
    assert predictions[["id", "prediction"]].to_numpy().tolist() == [[1, 1], [2, 0], [3, 0]]
    assert list(predictions.flag_probability) == pytest.approx([1, 1 / 3, 0], abs=0.03)
    [message] = built["headroom_notes"].query("kind == 'missing_outcome'").message
    assert "headroom_test_records" in message
