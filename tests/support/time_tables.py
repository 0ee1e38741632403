"""Simulated tables with a date column, and the Bayes-optimal score on their latest fifth."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import expit

from headroom.arrays import Floats
from tests.support.class_tables import compute_bayes_scores

DAY_COUNT = 700
LATEST_START = 0.8  # as a fraction of the time span
TRUTH_RECORDS = 200_000

# Takes five feature columns and each row's time from 0 to 1. Returns the logit or the mean.
type Signal = Callable[[Floats, Floats], Floats]


def compute_linear(x: Floats, time: Floats) -> Floats:
    return 1.2 * x[:, 0] - 0.8 * x[:, 1] + 0.4 * x[:, 2]


def compute_interaction(x: Floats, time: Floats) -> Floats:
    return 1.5 * x[:, 0] * np.sign(x[:, 1]) + np.sin(2 * x[:, 2])


def compute_weekly(x: Floats, time: Floats) -> Floats:
    return x[:, 0] + 1.5 * (np.floor(time * DAY_COUNT) % 7 >= 5) - 0.5


def compute_weak(x: Floats, time: Floats) -> Floats:
    return 0.5 * x[:, 0] - 1


def compute_rotation(x: Floats, time: Floats) -> Floats:
    """The signal turns from the first feature to the second, by 135 degrees over the time span."""
    angle = 0.75 * np.pi * time
    return 1.6 * (np.cos(angle) * x[:, 0] + np.sin(angle) * x[:, 1])


def compute_reversal(x: Floats, time: Floats) -> Floats:
    """The first feature's effect changes sign a quarter of the way into the latest fifth."""
    return np.where(time < 0.85, 1.5, -1.5) * x[:, 0] + 0.6 * x[:, 1]


def compute_curved(x: Floats, time: Floats) -> Floats:
    return 1.5 * np.sin(x[:, 0]) + 0.8 * x[:, 1]


STABLE_SIGNALS: dict[str, Signal] = {
    "linear": compute_linear,
    "interaction": compute_interaction,
    "weekly": compute_weekly,
    "weak": compute_weak,
}
DRIFTING_SIGNALS: dict[str, Signal] = {
    "gradual": compute_rotation,
    "reversal": compute_reversal,
    "feature_shift": compute_curved,
}
SIGNALS = STABLE_SIGNALS | DRIFTING_SIGNALS


@dataclass(frozen=True)
class TimeTable:
    # With the columns `date`, `y`, and `truth`: the true probability of class 1, or the true mean.
    records: pd.DataFrame
    metric: str
    bayes_score: float


def draw_time_table(kind: str, size: int, seed: int, is_number: bool) -> TimeTable:
    rng = np.random.default_rng([seed, *kind.encode()])

    def draw_rows(time: Floats) -> tuple[Floats, Floats]:
        x = rng.normal(size=(len(time), 5)).round(3)
        if kind == "feature_shift":
            x[:, 0] += 2.5 * time**2
            x[:, 1] *= 1 + time
        return x, SIGNALS[kind](x, time)

    days = np.sort(rng.integers(0, DAY_COUNT, size))
    x, signal = draw_rows((days + 0.5) / DAY_COUNT)
    records = pd.DataFrame(x).add_prefix("x")
    records["date"] = pd.Timestamp("2024-01-01") + pd.to_timedelta(days, unit="D")
    latest_days = rng.integers(round(LATEST_START * DAY_COUNT), DAY_COUNT, TRUTH_RECORDS)
    _, latest_signal = draw_rows((latest_days + 0.5) / DAY_COUNT)
    if is_number:
        records = records.assign(y=(signal + rng.normal(size=size)).round(3), truth=signal)
        return TimeTable(records, "r_squared", 1 - 1 / (1 + latest_signal.var()))
    records = records.assign(y=(rng.random(size) < expit(signal)).astype(int), truth=expit(signal))
    truth = np.column_stack([expit(-latest_signal), expit(latest_signal)])
    return TimeTable(records, "roc_auc", compute_bayes_scores(truth)["roc_auc"])
