"""Each counting result and shell macro for a number outcome against pandas."""

import duckdb
import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import r2_score, root_mean_squared_error

from tests.support.builds import build

FEATURES = ["member", "a", "b", "size"]
# The outcome has a spread of about 10 at this offset, which squares of the raw values would lose.
OFFSET = 1e9


@pytest.fixture(scope="module")
def file(tmp_path_factory):
    return tmp_path_factory.mktemp("numbers") / """it's "dear".csv"""


@pytest.fixture(scope="module")
def case(file):
    """Return the records, with y less OFFSET, and their build from a CSV file of counted rows."""
    rng = np.random.default_rng(0)
    table = pd.DataFrame(
        rng.integers((2, 3, 40, 4, 5), size=(1500, 5)), columns=[*FEATURES, "year"]
    )
    y = (table.a + (table.b > 20) + rng.normal(size=1500)).round(1)
    table[["a", "b"]] = "v" + table[["a", "b"]].astype(str)
    # DuckDB's type detection would alter these spellings.
    table["member"] = np.where(table.member, "yes", "no")
    table["size"] = np.array(["1.50", "2.25", "3.50", "4.75"])[table["size"]]
    table = table.assign(y=OFFSET + 7 * y, held=rng.random(1500) < 0.25)
    table.value_counts().rename("n").reset_index().to_csv(file, index=False)
    settings = {"held_out": "held", "time": "year", "count": "n", "shuffles": 199}
    built = build(file, outcome="y", estimators=[], **settings)
    table["cell"] = table.groupby(FEATURES).ngroup()
    return table.assign(y=table.y - OFFSET), built


def assert_close(actual, expected):
    np.testing.assert_allclose(np.asarray(actual, float), np.asarray(expected, float), atol=1e-6)


def compute_variance_explained(table, features):
    key = table.groupby(list(features)).ngroup() if len(features) else pd.Series(0, table.index)
    deviation = table.y - table.y[~table.held].mean()
    cell_sums = deviation[~table.held].groupby(key).agg(["sum", "size"])
    prediction = key[table.held].map(cell_sums["sum"] / (cell_sums["size"] + 10)).fillna(0)
    return (
        1 - ((deviation[table.held] - prediction) ** 2).sum() / (deviation[table.held] ** 2).sum()
    )


def test_the_run_names_the_outcome_kind(case):
    table, built = case
    run = built["run"].iloc[0]
    assert (run.outcome_kind, run.records, len(run.classes)) == ("number", 1500, 0)
    assert_close(
        [run.outcome_mean - OFFSET, run.outcome_spread], [table.y.mean(), table.y.std(ddof=0)]
    )
    assert built["summary"].statement.str.contains("read as a measurement").sum() == 1


def test_cells_and_their_spread(case):
    table, built = case
    cells = built["cells"]
    actual = cells.join(pd.DataFrame(cells.features.tolist())).sort_values(FEATURES)
    expected = table.groupby(FEATURES).y
    assert_close(actual.records, expected.size())
    assert_close(actual["mean"] - OFFSET, expected.mean())
    assert_close(actual.spread, expected.std(ddof=0))
    assert actual.is_mixed.tolist() == (expected.nunique() > 1).tolist()


def test_the_most_mixed_cells_force_the_most_squared_error(case):
    table, built = case
    cells = table.groupby("cell").y.agg(["size", "min", "max", lambda y: y.var(ddof=0) * len(y)])
    expected = cells.set_axis(["size", "min", "max", "error"], axis=1).nlargest(20, "error")
    actual = built["largest_mixed_cells"]
    assert_close(actual.records * actual.spread**2, expected.error)
    assert_close((actual[["lowest", "highest"]] - OFFSET).sum(), expected[["min", "max"]].sum())


def test_the_hindsight_bound_by_cell_size(case):
    table, built = case
    cells = table.groupby("cell").y
    assert len(built["variance_bounds"]) > 4
    for row in built["variance_bounds"].itertuples():
        kept = cells.transform("size") >= row.min_cell_size
        y, prediction = table.y[kept], cells.transform("mean")[kept]
        assert_close(
            [row.records, row.r_squared_bound, row.rmse_bound, row.mixed_share],
            [
                *(len(y), r2_score(y, prediction), root_mean_squared_error(y, prediction)),
                (cells.transform("nunique")[kept] > 1).mean(),
            ],
        )


