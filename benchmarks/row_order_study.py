"""Error rates of the row-order check.

Usage: python -m benchmarks.row_order_study real FILE:OUTCOME ...
       python -m benchmarks.row_order_study simulated|scores SEED ...

`real` and `simulated` run the detector alone, on each table as stored and in harmless orders.
`scores` also fits the reference model, on the simulated tables in time order.

A table has up to 12 harmless orders: shuffled, or sorted by the outcome or by features. The real
tables are from UCI, OpenML, Kaggle and R packages, stored shuffled.

    tables                              suspected as stored   suspected in a harmless order
    real, for tuning                    0 of 24               0 of 288
    real, held out                      0 of 24               1 of 288
    simulated, for tuning (seed 0)      21 of 21              0 of 249
    simulated, held out (seed 100)      21 of 21              0 of 249

The false positive was grouped by unsorted dates; the detector has since been changed to cover it.
The counts omit two sorts by a counter for each seed, which restore the time order.

On unseen blocks, 8 tables with spurious features lost from 30% to all of their gain over the
baseline, and 11 with a stable signal lost at most 11%. `max_extrapolation_loss` in
headroom_split_optimism was chosen with those results known.
"""

import sys
from pathlib import Path

import numpy as np
import pandas as pd

from tests.support.builds import ENSEMBLE_LEARNERS, build_tables
from tests.support.row_orders import detect_in_orders, iter_harmless_orders
from tests.support.serial_tables import SPURIOUS, STABLE

ROW_COUNT = 3000
SCORES_QUERY = """
    select
        score.metric, score.random_split_score, score.separated_split_score as block_score,
        details.is_optimistic
    from headroom_split_optimism, unnest(details.scores) as scores (score)
    where feature_id is null and score.metric = (select metric from headroom_primary_metric)
"""


def report_detections(name: str, table: pd.DataFrame) -> None:
    harmless_orders = dict(iter_harmless_orders(table))
    details_by_order = detect_in_orders(table, {"stored": table.index, **harmless_orders})
    stored_details = details_by_order.pop("stored")
    false_positives = {order: details for order, details in details_by_order.items() if details}
    print(f"{name}: as stored {stored_details}; of {len(harmless_orders)} {false_positives=}")


def report_scores(name: str, table: pd.DataFrame) -> None:
    built = build_tables(table, "issue_status", outcome="y", estimators=ENSEMBLE_LEARNERS)
    urgent_detectors = built["headroom_issue_status"].query("is_urgent").detector.tolist()
    scores = built.sql(SCORES_QUERY).round(3).to_dict("records")
    print(f"{name}: {scores} {urgent_detectors=}")


def main(mode: str, *arguments: str) -> None:
    for argument in arguments:
        if mode == "real":
            path, outcome = argument.split(":", 1)
            table = pd.read_parquet(path).rename(columns={"y": "y_feature"} | {outcome: "y"})
            report_detections(Path(path).stem, table.dropna(subset="y"))
        else:
            report = {"simulated": report_detections, "scores": report_scores}[mode]
            for index, (kind, draw_table) in enumerate((SPURIOUS | STABLE).items()):
                rng = np.random.default_rng([int(argument), index])
                report(f"{kind}, seed {argument}", draw_table(rng, ROW_COUNT))


if __name__ == "__main__":
    main(*sys.argv[1:])
