"""Locale-formatted numbers, dates and durations. Each case is a column of one shared build."""

import csv
from itertools import cycle, islice

import pandas as pd
import pytest

from tests.support.builds import BuildError, build, build_tables

INFINITY = float("inf")
MANY = range(1, 31)


def read_columns(directory, columns, separator="\t", **options):
    """For each column: its kind, and the number and value of each spelling."""
    row_count = max(map(len, columns))
    filled = [islice(cycle(column), row_count) for column in [*columns, ["no", "yes"]]]
    with (directory / "table").open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, delimiter=separator)
        writer.writerow([*(f"x{index}" for index in range(len(columns))), "y"])
        writer.writerows(zip(*filled, strict=True))
    built = build(directory / "table", "+headroom_values", outcome="y", read_options=options)
    cells = built.sql("""
        select name, headroom_values.kind, unnest(spellings) as spelling, number, value
        from headroom_values join headroom_columns using (column_id)
    """).set_index(["name", "spelling"])
    return [cells.loc[f"x{index}"].loc[column] for index, column in enumerate(columns)]


def to_list(values):
    return [None if pd.isna(value) else value for value in values]


NUMBERS = [
    (["1,5", "-2,25 ", "3", "?", "NA", "", "\\N"], [1.5, -2.25, 3, None, None, None, None]),
    (["1.234,5", "2.000", "1,5E-3"], [1234.5, 2000, 0.0015]),
    (["1,234.5", "2,000", "12,34,567"], [1234.5, 2000, 1234567]),
    (["1\u00a0234,5", "12 345"], [1234.5, 12345]),
    (["1'234.5", "\u22122", "\uff11\uff12"], [1234.5, -2, 12]),
    (["$1,200.50", "($3.00)", "-$4", "5-", "0", "$ (6.00)"], [1200.5, -3, -4, -5, 0, -6]),
    (["$1.50", " $-   "], [1.5, 0]),
    (["1,50 €", "- €", "12,- €", "(2,50 €)"], [1.5, 0, 12, -2.5]),
    (["R$ 1,5", "R$ -2"], [1.5, -2]),
    (["USD 79.26", "USD 5", "7 USD"], [79.26, 5, 7]),
    (["KES 79.26", "KES 5"], [79.26, 5]),
    (["Rs.500", "Rs. 1,00,000"], [500, 100000]),
    (["12,5 %", "7%", "0"], [12.5, 7, 0]),
    (["36 months", "1 month"], [36, 1]),
    (["12kg", "7.5 kg", "8"], [12, 7.5, 8]),
    (["80 m²", "-3.5 m²"], [80, -3.5]),
    (["80 sq ft", "90 sq ft"], [80, 90]),
    (["980", "1.2K", "3M"], [980, 1200, 3e6]),
    (["$1.5M", "$2 billion", "$900"], [1.5e6, 2e9, 900]),
    (["1.5", "\uff11\uff0e\uff12"], [1.5, 1.2]),
    (["1.5", "2,25"], [1.5, 2.25]),
    (["1.234", "980"], [1.234, 980]),
    (["1,5", "inf", "-inf"], [1.5, INFINITY, -INFINITY]),
    (["1.5", "Infinity", "-Inf"], [1.5, INFINITY, -INFINITY]),
    ([f"{n},5" for n in MANY] + ["k.A."], [n + 0.5 for n in MANY] + [None]),
    ([f"{n}%" for n in MANY] + ["0.5"], [*MANY, None]),
    ([f"{n} kg" for n in MANY] + ["12 lb"], [*MANY, None]),
    ([str(n % 5) for n in MANY] + ["unknown"], [n % 5 for n in MANY] + [None]),
    (["1 days 15:34:09", "-1 days +23:00:00", "NaT"], [142449, -3600, None]),
    (["1 day, 2:03:04", "0:00:05"], [93784, 5]),
    (["36:10:05", "2:00:00", "4:30"], [130205, 7200, 270]),
    (["2h 30m", "45m", "PT1H"], [9000, 2700, 3600]),
]
DATES = [
    (["31/01/2024", "1/2/2024", "n/a"], ["2024-01-31", "2024-02-01", None]),
    (["1/31/24", "1/2/99"], ["2024-01-31", "1999-01-02"]),
    (["31/01/24", "15/02/23"], ["2024-01-31", "2023-02-15"]),
    (["01.02.2024", "03.04.2024"], ["2024-02-01", "2024-04-03"]),
    (["2024/01/02", "2024-01-03", "2024年1月4日"], ["2024-01-02", "2024-01-03", "2024-01-04"]),
    (["31 Jan 2024", "1-FEB-24", "March 5th, 2024"], ["2024-01-31", "2024-02-01", "2024-03-05"]),
    (["3. März 2024", "5 de enero de 2024"], ["2024-03-03", "2024-01-05"]),
    (["Dec-2015", "02/2016"], ["2015-12-01", "2016-02-01"]),
    (["1/31/2024 5:40 PM", "2/1/2024"], ["2024-01-31 17:40:00", "2024-02-01"]),
    (["Mon, 15 Jan 2024 10:00:00 +0100"], ["2024-01-15 10:00:00+0100"]),
    (["01JAN2024:12:34:56", "31DEC23:01:02:03"], ["2024-01-01 12:34:56", "2023-12-31 01:02:03"]),
    (["01JAN2024:12:34:56.25"], ["2024-01-01 12:34:56.25"]),
    (["01oct2024 12:34:56"], ["2024-10-01 12:34:56"]),
    (["01-JAN-24 01.34.56.000000000 PM"], ["2024-01-01 13:34:56"]),
    (["2024-01-02-12.34.56.500000"], ["2024-01-02 12:34:56.5"]),
    (["2024-01-02 12:34:56,789"], ["2024-01-02 12:34:56.789"]),
    (["10/Oct/2023:13:55:36 +0200"], ["2023-10-10 13:55:36+0200"]),
    (["20240101T123456", "20240102T1234Z"], ["2024-01-01 12:34:56", "2024-01-02 12:34:00"]),
    (["Mon Jan  1 12:34:56 2024"], ["2024-01-01 12:34:56"]),
    (["Mon Jan 1 12:34:56 UTC 2024"], ["2024-01-01 12:34:56"]),
    (["Wed Oct 10 20:19:24 +0100 2018"], ["2018-10-10 20:19:24+0100"]),
    (["Tue, 2 Jan 2024 10:00:00 -0500 (EST)"], ["2024-01-02 10:00:00-0500"]),
    (["Tue, 02 Jan 2024 10:00:00 GMT"], ["2024-01-02 10:00:00"]),
    ([f"{n}/1/2024" for n in MANY] + ["soon"], [f"2024-01-{n:02}" for n in MANY] + ["soon"]),
]
TIMES = (["5:40 PM", "12:05 am", "17:40:30"], [63600, 300, 63630])
TEXTS = [
    ["1,2", "1,2,3"],
    ["5 kg", "5 lb"],
    ["$5", "€5"],
    ["5%", "0.05"],
    ["1.2.10", "1.3.11"],
    ["10.20.30.40", "192.168.10.11"],
    ["10-20", "20-30"],
    ["08:00-11:59", "12:00-14:00", "20:00-23:59"],
    ["31/01/2024", "01/31/2024"],
    ["0", "1", "2", "3+"],
    ["3", "3a"],
    ["s1", "s2"],
    ["row 1", "row 2"],
    ["1st", "2nd", "3rd"],
]
LONG = ["9,007,199,254,740,993", "1"]


