"""Every dtype of every frame library reaches SQL as the same values, with no dbt build."""

import datetime as dt
import uuid
from decimal import Decimal

import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
import pytest

from headroom.errors import InputError
from headroom.io.files.source import read_table
from headroom.io.frames.added_columns import set_columns
from headroom.io.frames.settings import format_column_labels
from headroom.io.frames.writer import write_frame
from tests.support.reading import read_file

ROW_COUNT = 40
DAY = dt.date(2024, 2, 29)
NOON = dt.datetime(2024, 2, 29, 12)
NANOSECOND = pd.Timestamp("2024-02-29 12:00:00.000000001")
IDENTIFIER = uuid.UUID(int=2**100)
LONG_INTEGERS = [10**20 + 1, 10**20 + 2]
DURATIONS = [dt.timedelta(days=360), dt.timedelta(minutes=-20), dt.timedelta(0)]
SECONDS = [31_104_000.0, -1200.0, 0.0]
DECIMALS = [Decimal("1.25"), Decimal("-0.10")]


def build_case(dtype, values, expected=None):
    return pytest.param(dtype, values, expected or values, id=f"{dtype}-{type(values[0]).__name__}")


def to_texts(values):
    return list(map(str, values))


PANDAS_CASES = [
    *(build_case(dtype, [1, 7]) for dtype in ["Int8", "UInt64", "int32[pyarrow]", object]),
    *(build_case(dtype, [0.5, -2.0]) for dtype in ["float16", "Float32", "Sparse[float]", "g"]),
    *(build_case(dtype, ["a", "É"]) for dtype in ["str", "string[python]", "category", object]),
    *(build_case(dtype, [True, False]) for dtype in ["boolean", "bool[pyarrow]", object]),
    *(build_case(f"timedelta64[{unit}]", DURATIONS, SECONDS) for unit in ["s", "ms", "us", "ns"]),
    *(build_case(dtype, DURATIONS, SECONDS) for dtype in ["category", object]),
    *(build_case(dtype, DECIMALS) for dtype in ["category", object]),
    *(build_case(dtype, [NOON]) for dtype in ["datetime64[s]", "category", object]),
    *(
        build_case(dtype, [pd.Period("2024Q2")], [dt.datetime(2024, 4, 1)])
        for dtype in ["period[Q]", "category", object]
    ),
    *(
        build_case(
            dtype, [pd.Interval(0.5, 2.5), pd.Interval(2.5, 10.5)], ["(0.5, 2.5]", "(2.5, 10.5]"]
        )
        for dtype in ["interval", "category", object]
    ),
    build_case("category", [pd.Interval(0, 5)], ["(0, 5]"]),
    build_case(
        "category",
        [pd.Interval(*pd.to_timedelta([0, 1], "D"))],
        ["(0 days 00:00:00, 1 days 00:00:00]"],
    ),
    build_case("timedelta64[us]", [dt.timedelta(microseconds=200)], [0.0002]),
    build_case("complex128", [1 + 2j], ["(1+2j)"]),
    build_case(object, [pd.Timedelta(1), np.timedelta64(1, "D")], [1e-9, 86_400.0]),
    build_case(object, LONG_INTEGERS, to_texts(LONG_INTEGERS)),
    build_case(object, [10**90], to_texts([10**90])),
    build_case(object, [2**60 + 1, 0.5], to_texts([2**60 + 1, 0.5])),
    build_case(object, [1, 1.5], [1.0, 1.5]),
    build_case(object, [1, "a", DAY], ["1", "a", "2024-02-29"]),
    build_case(object, [DAY, NOON], [dt.datetime(2024, 2, 29), NOON]),
    *(build_case(object, [value]) for value in [DAY, dt.time(1, 2), IDENTIFIER, b"\xff", [1, 2]]),
    build_case(object, [{"b", "a"}, ("c", 1)], [["a", "b"], ["c", "1"]]),
    build_case(
        object, [{1: DURATIONS[1]}, {"b": "x"}], [{"1": -1200.0, "b": None}, {"1": None, "b": "x"}]
    ),
]
POLARS_CASES = [
    *(
        build_case(dtype, [1, 7])
        for dtype in [pl.Int8, pl.UInt64, pl.Int128, pl.UInt128, pl.Object]
    ),
    *(build_case(dtype, ["a", "b"]) for dtype in [pl.Categorical, pl.Enum(["b", "a"]), pl.Object]),
    *(build_case(pl.Duration(unit), DURATIONS, SECONDS) for unit in ["ms", "us", "ns"]),
    *(
        build_case(dtype, LONG_INTEGERS, to_texts(LONG_INTEGERS))
        for dtype in [pl.Int128, pl.Object]
    ),
    build_case(pl.Int128, [-5, 3]),
    build_case(pl.UInt128, [2**128 - 1], to_texts([2**128 - 1])),
    build_case(pl.Object, DURATIONS, SECONDS),
    build_case(pl.Object, [IDENTIFIER], [str(IDENTIFIER)]),
    build_case(pl.Float16, [0.5]),
    build_case(pl.Decimal(38, 2), DECIMALS),
    build_case(pl.Binary, [b"\xff"]),
    build_case(pl.Date, [DAY]),
    build_case(pl.Null, [None]),
    build_case(pl.Struct({}), [{}], ["{}"]),
    build_case(pl.Array(pl.Duration("ms"), 3), [DURATIONS], [SECONDS]),
    build_case(pl.List(pl.Int128), [[-1, 2], []]),
    build_case(
        pl.Struct({"a": pl.Int128, "b": pl.Duration()}),
        [{"a": -1, "b": DURATIONS[1]}],
        [{"a": -1, "b": -1200.0}],
    ),
]
ARROW_CASES = [
    *(build_case(pa.duration(unit), DURATIONS, SECONDS) for unit in ["s", "ms", "us", "ns"]),
    *(build_case(build(9, 2), DECIMALS) for build in [pa.decimal32, pa.decimal64, pa.decimal256]),
    *(
        build_case(build(pa.duration("s")), [DURATIONS, []], [SECONDS, []])
        for build in [pa.list_, pa.list_view, pa.large_list_view]
    ),
    build_case(pa.decimal256(76, 38), DECIMALS, [1.25, -0.1]),
    build_case(pa.decimal256(76, 38), LONG_INTEGERS, to_texts(LONG_INTEGERS)),
    build_case(pa.decimal128(5, -2), [Decimal("12e2")], [1200]),
    build_case(pa.float16(), [0.5]),
    build_case(pa.string_view(), ["a"]),
    build_case(pa.binary_view(), [b"a"]),
    build_case(pa.date64(), [DAY]),
    build_case(pa.time32("s"), [dt.time(1, 2)]),
    build_case(pa.uuid(), [IDENTIFIER.bytes], [IDENTIFIER]),
    build_case(pa.bool8(), [1, 0], [True, False]),
    build_case(pa.month_day_nano_interval(), [(1, -2, 200_000)], [2_419_200.0002]),
    build_case(pa.list_(pa.map_(pa.string(), pa.duration("s"))), [[[("a", 5)]]], [[{"a": 5.0}]]),
    build_case(pa.struct({"a": pa.duration("ms")}), [{"a": 1500}], [{"a": 1.5}]),
]
DUCKDB_CASES = [
    *(build_case(name, ["1", "7"], [1, 7]) for name in ["tinyint", "hugeint", "uhugeint"]),
    *(build_case(name, to_texts(LONG_INTEGERS)) for name in ["hugeint", "uhugeint", "bignum"]),
    build_case("uhugeint", to_texts([2**128 - 1])),
    build_case(
        "interval",
        ["360 days", "-20 minutes", "200 us", "-13 months"],
        [31_104_000.0, -1200.0, 0.0002, -34_149_600.0],
    ),
    build_case("enum('b', 'a')", ["a"]),
    build_case("bit", ["101"]),
    build_case("timetz", ["01:02:03+02"]),
    build_case("union(a varchar, b integer)", ["x"]),
    build_case("decimal(38, 2)", ["1.25"], [Decimal("1.25")]),
    build_case("uuid", [str(IDENTIFIER)]),
    build_case("hugeint[2]", ["[1, 2]"], [[1, 2]]),
    build_case(
        'struct("a b" hugeint, c interval)', ["{'a b': 1, 'c': 1 minute}"], [{"a b": 1, "c": 60.0}]
    ),
]


