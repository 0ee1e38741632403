"""Results known from the chapter, from arithmetic, or by construction."""

import shutil

import duckdb
import numpy as np
import pandas as pd
import pytest
from scipy import stats
from scipy.spatial.distance import cdist

from tests.support.builds import PROJECT, build, build_tables, query_with_macros

BINOMIALS = [(1, 0.2), (7, 0.2), (40, 0.9), (10**6, 1e-5), (400, 0.2), (10**10, 0.2)]
SAMPLED_SETTINGS = {
    "outcome": "y",
    "estimators": ["xgboost", "logistic_regression"],
    "shuffles": 49,
    "budgets": {
        "neighbour_pairs": 1_000_000,
        "neighbour_rows": 3000,
        "subset_rows": 20_000,
        "shuffle_records": 4000,
        "estimator_records": 1000,
        "curve_rows": 4000,
    },
}


def test_the_ten_record_table():
    built = build(PROJECT / "seeds/headroom_ten_records.csv", outcome="outcome")
    expected = [[1, 5, 10, 1, 0.9, 0.4], [2, 2, 7, 0.7, 6 / 7, 4 / 7], [4, 1, 4, 0.4, 0.75, 1]]
    np.testing.assert_allclose(built["accuracy_bounds"], expected)
    assert built["summary"].statement.notna().all()
    # Seven records with a duplicate are too few for a statement.
    assert not {"hindsight", "lookup"} & set(built["summary"].topic)


@pytest.fixture(scope="module")
def macro_results():
    """One row, with three Fano bounds and a list of 20,000 draws for each of BINOMIALS."""
    entropies = [0.4495, 0.9256, float(stats.entropy([8, 1, 1], base=2))]
    floors = [f"{{{{ headroom_compute_fano_floor({bits}, 3) }}}}" for bits in entropies]
    draws = [
        f"list({{{{ headroom_sample_binomial({records}, '{share}::double', 'test') }}}})"
        for records, share in BINOMIALS
    ]
    return query_with_macros(f"""
        select [{", ".join(floors)}] as fano_floors, [{", ".join(draws)}] as draws
        from (select range as count_id, null::integer as entity_id from range(20000))
    """).iloc[0]


def test_the_chapters_two_fano_bounds(macro_results):
    assert list(macro_results.fano_floors[:2].round(4)) == [0.0729, 0.2012]


def test_the_fano_bound_is_tight_when_errors_are_uniform(macro_results):
    assert macro_results.fano_floors[2] == pytest.approx(0.2)


@pytest.mark.parametrize("index", range(len(BINOMIALS)), ids=map(str, BINOMIALS))
def test_a_draw_is_binomial(macro_results, index):
    draws, expected = np.asarray(macro_results.draws[index]), stats.binom(*BINOMIALS[index])
    points = np.unique(expected.ppf(np.linspace(0.01, 0.99, 30)))
    actual_cdf = [(draws <= point).mean() for point in points]
    np.testing.assert_allclose(actual_cdf, expected.cdf(points), atol=0.015)


@pytest.fixture(scope="module")
def ten_billion():
    """Two cells, with flag rates of 0.1 and 0.6. The second holds a tenth of the records."""
    counts = np.array([8100, 900, 400, 600]) * 10**6
    table = pd.DataFrame({"x": list("aabb"), "y": list("pqpq"), "n": counts})
    return build(table, count="n", outcome="y")


def test_ten_billion_counted_records_stay_exact(ten_billion):
    assert ten_billion["run"].records[0] == 10**10
    assert ten_billion["accuracy_bounds"].accuracy_bound[0] == pytest.approx(0.87)
    assert ten_billion["guessing_accuracy"].accuracy[0] == pytest.approx(0.9 * 0.82 + 0.1 * 0.52)
    assert ten_billion["rule_scores"].value[0] == pytest.approx(0.87, abs=1e-3)
    flag_share = (900**2 + 600**2) / (900 * 9000 + 600 * 1000)
    assert ten_billion["neighbour_rates"].flag_share[0] == pytest.approx(flag_share)


