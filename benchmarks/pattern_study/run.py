"""The residual scan on simulated tables: python -m benchmarks.pattern_study.run --help"""

import shutil
from pathlib import Path

import pandas as pd

from benchmarks.study_cli import run_study
from tests.support.builds import ENSEMBLE_LEARNERS, build
from tests.support.pattern_tables import KINDS, PLAIN_KINDS, draw_pattern_table

RESULTS = Path(__file__).with_name("results.csv")
# The scan was developed on seeds below this one.
FIRST_SEED = 5000
SIZES = [1_000, 2_000, 3_000, 5_000]
SKILL = """
    select achieved, ceiling_low, ceiling_high, basis from headroom_ceilings
    where metric in ('brier_skill', 'r_squared')
"""
# The reference model's squared error before the refit, relative to that after it.
LOSS_RATIO = """
    select sum(loss) filter (where is_initial) / sum(loss) filter (where not is_initial)
    from (
        select is_initial, records * weight * list_sum(list_transform(
            y_pred, lambda p, i: (coalesce(outcome_number, (i = outcome_id)::integer) - p) ** 2
        )) as loss
        from (
            select true as is_initial, * from headroom_initial_predictions
            union all select false, * from headroom_fit_predictions
        )
        join headroom_fits using (fit_id) join headroom_sample using (row_id)
        where is_reference
    )
"""


def evaluate_table(kind: str, size: int, seed: int, fits_directory: Path | None) -> pd.DataFrame:
    """Return the patterns found, the skill with its ceiling, and what the refit added to it."""
    table = draw_pattern_table(kind, size, seed)
    cache_directory = fits_directory and fits_directory / f"{kind}_{size}_{seed}"
    built = build(
        table.records,
        "+headroom_ceilings +headroom_interactions",
        cache_directory,
        seed=seed,
        estimators=ENSEMBLE_LEARNERS,
        **table.settings,
    )
    found = [tuple(sorted(features)) for features in built["headroom_interactions"].features]
    rows = built.sql(SKILL)
    rows = rows.assign(
        best=table.best_skill,
        refit_gain=(1 - rows.achieved) * (built.sql(LOSS_RATIO).squeeze() - 1),
        is_named=table.pattern_features in found,
        other_patterns=len(set(found) - {table.pattern_features}),
    )
    if not cache_directory:
        shutil.rmtree(built.database.parent)
    return pd.DataFrame({"kind": kind, "size": size, "seed": seed}, rows.index).join(rows)


def print_summary(results: pd.DataFrame) -> None:
    is_plain = results.kind.isin(PLAIN_KINDS)
    plain, planted = results[is_plain], results[~is_plain]
    print(f"no pattern: one is reported on {(plain.other_patterns > 0).sum()} of {len(plain)}")
    print(f"refit gain there: mean {plain.refit_gain.mean():.4f}, max {plain.refit_gain.max():.4f}")
    by_kind = planted.assign(
        is_covered=planted.best.between(planted.ceiling_low, planted.ceiling_high)
    ).groupby("kind", sort=False)
    counts = by_kind[["is_named", "is_covered", "other_patterns"]].sum()
    counts = counts.assign(tables=by_kind.size(), refit_gain=by_kind.refit_gain.median().round(3))
    print(counts.to_string())


if __name__ == "__main__":
    print_summary(pd.read_csv(run_study(evaluate_table, KINDS, SIZES, FIRST_SEED, RESULTS)))
