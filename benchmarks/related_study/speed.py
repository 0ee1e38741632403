"""The cost of deriving columns from events: python -m benchmarks.related_study.speed

Headroom's time is that of the model headroom_settings, which reads, profiles and derives.
The peer computes the same columns with pandas' rolling windows, and the results are compared.
"""

import argparse
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import duckdb
import numpy as np
import pandas as pd

from benchmarks.speed.resource_usage import sample_resident_bytes
from tests.support.builds import build
from tests.support.related_tables import HISTORY_DAYS, START

VALUE_COLUMNS = ["amount", "quantity", "rating"]
RECORDS_PER_KEY = 5


def write_tables(directory: Path, record_count: int, event_count: int, busy_share: float) -> None:
    """Write records and events, of which the share `busy_share` have one key."""
    key = f"if(random() < {busy_share}, 0, random() * {record_count // RECORDS_PER_KEY})::bigint"
    timestamp = f"'{START}'::timestamp + to_seconds((random() * {HISTORY_DAYS} * 86400)::bigint)"
    values = "round(100 * random(), 2) amount, (9 * random())::int quantity, random() rating"
    with duckdb.connect(config={"threads": 1}) as connection:
        connection.execute("select setseed(0)").fetchall()
        for name, columns, row_count in [
            ("records", "(9 * random())::int x, random() < 0.3 y", record_count),
            ("events", values, event_count),
        ]:
            query = f'select {key} customer, {timestamp} "time", {columns} from range({row_count})'
            connection.sql(query).write_parquet(str(directory / f"{name}.parquet"))


def derive_with_pandas(directory: Path) -> pd.DataFrame:
    """Insert each record among its key's events, and aggregate the rows before it."""
    records = pd.read_parquet(directory / "records.parquet")[["customer", "time"]]
    events = pd.read_parquet(directory / "events.parquet").assign(row=1.0)
    rows = pd.concat([records.drop_duplicates(), events], ignore_index=True)
    rows = rows.sort_values(["customer", "time"], kind="stable", ignore_index=True)
    is_record = rows.row.isna().to_numpy()
    derived = {}
    for label, days in {"": 10 * HISTORY_DAYS, "_30d": 30, "_365d": 365}.items():
        groups = rows.set_index("time").groupby("customer")
        window = groups.rolling(f"{days}D", closed="left")
        derived[f"row_count{label}"] = window["row"].count().fillna(0).to_numpy()[is_record]
        for function in ("mean", "min", "max"):
            values = getattr(window[VALUE_COLUMNS], function)()[is_record]
            derived |= {f"{name}_{function}{label}": values[name].to_numpy() for name in values}
    result = rows.loc[is_record, ["customer", "time"]].assign(**derived).sort_values("time")
    last = events.groupby(["time", "customer"])[VALUE_COLUMNS].mean().add_suffix("_last")
    last = last.reset_index().assign(last_time=lambda frame: frame.time)
    result = pd.merge_asof(result, last, on="time", by="customer", allow_exact_matches=False)
    result["days_since_last"] = (result.time - result.pop("last_time")) / pd.Timedelta(days=1)
    return records.merge(result)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--records", type=int, default=100_000)
    parser.add_argument("--events", type=int, default=10_000_000)
    parser.add_argument("--busy-share", type=float, default=0)
    parser.add_argument("--pandas", action="store_true", help="also run the peer")
    parser.add_argument("--full", action="store_true", help="time whole builds, with and without")
    arguments = parser.parse_args()
    with TemporaryDirectory() as name:
        directory = Path(name)
        write_tables(directory, arguments.records, arguments.events, arguments.busy_share)
        events = {"records": directory / "events.parquet", "key": "customer", "time": "time"}
        settings = {"outcome": "y", "time": "time", "exclude": "customer", "shuffles": 0}
        selection = None if arguments.full else "headroom_settings"
        for related in ({}, {"events": events}):
            start, cpu_start = time.perf_counter(), time.process_time()
            with sample_resident_bytes() as resident_bytes:
                built = build(
                    directory / "records.parquet",
                    selection,
                    related=related,
                    estimators=["logistic_regression"],
                    **settings,
                )
            print(
                f"{len(related)} related: {time.perf_counter() - start:.1f} s,"
                f" {time.process_time() - cpu_start:.1f} CPU s in dbt's process,"
                f" {built.seconds['headroom_settings']:.1f} s in headroom_settings,"
                f" peak {max(resident_bytes) / 1e9:.2f} GB in the process tree"
            )
        if arguments.pandas:
            start, cpu_start = time.perf_counter(), time.process_time()
            expected = derive_with_pandas(directory).sort_values(["customer", "time"])
            seconds, cpu_seconds = time.perf_counter() - start, time.process_time() - cpu_start
            print(f"pandas: {seconds:.1f} s, {cpu_seconds:.1f} CPU s")
            query = built.sql("select input ->> '$.related[0].sql' from headroom_settings")
            actual = duckdb.sql(query.iloc[0, 0]).df().sort_values(["customer", "time"])
            for column in expected.columns[2:]:
                values = actual[f"events__{column}"].astype(float)
                np.testing.assert_allclose(values, expected[column], rtol=1e-5, atol=1e-6)


if __name__ == "__main__":
    main()
