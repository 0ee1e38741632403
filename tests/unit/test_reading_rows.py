"""Separators, quotes, the header, and rows that are not records."""

import csv
import io
import random

import pytest

from tests.support.reading import get_read_error, read_file

# More rows than DuckDB samples.
LONG_CSV = "a,b,y\n" + "1,2,no\n" * 50_000


@pytest.mark.parametrize(
    ("line", "record"),
    [
        ("1.5,01,yes", ("1.5", "01", "yes")),
        ("#1,2,yes", ("#1", "2", "yes")),
        ('"x, ""z""",2,yes', ('x, "z"', "2", "yes")),
        ('1,   "x" ,\t"yes"', ("1", "x", "yes")),
        ("1,2,yes,,", ("1", "2", "yes")),
        ('5" nail,2,yes', ('5" nail', "2", "yes")),
        ("1,2,", ("1", "2", None)),
    ],
)
def test_irregular_row_beyond_the_sniffer_sample_is_read_verbatim(tmp_path, line, record):
    table, rows = read_file(tmp_path, LONG_CSV + line + "\n")
    assert (len(rows), rows[-1], table.skipped_rows) == (50_001, record, {})


@pytest.mark.parametrize(
    ("ending", "expected_message"),
    [
        ("1,2,3,yes\n" * 3, "row 50,002 has 4 fields"),
        ("1,2\n1,2,no\n", "row 50,002 has 2 fields"),
        ("1;2;yes\n" * 200, "has 1 fields"),
        ('1,"2,yes\n1,2,no\n', "line 50,002"),
        ('1,"2,yes\n1,"2",no\n', "line 50,002"),
    ],
    ids=["longer", "shorter", "another separator", "open quote", "wrongly closed quote"],
)
def test_malformed_rows_are_rejected(tmp_path, ending, expected_message):
    assert expected_message in get_read_error(tmp_path, LONG_CSV + ending)


@pytest.mark.parametrize(
    ("text", "skipped"),
    [
        ("Title,,\na,b,y\n1,2,no\n3,4,yes\n", {"above the header": 1}),
        ("Y,,\nTarget:,y,\n\na,b,y\n1,2,no\n3,4,yes\n", {"above the header": 3}),
        ('"Two\nlines"\na,b,y\n1,2,no\n3,4,yes\n', {"above the header": 1}),
        ("sep=;\na;b;y\n1;2;no\n3;4;yes", {"above the header": 1}),
        ("a,b,y\n1,2,no\n3,4,yes\n\nSource: a survey\n", {"empty": 1, "footer": 1}),
        ("a,b,y\n1,2,no\n3,4,yes\nSource: a survey,,\n", {"footer": 1}),
        ("a,b,y\n1,2,no\n\n\n3,4,yes\n\n", {"empty": 3}),
        ("a,b,y\n1,2,no\n , , \n  \n3,4,yes\n,,\n", {"empty": 3}),
        ("a,b,y\n1,2,no\n# part two\n3,4,yes\n", {"note between records": 1}),
        ("a,b,y\n1,2,no\nA,B,Y\n3,4,yes\n", {"repeated header": 1}),
        ("\ufeffa,b,y\n1,2,no\n\ufeffa,b,y\n3,4,yes\n", {"repeated header": 1}),
        ('\ufeff"a",\t\t\t"b","y"\r\n1,"2","no"\r\n3,"4","yes"\r\n', {}),
        ("a,b,y\r1,2,no\r3,4,yes\r", {}),
        ("a,b,y\r\n1,2,no\n3,4,yes\r\n", {}),
        ("a\tb\ty\t\n1\t2\tno\t\n3\t4\tyes\t\n", {}),
        (" a | b | y \n1|2|no\n3|4|yes\n", {}),
        ("a  b y\n1  2 no\n3 4   yes\n", {}),
    ],
)
def test_layouts_give_the_clean_table_and_account_for_each_row(tmp_path, text, skipped):
    table, rows = read_file(tmp_path, text)
    assert (table.columns, table.skipped_rows) == (["a", "b", "y"], skipped)
    assert rows == [("1", "2", "no"), ("3", "4", "yes")]


