"""Records with events, and the derived columns by a direct computation in pandas."""

import numpy as np
import pandas as pd

START = pd.Timestamp("2020-01-01")
HISTORY_DAYS = 800  # long enough for windows of 30 and 365 days
WINDOWS = {"": pd.Timedelta(days=10 * HISTORY_DAYS)} | {
    f"_{days}d": pd.Timedelta(days=days) for days in (30, 365)
}


def draw_rows(rng: np.random.Generator, row_count: int, key_count: int, unit: str) -> pd.DataFrame:
    """Return a random `customer` and a `time` that is a whole `unit`, for each row."""
    offsets = pd.to_timedelta(rng.uniform(0, HISTORY_DAYS, row_count), "D")
    times = (START + offsets).floor(unit).as_unit("us")
    return pd.DataFrame({"customer": rng.integers(key_count, size=row_count), "time": times})


def derive_by_filtering(records: pd.DataFrame, events: pd.DataFrame, name: str) -> pd.DataFrame:
    """Return the columns derived from `amount`, by filtering the events for each record."""
    rows = []
    for record in records.itertuples():
        earlier = events[(events.customer == record.customer) & (events.time < record.time)]
        last_time = earlier.time.max()
        row = {
            "days_since_last": (record.time - last_time).total_seconds() / 86400,
            "amount_last": earlier.amount[earlier.time == last_time].mean(),
        }
        for label, length in WINDOWS.items():
            amounts = earlier.amount[earlier.time >= record.time - length]
            row[f"row_count{label}"] = len(amounts)
            row |= {f"amount_{f}{label}": amounts.agg(f) for f in ("mean", "min", "max")}
        rows.append(row)
    return pd.DataFrame(rows, index=records.index, dtype=float).add_prefix(f"{name}__")
