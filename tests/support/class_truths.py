"""Distributions whose true class probabilities, and so whose Bayes-optimal scores, are known.

Each `make_` function draws a distribution's parameters from `rng` and returns a sampler. A sampler
returns the features and the true class probabilities of `row_count` records.
"""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import duckdb
import numpy as np
import pandas as pd
from numpy.random import Generator
from scipy.special import expit, softmax
from sklearn.datasets import load_digits

from headroom.arrays import Floats, Integers

Sampler = Callable[[int], tuple[Floats | Integers, Floats]]
CRASHES = Path(__file__).parents[2] / "seeds" / "french_crashes.parquet"
SEGMENTS = "1110111 0010010 1011101 1011011 0111010 1101011 1101111 1010010 1111111 1111011"


def _stack_binary(probability: Floats) -> Floats:
    return np.column_stack([1 - probability, probability])


def _make_effects(
    rng: Generator, levels: list[int], classes: int, order: int, terms: int, scale: float
) -> Callable[[Integers], Floats]:
    """Logits that add up random tables, each over `order` columns."""
    tables = []
    for term in range(terms):
        columns = [term] if order == 1 else rng.choice(len(levels), order, replace=False).tolist()
        shape = [levels[column] for column in columns] + [classes]
        tables.append((columns, rng.normal(0, scale / np.sqrt(terms), shape)))
    return lambda x: np.sum([table[tuple(x[:, columns].T)] for columns, table in tables], axis=0)


def _make_smooth_logits(
    rng: Generator, levels: list[int], classes: int
) -> Callable[[Integers], Floats]:
    """An effect for each column, and weaker ones for three pairs of columns."""
    main = _make_effects(rng, levels, classes, order=1, terms=len(levels), scale=1.3)
    pairs = _make_effects(rng, levels, classes, order=2, terms=3, scale=0.4)
    return lambda x: main(x) + pairs(x)


def _make_categories(
    rng: Generator, levels: list[int], logits: Callable[[Integers], Floats]
) -> Sampler:
    """Independent columns whose values are unevenly common."""
    shares = [rng.dirichlet(np.full(count, 4.0)) for count in levels]

    def sample(row_count: int) -> tuple[Integers, Floats]:
        x = np.column_stack([rng.choice(len(share), row_count, p=share) for share in shares])
        return x, softmax(logits(x), axis=1)

    return sample


def make_no_signal(rng: Generator) -> Sampler:
    logits = np.array([rng.uniform(0, 1), 0])
    return _make_categories(rng, [4] * 7, lambda x: np.tile(logits, (len(x), 1)))


def make_smooth_categories(rng: Generator) -> Sampler:
    levels = rng.integers(2, 7, rng.integers(6, 13)).tolist()
    return _make_categories(rng, levels, _make_smooth_logits(rng, levels, int(rng.integers(2, 4))))


def make_deep_interactions(rng: Generator) -> Sampler:
    levels = rng.integers(3, 5, rng.integers(8, 13)).tolist()
    return _make_categories(rng, levels, _make_effects(rng, levels, 2, order=5, terms=4, scale=1.5))


def make_parity(rng: Generator, used: int, columns: int) -> Sampler:
    noise = rng.uniform(0.1, 0.25)

    def sample(row_count: int) -> tuple[Integers, Floats]:
        x = rng.integers(0, 2, (row_count, columns))
        return x, _stack_binary(np.where(x[:, :used].sum(axis=1) % 2, noise, 1 - noise))

    return sample


def make_cell_effects(rng: Generator) -> Sampler:
    levels = [5] * 5
    return _make_categories(rng, levels, _make_effects(rng, levels, 2, order=5, terms=1, scale=1.2))


def make_few_large_cells(rng: Generator) -> Sampler:
    levels = [3, 4, 3]
    return _make_categories(rng, levels, _make_effects(rng, levels, 3, order=3, terms=1, scale=1.3))