def draw_rows(values, expected):
    """Return a seeded sample of the values and nulls, and the expected value of each row."""
    indexes = np.random.default_rng(0).integers(0, len(values) + 1, ROW_COUNT)
    return ([[*source, None][index] for index in indexes] for source in (values, expected))


def read_frame(frame, directory, **settings):
    write_frame(frame, directory / "table", settings)
    return read_file(directory, None)


def assert_column_equals(result, expected):
    actual = [row[0] for row in result[1]]
    assert actual == expected
    assert list(map(type, actual)) == list(map(type, expected))


@pytest.mark.parametrize(("dtype", "values", "expected"), PANDAS_CASES)
def test_pandas_dtypes(dtype, values, expected, tmp_path):
    values, expected = draw_rows(values, expected)
    frame = pd.DataFrame({"x": pd.Series(values, dtype=dtype)})
    assert_column_equals(read_frame(frame, tmp_path), expected)


@pytest.mark.parametrize(("dtype", "values", "expected"), POLARS_CASES)
def test_polars_dtypes(dtype, values, expected, tmp_path):
    values, expected = draw_rows(values, expected)
    frame = pl.Series("x", values, dtype=dtype).to_frame()
    assert_column_equals(read_frame(frame.lazy(), tmp_path), expected)
    set_columns(tmp_path / "table", {"added": pa.array(range(ROW_COUNT))})
    assert_column_equals(read_file(tmp_path, None), expected)


