"""A pandas frame's index as the `id` of the Python call."""

import pandas as pd
import pytest

from headroom.errors import InputError
from headroom.io.frames.index import resolve_id
from headroom.io.frames.test_records import write_test_frame

FRAME = pd.DataFrame({"shop": ["a", "b"], "order": [7, 8], "x": [1, 2]})
NESTED = FRAME.set_index(["shop", "order"])
WITH_COLUMN = FRAME.set_index("order", drop=False)
SHADOWED = FRAME.rename_axis("order")


@pytest.mark.parametrize(
    ("frame", "requested_id", "expected"),
    [
        (FRAME, "index", ("index", 0)),
        (FRAME, FRAME.index, ("index", 0)),
        (NESTED, "Order", ("Order", 1)),
        (NESTED, "absent", ("absent", None)),
        (WITH_COLUMN, WITH_COLUMN.index, ("order", None)),
        (SHADOWED, "order", ("order", None)),
        (SHADOWED, SHADOWED.index, ("order_2", 0)),
    ],
)
def test_the_id_is_a_column_or_else_a_level_of_the_index(frame, requested_id, expected):
    assert resolve_id(frame, requested_id) == expected


@pytest.mark.parametrize(
    ("frame", "requested_id", "message"),
    [
        (NESTED, NESTED.index, "id: the index has 2 levels"),
        (FRAME, FRAME.index[::-1], "id: give a column's name or the frame's own index"),
        ("orders.csv", FRAME.index, "id: an index needs the records as a pandas frame"),
    ],
)
def test_any_other_array_is_refused(frame, requested_id, message):
    with pytest.raises(InputError, match=message):
        resolve_id(frame, requested_id)


def test_a_test_frame_has_the_same_level_of_its_own_index(tmp_path):
    write_test_frame(NESTED, tmp_path / "test", {"id": "order"}, index_level=1)
    assert pd.read_parquet(tmp_path / "test").to_dict("list") == {"x": [1, 2], "order": [7, 8]}
