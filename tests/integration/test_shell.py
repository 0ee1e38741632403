"""The shell's table macros against pandas, and the worked queries of docs/queries.md."""

import re
import shutil
from contextlib import chdir

import duckdb
import numpy as np
import pandas as pd
import pytest

from tests.support.builds import PROJECT, build

WIDE = [f"wide {number}" for number in range(20)]


@pytest.fixture(scope="module")
def records():
    """Wide enough for two packed words, with a binned number and names that the macros use too."""
    rng = np.random.default_rng(0)
    base = rng.integers(0, 9, 3000)
    table = pd.DataFrame({name: (base + shift) % 9 for shift, name in enumerate(WIDE)})
    table["It's"] = rng.choice(np.array(["a", "A", "b'", None]), len(table))
    table["original"] = rng.integers(0, 25, len(table)) / 2
    table["y"] = np.where(rng.random(len(table)) < base / 30, "yes", "no")
    return table


@pytest.fixture(scope="module")
def built(records, tmp_path_factory):
    database = tmp_path_factory.mktemp("shell") / "headroom.duckdb"
    with duckdb.connect(database) as connection:
        connection.execute("create table mine as from records")
        connection.execute("create macro Flagging_For_Cost(x) as table select 'mine'")
    return build("mine", outcome="y", estimators=[], shuffles=0, database=database)


@pytest.fixture(scope="module")
def crashes(tmp_path_factory):
    """A slice of the example, under the example's path, in a results file that was then renamed."""
    directory = tmp_path_factory.mktemp("queries")
    (directory / "seeds").mkdir()
    file = directory / "seeds/french_crashes.parquet"
    example = duckdb.read_parquet(str(PROJECT / "seeds" / file.name))
    example.filter("motorcycle = 'yes' and built_up_area = 'no'").write_parquet(str(file))
    built = build(file, outcome="severity", estimators=[], shuffles=0)
    renamed = shutil.copy(built.database, directory / "renamed.duckdb")
    with chdir(directory), duckdb.connect(renamed, read_only=True) as connection:
        yield connection


@pytest.mark.parametrize("names", [["It's"], ["wide 9", "original", "wide 0"], [*WIDE, "It's"]])
def test_subset_scores_give_the_bound(built, records, names):
    quoted_names = ", ".join("' {}'".format(name.upper().replace("'", "''")) for name in names)
    scores = built.sql(f"from subset_scores([{quoted_names}])").iloc[0]
    counts = pd.crosstab(records.groupby(names, dropna=False).ngroup(), records.y)
    assert list(scores.features) == sorted(names)
    assert scores.cells == len(counts)
    assert scores.accuracy_bound == pytest.approx(counts.max(axis=1).sum() / len(records))
    assert scores.alone_share == pytest.approx((counts.sum(axis=1) == 1).sum() / len(records))


@pytest.mark.parametrize("size", [0, 1, 8, 22])
def test_subset_scores_give_the_published_information(built, size):
    subset = f"(from subset_information where size = {size} order by features limit 1)"
    scores = built.sql(f"select bits from subset_scores((select features from {subset}))")
    assert scores.bits[0] == pytest.approx(built.sql(subset).bits[0], abs=1e-12)


@pytest.mark.parametrize(
    ("values", "condition"),
    [
        ("""{"it's": 'A', "wide 9": 8.0}""", "letter == 'A' and `wide 9` == 8"),
        ("map {'It''s': null, 'original': '1.5'}", "letter.isna() and original == 1.5"),
        (
            """{"it's": ['b''', null, null], "wide 9": [1, 8], original: 2}""",
            """(letter == "b'" or letter.isna()) and `wide 9` in (1, 8) and original == 2""",
        ),
        ("map {}", "y == y"),
        ("""{"wide 0": 1, "wide 9": 5}""", "`wide 0` == 1 and `wide 9` == 5"),
    ],
)
def test_outcomes_where_counts_the_matching_records(built, records, values, condition):
    matching = records.rename(columns={"It's": "letter"}).query(condition)
    counts = built.sql(f"from outcomes_where({values})")
    assert list(counts.records) == [(matching.y == outcome).sum() for outcome in ("no", "yes")]


def test_cells_count_their_outcomes(built, records):
    cell = records.groupby(list(records.columns[:-1]), dropna=False).ngroup()
    counts = pd.crosstab(cell, records.y)
    actual = built.sql("""
        select coalesce(outcomes['no'], 0), coalesce(outcomes['yes'], 0), flag_records from cells
    """)
    assert sorted(actual.to_numpy().tolist()) == sorted(
        counts[["no", "yes", "yes"]].to_numpy().tolist()
    )


def test_rows_of_cell_are_the_cells_records(built, records):
    cell = built.sql("from largest_mixed_cells order by features['It''s'] nulls first").iloc[0]
    rows = built.sql(f"from rows_of_cell('mine', {cell.cell_id})")
    assert list(rows) == list(records)
    assert len(rows) == cell.records
    assert len(rows.drop(columns="y").drop_duplicates()) == 1
    assert (rows.y == cell.outcome).sum() == cell.outcome_records