def test_records_that_resemble_footers_are_kept(tmp_path):
    text = "y,a,b\nno,,\nyes,1,2\nno,3,4\nyes,,\n"
    assert len(read_file(tmp_path, text)[1]) == 4
    assert len(read_file(tmp_path, "kind,b,y\nTotal,1,no\nPart,2,yes\nTotal,3,no\n")[1]) == 3


@pytest.mark.parametrize(
    ("text", "options", "record"),
    [
        ("y,a,b\nno,1\nyes,1,2\n", {"pad_short_rows": True}, ("no", "1", None)),
        ("a:y\n1:no\n", {"sep": ":"}, ("1", "no")),
        ("a,y\n'1,2',no\n", {"quote": "'"}, ("1,2", "no")),
        ('a\ty\n"x\tno\n', {"quote": "", "separator": "tab"}, ('"x', "no")),
        ('a,y\n"x\\"z",no\n', {"escape": "\\"}, ('x"z', "no")),
        ("q,y\na,y\nx,no\n", {"header": 2}, ("x", "no")),
    ],
)
def test_options_override(tmp_path, text, options, record):
    assert read_file(tmp_path, text, **options)[1][0] == record


def test_names_are_made_unique(tmp_path):
    table, _ = read_file(tmp_path, ",a,A,a_2, y \n1,2,3,4,no\n")
    assert table.columns == ["column1", "a", "A_3", "a_2", "y"]
    assert "two columns" in get_read_error(tmp_path, "y,a,Y\nno,1,yes\n")


HEADERLESS = "39;clerk;1,5;low\n50;nurse;2,25;low\n38;clerk;3,5;high\n53;nurse;4,5;low\n"


def test_a_file_without_a_header_keeps_its_first_record(tmp_path):
    table, rows = read_file(tmp_path, HEADERLESS, "Column4")
    assert table.columns == ["column1", "column2", "column3", "column4"]
    assert (len(rows), rows[0]) == (4, ("39", "clerk", "1,5", "low"))
    sparse_first = ",,,low\n" + HEADERLESS.replace(",", ".").replace(";", ",")
    assert len(read_file(tmp_path, sparse_first, "column4")[1]) == 5


@pytest.mark.parametrize("value", ["low", "high"])
def test_class_value_is_rejected_as_outcome_name(tmp_path, value):
    assert "column4" in get_read_error(tmp_path, HEADERLESS, value)


def test_header_is_not_read_as_a_record(tmp_path):
    text = "age;job;score;risk\n" + HEADERLESS
    assert "age, job, score, risk" in get_read_error(tmp_path, text, "column4")
    assert len(read_file(tmp_path, text, "column4", header=False)[1]) == 5
    assert "age, job, score, risk" in get_read_error(tmp_path, "My export\n" + text, "rsk")


@pytest.mark.parametrize(
    ("text", "outcome"),
    [
        ("words,spam\n10,spam\n20,ham\n30,spam\n", "spam"),
        (",words,spam\n0,10,spam\n1,20,ham\n", "spam"),
        ("0,1,2,y\n5,0,7,no\n0,1,9,yes\n", "y"),
        ("2019,2020,y\n5,6,no\n7,8,yes\n", "y"),
        ("Column1,Column2\n1,no\n2,yes\n", "column2"),
    ],
)
def test_unusual_headers_are_still_headers(tmp_path, text, outcome):
    table, rows = read_file(tmp_path, text, outcome)
    assert (len(rows), table.skipped_rows) == (text.count("\n") - 1, {})


@pytest.mark.parametrize("seed", range(25))
def test_random_tables_round_trip(tmp_path, seed):
    rng = random.Random(seed)
    pieces = ["a", "b c", ",", ";", '"', "'", "\n", "\t", "#", "\\", "é", "|"]
    records = [
        (*(f"x{''.join(rng.choices(pieces, k=3))}x" for _ in range(3)), rng.choice(["no", "yes"]))
        for _ in range(30)
    ]
    empty, has_footer = rng.randrange(3), rng.random() < 0.4
    text = io.StringIO()
    csv.writer(
        text,
        delimiter=rng.choice(",;\t|"),
        lineterminator=rng.choice(["\n", "\r\n"]),
        quoting=rng.choice([csv.QUOTE_ALL, csv.QUOTE_MINIMAL]),
    ).writerows([list("abcy"), *records[:9], *[[]] * empty, *records[9:], *[["End"]] * has_footer])
    table, rows = read_file(tmp_path, text.getvalue())
    assert rows == records
    assert sum(table.skipped_rows.values()) == empty + has_footer


