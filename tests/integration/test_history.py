"""Several analyses in one database, and the history of their builds."""

import shutil
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

from tests.support.builds import BuildError, build

FAST_SETTINGS = {"outcome": "y", "estimators": [], "shuffles": 0, "metric": "accuracy"}


def make_table(row_count, agreement):
    """Return a table in which y equals x in the fraction `agreement` of the rows."""
    row_index = np.arange(row_count)
    x = row_index % 2
    return pd.DataFrame({"x": x, "y": np.where(row_index // 2 % 20 < 20 * agreement, x, 1 - x)})


def get_change_statements(built, schema):
    return list(
        built.sql(f"select statement from {schema}.summary where topic = 'change'").statement
    )


@pytest.fixture(scope="module")
def builds(tmp_path_factory):
    """Two builds of the name churn, with one that has no name between them."""
    database = tmp_path_factory.mktemp("history") / "headroom.duckdb"
    first = build(make_table(800, 0.7), database=database, name="Churn", **FAST_SETTINGS)
    results = SimpleNamespace(first=get_change_statements(first, "main_headroom_churn"))
    build(make_table(400, 0.8), database=database, **FAST_SETTINGS)
    results.records = database.with_name("records.csv")
    make_table(1200, 0.9).to_csv(results.records, index=False)
    results.built = build(results.records, database=database, name="churn", **FAST_SETTINGS)
    return results


def test_each_name_keeps_its_own_results_counts_and_report(builds):
    built = builds.built
    for schema, records in [("main", 400), ("main_headroom_churn", 1200)]:
        assert built.sql(f"from {schema}.run").records[0] == records
        assert built.sql(f"from {schema}.cells").records.sum() == records
    bound = "select accuracy_bound from {}.subset_scores(['x'])"
    assert built.sql(bound.format("main")).iloc[0, 0] == pytest.approx(0.8)
    assert built.sql(bound.format("main_headroom_churn")).iloc[0, 0] == pytest.approx(0.9)
    assert "has 400 records" in built.database.with_name("headroom.html").read_text("utf-8")
    assert "has 1,200 records" in built.database.with_name("headroom.churn.html").read_text("utf-8")


def test_history_has_every_build_of_every_name(builds):
    history = builds.built.sql("from history where metric = 'accuracy' order by built_at")
    assert list(history.name.fillna("")) == ["churn", "", "churn"]
    assert list(history.records) == [800, 400, 1200]
    assert list(history.achieved) == pytest.approx([0.7, 0.8, 0.9], abs=0.01)
    assert len(builds.built["history"]) == 3 * len(builds.built["ceilings"])


def test_the_summary_compares_with_the_last_build_of_the_same_name(builds):
    assert builds.first == get_change_statements(builds.built, "main") == []
    [statement] = get_change_statements(builds.built, "main_headroom_churn")
    assert "had 800 records from another source and an accuracy of 70.0%." in statement
    assert "This one has 1,200 and 90.0%, which is better beyond chance." in statement


def test_partial_build_adds_no_history_row(builds, tmp_path):
    database = shutil.copy(builds.built.database, tmp_path)
    partial_build = build(
        builds.records, "headroom_history+", database=database, name="churn", **FAST_SETTINGS
    )
    assert "published nothing" not in partial_build.output
    pd.testing.assert_frame_equal(partial_build["history"], builds.built["history"])
    statements = get_change_statements(builds.built, "main_headroom_churn")
    assert get_change_statements(partial_build, "main_headroom_churn") == statements


@pytest.mark.parametrize("name", ["my churn", "Work", "a_store", 'a"; drop', "", "é"])
def test_name_that_is_invalid_as_a_schema_is_rejected(name):
    with pytest.raises(BuildError, match="headroom_name: give up to 40 letters"):
        build(make_table(40, 0.8), name=name, **FAST_SETTINGS)
