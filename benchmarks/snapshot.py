"""Check that a change leaves every published result as it was.

    python -m benchmarks.snapshot record DIRECTORY [CASE ...]     # before the change
    python -m benchmarks.snapshot compare DIRECTORY [CASE ...]    # after it

The cases are seeded tables that reach the optional branches. `--montreal FILE` adds the chapter's
records, with their `is_validation` column.
"""

import argparse
import shutil
import sys
from pathlib import Path
from typing import Any

import duckdb
import numpy as np
import pandas as pd
from scipy.special import expit, softmax

from tests.support.builds import PROJECT, build

type Case = tuple[pd.DataFrame | Path, dict[str, Any]]

# A query plan can change the order of a sum, and so its last digits.
TOLERANCE = 1e-9
VOLATILE_COLUMNS = {"built_at", "source"}
SHELL_QUERIES = ["flagging_for_budget(0.1)", "flagging_for_cost(5)", "flagged_cells(0.4)"]
TWO_LEARNERS = ["xgboost", "logistic_regression"]
MONTREAL_SETTINGS = {
    "outcome": "severity",
    "held_out": "is_validation",
    "categorical": [
        *("month", "vehicles_involved", "speed_limit", "road_surface", "lighting", "surroundings"),
        *("road_category", "location_along_road", "road_configuration", "weather"),
    ],
}


def make_features(row_count: int, seed: int) -> tuple[pd.DataFrame, np.ndarray]:
    """Return a table of mixed columns, and a signal that they determine."""
    rng = np.random.default_rng(seed)
    table = pd.DataFrame(
        {
            "plan": rng.choice(["basic", "gold", "trial", None], row_count),
            "region": rng.integers(0, 6, row_count),
            "is_new": rng.random(row_count) < 0.3,
            "spend": rng.lognormal(1, 0.6, row_count).round(1),
        }
    )
    signal = (table.plan == "gold") + 0.3 * table.region * table.is_new + np.log(table.spend) - 1.5
    return table, signal.to_numpy()


def sample_labels(logits: np.ndarray, seed: int) -> np.ndarray:
    return np.where(np.random.default_rng(seed).logistic(size=len(logits)) < logits, "yes", "no")


def make_cases() -> dict[str, Case]:
    rng = np.random.default_rng(0)
    cases: dict[str, Case] = {}
    table, signal = make_features(1500, seed=1)
    labelled = table.assign(y=sample_labels(1.5 * signal, seed=2))
    dates = pd.Timestamp("2024-01-01") + pd.to_timedelta(rng.integers(0, 700, 1500), unit="D")
    entities = rng.integers(0, 200, 1500)
    entity_effect = rng.normal(0, 2.5, 200)[entities]

    probabilities = softmax(np.outer(signal, [-1, 0, 1.5]), axis=1)
    classes = (rng.random(1500)[:, None] > probabilities.cumsum(axis=1)).sum(axis=1)
    cases["classes"] = (
        table.assign(y=np.array(["low", "middle", "high"])[classes], row_id=range(1500)),
        {"target": {"accuracy": 0.6, "roc_auc": 0.99}},
    )
    numbers = table.assign(y=(100 + 20 * signal + 8 * rng.standard_t(3, 1500)).round(1))
    cases["number"] = (
        numbers.assign(guess=100 + 20 * signal * (table.region != 5)),
        {"predictions": "guess", "target": {"rmse": 12}},
    )
    cases["time"] = (labelled.assign(day=dates), {"time": "day", "metric": "recall_at_share"})
    cases["group"] = (
        table.assign(customer=entities, y=sample_labels(signal + entity_effect, seed=3)),
        {"group": "customer", "estimators": TWO_LEARNERS},
    )
    cases["predictions"] = (
        labelled.assign(p=expit(1.5 * signal * np.where(table.region == 2, -1, 1))),
        {"predictions": {"yes": "p"}, "estimators": TWO_LEARNERS, "target": {"accuracy": 0.7}},
    )
    cases["candidates"] = (labelled, {"candidates": ["spend", "region"], "estimators": "xgboost"})
    counts = labelled.groupby(["plan", "region", "is_new", "y"], dropna=False).size()
    cases["counts"] = (
        (counts * 40).rename("n").reset_index(),
        {"count": "n", "estimators": TWO_LEARNERS},
    )
    cases["no_estimators"] = (
        labelled.assign(is_test=np.arange(1500) % 4 == 0, guess=np.where(signal > 0, "yes", "no")),
        {"estimators": [], "held_out": "is_test", "predictions": "guess"},
    )
    with_entities = table.assign(customer=[f"c{entity}" for entity in entities], day=dates)
    drift = np.where(dates > "2025-07-01", -2, 2) * signal
    cases["entities_and_drift"] = (
        with_entities.assign(y=sample_labels(drift + entity_effect, seed=4)),
        {"estimators": "xgboost"},
    )
    is_yes, due = labelled.y == "yes", rng.lognormal(5, 1, 1500).round(2)
    leaking = labelled.assign(
        refund=np.where(is_yes & (rng.random(1500) < 0.7), "sent", None),
        due=due,
        paid=due * np.where(is_yes, 0.9, 1),
    )
    cases["leaks_and_copies"] = (pd.concat([leaking.head(500)] * 3), {"estimators": "xgboost"})
    cases["number_leak"] = (
        numbers.assign(day=dates, tax=0.2 * numbers.y, customer=entities),
        {"estimators": "xgboost", "time": "day", "group": "customer"},
    )
    crashes = duckdb.read_parquet(str(PROJECT / "seeds/french_crashes.parquet")).limit(20_000).df()
    budgets = {"curve_rows": 9000, "estimator_records": 2000, "shuffle_records": 5000}
    budgets |= {"neighbour_pairs": 100_000, "neighbour_rows": 3000, "subset_rows": 50_000}
    cases["budgets"] = (crashes.rename(columns={"severity": "y"}), {"budgets": budgets})
    return cases


