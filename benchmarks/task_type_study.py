"""Error rates of the order test, which decides the task type for 11 to 50 whole numbers.

Usage: python -m benchmarks.task_type_study [FIRST_SEED [SEED_COUNT]]

Results on samples and seeds that were not used for tuning. This script repeats the simulated rows,
whose features explain 0 to 80% of the variance.

    outcome                                                           misread
    simulated codes, numbered at random or by frequency               0 of 72
    simulated ratings and counts                                      2 of 108
    simulated quantile ranks, whose histogram is flat                 18 of 36
    9 public category columns, in three numberings and two sizes      0 of 54
    12 public number columns, raw or cut into levels, in two sizes    8 of 36

In 15 of the misread quantile ranks, the features explain at most 5%. All but one of the misread
public columns have a flat or heaped histogram.
"""

import sys
from collections.abc import Callable, Iterator
from functools import cache
from typing import Any

import duckdb
import numpy as np
import pandas as pd
from numpy.random import Generator

from headroom.arrays import Floats, Integers
from headroom.runtime import dbt_runner
from tests.support.builds import TEMP_DIRECTORY

ROW_COUNTS = (300, 1500, 6000)
# The features' share of the outcome's variance.
SIGNALS = (0.0, 0.05, 0.3, 0.8)
FEATURE_COUNT = 6

type Sampler = Callable[[Generator, Floats, float], Integers]


@cache
def compile_order_test() -> str:
    command = [
        "compile",
        "--inline",
        "{{ headroom_evaluate_order('pair_counts', 'level_counts') }}",
    ]
    compiled = dbt_runner.run_dbt(command, {"database": ":memory:"}, TEMP_DIRECTORY.name)
    return str(compiled.dbt_result[0].node.compiled_code)


def run_order_test(features: pd.DataFrame, outcomes: Any) -> dict[str, Any]:
    """Return the statistics of `headroom_evaluate_order` on all rows."""
    table = features.astype(str).assign(outcome_spelling=np.asarray(outcomes).astype(str))
    pairs = table.melt("outcome_spelling", var_name="column_id", value_name="spelling")
    with duckdb.connect(config={"threads": 1}) as connection:
        connection.register("pairs", pairs.fillna("").assign(records=1))
        connection.execute("create table pair_counts as from pairs")
        connection.register("level_counts", count_levels(table.outcome_spelling))
        return dict(connection.sql(compile_order_test()).df().iloc[0])


def count_levels(spellings: pd.Series) -> pd.DataFrame:
    return spellings.value_counts().rename_axis("spelling").reset_index(name="records")


def draw_latent(rng: Generator, features: Floats, signal: float) -> Floats:
    linear = features @ rng.normal(size=FEATURE_COUNT)
    noise = rng.normal(size=len(features))
    return np.asarray(signal**0.5 * linear / linear.std() + (1 - signal) ** 0.5 * noise)


def draw_rating(rng: Generator, features: Floats, signal: float) -> Integers:
    return (88 + rng.uniform(2, 5) * draw_latent(rng, features, signal)).round().astype(int)


def draw_count(rng: Generator, features: Floats, signal: float) -> Integers:
    return rng.poisson(rng.uniform(2, 5) * np.exp(0.6 * draw_latent(rng, features, signal)))


def draw_zero_inflated_count(rng: Generator, features: Floats, signal: float) -> Integers:
    return draw_count(rng, features, signal) * (rng.random(len(features)) < 0.4)


def draw_quantile(rng: Generator, features: Floats, signal: float) -> Integers:
    return np.asarray(pd.qcut(draw_latent(rng, features, signal), rng.integers(11, 31), False))


def draw_code(rng: Generator, features: Floats, signal: float) -> Integers:
    class_count = rng.integers(11, 31)
    weights = rng.normal(size=(FEATURE_COUNT, class_count))
    logits = (signal / (1 - signal)) ** 0.5 * features @ weights
    logits += rng.uniform(0, 1) * rng.normal(size=class_count)
    return np.asarray((logits + rng.gumbel(size=logits.shape)).argmax(axis=1))


def draw_code_by_frequency(rng: Generator, features: Floats, signal: float) -> Integers:
    codes = draw_code(rng, features, signal)
    return np.argsort(np.argsort(-np.bincount(codes), kind="stable"))[codes]


ORDERED: list[Sampler] = [draw_rating, draw_count, draw_zero_inflated_count, draw_quantile]
CODES: list[Sampler] = [draw_code, draw_code_by_frequency]


def run_study(seeds: range) -> Iterator[dict[str, Any]]:
    for seed in seeds:
        rng = np.random.default_rng(seed)
        for sampler in ORDERED + CODES:
            for row_count in ROW_COUNTS:
                for signal in SIGNALS:
                    features = rng.normal(size=(row_count, FEATURE_COUNT)).round(1)
                    outcomes = sampler(rng, features, signal)
                    if 10 < len(np.unique(outcomes)) <= 50:
                        statistics = run_order_test(pd.DataFrame(features), outcomes)
                        yield statistics | {
                            "outcome": sampler.__name__.removeprefix("draw_"),
                            "row_count": row_count,
                            "signal": signal,
                            "is_error": statistics["is_ordered"] != (sampler in ORDERED),
                        }


def main(first_seed: int = 100, seed_count: int = 3) -> None:
    results = pd.DataFrame(run_study(range(first_seed, first_seed + seed_count)))
    errors = results.groupby(["outcome", "signal"]).is_error
    print(errors.agg(lambda flags: f"{flags.sum()} of {len(flags)}").unstack())


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
