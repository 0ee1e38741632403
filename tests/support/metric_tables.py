"""Tables with known conditional distributions, and the best model for each metric.

The optima are found by direct search and scored by scikit-learn, independently of Headroom's SQL.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd
from scipy import optimize, special, stats
from sklearn import metrics

from headroom.arrays import Floats, Integers
from tests.support.class_tables import FLAG
from tests.support.class_truths import TRUTHS

POPULATION_SIZE = 200_000
SEARCH_SIZE = 20_000  # of the population, for the search of a decision rule
QUANTILE_LEVELS = (np.arange(99) + 0.5) / 99
COSTS = {"false_negative": 90, "false_positive": 10}

# Takes four feature columns, and quantile levels that broadcast against one. Returns outcomes.
type QuantileFunction = Callable[[Floats, Floats], Floats]


@dataclass(frozen=True)
class MetricTable:
    records: pd.DataFrame
    best_scores: dict[str, float]  # on the population
    best_sample_scores: dict[str, float]  # of the same models, on `records`
    best_predictions: dict[str, np.ndarray]  # for `records`, by metric


def compute_cost(y_true, y_pred, flag=FLAG, costs=COSTS):
    misses, false_alarms = (y_true == flag) & (y_pred != flag), (y_true != flag) & (y_pred == flag)
    return np.mean(costs["false_negative"] * misses + costs["false_positive"] * false_alarms)


CLASS_SCORERS = {
    "f1": lambda y_true, y_pred: metrics.f1_score(y_true == FLAG, y_pred == FLAG),
    "macro_f1": partial(metrics.f1_score, average="macro"),
    "matthews_correlation": metrics.matthews_corrcoef,
    "cost": compute_cost,
}
NUMBER_SCORERS = {
    "mean_absolute_error": metrics.mean_absolute_error,
    "mean_absolute_percentage_error": metrics.mean_absolute_percentage_error,
    "rmsle": metrics.root_mean_squared_log_error,
}


def compute_signal(x):
    return x[0] + np.sin(2 * x[1]) + 0.5 * x[2] * x[3]


NUMBER_TRUTHS: dict[str, QuantileFunction] = {
    "additive": lambda x, u: 40 + 3 * x[0] - 2 * x[1] + x[2] + 4 * special.ndtri(u),
    "skewed": lambda x, u: 100 * np.exp(0.5 * compute_signal(x) + 0.8 * special.ndtri(u)),
    # Pareto noise with a tail index of 2.2: its variance is barely finite.
    "heavy_tails": lambda x, u: 50 * np.exp(0.4 * compute_signal(x)) * (1 - u) ** (-1 / 2.2),
    "uneven_noise": lambda x, u: np.exp(
        3 + 0.5 * x[0] + (0.2 + special.expit(2 * x[1])) * special.ndtri(u)
    ),
    # Half of the outcomes are the minimum, 1.
    "counts": lambda x, u: 1 + stats.geom.ppf(u, special.expit(-compute_signal(x)), loc=-1),
    "cells": lambda x, u: (
        np.exp(2 + 0.6 * np.sin(3 * x[0].round() + 5 * x[1].round() * x[2].round()))
        * (0.5 - np.log1p(-u))
    ),
}


def draw_number_table(kind: str, size: int, seed: int) -> MetricTable:
    rng = np.random.default_rng([seed, *kind.encode()])
    x = rng.normal(size=(5, size + POPULATION_SIZE)).round(0 if kind == "cells" else 3)
    y = NUMBER_TRUTHS[kind](x, rng.uniform(1e-12, 1, x.shape[1]))
    quantiles = NUMBER_TRUTHS[kind](x, QUANTILE_LEVELS[:, None])
    inverse_sums = (1 / quantiles).cumsum(axis=0)
    weighted_median_indices = (inverse_sums < inverse_sums[-1] / 2).sum(axis=0)
    predictions = {
        "mean_absolute_error": np.median(quantiles, axis=0),
        "mean_absolute_percentage_error": quantiles[weighted_median_indices, np.arange(len(y))],
        "rmsle": np.expm1(np.log1p(quantiles).mean(axis=0)),
    }
    return _build_table(pd.DataFrame(x.T[:size]), y, predictions, NUMBER_SCORERS)


def draw_class_table(kind: str, size: int, seed: int) -> MetricTable:
    rng = np.random.default_rng([seed, *kind.encode()])
    features, truth = TRUTHS[kind](rng)(size + POPULATION_SIZE)
    y = rng.multinomial(1, truth).argmax(axis=1)
    records = pd.DataFrame(features[:size])
    if features.dtype.kind == "i":
        records = "v" + records.astype(str)
    predictions = {metric: _find_best_classes(metric, truth) for metric in CLASS_SCORERS}
    return _build_table(records, y, predictions, CLASS_SCORERS)


def _build_table(features, y, predictions, scorers) -> MetricTable:
    size = len(features)
    return MetricTable(
        features.add_prefix("x").assign(y=y[:size]),
        {name: scorer(y[size:], predictions[name][size:]) for name, scorer in scorers.items()},
        {name: scorer(y[:size], predictions[name][:size]) for name, scorer in scorers.items()},
        {name: values[:size] for name, values in predictions.items()},
    )


def _find_best_classes(metric: str, truth: Floats) -> Integers:
    """Return the classes of the rule argmax(scale * probability - offset) that scores best."""
    class_count, sample = truth.shape[1], truth[-SEARCH_SIZE:]
    if metric in ("f1", "cost") or class_count == 2:
        thresholds = np.unique(np.quantile(sample[:, FLAG], np.linspace(0, 1, 1000) ** 0.3))
        others = np.where(np.arange(class_count) == FLAG, -1, truth).argmax(axis=1)

        def apply_threshold(threshold, rows=slice(None)):
            return np.where(truth[rows, FLAG] > threshold, FLAG, others[rows])

        rows = slice(-SEARCH_SIZE, None)
        best = max(
            [-1, *thresholds],
            key=lambda value: _compute_expected_score(metric, sample, apply_threshold(value, rows)),
        )
        return apply_threshold(best)

    def apply_rule(parameters, probabilities):
        log_scales, offsets = parameters.reshape(2, -1)
        return (np.exp(log_scales) * probabilities - offsets).argmax(axis=1)

    result = optimize.minimize(
        lambda parameters: -_compute_expected_score(metric, sample, apply_rule(parameters, sample)),
        np.zeros(2 * class_count),
        method="Powell",
        options={"maxfev": 1500},
    )
    return apply_rule(result.x, truth)


def _compute_expected_score(metric: str, truth: Floats, classes: Integers) -> float:
    """Return `metric` of the expected confusion matrix, negated for the cost."""
    class_count = truth.shape[1]
    correct = np.bincount(classes, truth[np.arange(len(truth)), classes], class_count) / len(truth)
    predicted = np.bincount(classes, minlength=class_count) / len(truth)
    support = truth.mean(axis=0)
    f1 = 2 * correct / (support + predicted)
    variance = (1 - support @ support) * (1 - predicted @ predicted)
    return {
        "f1": f1[FLAG],
        "macro_f1": f1.mean(),
        "matthews_correlation": (correct.sum() - support @ predicted) / np.sqrt(variance + 1e-12),
        "cost": (correct * sum(COSTS.values()) - predicted * COSTS["false_positive"])[FLAG],
    }[metric]