@pytest.fixture(scope="module")
def cells(tmp_path_factory):
    columns = [spellings for spellings, _ in [*NUMBERS, *DATES, TIMES]] + [*TEXTS, LONG]
    parsed_columns = read_columns(tmp_path_factory.mktemp("local"), columns)
    return dict(zip(map(tuple, columns), parsed_columns, strict=True))


@pytest.mark.parametrize(("spellings", "numbers"), NUMBERS, ids=[case[0][0] for case in NUMBERS])
def test_amounts_and_durations_are_numbers(cells, spellings, numbers):
    column = cells[tuple(spellings)]
    assert (set(column.kind), to_list(column.number)) == ({"number"}, numbers)


@pytest.mark.parametrize(("spellings", "dates"), DATES, ids=[case[0][0] for case in DATES])
def test_dates(cells, spellings, dates):
    column = cells[tuple(spellings)]
    assert (set(column.kind), to_list(column.value)) == ({"date"}, dates)


def test_times_of_day(cells):
    column = cells[tuple(TIMES[0])]
    assert (set(column.kind), to_list(column.number)) == ({"time"}, TIMES[1])


@pytest.mark.parametrize("spellings", TEXTS, ids=" ".join)
def test_other_columns_stay_text(cells, spellings):
    column = cells[tuple(spellings)]
    assert (set(column.kind), to_list(column.value)) == ({"category"}, spellings)


