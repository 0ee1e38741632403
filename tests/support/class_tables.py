"""Tables drawn from the distributions of class_truths, with their Bayes-optimal scores."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.random import Generator
from scipy.special import entr

from headroom.arrays import Floats, Integers
from tests.support.class_truths import TRUTHS

TRUTH_RECORDS = 400_000  # leaves a true score uncertain by about 0.0003
FLAG = 1
FLAG_SHARE = 0.1  # Headroom's default
ENTITY_RECORDS = 3
TINY_SIZE_DIVISOR = 10


@dataclass(frozen=True)
class Table:
    records: pd.DataFrame
    settings: dict[str, Any]
    best: dict[str, float]  # the Bayes-optimal score, by metric
    nearest_neighbour_error: float  # asymptotic, for the Cover-Hart bounds
    classes: int


def draw_table(kind: str, size: int, seed: int) -> Table:
    rng = np.random.default_rng([seed, *kind.encode()])
    sample = TRUTHS[kind](rng)
    is_repeated = kind in ("copied_records", "entities")
    size //= TINY_SIZE_DIVISOR if kind == "tiny_checkerboard" else 1
    features, probabilities = sample(size // ENTITY_RECORDS if is_repeated else size)
    records = pd.DataFrame(features).add_prefix("x")
    if features.dtype.kind == "i" and kind != "planted_digits":
        records = "v" + records.astype(str)
    records["y"] = np.char.add("c", _draw_outcomes(rng, probabilities).astype(str))
    settings: dict[str, Any] = {"outcome": "y", "flag": f"c{FLAG}"}
    if is_repeated:
        records = records.loc[records.index.repeat(ENTITY_RECORDS)]
    if kind == "entities":
        # One column varies within an entity, so its records are near duplicates and not copies.
        visit = rng.integers(0, 4, len(records))
        records = records.assign(entity=records.index, visit=visit)
        settings["group"] = "entity"

    truth = sample(TRUTH_RECORDS)[1]
    error = 1 - float((truth**2).sum(axis=1).mean())
    return Table(records, settings, compute_bayes_scores(truth), error, truth.shape[1])


def compute_bayes_scores(truth: Floats) -> dict[str, float]:
    """Return the expected scores of predicting the true class probabilities `truth`."""
    shares = truth.mean(axis=0)
    flag = np.sort(truth[:, FLAG])
    others_below = (1 - flag).cumsum() - (1 - flag) / 2
    precision = flag[::-1].cumsum() / np.arange(1, len(flag) + 1)
    return {
        "accuracy": truth.max(axis=1).mean(),
        "balanced_accuracy": (truth / shares).max(axis=1).mean() / len(shares),
        "brier_skill": 1 - (1 - (truth**2).sum(axis=1).mean()) / (1 - (shares**2).sum()),
        "roc_auc": (flag * others_below).sum() / flag.sum() / (1 - flag).sum(),
        "average_precision": np.average(precision, weights=flag[::-1]),
        "recall_at_share": flag[-round(FLAG_SHARE * len(flag)) :].sum() / flag.sum(),
        "log_loss": entr(truth).sum(axis=1).mean(),
    }


def _draw_outcomes(rng: Generator, probabilities: Floats) -> Integers:
    outcomes: Integers = rng.multinomial(1, probabilities).argmax(axis=1)
    return outcomes
