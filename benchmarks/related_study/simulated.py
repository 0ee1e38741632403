"""Coverage of related tables' gains: python -m benchmarks.related_study.simulated

The outcome's log-odds are additive in three features and one statistic of a planted table.
A second table has the same shape and no effect.
"""

from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from scipy.special import expit

from benchmarks.study_cli import run_study
from headroom.io.frames.related import write_related_frames
from tests.support.builds import build
from tests.support.class_tables import compute_bayes_scores
from tests.support.related_tables import START, draw_rows

KINDS = ["lookup", "amount_last", "amount_mean", "row_count"]
SIZES = [2_000, 4_000] * 5
FIRST_SEED = 100
EVENTS_PER_KEY = 60
WINDOW = pd.Timedelta(days=30)
TRUTH_RECORDS, TRUTH_QUANTILES = 100_000, 100


def compute_statistic(kind: str, records: pd.DataFrame, table: pd.DataFrame) -> np.ndarray:
    """Return the standardised statistic that decides the outcome, or 0 where it is undefined."""
    pairs = records.reset_index().merge(table, on="customer", suffixes=("", "_event"))
    if kind != "lookup":
        pairs = pairs[pairs.time_event < pairs.time].sort_values("time_event")
    if kind in ("amount_mean", "row_count"):
        pairs = pairs[pairs.time_event >= pairs.time - WINDOW]
    function = {"amount_mean": "mean", "row_count": "count"}.get(kind, "last")
    values = pairs.groupby("index").amount.agg(function).reindex(records.index, fill_value=0)
    return ((values - values.mean()) / values.std()).to_numpy()


def evaluate_tables(kind: str, size: int, seed: int, _: Path | None) -> pd.DataFrame:
    """Return the estimated and the true gain of both tables, for each metric."""
    rng = np.random.default_rng([seed, KINDS.index(kind)])
    key_count = size // 2
    records = draw_rows(rng, size, key_count, "s")
    # Every record has a full window before it, so the time says nothing about the statistic.
    records["time"] = records.time.clip(lower=START + WINDOW)
    related = {}
    for name in ("planted", "useless"):
        if kind == "lookup":
            table, options = pd.DataFrame({"customer": np.arange(key_count)}), {}
        else:
            table = draw_rows(rng, EVENTS_PER_KEY * key_count, key_count, "s")
            options = {"time": "time"}
        table["amount"] = rng.normal(size=len(table))
        related[name] = {"records": table, "key": "customer", **options}
    effects = rng.uniform(0.4, 1.2) * compute_statistic(
        kind, records, related["planted"]["records"]
    )
    x = rng.normal(size=(TRUTH_RECORDS, 3))
    logits = x @ rng.normal(0, 0.6, 3) - rng.uniform(0, 1.5)
    records = records.join(pd.DataFrame(x[:size]).add_prefix("x"))
    records["y"] = (rng.random(size) < expit(logits[:size] + effects)).astype(int)

    quantiles = np.quantile(effects, (np.arange(TRUTH_QUANTILES) + 0.5) / TRUTH_QUANTILES)
    without, with_table = (
        pd.Series(compute_bayes_scores(np.column_stack([1 - p, p])))
        for p in (
            expit(logits[:, None] + quantiles).mean(1),
            expit(logits + rng.choice(effects, TRUTH_RECORDS)),
        )
    )
    with TemporaryDirectory() as directory:
        built = build(
            records,
            "+headroom_options",
            related=write_related_frames(related, Path(directory), has_database=False),
            estimators=["xgboost", "logistic_regression"],
            outcome="y",
            flag=1,
            exclude="customer",
            time=None if kind == "lookup" else "time",
            features=["x0", "x1", "x2"],
        )
    rows = built.sql("""
        select name, metric, gain_low, gain, gain_high from headroom_options
        where option = 'related_table'
    """)
    true_gain = rows.metric.map((with_table - without).abs()) * (rows.name == "planted")
    return rows.assign(true_gain=true_gain, kind=kind, size=size, seed=seed).dropna()


if __name__ == "__main__":
    path = Path(__file__).with_name("simulated_results.csv")
    results = pd.read_csv(run_study(evaluate_tables, KINDS, SIZES, FIRST_SEED, path))
    results["is_covered"] = results.true_gain.between(results.gain_low, results.gain_high)
    print(results.pivot_table("is_covered", "metric", "name", aggfunc=["sum", "count"]))