@pytest.mark.parametrize(("dtype", "values", "expected"), ARROW_CASES)
def test_arrow_types_when_sliced_or_encoded(dtype, values, expected, tmp_path):
    values, expected = draw_rows(values, expected)
    array, indexes = pa.array(values, dtype), pa.array(range(ROW_COUNT), pa.int32())
    encodings = [
        array,
        pa.DictionaryArray.from_arrays(indexes, array),
        pa.RunEndEncodedArray.from_arrays(pc.add(indexes, 1), array),
    ]
    for encoded in encodings:
        frame = pa.table({"x": pa.chunked_array([encoded[:7], encoded[7:]])})
        assert_column_equals(read_frame(frame, tmp_path), expected)


@pytest.mark.parametrize(("dtype", "values", "expected"), DUCKDB_CASES)
def test_duckdb_types(dtype, values, expected, tmp_path):
    values, expected = draw_rows(values, expected)
    with duckdb.connect() as connection:
        relation = connection.from_arrow(pa.table({"x": values})).select(f"x::{dtype} as x")
        assert_column_equals(read_frame(relation, tmp_path), expected)


def test_every_library_and_its_parquet_file_give_one_table(tmp_path):
    frame = pd.DataFrame(
        {
            "wait": pd.to_timedelta([200, 5_000_000], "us"),
            "at": [NANOSECOND, pd.NaT],
            "zoned": pd.to_datetime([NOON, NOON]).tz_localize("Asia/Tokyo"),
            "visit": [{"length": dt.timedelta(seconds=3)}, None],
            "y": ["a", "b"],
        }
    )
    table = pa.table(frame)
    sources = [frame, pl.from_pandas(frame), table, table.to_batches()[0], table.to_reader()]
    for index, source in enumerate([*sources, duckdb.from_arrow(table)]):
        write_frame(source, tmp_path / f"{index}.parquet", {})
    frame.to_parquet(tmp_path / "pandas.parquet")
    pl.from_pandas(frame).write_parquet(tmp_path / "polars.parquet")
    for path in tmp_path.glob("*.parquet"):
        result = read_table(str(path), "y", {}, [], tmp_path / "temp")
        assert result.duration_columns == ["wait", "visit.length"]
        assert result.notes == ["Read as durations, in seconds: wait, visit.length."]
        query = f'select wait, "at"::varchar, epoch(zoned), visit.length from {result.sql}'
        assert duckdb.sql(query).fetchall() == [
            (0.0002, str(NANOSECOND), 1_709_175_600, 3),
            (5, None, 1_709_175_600, None),
        ]


