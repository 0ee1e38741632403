"""Run the row-order detector on several orders of a table, with a single build."""

from collections.abc import Iterator
from typing import Any

import duckdb
import numpy as np
import pandas as pd

from tests.support.builds import build

DETECTOR = "headroom_serial_dependence"


def iter_harmless_orders(table: pd.DataFrame, seed: int = 0) -> Iterator[tuple[str, pd.Index]]:
    """Yield the name and the index of orders that carry no time. The outcome is `y`."""
    rng = np.random.default_rng(seed)
    shuffled = table.sample(frac=1, random_state=rng)
    features = list(rng.permutation(table.columns.drop("y")))
    coarse_features = sorted(features, key=lambda name: table[name].nunique())
    keys_by_order = {
        "outcome": ["y"],
        "outcome_then_features": ["y", *features],
        "features_then_outcome": [*coarse_features[:2], "y"],
        "coarse_features": coarse_features[:3],
        "all_features": features,
        **{f"feature_{index}": [name] for index, name in enumerate(features[:3])},
    }
    yield "shuffled", shuffled.index
    for order, keys in keys_by_order.items():
        yield order, shuffled.sort_values(keys, kind="stable").index
    directions = [bool(index % 2) for index in range(len(features))]
    yield "mixed_directions", shuffled.sort_values(coarse_features, ascending=directions).index
    yield (
        "custom_collation",
        shuffled.sort_values(coarse_features[-3:], key=rank_by_occurrence).index,
    )
    halves = shuffled.iloc[::2], shuffled.iloc[1::2]
    yield "two_sorted_files", pd.concat([half.sort_values("y") for half in halves]).index


def rank_by_occurrence(column: pd.Series) -> pd.Series:
    """Return a sort key that orders text by its first occurrence, and leaves other types alone."""
    is_text = pd.api.types.is_string_dtype(column)
    return pd.Series(column.factorize()[0], column.index) if is_text else column


def detect_in_orders(
    table: pd.DataFrame, orders: dict[str, pd.Index], **settings: Any
) -> dict[str, dict[str, Any] | None]:
    """Return the detector's `details` for each of `orders`, or None where it finds nothing."""
    # In this order the outcome is autocorrelated, so headroom_leading_rows has every row.
    table = table.sort_values("y")
    built = build(table.reset_index(drop=True), f"+{DETECTOR}", outcome="y", **settings)
    rows = built["headroom_leading_rows"].sort_values("row_index").set_index(table.index)
    details_by_order = {}
    with duckdb.connect(built.database, config={"threads": 1}) as connection:
        for order, index in orders.items():
            reordered = rows.loc[index].assign(row_index=range(len(index)))
            connection.execute("truncate main_headroom_work.headroom_leading_rows")
            connection.from_df(reordered).insert_into("main_headroom_work.headroom_leading_rows")
            detections = connection.sql(built.compiled_sql[DETECTOR]).fetchall()
            details_by_order[order] = detections[0][-1] if detections else None
    return details_by_order
