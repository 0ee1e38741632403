"""Generators of regression tables whose optimal R² is known.

A sampler returns the features, each record's conditional mean, the noise variance and the sampled
outcomes. Integer features are categories.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.random import Generator

from headroom.arrays import Floats, Integers

POPULATION_SIZE = 400_000  # Gives the optimal R² a sampling error of about 0.001.


@dataclass(frozen=True)
class Records:
    features: Floats | Integers
    mean: Floats
    variance: Floats | float
    outcome: Floats


Sampler = Callable[[int], Records]


def _add_gaussian_noise(
    rng: Generator, features: Floats | Integers, mean: Floats, noise_scale: Floats | float
) -> Records:
    return Records(features, mean, noise_scale**2, rng.normal(mean, noise_scale))


def make_no_signal(rng: Generator) -> Sampler:
    return lambda size: _add_gaussian_noise(rng, rng.normal(size=(size, 6)), np.zeros(size), 1)


def make_linear(rng: Generator) -> Sampler:
    slopes = rng.normal(size=10)

    def sample_records(size: int) -> Records:
        features = rng.normal(size=(size, 10))
        return _add_gaussian_noise(rng, features, features @ slopes, 2)

    return sample_records


def make_friedman(rng: Generator) -> Sampler:
    """The first test function of Friedman (1991): five of its ten columns matter."""

    def sample_records(size: int) -> Records:
        x = rng.random((10, size))
        mean = 10 * np.sin(np.pi * x[0] * x[1]) + 20 * (x[2] - 0.5) ** 2 + 10 * x[3] + 5 * x[4]
        return _add_gaussian_noise(rng, x.T, mean, 1)

    return sample_records


def _make_cell_sampler(rng: Generator, levels: tuple[int, ...]) -> Sampler:
    effects = rng.normal(size=levels)

    def sample_records(size: int) -> Records:
        features = rng.integers(levels, size=(size, len(levels)))
        return _add_gaussian_noise(rng, features, effects[*features.T], 1)

    return sample_records


def make_few_large_cells(rng: Generator) -> Sampler:
    return _make_cell_sampler(rng, (3, 4, 2))


def make_effect_per_cell(rng: Generator) -> Sampler:
    """Each of 2,401 cells has an independent mean."""
    return _make_cell_sampler(rng, (7, 7, 7, 7))


def _sample_nonlinear_signal(rng: Generator, size: int) -> tuple[Floats, Floats]:
    x = rng.normal(size=(size, 6))
    return x, x[:, 0] + np.sin(2 * x[:, 1]) + 0.5 * x[:, 2] * x[:, 3]


def make_uneven_noise(rng: Generator) -> Sampler:
    def sample_records(size: int) -> Records:
        features, mean = _sample_nonlinear_signal(rng, size)
        return _add_gaussian_noise(rng, features, mean, 0.7 * np.exp(0.5 * features[:, 0]))

    return sample_records


def make_heavy_tails(rng: Generator) -> Sampler:
    """Student's noise with three degrees of freedom: its squares have no finite variance."""

    def sample_records(size: int) -> Records:
        features, mean = _sample_nonlinear_signal(rng, size)
        return Records(features, mean, 0.6**2 * 3, mean + 0.6 * rng.standard_t(3, size))

    return sample_records


def make_mostly_zeros(rng: Generator) -> Sampler:
    """Like insurance claims: about one record in seven has a gamma-distributed nonzero value."""

    def sample_records(size: int) -> Records:
        features, signal = _sample_nonlinear_signal(rng, size)
        claim_probability, mean_claim = (
            1 / (1 + np.exp(2.5 - 1.2 * signal)),
            np.exp(0.3 * features[:, 4]),
        )
        outcome = (rng.random(size) < claim_probability) * rng.gamma(2, mean_claim / 2)
        return Records(
            features,
            claim_probability * mean_claim,
            (1.5 - claim_probability) * claim_probability * mean_claim**2,
            outcome,
        )

    return sample_records


def make_skewed_prices(rng: Generator) -> Sampler:
    """Effects and noise are multiplicative, so the largest outcomes dominate the squared error."""

    def sample_records(size: int) -> Records:
        features, signal = _sample_nonlinear_signal(rng, size)
        mean = np.exp(0.5 * signal)
        noise = rng.lognormal(-(0.4**2) / 2, 0.4, size)
        return Records(features, mean, mean**2 * np.expm1(0.4**2), mean * noise)

    return sample_records


# A generator's name is part of its seed.
GENERATORS = {
    generator.__name__.removeprefix("make_"): generator
    for generator in [
        *(make_no_signal, make_linear, make_friedman, make_few_large_cells, make_effect_per_cell),
        *(make_uneven_noise, make_heavy_tails, make_mostly_zeros, make_skewed_prices),
    ]
}


def draw_table(kind: str, size: int, seed: int) -> tuple[pd.DataFrame, dict[str, float]]:
    """Return the records, with the outcome y, and the optimal scores."""
    sampler = GENERATORS[kind](np.random.default_rng([seed, *kind.encode()]))
    sample, population = sampler(size), sampler(POPULATION_SIZE)
    table = pd.DataFrame(sample.features).add_prefix("x")
    if sample.features.dtype.kind == "i":
        table = "v" + table.astype(str)
    noise_variance = float(np.mean(population.variance))
    optimal_scores = {
        "r_squared": 1 - noise_variance / (noise_variance + population.mean.var()),
        "rmse": np.sqrt(noise_variance),
    }
    return table.assign(y=sample.outcome), optimal_scores