def test_parquet_files_keep_periods_intervals_categoricals_and_wide_decimals(tmp_path):
    pd.DataFrame(
        {
            "month": pd.period_range("2024-03", periods=1, freq="M"),
            "band": pd.interval_range(0, 1),
            "wait": pd.Categorical(DURATIONS[1:2]),
            "code": pd.Categorical([7]),
        }
    ).to_parquet(tmp_path / "table")
    table, rows = read_file(tmp_path, None)
    assert rows == [(dt.datetime(2024, 3, 1), "(0, 1]", -1200, 7)]
    assert table.code_columns == ["code"]

    wide = pa.table({"x": pa.array(LONG_INTEGERS, pa.decimal256(76, 38))})
    pq.write_table(wide, tmp_path / "table", store_schema=False)
    assert_column_equals(read_file(tmp_path, None), to_texts(LONG_INTEGERS))

    duckdb.sql("select interval 360 days as x").write_parquet(str(tmp_path / "table"))
    assert_column_equals(read_file(tmp_path, None), SECONDS[:1])


@pytest.mark.parametrize("library", [pd, pl])
def test_an_inconvertible_column_is_named_unless_it_is_unused(library, tmp_path):
    frame = library.DataFrame({"Handle": [object(), object()], "a": [1, 2], "y": [0, 1]})
    for settings in [{}, {"features": ["handle"]}, {"features": "a", "group": "handle"}]:
        with pytest.raises(InputError, match='cannot convert the column "Handle"'):
            read_frame(frame, tmp_path, **settings)
    for settings in [{"exclude": " HANDLE"}, {"features": ["a"]}]:
        assert read_frame(frame, tmp_path, **settings)[1] == [(None, 1, 0), (None, 2, 1)]


def test_unordered_numbers_are_codes_and_an_outcome_of_labels_is_classes(tmp_path):
    ordered = pd.Categorical([1, 2], ordered=True)
    frame = pd.DataFrame({7: pd.Categorical([1, 2]), "rank": ordered, "y": ordered})
    for source in (frame, pa.table(frame.rename(columns=str))):
        settings = write_frame(source, tmp_path / "table", {"outcome": "Y", "categorical": "z"})
        assert settings == {"categorical": ["z", "7"]}
    for dtype in (pl.Categorical, pl.Enum(["1", "2"])):
        source = pl.Series("y", ["1", "2"], dtype).to_frame()
        assert write_frame(source, tmp_path / "table", {"outcome": "y"}) == {"categorical": ["y"]}
        settings = write_frame(source, tmp_path / "table", {"outcome": "y", "metric": "rmse"})
        assert settings == {"categorical": []}


def test_multiindex_labels_name_their_columns(tmp_path):
    frame = pd.DataFrame([[1, 2]], columns=pd.MultiIndex.from_tuples([("a", "b"), ("a", 1)]))
    settings = format_column_labels(frame, {"outcome": ("a", "b"), "exclude": [("a", 1)]})
    assert read_frame(frame, tmp_path)[0].columns == [settings["outcome"], *settings["exclude"]]


def test_a_matrix_has_scikit_learn_column_names(tmp_path):
    table, rows = read_frame(np.array([[1, "a"]], dtype=object), tmp_path)
    assert (table.columns, rows) == (["x0", "x1"], [(1, "a")])
