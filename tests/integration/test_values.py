"""How spellings become values."""

import duckdb
import pandas as pd
import pytest

from tests.support.builds import build, build_tables

MESSY = """\
,colour,amount,account,code,day,clock,city,y
1,Red,1,9007199254740993,01,2020-01-31,05:40,New York,a
4,red ,1.0,9007199254740992,1,2020-01-31 00:00:00,05:40:00,New York,A
9,RED,?,9007199254740993,1,NA,17:00,New\u00a0York,b
16,Red,NA,9007199254740992,2,2020-02-01,17:00,Oslo,b
25,NA,2.5,9007199254740993,2,2020-02-01,,Oslo,b

36,,1e1,9007199254740992,2,2021-02-01,17:00,Oslo,a
49,blue,3,1,2,2020-02-01,17:00,Oslo,
64,blue,text,1,2,2020-02-01,17:00,Oslo,NA
81,blue,3,1,2,2020-02-01,17:00,Oslo,\\N
"""
NO_FITS = {"estimators": [], "shuffles": 0}


def get_values(built, feature):
    return {cell[feature] for cell in built["cells"].features}


def get_numbers(built, feature):
    numbers = built.sql(
        "select number from headroom_values join headroom_columns using (column_id) "
        f"where name = '{feature}' and number is not null order by code"
    )
    return numbers.number


def get_kinds(built):
    return dict(built["feature_information"][["feature", "kind"]].to_numpy())


@pytest.fixture(scope="module")
def messy(tmp_path_factory):
    path = tmp_path_factory.mktemp("values") / "messy.csv"
    path.write_text(MESSY, encoding="utf-8")
    return build(path, outcome="y", **NO_FITS)


@pytest.mark.parametrize(
    ("feature", "kind", "values"),
    [
        ("colour", "category", [None, "NA", "Red"]),
        ("amount", "number", [None, "1", "2.5", "10"]),
        ("account", "number", ["9007199254740992", "9007199254740993"]),
        ("code", "number", ["01", "1", "2"]),
        ("day", "date", [None, "2020-01-31", "2020-02-01", "2021-02-01"]),
        ("clock", "time", [None, "05:40", "17:00"]),
        ("city", "category", ["New York", "Oslo"]),
    ],
)
def test_each_column_gets_its_kind_and_values(messy, feature, kind, values):
    assert (get_kinds(messy)[feature], get_values(messy, feature)) == (kind, set(values))
    ordered = messy.sql(
        "select value from headroom_values join headroom_columns using (column_id) "
        f"where name = '{feature}' and value is not null order by code"
    )
    assert list(ordered.value) == list(filter(None, values))


def test_an_unnamed_first_column_is_an_index(messy):
    assert "column1" not in get_kinds(messy)


def test_the_first_column_of_a_headerless_file_is_a_feature(tmp_path):
    (tmp_path / "table.csv").write_text("".join(f"{n * n},{n % 3},{n % 2}\n" for n in range(30)))
    run = build_tables(tmp_path / "table.csv", "run", outcome="column3")["run"]
    assert list(run.features[0]) == ["column1", "column2"]


def test_merges_are_listed(messy):
    merges = messy["findings"].query("kind == 'merged_spellings'").set_index("feature").message
    assert '"RED" = "Red" = "red' in merges["colour"]
    assert '"1" = "1.0"' in merges["amount"]
    assert '"A" = "a"' in merges["y"]


def test_every_row_is_accounted_for(messy):
    run = messy["run"].iloc[0]
    assert (run.records, run.records_left_out, run.rows_read) == (6, 3, 9)
    assert sum(run.rows_skipped.values()) == 1
    assert "missing_outcome" in set(messy["findings"].kind)


@pytest.fixture(scope="module")
def typed():
    table = pd.DataFrame(
        {
            "token": ["aB", "Ab", "aB", ""] * 30,
            "version": ["3.1", "3.10", "none", ""] * 30,
            "sent": [
                f"2020-01-01 {time}" for time in ("10:00:00+02", "10:00:00-05:00", "08:00:00Z")
            ]
            * 40,
            "level": [*"vwxyz", *(str(n / 7) for n in range(115))],
            "y": ["none", "-", "1", "2"] * 30,
            "prediction": "",
        }
    )
    settings = {"outcome": "y", "categorical": ["version"], "predictions": "prediction"}
    return build_tables(table, "cells run findings", **settings, **NO_FITS)


