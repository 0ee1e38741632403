"""Simulated tables in time order, with the outcome in `y` and no time column."""

from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd
from numpy.random import Generator
from scipy.signal import lfilter
from scipy.special import expit

from headroom.arrays import Floats

type TableGenerator = Callable[[Generator, int], pd.DataFrame]


def draw_ar1(rng: Generator, row_count: int, column_count: int, coefficient: float) -> Floats:
    """Return independent stationary AR(1) series with unit variance."""
    innovations = rng.normal(size=(row_count, column_count))
    innovations[1:] *= (1 - coefficient**2) ** 0.5
    return np.asarray(lfilter([1], [1, -coefficient], innovations, axis=0))


def draw_sensors(
    rng: Generator, row_count: int, sensor_count: int = 6, coefficient: float = 0.995
) -> pd.DataFrame:
    states = draw_ar1(rng, row_count, sensor_count, coefficient)
    return pd.DataFrame((states + 0.15 * rng.normal(size=states.shape)).round(3)).add_prefix("x")


def draw_runs(
    rng: Generator, row_count: int, run_length: int = 150, class_count: int = 2
) -> np.ndarray:
    classes = rng.permutation(np.arange(row_count // run_length + 1) % class_count)
    return np.repeat(classes, run_length)[:row_count]


def draw_sensor_log(
    rng: Generator,
    row_count: int,
    run_length: int = 150,
    class_count: int = 2,
    sensor_count: int = 6,
    coefficient: float = 0.995,
) -> pd.DataFrame:
    """Return drifting sensors, and runs of an outcome that is independent of them."""
    sensors = draw_sensors(rng, row_count, sensor_count, coefficient)
    return sensors.assign(y=draw_runs(rng, row_count, run_length, class_count))


def draw_number_log(rng: Generator, row_count: int) -> pd.DataFrame:
    outcome = draw_sensors(rng, row_count, 1, 0.99).x0
    return draw_sensors(rng, row_count).assign(y=outcome)


def draw_noisy_log(rng: Generator, row_count: int) -> pd.DataFrame:
    table = draw_sensor_log(rng, row_count)
    return table.assign(y=table.y ^ (rng.random(row_count) < 0.25))


def draw_rare_class_log(rng: Generator, row_count: int) -> pd.DataFrame:
    table = draw_sensor_log(rng, row_count, run_length=20, class_count=20)
    return table.assign(y=table.y == 0)


def draw_category_log(rng: Generator, row_count: int, level_count: int = 8) -> pd.DataFrame:
    """Return categories that each switch to a random level in 1 row of 60."""
    run_ids = (rng.random((row_count, 5)) < 1 / 60).cumsum(axis=0)
    levels = np.take_along_axis(rng.integers(level_count, size=(row_count + 1, 5)), run_ids, 0)
    table = "level " + pd.DataFrame(levels).add_prefix("x").astype(str)
    return table.assign(y=draw_runs(rng, row_count))


def draw_log_with_noise_columns(rng: Generator, row_count: int) -> pd.DataFrame:
    noise = draw_sensors(rng, row_count, 15, 0).add_prefix("noise_")
    return noise.join(draw_sensor_log(rng, row_count, sensor_count=3))


def draw_log_with_counter(rng: Generator, row_count: int) -> pd.DataFrame:
    return draw_sensor_log(rng, row_count).assign(seconds=np.arange(row_count) / 4)


def draw_machine_logs(rng: Generator, row_count: int) -> pd.DataFrame:
    machines = np.array(["north", "east", "south"])[3 * np.arange(row_count) // row_count]
    return draw_sensor_log(rng, row_count, run_length=50).assign(machine=machines)


def draw_stable_classes(rng: Generator, row_count: int, coefficient: float = 0.995) -> pd.DataFrame:
    table = draw_sensors(rng, row_count, coefficient=coefficient)
    return table.assign(y=rng.random(row_count) < expit(2 * table.x0 - 1.5 * table.x1))


def draw_stable_number(rng: Generator, row_count: int, coefficient: float = 0.995) -> pd.DataFrame:
    table = draw_sensors(rng, row_count, coefficient=coefficient)
    mean = table.x0 + np.sin(2 * table.x1)
    return table.assign(y=(mean + 0.5 * rng.normal(size=row_count)).round(3))


def draw_stable_categories(rng: Generator, row_count: int) -> pd.DataFrame:
    table = draw_category_log(rng, row_count, level_count=3)[["x0", "x1", "x2"]]
    logits = 3 * (table.x0 == "level 0") - 2 * (table.x1 == "level 1") - 0.5
    return table.assign(y=rng.random(row_count) < expit(logits))


def draw_stable_states(rng: Generator, row_count: int) -> pd.DataFrame:
    """Return runs of an outcome that shifts the drifting sensors."""
    table = draw_sensor_log(rng, row_count, coefficient=0.9)
    return table.assign(x0=table.x0 + 4 * table.y, x1=table.x1 - 3 * table.y)


def draw_stable_machines(rng: Generator, row_count: int) -> pd.DataFrame:
    table = draw_stable_number(rng, row_count, 0.95)
    machines = 4 * np.arange(row_count) // row_count
    return table.assign(machine=machines, y=table.y + np.array([0, 3, -2, 1])[machines])


# No feature causes the outcome, so random folds are optimistic.
SPURIOUS: dict[str, TableGenerator] = {
    "two_classes": draw_sensor_log,
    "five_classes": partial(draw_sensor_log, class_count=5),
    "short_runs": partial(draw_sensor_log, run_length=10),
    "long_runs": partial(draw_sensor_log, run_length=400),
    "two_sensors": partial(draw_sensor_log, sensor_count=2),
    "fast_sensors": partial(draw_sensor_log, run_length=30, coefficient=0.9),
    "number": draw_number_log,
    "noisy_labels": draw_noisy_log,
    "rare_class": draw_rare_class_log,
    "categories": draw_category_log,
    "few_categories": partial(draw_category_log, level_count=3),
    "noise_columns": draw_log_with_noise_columns,
    "counter": draw_log_with_counter,
    "machines": draw_machine_logs,
}
# The features cause the outcome in the same way throughout.
STABLE: dict[str, TableGenerator] = {
    "stable_classes": draw_stable_classes,
    "stable_fast_classes": partial(draw_stable_classes, coefficient=0.95),
    "stable_number": draw_stable_number,
    "stable_fast_number": partial(draw_stable_number, coefficient=0.95),
    "stable_categories": draw_stable_categories,
    "stable_states": draw_stable_states,
    "stable_machines": draw_stable_machines,
}