def test_units_under_the_header_are_not_a_record_but_a_rare_first_record_is(tmp_path):
    body = "".join(f"{i},{i % 3},{'no' if i % 2 else 'yes'}\n" for i in range(30))
    table, rows = read_file(tmp_path, "a,b,y\nkg,cm,Did it fail?\n" + body)
    assert (len(rows), table.skipped_rows) == (30, {"subheading": 1})
    assert len(read_file(tmp_path, "a,b,y\n99,unknown,rare\n" + body)[1]) == 31
    assert len(read_file(tmp_path, "a,y\nunique,rare\n" + "x,no\n" * 30)[1]) == 31


def test_r_row_names_are_an_unnamed_first_column(tmp_path):
    table, rows = read_file(tmp_path, "a\ty\n1\tx\tno\n2\tz\tyes\n")
    assert (table.columns, rows[1]) == (["column1", "a", "y"], ("2", "z", "yes"))


@pytest.mark.parametrize("quoting", [csv.QUOTE_NONE, csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
@pytest.mark.parametrize("separator", [",", "\t"])
def test_escaped_values_round_trip(tmp_path, separator, quoting):
    rng = random.Random(0)
    pieces = ["a", ",", "\t", '"', "\n", "\\", "N", "é"]
    records = [(f"x{''.join(rng.choices(pieces, k=3))}", "z\\", "no") for _ in range(200)]
    text = io.StringIO()
    csv.writer(
        text, delimiter=separator, escapechar="\\", quoting=quoting, doublequote=False
    ).writerows([("a", "b", "y"), *records])
    table, rows = read_file(tmp_path, text.getvalue(), escape="\\")
    assert (rows, table.skipped_rows) == (records, {})


def test_escape_before_an_ordinary_character_is_data(tmp_path):
    text = "a,b,y\n\\N,C:\\temp,no\na\\,b,1,yes\n"
    rows = read_file(tmp_path, text, escape="\\", quote="")[1]
    assert rows == [("\\N", "C:\\temp", "no"), ("a,b", "1", "yes")]


@pytest.mark.parametrize(
    ("line", "expected_message"),
    [('"x,1,no\n', "line 3 has an unpaired quote"), ("a\\,b,no\n", "row 3 has 2 fields")],
)
def test_malformed_escaped_row_is_rejected(tmp_path, line, expected_message):
    assert expected_message in get_read_error(
        tmp_path, f"a,b,y\n1,2,no\n{line}1,2,no\n", escape="\\"
    )


def test_long_malformed_row_is_not_dropped_as_a_note(tmp_path):
    text = "a,b,y\n1,2,no\n" + "x" * 20_000 + ",1,2,no\n1,2,no\n"
    assert "row 3 has 4 fields" in get_read_error(tmp_path, text)


def test_truncated_last_record_of_a_late_class_is_not_a_footer(tmp_path):
    text = "y,a,b\n" + "no,1,2\n" * 1_500 + "yes,1,2\nyes,1\n"
    assert "has 2 fields" in get_read_error(tmp_path, text)


def test_columns_past_an_empty_one_are_kept_if_they_resume_late(tmp_path):
    text = "a,y,,b\n" + "1,no,,x\n" * 10 + "1,no,,\n" * 1_500 + "1,yes,,z\n" * 500
    table, rows = read_file(tmp_path, text)
    assert (table.columns, rows[-1], table.notes) == (["a", "y", "b"], ("1", "yes", "z"), [])


@pytest.mark.parametrize("record_count", [30, 1_500])
def test_footer_in_an_unnamed_column_adds_no_column(tmp_path, record_count):
    table, rows = read_file(tmp_path, "a,b,y,\n" + "1,2,no,\n" * record_count + ",,,checked\n")
    assert (table.columns, len(rows)) == (["a", "b", "y"], record_count)
