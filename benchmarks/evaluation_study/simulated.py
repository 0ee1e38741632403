"""Decisions and ceilings with a time column: python -m benchmarks.evaluation_study.simulated --help

Even seeds have a number outcome, and odd seeds two classes. A table without drift also gets the
predictions of the true model.
"""

import shutil
from pathlib import Path

import pandas as pd

from benchmarks.study_cli import run_study
from tests.support.builds import ENSEMBLE_LEARNERS, build_tables
from tests.support.time_tables import SIGNALS, STABLE_SIGNALS, draw_time_table

RESULTS = Path(__file__).with_name("simulated_results.csv")
FIRST_SEED = 1000
SIZES = [1_000] * 6 + [3_000] * 4


def evaluate_table(kind: str, size: int, seed: int, fits_directory: Path | None) -> pd.DataFrame:
    is_number = seed % 2 == 0
    table = draw_time_table(kind, size, seed, is_number)
    settings = {"exclude": "truth"}
    if kind in STABLE_SIGNALS:
        settings = {"predictions": "truth" if is_number else {"1": "truth"}}
    built = build_tables(
        table.records,
        "ceilings options decisions",
        cache_directory=fits_directory and fits_directory / f"{kind}_{size}_{seed}",
        outcome="y",
        time="date",
        metric=table.metric,
        seed=seed,
        estimators=ENSEMBLE_LEARNERS,
        **settings,
    )
    row = built.sql(f"""
        select
            metric, achieved, random_fold_score, ceiling_low, ceiling_high, decision,
            decisions.reason, gain as retrain_gain, is_behind
        from ceilings
        inner join decisions using (metric)
        left join (from options where option = 'retrain') using (metric)
        left join model_audit using (metric)
        where metric = '{table.metric}'
    """)
    if not fits_directory:
        shutil.rmtree(built.database.parent)
    keys = {"kind": kind, "size": size, "seed": seed, "best": table.bayes_score}
    return pd.DataFrame(keys, row.index).join(row)


def print_summary(results: pd.DataFrame) -> None:
    is_behind = results.is_behind.eq(True) | results.reason.eq("own_model_behind")
    results = results.assign(
        tables=1,
        covered=results.best.between(results.ceiling_low, results.ceiling_high),
        retrain=results.decision.eq("retrain"),
        behind=is_behind,
        width=results.ceiling_high - results.ceiling_low,
    )
    by_kind = results.groupby("kind", sort=False)
    counts = by_kind[["tables", "covered", "retrain", "behind"]].sum()
    print(counts.join(by_kind[["width", "retrain_gain"]].median().round(3)).to_string())
    is_stable = results.kind.isin(list(STABLE_SIGNALS))
    stable, drifting = results[is_stable], results[~is_stable]
    print(f"no drift: {(stable.retrain | stable.behind).sum()} false calls in {len(stable)} tables")
    print(f"drift: the ceiling covers {drifting.covered.sum()} of {len(drifting)} tables")


if __name__ == "__main__":
    print_summary(pd.read_csv(run_study(evaluate_table, SIGNALS, SIZES, FIRST_SEED, RESULTS)))