def test_typed_tables_keep_letter_case(typed):
    assert get_values(typed, "token") == {"aB", "Ab", None}


def test_codes_and_classes_keep_their_spelling(typed):
    assert get_values(typed, "version") == {"3.1", "3.10", "none", None}
    assert set(typed["run"].classes[0]) == {"none", "-", "1", "2"}


def test_a_time_zone_is_applied(typed):
    assert list(get_numbers(typed, "sent") % 86400 / 3600) == [8, 15]


def test_a_few_words_do_not_turn_a_measurement_into_an_identifier(typed):
    assert len(get_numbers(typed, "level")) == 115


def test_predictions_that_are_all_blank_are_reported(typed):
    [message] = typed["findings"].query("kind == 'predictions'").message
    assert "no record has a prediction" in message


@pytest.fixture(scope="module")
def assorted(tmp_path_factory):
    path = tmp_path_factory.mktemp("assorted") / "table.parquet"
    duckdb.sql("""
        select
            i * i as __index_level_0__,
            md5(i::varchar) as token,
            'user' || i || '@example.org' as mail,
            'the parcel came after ' || i || ' days' as review,
            case when i % 4 = 0 then 'please call me on day ' || i end as remark,
            'one of ' || i % 3 || ' long labels' as label,
            [i / 7, i / 9] as embedding,
            i || if(i % 2 = 0, 'kg', 'lb') as weight,
            '$' || i as price,
            (12 + i % 2 * 100) || ' months' as term,
            to_hours(i * 5) as wait,
            if(i = 7, 'lots', if(i = 8, '#REF!', (i / 7)::varchar)) as level,
            {'balance': i / 3, 'owner': {'âge': i % 50}, 'tags': [i % 2]} as account,
            {'a': i % 2, 'b': i % 3} as unwanted,
            45000 + i % 30 as order_date,
            i % 2 as y
        from range(100) as numbers (i)
    """).to_parquet(str(path))
    exclude = ["Unwanted", "account.owner.A\u0302GE"]
    tables = "findings feature_information"
    return build_tables(path, tables, outcome="y", exclude=exclude, **NO_FITS)


def test_only_keys_are_identifiers_and_other_unusable_columns_are_named(assorted):
    features = assorted["findings"].groupby("kind").feature.agg(set)
    assert features["identifier"] == {"__index_level_0__", "token", "mail"}
    assert features["left_out"] == {"weight"}


def test_structs_are_flattened_and_typed_text_is_parsed_if_it_has_many_values(assorted):
    assert get_kinds(assorted) == {
        **dict.fromkeys(["account.balance", "price", "wait", "level", "order_date"], "number"),
        **dict.fromkeys(["account.tags", "label", "term"], "category"),
        **dict.fromkeys(["review", "remark"], "text"),
        "embedding": "embedding",
    }


def test_serial_dates_are_reported(assorted):
    messages = assorted["findings"].query("feature == 'order_date'").message
    assert messages.str.contains("serial numbers").sum() == 1


def test_unparsed_cells_are_quoted(assorted):
    messages = " ".join(assorted["findings"].query("feature == 'level'").message)
    assert 'values of their own: "lots"' in messages
    assert 'blank: "#REF!"' in messages


def test_a_column_of_unsaved_formulas_is_left_out(tmp_path):
    table = pd.DataFrame({"a": [1, 2, 1], "twice": "=2*A2", "y": ["no", "yes", "no"]})
    table.to_excel(tmp_path / "table.xlsx", index=False, engine="openpyxl")
    built = build_tables(tmp_path / "table.xlsx", "findings", outcome="y", **NO_FITS)
    [(feature, message)] = built.sql(
        "select feature, message from findings where kind = 'left_out'"
    ).to_numpy()
    assert (feature, "no saved values" in message) == ("twice", True)


def test_a_relation_gets_its_structs_flattened_and_its_amounts_parsed(tmp_path):
    with duckdb.connect(tmp_path / "headroom.duckdb") as connection:
        connection.execute("""
            create table orders as
            select {'it''s': '$' || i || '.50'} as "an order", i % 2 as y from range(30) as t (i)
        """)
    database = tmp_path / "headroom.duckdb"
    built = build("orders", "+headroom_values", outcome="y", database=database)
    assert list(get_numbers(built, "an order.it''s")) == [n + 0.5 for n in range(30)]
