"""Known truths for F1, cost and the absolute errors: python -m benchmarks.metric_study.known --help

Every metric of a table's task type is a target. They take turns, by seed, as the chosen metric,
and the table then gets the predictions of the best possible model for it.
"""

import shutil
from pathlib import Path

import pandas as pd

from benchmarks.study_cli import run_study
from tests.support.builds import ENSEMBLE_LEARNERS, build_tables
from tests.support.class_tables import FLAG
from tests.support.metric_tables import COSTS, NUMBER_TRUTHS, draw_class_table, draw_number_table

RESULTS = Path(__file__).with_name("known_results.csv")
FIRST_SEED = 1000
LARGE_SIZE = 8_000
SIZES = [2_000] * 7 + [LARGE_SIZE] * 3
SMOOTH_CLASS_KINDS = ["smooth_categories", "few_large_cells", "gaussians_2", "gaussians_8", "led7"]
CLASS_KINDS = [*SMOOTH_CLASS_KINDS, "rare_class", "rare_cells"]
SMOOTH_KINDS = [*SMOOTH_CLASS_KINDS, *(NUMBER_TRUTHS.keys() - {"cells"})]


def evaluate_table(kind: str, size: int, seed: int, fits_directory: Path | None) -> pd.DataFrame:
    is_number = kind in NUMBER_TRUTHS
    table = (draw_number_table if is_number else draw_class_table)(kind, size, seed)
    metrics = list(table.best_scores)
    chosen_metric = metrics[seed % len(metrics)]
    built = build_tables(
        table.records.assign(own=table.best_predictions[chosen_metric]),
        "ceilings decisions",
        cache_directory=fits_directory and fits_directory / f"{kind}_{size}_{seed}",
        outcome="y",
        predictions="own",
        metric=chosen_metric,
        target=dict.fromkeys(metrics, 0.5),
        seed=seed,
        estimators=ENSEMBLE_LEARNERS,
        **({} if is_number else {"flag": FLAG, "costs": COSTS}),
    )
    rows = built.sql(f"""
        select
            metric, achieved, ceiling_low, ceiling_high, max_gain >= 0.995 * gap as is_vacuous,
            basis, decision
        from ceilings
        inner join (select metric, max_gain, gap from headroom_ceiling_intervals) using (metric)
        left join decisions using (metric)
        where metric in {metrics}
        order by metric
    """)
    if not fits_directory:
        shutil.rmtree(built.database.parent)
    truths = {
        "best": rows.metric.map(table.best_scores),
        "best_on_sample": rows.metric.map(table.best_sample_scores),
    }
    return pd.DataFrame({"kind": kind, "size": size, "seed": seed} | truths).join(rows)


def print_summary(results: pd.DataFrame) -> None:
    direction = (~results.metric.str.contains("error|rmsle|cost")) * 2 - 1
    is_large_and_smooth = results.kind.isin(SMOOTH_KINDS) & (results["size"] >= LARGE_SIZE)
    results = results.assign(
        tables=1,
        covered=results.best.between(results.ceiling_low, results.ceiling_high),
        audited=results.decision.notna(),
        keep_modelling=results.decision.eq("keep_modelling"),
        shortfall=direction * (1 - results.achieved / results.best),
        paired_shortfall=direction * (1 - results.achieved / results.best_on_sample),
        width=(results.ceiling_high - results.ceiling_low) / results.best,
    )
    columns = ["tables", "covered", "is_vacuous", "audited", "keep_modelling"]
    smooth = results[is_large_and_smooth].groupby("metric")
    summary = results.groupby("metric")[columns].sum()
    summary = summary.assign(
        smooth_tables=smooth.size(),
        within_3_percent=smooth.shortfall.agg(lambda values: (values <= 0.03).sum()),
        mean_shortfall=smooth.shortfall.mean(),
        paired_within_3_percent=smooth.paired_shortfall.agg(lambda values: (values <= 0.03).sum()),
        median_width=smooth.width.median(),
    )
    print(summary.round(3).to_string())


if __name__ == "__main__":
    kinds = [*CLASS_KINDS, *NUMBER_TRUTHS]
    print_summary(pd.read_csv(run_study(evaluate_table, kinds, SIZES, FIRST_SEED, RESULTS)))