def test_ten_billion_records_in_a_few_cells_are_all_shuffled(ten_billion):
    tests = ten_billion["shuffle_tests"].set_index("statistic")
    assert tests.observed.tolist() == [0.87, ten_billion["rule_scores"].value[0]]
    assert tests.records["accuracy_bound"] == 10**10
    np.testing.assert_allclose(tests.shuffled_mean, 0.85, atol=1e-4)
    assert "the lowest" in ten_billion["summary"].set_index("topic").statement["shuffles"]


def test_a_significant_lookup_that_barely_beats_the_baseline_is_of_no_use(ten_billion, tmp_path):
    [statement] = ten_billion.get_statements("shuffles")
    assert "does better than chance: ignoring the features gets 85.0%" in statement
    with duckdb.connect(shutil.copy(ten_billion.database, tmp_path)) as connection:
        connection.execute("update main_headroom_work.headroom_shuffle_tests set observed = 0.851")
        statements = connection.sql(ten_billion.compiled_sql["headroom_data_statements"]).fetchall()
    assert "of no practical use" in dict(statements)["shuffles"]


def test_large_cells_do_not_decide_the_stated_lift(ten_billion):
    """The small cell holds 40% of the flagged records: (0.4 * 0.6 + 0.6 * 0.1) / 0.15 = 2."""
    statement = ten_billion["summary"].set_index("topic").statement["neighbours"]
    assert "match it are 2.0 times as likely" in statement


@pytest.fixture(scope="module")
def records():
    """The flag rate is high only where two of eight features are both at their lowest value."""
    rng = np.random.default_rng(5)
    table = pd.DataFrame(rng.integers(0, 3, (8000, 8))).add_prefix("x")
    rate = np.where((table.x0 == 0) & (table.x1 == 0), 0.5, 0.02)
    table["y"] = np.where(rng.random(len(table)) < rate, "yes", "no")
    # x6 is a category, and x7 a number with enough values to be binned.
    return table.assign(x6=np.array(list("pqr"))[table.x6], x7=rng.integers(0, 30, 8000) / 4)


@pytest.fixture(scope="module")
def sampled(records):
    return build(records, **SAMPLED_SETTINGS)


def test_sampled_neighbours_estimate_the_exact_lift(records, sampled):
    is_flagged = (records.y == "yes").to_numpy()
    deciles = (10 * (records.x7.rank(method="min") - 1) / len(records)).astype(int)
    codes = records.drop(columns="y").assign(x6=pd.factorize(records.x6)[0], x7=deciles)
    distances = np.rint(cdist(codes[is_flagged], codes, "hamming") * 8).astype(int)
    exact_lifts = (
        np.bincount(distances[:, is_flagged].ravel()) / np.bincount(distances.ravel())
    ) / is_flagged.mean()
    rates = sampled["neighbour_rates"].query("is_reliable")
    assert not rates.is_exact.any()
    assert rates.anchors.iloc[0] < is_flagged.sum() / 1.5
    np.testing.assert_allclose(rates.lift, exact_lifts[rates.distance], rtol=0.2)
    assert rates.lift[:-1].is_monotonic_decreasing
    assert rates.lift.iloc[0] > 3 > 1 > rates.lift.iloc[-1]


@pytest.mark.parametrize(
    "pattern", ["^Neighbour rates", "^Information by subset", "shuffle tests.*of the 8,000 records"]
)
def test_each_sample_is_a_finding(sampled, pattern):
    assert sampled["findings"].query("kind == 'sampled'").message.str.contains(pattern).sum() == 1


def test_row_order_column_order_format_and_counted_rows_change_nothing(records, sampled, tmp_path):
    counted = records.value_counts().rename("n").reset_index().sort_values("y")
    counted[counted.columns[::-1]].to_csv(tmp_path / "sorted.csv", index=False)
    reordered = build(tmp_path / "sorted.csv", count="n", **SAMPLED_SETTINGS)
    names = sampled.sql(
        "select table_name from information_schema.tables where table_schema = 'main'"
    )
    assert len(names) > 20
    for name in set(names.table_name) - {"run", "history"}:
        query = f"from {name} order by all"
        actual, expected = reordered.sql(query), sampled.sql(query)
        pd.testing.assert_frame_equal(actual, expected, obj=name, atol=1e-12)


def test_the_seed_changes_the_validation_split(records, sampled):
    reseeded = build_tables(records, "rule_scores", seed=1, **SAMPLED_SETTINGS)
    assert reseeded["rule_scores"].value[0] != sampled["rule_scores"].value[0]