def read_results(database: Path) -> dict[str, pd.DataFrame]:
    with duckdb.connect(database, read_only=True) as connection:
        tables = "select table_name from information_schema.tables where table_schema = 'main'"
        names = [name for (name,) in connection.sql(tables).fetchall()]
        [(feature, outcome_kind)] = connection.sql(
            "select features[1], outcome_kind from run"
        ).fetchall()
        names += [f"subset_scores(['{feature}'])", *SHELL_QUERIES * (outcome_kind == "classes")]
        results = {}
        for name in names:
            relation = connection.sql(f"from {name}")
            # Nested values are compared as text. The `cells` view has no order of its own.
            columns = [
                f'"{column}"::varchar as "{column}"'
                if kind.id in ("list", "map")
                else f'"{column}"'
                for column, kind in zip(relation.columns, relation.types, strict=True)
                if column not in VOLATILE_COLUMNS
            ]
            ordered = relation.order("cell_id") if name == "cells" else relation
            results[name] = ordered.select(", ".join(columns)).df()
        return results


def list_differences(expected_database: Path, actual_database: Path) -> list[str]:
    expected, actual = read_results(expected_database), read_results(actual_database)
    differences = [f"{name}: only on one side" for name in expected.keys() ^ actual.keys()]
    for name in sorted(expected.keys() & actual.keys()):
        try:
            pd.testing.assert_frame_equal(
                actual[name], expected[name], rtol=TOLERANCE, atol=TOLERANCE
            )
        except AssertionError as error:
            differences.append(f"{name}: {str(error)[:1500]}")
    return differences


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("action", choices=["record", "compare"])
    parser.add_argument("directory", type=Path)
    parser.add_argument("cases", nargs="*")
    parser.add_argument("--montreal", type=Path, metavar="FILE")
    arguments = parser.parse_intermixed_args()
    cases = make_cases()
    if arguments.montreal:
        cases["montreal"] = (arguments.montreal, MONTREAL_SETTINGS)
    arguments.directory.mkdir(parents=True, exist_ok=True)
    has_differences = False
    for name in arguments.cases or cases:
        records, settings = cases[name]
        database = build(records, **{"outcome": "y", **settings}).database
        snapshot = arguments.directory / f"{name}.duckdb"
        if arguments.action == "record":
            shutil.copyfile(database, snapshot)
            continue
        differences = list_differences(snapshot, database)
        has_differences |= bool(differences)
        print(f"{name}: {'differs' if differences else 'equal'}", *differences, sep="\n  ")
    return int(has_differences)


if __name__ == "__main__":
    sys.exit(main())