def test_the_lookup_of_a_cells_mean(case):
    table, built = case
    training = table[~table.held]
    seen = table[table.held & table.cell.isin(training.cell)]
    predictions = {
        "cell_mean": seen.cell.map(training.groupby("cell").y.mean()),
        "overall_mean": np.full(len(seen), training.y.mean()),
    }
    actual = built["rule_scores"].set_index(["rule", "metric"])
    assert len(actual) == 4
    assert_close(actual.seen_share, len(seen) / table.held.sum())
    for rule, prediction in predictions.items():
        assert_close(
            actual.value[rule],
            [r2_score(seen.y, prediction), root_mean_squared_error(seen.y, prediction)],
        )


def test_variance_explained_by_each_feature_and_subset(case):
    table, built = case
    singles, subsets = built["feature_information"], built["subset_information"]
    assert singles.feature[0] == "a"
    assert_close(
        singles.variance_explained,
        [compute_variance_explained(table, [name]) for name in singles.feature],
    )
    assert set(subsets["size"]) == {0, 1, 2, 3, 4}
    assert_close(
        subsets.variance_explained,
        [compute_variance_explained(table, names) for names in subsets.features],
    )
    assert subsets.bits.isna().all()


def test_periods(case):
    table, built = case
    expected = table.groupby("year").y
    assert_close(built["periods"]["mean"] - OFFSET, expected.mean())
    assert_close(built["periods"].spread, expected.std(ddof=0))


def test_shuffles_start_from_the_published_scores_and_average_to_chance(case):
    table, built = case
    tests = built["shuffle_tests"].set_index("statistic")
    lookup = built["rule_scores"].query("rule == 'cell_mean' and metric == 'r_squared'").value
    assert_close(tests.observed, [lookup.item(), built["variance_bounds"].r_squared_bound[0]])
    assert tests.is_at_floor.all()
    # Shuffled outcomes leave each cell one degree of freedom.
    null_r_squared = (table.cell.nunique() - 1) / (len(table) - 1)
    assert tests.shuffled_mean["r_squared_bound"] == pytest.approx(null_r_squared, abs=0.005)


def test_tables_about_classes_are_empty(case):
    for name in [
        *("accuracy_bounds", "accuracy_surface", "guessing_accuracy", "fano_bounds"),
        *("flagging_sweep", "flagging_ceilings", "neighbour_rates", "outcome_shares"),
    ]:
        assert case[1][name].empty, name


def test_subset_scores(case):
    table, built = case
    scores = built.sql("from subset_scores(['size', 'a'])").iloc[0]
    error = ((table.y - table.groupby(["size", "a"]).y.transform("mean")) ** 2).mean()
    assert scores.cells == 12
    assert scores.rmse_bound == pytest.approx(error**0.5)
    assert scores.r_squared_bound == pytest.approx(1 - error / table.y.var(ddof=0))
    for subset in built["subset_information"].itertuples():
        actual = built.sql(f"from subset_scores({list(subset.features)})")
        assert actual.variance_explained[0] == pytest.approx(subset.variance_explained, abs=1e-8)


def test_outcomes_where(case):
    table, built = case
    y = table.query("member == 'yes' and a != 'v2'").y
    actual = built.sql("from outcomes_where({member: 'yes', a: ['v0', 'v1']})").iloc[0]
    assert (actual.records, actual.spread) == (len(y), pytest.approx(y.std(ddof=0)))
    levels = actual[["mean", "lowest", "highest"]] - OFFSET
    assert list(levels) == pytest.approx([y.mean(), y.min(), y.max()], abs=1e-5)


@pytest.mark.parametrize("macro", ["flagging_for_budget", "flagging_for_cost", "flagged_cells"])
def test_a_number_cannot_be_flagged(case, macro):
    for columns in ("*", "count(*)"):
        with pytest.raises(duckdb.Error, match="Only a class can be flagged"):
            case[1].sql(f"select {columns} from {macro}(0.1)")


def test_rows_of_cell_matches_the_raw_strings_of_a_text_file(case, file):
    table, built = case
    path = str(file).replace("'", "''")
    cell = built.sql("""
        from cells where features['size'] = '1.5' and features['member'] = 'yes'
        order by records desc, cell_id
    """).iloc[0]
    rows = built.sql(f"from rows_of_cell('{path}', {cell.cell_id})")
    expected = table.query("member == 'yes' and size == '1.50'")
    expected = expected[(expected.a == cell.features["a"]) & (expected.b == cell.features["b"])]
    assert_close(sorted(rows.y.repeat(rows.n) - OFFSET), sorted(expected.y))
    with pytest.raises(duckdb.Error, match="needs all_varchar = true"):
        built.sql(f"""
            create temp view typed as from read_csv('{path}');
            from rows_of_cell('typed', {cell.cell_id})
        """)
