"""`headroom_related`: the derived columns, their price, their query, and what is refused."""

import sys
from types import SimpleNamespace

import duckdb
import numpy as np
import pandas as pd
import pytest
from jinja2 import Template
from scipy.special import expit

from headroom.cli import build_parser, read_settings
from headroom.io.frames.related import write_related_frames
from tests.support.builds import Build, BuildError, build, build_tables
from tests.support.processes import run_checked
from tests.support.related_tables import derive_by_filtering, draw_rows

EVENT_OPTIONS = {"key": "customer", "time": "time"}
SETTINGS = {"outcome": "y", "time": "time", "exclude": "customer", "shuffles": 0}
FIT_SETTINGS = SETTINGS | {"estimators": ["logistic_regression"], "metric": "roc_auc"}


def build_queries(directory, records, related, **settings):
    related = write_related_frames(related, directory, has_database=False)
    settings = SETTINGS | {"related": related, "estimators": []} | settings
    return build_tables(records, "related_queries", **settings)


def run_query(sql, **tables):
    """Run `sql` as dbt would, with the frames `tables` as its related tables."""
    with duckdb.connect() as connection:
        for name, table in tables.items():
            connection.register(name, table)
        return connection.sql(Template(sql).render()).df()


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    """The outcome depends on the amount of a customer's last order."""
    rng = np.random.default_rng(0)
    records, orders = draw_rows(rng, 900, 60, "D"), draw_rows(rng, 3000, 55, "D")
    orders["amount"] = rng.normal(size=len(orders)).round(2)
    last_amounts = pd.merge_asof(
        records.reset_index().sort_values("time"),
        orders.groupby(["time", "customer"], as_index=False).mean(),
        on="time",
        by="customer",
        allow_exact_matches=False,
    ).set_index("index")["amount"]
    records["x"] = rng.integers(3, size=len(records))
    records["y"] = rng.random(len(records)) < expit(3 * last_amounts.sort_index().fillna(0))
    orders.loc[::50, "amount"] = np.nan
    orders["clerk"] = rng.choice(["secret-ann", "secret-bob"], len(orders))
    orders["order_id"] = np.arange(len(orders))
    related = {"orders": {"records": orders, **EVENT_OPTIONS}}
    related = write_related_frames(related, tmp_path_factory.mktemp("shop"), has_database=False)
    built = build(records, related=related, **FIT_SETTINGS)
    sql = built["related_queries"].sql.item()
    return SimpleNamespace(records=records, orders=orders, built=built, sql=sql)


def derive(shop, orders):
    records = shop.records.reset_index()
    return run_query(shop.sql, orders=orders).merge(records).set_index("index").sort_index()


def test_the_derived_columns_equal_a_direct_computation(shop):
    expected = derive_by_filtering(shop.records[:120], shop.orders, "orders")
    derived = derive(shop, shop.orders).filter(like="orders__")
    assert set(derived) == {*expected, "orders__clerk_last"}
    actual = derived.loc[expected.index, expected.columns].astype(float)
    np.testing.assert_allclose(actual, expected, atol=1e-6)


@pytest.mark.parametrize("seed", range(5))
def test_events_at_or_after_a_records_time_change_none_of_its_columns(shop, seed):
    rng = np.random.default_rng(seed)
    cutoff = shop.records.time[seed]
    is_earlier = shop.orders.time < cutoff
    changed = shop.orders.sample(2000, replace=True, random_state=seed).assign(
        time=cutoff + pd.to_timedelta(rng.choice([0, 0, 1, 400], 2000), "D"),
        amount=rng.normal(1e9, 1e6, 2000),
        clerk="another",
    )
    before = derive(shop, shop.orders)
    after = derive(shop, pd.concat([changed, shop.orders[is_earlier]]))
    pd.testing.assert_frame_equal(before[before.time <= cutoff], after[after.time <= cutoff])
    assert not before.equals(after)


def test_the_table_is_priced_ranked_and_recommended(shop):
    built = shop.built
    assert list(built["decisions"].iloc[0][["decision", "reason"]]) == [
        "collect_other_columns",
        "related_table",
    ]
    assert built["related_features"].feature[0] == "orders__amount_last"
    first_times = shop.records.customer.map(shop.orders.groupby("customer").time.min())
    matched_count = (first_times < shop.records.time).sum()
    assert built["related_queries"].matched_records.item() == matched_count < len(shop.records)
    assert 'Joining "orders" would add about 0.' in built.get_answer()
    report = built.database.with_suffix(".html").read_text("utf-8")
    assert f"has an earlier event for {matched_count} records" in report
    assert "orders__amount_last" in report


def test_the_query_reproduces_the_priced_gain(shop):
    joined = run_query(shop.sql, orders=shop.orders)
    candidates = {"orders": list(joined.filter(like="orders__"))}
    rebuilt = build_tables(joined, "options", candidates=candidates, **FIT_SETTINGS)
    query = "select metric, gain_low, gain, gain_high from options where name = 'orders'"
    expected = shop.built.sql(query)
    assert expected.query("metric == 'roc_auc'").gain_low.item() > 0.2
    pd.testing.assert_frame_equal(rebuilt.sql(query), expected, atol=1e-6)


def test_no_text_of_a_related_table_is_stored(shop):
    tables = shop.built.sql("select schema_name || '.' || table_name as name from duckdb_tables()")
    query = " union all ".join(
        f"select count(*) as hits from {name} as t where contains(t::varchar, 'secret-')"
        for name in tables.name
    )
    assert shop.built.sql(query).hits.sum() == 0
    assert b"secret-" not in shop.built.database.with_suffix(".html").read_bytes()