def make_led7(rng: Generator) -> Sampler:
    """Breiman et al. (1984): a seven-segment digit, each segment wrong one time in ten."""
    digits = np.array([[int(lit) for lit in digit] for digit in SEGMENTS.split()])

    def sample(row_count: int) -> tuple[Integers, Floats]:
        x = digits[rng.integers(0, 10, row_count)] ^ (rng.random((row_count, 7)) < 0.1)
        matches = x @ digits.T + (1 - x) @ (1 - digits.T)
        return x, softmax(matches * np.log(9), axis=1)

    return sample


def make_gaussians(rng: Generator, columns: int) -> Sampler:
    """Two classes, each an even mixture of two unit Gaussians."""
    centres = rng.normal(0, 1, (4, columns))
    centres -= centres.mean(axis=0)
    centres *= 1.3 / np.sqrt((centres**2).sum(axis=1).mean())

    def sample(row_count: int) -> tuple[Floats, Floats]:
        x = centres[rng.integers(0, 4, row_count)] + rng.normal(0, 1, (row_count, columns))
        components = softmax(x @ centres.T - (centres**2).sum(axis=1) / 2, axis=1)
        return x, _stack_binary(components[:, :2].sum(axis=1))

    return sample


def make_checkerboard(rng: Generator, min_squares: int = 4, max_squares: int = 10) -> Sampler:
    squares, noise = rng.integers(min_squares, max_squares + 1), rng.uniform(0.1, 0.25)

    def sample(row_count: int) -> tuple[Floats, Floats]:
        x = rng.random((row_count, 2))
        return x, _stack_binary(
            np.where((x * squares).astype(int).sum(axis=1) % 2, noise, 1 - noise)
        )

    return sample


def make_hidden_pattern(rng: Generator) -> Sampler:
    """Two columns give easy signal, and two more a checkerboard of 12 to 30 squares a side."""
    squares, slopes = rng.integers(12, 31), rng.uniform(0.7, 1.2, 2)

    def sample(row_count: int) -> tuple[Floats, Floats]:
        easy, fine = rng.normal(0, 1, (row_count, 2)), rng.random((row_count, 2))
        side = (fine * squares).astype(int).sum(axis=1) % 2 * 2 - 1
        return np.hstack([easy, fine]), _stack_binary(expit(easy @ slopes + 1.5 * side))

    return sample


def make_numbered_code(rng: Generator) -> Sampler:
    """A code whose order means nothing, beside three measurements."""
    effect, slopes = rng.normal(0, 1.3, rng.integers(200, 1001)), rng.normal(0, 0.5, 3)

    def sample(row_count: int) -> tuple[Floats, Floats]:
        code, x = rng.integers(0, len(effect), row_count), rng.normal(0, 1, (row_count, 3))
        return np.column_stack([code, x]), _stack_binary(expit(effect[code] + x @ slopes))

    return sample


def make_rare_class(rng: Generator) -> Sampler:
    """The second class has 1% of the records."""
    levels = [4] * 7
    effects = _make_effects(rng, levels, 1, order=1, terms=7, scale=1.2)
    offset = np.zeros(1)
    sample = _make_categories(rng, levels, lambda x: (effects(x) + offset) * [0, 1])
    for _ in range(5):
        offset += np.log(0.01 / sample(20_000)[1][:, 1].mean())
    return sample


def make_rare_cells(rng: Generator) -> Sampler:
    """The second class has about 2% of the records, most of them in a few of 1,024 cells."""
    effects = _make_effects(rng, [4] * 5, 1, order=5, terms=1, scale=2.5)
    return _make_categories(rng, [4] * 5, lambda x: (effects(x) - 6.5) * [0, 1])