def test_a_long_number_keeps_every_digit(cells):
    assert to_list(cells[tuple(LONG)].value) == ["9007199254740993", "1"]


@pytest.mark.parametrize("encoding", ["cp1250", "cp1251"])
def test_no_number_depends_on_the_code_page(tmp_path, encoding):
    text = "a;b;y\n£1,200.50;3,5 €;no\n£7;4 €;yes\n"
    (tmp_path / "table").write_text(text, encoding="cp1252")
    options = {"encoding": encoding}
    built = build(tmp_path / "table", "+headroom_values", outcome="y", read_options=options)
    assert sorted(built["headroom_values"].number.dropna()) == [3.5, 4, 7, 1200.5]


@pytest.mark.parametrize(
    ("spellings", "option"),
    [
        (["1,234", "980"], "decimal"),
        (["1.234", "980"], "decimal"),
        (["01/02/2024", "03/04/2024"], "date_order"),
        (["22-06-30", "24-01-15"], "date_order"),
        (["22/06/30", "24/01/15"], "date_order"),
    ],
)
def test_an_ambiguous_column_is_rejected(tmp_path, spellings, option):
    with pytest.raises(BuildError, match=f'"x0", "{spellings[0]}" .*{option}'):
        read_columns(tmp_path, [spellings], ";")


@pytest.mark.parametrize(
    ("decimal", "amount", "date_order", "dates", "expected_date"),
    [
        (".", "1,234", "mdy", ["01/02/2024", "03/04/2024"], "2024-01-02"),
        (",", "1.234", "ymd", ["22-06-30", "24-01-15"], "2022-06-30"),
        (",", "1.234", "dmy", ["22/06/30", "24/01/15"], "2030-06-22"),
    ],
)
def test_options_resolve_ambiguous_columns(
    tmp_path, decimal, amount, date_order, dates, expected_date
):
    options = {"decimal": decimal, "date_order": date_order}
    columns = read_columns(tmp_path, [[amount, "980"], dates], ";", **options)
    assert [column.value.iloc[0] for column in columns] == ["1234", expected_date]


@pytest.mark.parametrize(
    ("others", "separator", "number"),
    [(["0,5", "1"], "\t", 1.234), (["0.5", "1"], "\t", 1234), (["0", "1"], ",", 1234)],
)
def test_the_rest_of_the_file_can_disambiguate_a_column(tmp_path, others, separator, number):
    columns = [["1,234", "980"], ["01/02/2024"], ["13/02/2024"], others]
    amounts, days, *_ = read_columns(tmp_path, columns, separator)
    assert (to_list(amounts.number), to_list(days.value)) == ([number, 980], ["2024-02-01"])


def test_decimal_points_and_commas_can_share_a_file(tmp_path):
    parsed_columns = read_columns(tmp_path, [["84,5", "1"], ["-1.315", "2.505"]], ";")
    assert [to_list(column.number) for column in parsed_columns] == [[84.5, 1], [-1.315, 2.505]]


def test_a_workbooks_text_is_ambiguous_but_its_numbers_are_not(tmp_path):
    path = tmp_path / "table.xlsx"
    table = pd.DataFrame({"real": [1.302, 778], "typed": ["1.302", 778], "y": ["no", "yes"]})
    table.to_excel(path, index=False)
    with pytest.raises(BuildError, match=r'"typed", "1\.302" .*decimal'):
        build(path, "+headroom_values", outcome="y")
    built = build(path, "+headroom_values", outcome="y", read_options={"decimal": ","})
    assert sorted(built["headroom_values"].number.dropna()) == [1.302, 778, 778, 1302]


def test_classes_keep_their_spelling_and_counts_and_probabilities_are_read(tmp_path):
    path = tmp_path / "table"
    path.write_text("a;n;p;y\n1;1.200;0,25;5%\n2;3,0;50%;10%\n")
    settings = {"outcome": "y", "count": "n", "predictions": {"5%": "p"}}
    with pytest.raises(BuildError, match=r'"1\.200" is not a count.*set decimal'):
        build_tables(path, "run", **settings)
    built = build_tables(path, "run prediction_counts", read_options={"decimal": ","}, **settings)
    assert list(built["run"].classes[0]) == ["10%", "5%"]
    probabilities = built.sql(
        "select y_pred[2], records from headroom_prediction_counts order by 1"
    )
    assert probabilities.to_numpy().tolist() == [[0.25, 1200], [0.5, 3]]
