"""Tables with an additive signal that every learner finds, and at most one planted pattern."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
from numpy.random import Generator
from scipy.special import expit, softmax

from headroom.arrays import Floats
from tests.support.class_tables import compute_bayes_scores

TRUTH_RECORDS = 200_000
ENTITY_RECORDS = 8
SHOP_COUNT, PRODUCT_COUNT = 30, 12


@dataclass(frozen=True)
class Kind:
    outcome: str = "two_classes"
    slope: float = 1
    # The pattern's contribution to the logit or the mean, and the features that define it.
    compute_pattern: Callable[[pd.DataFrame], Any] = lambda _: 0
    pattern_features: tuple[str, ...] = ()
    settings: dict[str, Any] = field(default_factory=dict)
    copy_count: int = 1


@dataclass(frozen=True)
class PatternTable:
    records: pd.DataFrame
    settings: dict[str, Any]
    pattern_features: tuple[str, ...]
    best_skill: float | None  # the Bayes-optimal Brier skill or R², if there is a pattern


def compute_round_amounts(table: pd.DataFrame) -> Any:
    return 2.5 * (table.quantity % 10 == 0)


def compute_shop_products(table: pd.DataFrame) -> Any:
    """Each shop and product has an effect, and neither has one on average."""
    effects = np.random.default_rng(0).choice([-1.0, 1], (SHOP_COUNT, PRODUCT_COUNT))
    effects -= effects.mean(axis=0)
    effects -= effects.mean(axis=1, keepdims=True)
    return 0.7 * effects[table.shop.str[1:].astype(int), table["product"].str[1:].astype(int)]


PLAIN_KINDS = {
    "no_signal": Kind(slope=0),
    "two_classes": Kind(),
    "three_classes": Kind("three_classes"),
    "rare_class": Kind("rare_class"),
    "number": Kind("number"),
    "heavy_tails": Kind("heavy_tails"),
    "entities": Kind(settings={"group": "customer"}),
    "copies": Kind(copy_count=3),
    "counted": Kind(settings={"count": "n"}),
    "latest_records": Kind(settings={"time": "day"}),
}
PLANTED_KINDS = {
    "round_amounts": Kind("two_classes", 1, compute_round_amounts, ("quantity",)),
    "round_amounts_of_entities": Kind(
        "two_classes", 1, compute_round_amounts, ("quantity",), {"group": "customer"}
    ),
    "cents": Kind("number", 1, lambda table: 1.5 * (table.price % 1 > 0.895), ("price",)),
    "payday": Kind(
        "two_classes", 1, lambda table: 2.0 * (table.day.dt.day <= 3), ("day",), {"time": "day"}
    ),
    "shop_products": Kind("number", 1, compute_shop_products, ("product", "shop")),
}
KINDS = PLAIN_KINDS | PLANTED_KINDS


def draw_pattern_table(name: str, size: int, seed: int) -> PatternTable:
    kind, rng = KINDS[name], np.random.default_rng([seed, *name.encode()])
    table, signal, entity_effect = _draw_features(kind, size // kind.copy_count, rng)
    if "count" in kind.settings:
        table = table.assign(x0=table.x0.round(), x1=table.x1.round())[["x0", "x1", "shop"]]
        table = table.loc[table.index.repeat(20)]
        signal = kind.slope * (table.x0 - 0.7 * table.x1).to_numpy()
    table["y"] = _draw_outcomes(kind.outcome, signal + entity_effect, rng)
    if "count" in kind.settings:
        table = table.value_counts().rename("n").reset_index()
    table = table.loc[table.index.repeat(kind.copy_count)].reset_index(drop=True)
    best_skill = _compute_best_skill(kind, rng) if kind.pattern_features else None
    return PatternTable(table, {"outcome": "y", **kind.settings}, kind.pattern_features, best_skill)


def _draw_features(kind: Kind, size: int, rng: Generator) -> tuple[pd.DataFrame, Floats, Any]:
    """Return the features, the signal that they determine, and the entities' unobserved effect."""
    table = pd.DataFrame(
        {
            "x0": rng.normal(size=size).round(3),
            "x1": rng.normal(size=size).round(3),
            "quantity": rng.integers(100, 90_000, size),
            "price": rng.lognormal(4, 0.7, size).round(2),
            "shop": np.char.add("s", rng.integers(SHOP_COUNT, size=size).astype(str)),
            "product": np.char.add("p", rng.integers(PRODUCT_COUNT, size=size).astype(str)),
        }
    )
    if "time" in kind.settings:
        table["day"] = pd.Timestamp("2022-01-01") + pd.to_timedelta(
            rng.integers(0, 1500, size), "D"
        )
    entity_effect: Any = 0
    if "group" in kind.settings:
        # An entity's records share two features and an effect, which resembles a pattern.
        first_rows = table.index // ENTITY_RECORDS * ENTITY_RECORDS
        table[["x1", "shop"]] = table.loc[first_rows, ["x1", "shop"]].set_axis(table.index)
        table["customer"] = first_rows
        entity_effect = rng.normal(size=size)[first_rows]
    signal = kind.slope * (table.x0 - 0.7 * table.x1) + kind.compute_pattern(table)
    return table, signal.to_numpy(), entity_effect


def _draw_outcomes(outcome: str, signal: Floats, rng: Generator) -> Any:
    if outcome == "number":
        return (signal + rng.normal(size=len(signal))).round(3)
    if outcome == "heavy_tails":
        return (signal + np.exp(0.3 * signal) * rng.standard_t(3, len(signal))).round(3)
    logits = {"two_classes": [0, -0.5], "rare_class": [0, -4], "three_classes": [0, 0, 0]}[outcome]
    probabilities = softmax(logits + np.outer(signal, [0, 1, -1][: len(logits)]), axis=1)
    return np.char.add("c", rng.multinomial(1, probabilities).argmax(axis=1).astype(str))


def _compute_best_skill(kind: Kind, rng: Generator) -> float:
    _, signal, _ = _draw_features(kind, TRUTH_RECORDS, rng)
    if kind.outcome == "number":
        return float(1 - 1 / (1 + signal.var()))
    # A new entity's effect is unknown, so it is integrated out by Gauss-Hermite quadrature.
    effects, weights = np.polynomial.hermite_e.hermegauss(15 if "group" in kind.settings else 1)
    probability = expit(signal[:, None] - 0.5 + effects) @ weights / weights.sum()
    return compute_bayes_scores(np.column_stack([1 - probability, probability]))["brier_skill"]