def make_rare_third_class(rng: Generator) -> Sampler:
    """Two common classes are easily learned. The second has 4%, on a grid of 4 to 9 patches."""
    squares, slope = rng.integers(4, 8), rng.uniform(0.5, 1.5)

    def sample(row_count: int) -> tuple[Floats, Floats]:
        x = rng.random((row_count, 3))
        is_dark = ((x[:, :2] * squares).astype(int) % 2).all(axis=1)
        rare, first = np.where(is_dark, 0.16, 0.003), expit(slope * (4 * x[:, 2] - 2))
        return x, np.column_stack([(1 - rare) * first, rare, (1 - rare) * (1 - first)])

    return sample


def make_uneven_cells(rng: Generator) -> Sampler:
    """Each of 8 ** 6 cells has its own effect. A few cells are large, and most are singletons."""
    levels, shares = [8] * 6, 1 / np.arange(1, 9) ** rng.uniform(1, 1.6)
    cells = _make_effects(rng, levels, 2, order=6, terms=1, scale=1.2)
    columns = _make_effects(rng, levels, 2, order=1, terms=6, scale=1.3)

    def sample(row_count: int) -> tuple[Integers, Floats]:
        x = rng.choice(8, (row_count, 6), p=shares / shares.sum())
        return x, softmax(cells(x) + columns(x), axis=1)

    return sample


def make_sparse_categories(rng: Generator) -> Sampler:
    """Few records are equal by chance, so equal ones are copies."""
    levels = [5] * 8
    return _make_categories(rng, levels, _make_smooth_logits(rng, levels, 2))


def make_planted(rng: Generator, matrix: Integers, classes: int) -> Sampler:
    """Rows of a real feature matrix, with outcomes from known effects."""
    logits = _make_smooth_logits(rng, (matrix.max(axis=0) + 1).tolist(), classes)(matrix)
    probabilities = softmax(logits - logits.mean(axis=0), axis=1)

    def sample(row_count: int) -> tuple[Integers, Floats]:
        rows = rng.integers(0, len(matrix), row_count)
        return matrix[rows], probabilities[rows]

    return sample


def make_planted_crashes(rng: Generator) -> Sampler:
    features = duckdb.read_parquet(str(CRASHES)).df().drop(columns="severity")
    codes = [pd.factorize(values, use_na_sentinel=False)[0] for _, values in features.items()]
    return make_planted(rng, np.column_stack(codes), classes=3)


def make_planted_digits(rng: Generator) -> Sampler:
    """The middle 4 x 4 pixels of scikit-learn's handwritten digits."""
    return make_planted(
        rng, load_digits().images[:, 2:6, 2:6].reshape(-1, 16).astype(int), classes=2
    )


# The keys seed the draws of class_tables.draw_table.
TRUTHS: dict[str, Callable[[Generator], Sampler]] = {
    "no_signal": make_no_signal,
    "smooth_categories": make_smooth_categories,
    "few_large_cells": make_few_large_cells,
    "gaussians_2": partial(make_gaussians, columns=2),
    "gaussians_8": partial(make_gaussians, columns=8),
    "gaussians_30": partial(make_gaussians, columns=30),
    "led7": make_led7,
    "deep_interactions": make_deep_interactions,
    "cell_effects": make_cell_effects,
    "parity_4_of_14": partial(make_parity, used=4, columns=14),
    "parity_10_of_30": partial(make_parity, used=10, columns=30),
    "checkerboard": make_checkerboard,
    "numbered_code": make_numbered_code,
    "rare_class": make_rare_class,
    "copied_records": make_sparse_categories,
    "entities": make_sparse_categories,
    "planted_crashes": make_planted_crashes,
    "planted_digits": make_planted_digits,
    "fine_checkerboard": partial(make_checkerboard, min_squares=12, max_squares=30),
    "tiny_checkerboard": make_checkerboard,
    "rare_cells": make_rare_cells,
    "rare_third_class": make_rare_third_class,
    "uneven_cells": make_uneven_cells,
    "hidden_pattern": make_hidden_pattern,
}
