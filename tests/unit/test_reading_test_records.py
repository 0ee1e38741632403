"""Reading test records, which need not have the outcome."""

from functools import partial

import numpy as np
import pandas as pd
import pyarrow.parquet as pq
import pytest

from headroom.errors import InputError
from headroom.io.frames.outcome import join_outcome
from headroom.io.frames.test_records import (
    check_transformed_outcome,
    locate_test_file,
    write_test_frame,
)
from headroom.io.frames.writer import write_frame
from tests.support.reading import get_read_error, read_file

RECORD_COLUMNS = ["id", "Age", "town", "y"]
ROWS = [(f"A{index}", str(20 + index * 7 % 31), "Ely") for index in range(30)]
BODY = "".join(",".join(row) + "\n" for row in ROWS)


@pytest.mark.parametrize(
    "content",
    [
        "id,age,town\n" + BODY,
        "Customers to score,,\ntown,Ely,\n\nid,age,town\n" + BODY + "Exported on 3 May,,\n",
        "Customers, to score\n" + ("id,age,town\n" + BODY).replace(",", ";"),
        "id,age,town\n" + BODY + f"Total,{sum(int(row[1]) for row in ROWS)},\n",
    ],
    ids=["plain", "titles and footer", "semicolons", "total"],
)
def test_the_header_is_found_by_the_records_columns(tmp_path, content):
    table, rows = read_file(tmp_path, content, record_columns=RECORD_COLUMNS)
    assert (table.columns, rows) == (["id", "age", "town"], ROWS)


def test_a_row_with_one_value_is_a_record_if_its_column_has_such_values(tmp_path):
    content = "id,age,town\nA99,,\n,5,\nSecond batch,,\n" + BODY + ",,Ely\n"
    table, rows = read_file(tmp_path, content, record_columns=RECORD_COLUMNS)
    assert rows == [("A99", None, None), (None, "5", None), *ROWS, (None, None, "Ely")]
    assert table.skipped_rows == {"note between records": 1}


def test_files_without_a_header_match_by_position(tmp_path):
    positions = [f"column{position}" for position in range(1, 5)]
    table, rows = read_file(tmp_path, BODY, "column4", record_columns=positions)
    assert (table.columns, rows) == (positions[:3], ROWS)


def test_a_file_with_other_columns_is_rejected_with_both_lists(tmp_path):
    message = get_read_error(tmp_path, "key,years,city\n" + BODY, record_columns=RECORD_COLUMNS)
    assert "Age" in message
    assert "years" in message


def test_a_pair_gets_the_outcomes_name_and_the_predictions(tmp_path):
    features, outcomes = np.eye(3), pd.Series(["no", "yes", "no"], name="other")
    settings = {"outcome": "y", "predictions": np.array([0.2, 0.9, 0.4])}
    added = write_test_frame((features, outcomes), tmp_path / "test", settings)
    written = pq.read_table(added["test_records"]).to_pydict()
    assert written["y"] == ["no", "yes", "no"]
    assert written[added["predictions"]["yes"]] == [0.2, 0.9, 0.4]


def test_predictions_are_not_joined_to_a_frame_without_outcomes(tmp_path):
    frame = pd.DataFrame({"x": [1, 2], "y": np.nan})
    settings = {"outcome": "y", "predictions": np.zeros(5)}
    assert write_test_frame(frame, tmp_path / "test", settings).keys() == {"test_records"}


def test_an_unsupported_object_is_rejected_under_the_settings_name(tmp_path):
    with pytest.raises(InputError, match=r"^test_records: give a pandas"):
        write_test_frame({"x": [1]}, tmp_path / "test", {"outcome": "y"})


def test_a_relative_path_becomes_absolute_and_a_tables_name_does_not(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "test.csv").touch()
    assert locate_test_file("te*.csv", has_database=True) == str(tmp_path / "te*.csv")
    assert locate_test_file("shop.orders", has_database=True) == "shop.orders"


def test_a_transformed_outcome_is_not_compared_with_the_test_records_own_column(tmp_path):
    frame, path = pd.DataFrame({"x": [1, 2, 1], "price": [10.0, 20.0, 30.0]}), tmp_path / "records"

    def join(outcome, test_records):
        write_frame(frame, path, {})
        check = partial(check_transformed_outcome, test_records)
        return join_outcome(frame, path, {"outcome": outcome}, check_transformed=check)["outcome"]

    logarithms = np.log(frame.price)
    for test_records in (frame, "test.csv"):
        assert join(frame.price, test_records) == "price"
        with pytest.raises(InputError, match='"price" transformed'):
            join(logarithms, test_records)
    for test_records in (None, frame[["x"]], (frame, logarithms)):
        assert join(logarithms, test_records) == "price"