def test_keys_dates_and_amounts_of_a_file_are_cleaned_as_the_records_are(tmp_path):
    path = tmp_path / "visits.csv"
    path.write_text(
        "Client;Day;Paid\n AB ;13/01/2024;1,5\nab;14/01/2024;2,5\nAb;15/01/2024;99,5\n"
        "cd;20/01/2024;7,5\n;13/01/2024;8,5\n"
    )
    times = pd.to_datetime(["2024-01-15 18:00", "2024-01-16 09:00", "2024-01-17 09:00"])
    records = pd.DataFrame({"customer": ["ab", "CD", None], "time": times, "y": list("pqp")})
    names = pd.DataFrame({"customer": ["ab", "CD"], "it's {{ a }}": [3, 4]})
    related = {
        "visits": {"records": path, "key": {"Customer": "client"}, "time": "day"},
        "names": {"records": names, "key": ["customer"]},
        "pairs": {"records": pd.concat([names, names[:1].replace(3, 6)]), "key": "customer"},
    }
    built = build_queries(tmp_path, records.assign(x=[1, 2, 1]), related)
    values = built.sql("""
        select name, list(number order by number) filter (number is not null) as numbers
        from headroom_values join headroom_columns using (column_id) group by name
    """).set_index("name")["numbers"]
    # The visit on the record's own day has no time of day, so it may have been later.
    assert list(values["visits__Paid_mean"]) == [2]
    assert list(values["pairs__it's {{ a }}_mean"]) == [4, 4.5]
    queries = built["related_queries"].set_index("name")
    assert queries.matched_records.to_dict() == {"names": 2, "pairs": 2, "visits": 1}
    assert list(queries.join_type) == ["lookup", "aggregate", "events"]
    assert '-- Convert "Day" first. Headroom read it as dates, day first' in queries.sql["visits"]
    joined = run_query(queries.sql["names"], names=names).sort_values("time")
    assert joined["names__it's {{ a }}"].fillna(0).tolist() == [3, 4, 0]


def test_labelled_test_records_are_joined_on_an_excluded_key(shop, tmp_path):
    shop.records[600:].to_csv(tmp_path / "test.csv", index=False)
    related = {"orders": {"records": shop.orders, **EVENT_OPTIONS}}
    built = build_queries(tmp_path, shop.records[:600], related, test_records=tmp_path / "test.csv")
    expected = shop.built["related_queries"].matched_records.item()
    assert built["related_queries"].matched_records.item() == expected


@pytest.mark.parametrize(
    ("options", "settings", "message"),
    [
        ({"key": "customer"}, {}, 'headroom_related: for "orders", .* "time" is a date.* `time`'),
        (EVENT_OPTIONS, {"time": None}, 'headroom_time: the related table "orders" has a `time`'),
        ({"key": "x"}, {}, 'the table has no column "x"'),
        ({"key": "customer", "time": "amount"}, {}, '"amount" must hold dates'),
        ({"key": {"y": "customer"}}, {}, "`key` names the outcome"),
        ({"key": "customer", "date": "time"}, {}, '"date" is unknown'),
    ],
)
def test_a_join_that_could_leak_or_cannot_be_made_is_refused(
    shop, tmp_path, options, settings, message
):
    related = {"orders": {"records": shop.orders, **options}}
    with pytest.raises(BuildError, match=message):
        build_queries(tmp_path, shop.records, related, **settings)


def test_the_command_takes_each_option_after_its_tables_name():
    arguments = ["a.csv", "--related", "v1.2.records=b.csv", 'v1.2.key={"id": "Client"}']
    settings = read_settings(build_parser().parse_args(arguments))
    assert settings["related"] == {"v1.2": {"records": "b.csv", "key": {"id": "Client"}}}


def test_the_command_prices_a_useless_table_and_says_that_nothing_tried_helps(shop, tmp_path):
    """The outcome depends only on `x`. With `shop`, it shows both ends of the decision."""
    rng = np.random.default_rng(1)
    records = draw_rows(rng, 3000, 60, "D").assign(x=rng.integers(2, size=3000))
    records["y"] = rng.random(3000) < 0.1 + 0.8 * records.x
    records["visit"] = rng.permutation(3000)
    records.to_csv(tmp_path / "visits.csv", index=False)
    shop.orders.to_csv(tmp_path / "orders.csv", index=False)
    arguments = """
        visits.csv --outcome y --time time --id visit --exclude customer --worth 0.05 --shuffles 0
        --estimators logistic_regression
        --related orders.records=orders.csv orders.key=customer orders.time=time
    """
    output = run_checked([sys.executable, "-m", "headroom", *arguments.split()], tmp_path).stdout
    built = Build(tmp_path / "headroom.duckdb", output, {})
    [option] = built["options"].query("name == 'orders' and metric == 'roc_auc'").itertuples()
    assert option.option == "related_table"
    assert option.gain_high < 0.05
    assert built["decisions"].reason.item() == "at_the_limit"
    assert "Nothing tried here helps" in " ".join(output.split())
    first_times = records.customer.map(shop.orders.groupby("customer").time.min())
    assert built["related_queries"].matched_records.item() == (first_times < records.time).sum()
    # The join must not reorder the rows before they are numbered.
    rows = built["row_predictions"]
    assert list(rows.id) == list(records.visit)
    assert rows.label_error_score.notna().all()