@pytest.mark.parametrize(
    ("call", "message"),
    [
        ("subset_scores(['nope'])", 'no feature "nope". The features are: It\'s, original'),
        ("outcomes_where({original: 99})", 'No record has "99" for "original"'),
        ("outcomes_where({original: [1, 99]})", 'No record has "99" for "original"'),
        ("outcomes_where({original: []})", 'at least one value for "original"'),
        ("rows_of_cell('mine', 0)", "There is no cell 0"),
        ("rows_of_cell('mine', null)", "There is no cell null"),
        ("rows_of_cell('run', 1)", "The table has no column"),
        ("flagging_for_budget(5)", "from 0 to 1"),
    ],
)
def test_a_wrong_argument_is_named(built, call, message):
    with pytest.raises(duckdb.Error, match=message):
        built.sql(f"from {call}")


def test_a_users_macro_is_not_replaced(built):
    assert built.sql("from flagging_for_cost(1)").iloc[0, 0] == "mine"
    assert "left out its macro flagging_for_cost" in built.output


def test_flagging_rules_are_the_best_of_their_kind(crashes):
    table = crashes.sql("from 'seeds/french_crashes.parquet'").df()
    cell = table.groupby([name for name in table if name != "severity"], dropna=False).ngroup()
    killed = table.severity == "killed"
    rate = killed.groupby(cell).transform("mean")
    rules = [rate >= threshold for threshold in [*rate.unique(), 2]]
    hindsight = "select {} from {} where basis = 'hindsight'"
    for cost in (0, 1.5, 20):
        min_cost = min((rule & ~killed).sum() + cost * (~rule & killed).sum() for rule in rules)
        actual = crashes.sql(hindsight.format("cost_per_record", f"flagging_for_cost({cost})"))
        assert actual.fetchall() == [(pytest.approx(min_cost / len(table)),)]
    for budget in (0, 0.06, 1):
        max_true_flags = max((rule & killed).sum() for rule in rules if rule.mean() <= budget)
        actual = crashes.sql(hindsight.format("true_flags", f"flagging_for_budget({budget})"))
        assert actual.fetchall() == [(max_true_flags,)]
    # At 0.01% not even the first threshold fits.
    shares, recalls = zip(
        *sorted((rule.mean(), rule[killed].mean()) for rule in rules), strict=True
    )
    for budget in (0.0001, 0.06, 1):
        actual = crashes.sql(hindsight.format("recall_at_budget", f"flagging_for_budget({budget})"))
        assert actual.fetchall() == [(pytest.approx(np.interp(budget, shares, recalls)),)]


def test_the_reference_row_agrees_with_the_published_recall(built, records):
    rule = built.sql("from flagging_for_budget(0.1) where basis = 'reference'").iloc[0]
    assert rule.records == len(records)
    assert 0 < rule.true_flags <= rule.flagged <= 0.1 * len(records)
    assert rule.true_flags + rule.missed == (records.y == "yes").sum()
    published = built.sql("from flagging_ceilings where flagged_share = 0.1").achieved_recall[0]
    assert rule.recall_at_budget == pytest.approx(published)


def test_the_reference_threshold_flags_the_records_that_its_row_counts(built):
    """No result table holds the reference model's predictions, so this reads work tables."""
    rule = built.sql("from flagging_for_budget(0.1) where basis = 'reference'").iloc[0]
    rows = built.sql("""
        select y_pred[2] as probability, outcome_id = 2 as is_flag, records
        from headroom_fit_predictions join headroom_sample using (row_id)
        where fit_id = (select fit_id from headroom_fits where is_reference)
    """)
    flagged = rows[rows.probability >= rule.threshold]
    assert rule.flagged == flagged.records.sum()
    assert rule.true_flags == flagged.records[flagged.is_flag].sum()


def test_flagged_cells_hold_the_records_that_the_sweep_counts(built):
    rule = built.sql("from flagging_for_budget(0.3) where basis = 'held_out'").iloc[0]
    cells = f"flagged_cells('{rule.threshold}'::double) join cells using (cell_id)"
    validation_records = built.sql(f"select sum(records - training_records) from {cells}")
    assert validation_records.iloc[0, 0] == rule.flagged > 0


def test_everything_published_is_described(crashes):
    undescribed = crashes.sql("""
        select table_name, column_name from duckdb_columns()
        where not internal and schema_name = 'main' and coalesce(comment, '') = ''
        union all
        select function_name, null from duckdb_functions()
        where not internal and schema_name = 'main' and comment is null
    """)
    assert undescribed.fetchall() == []


QUERIES = re.findall(r"```sql\n(.*?)```", (PROJECT / "docs/queries.md").read_text(), re.DOTALL)


@pytest.mark.parametrize("query", QUERIES, ids=range(len(QUERIES)))
def test_a_worked_query_gives_rows(crashes, query):
    assert crashes.sql(query).fetchall()


def test_no_shuffles_means_no_rows_and_no_statement(built):
    assert built["shuffle_tests"].empty
    assert "shuffles" not in set(built["summary"].topic)
