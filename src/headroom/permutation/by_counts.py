"""Sample each cell's permuted class counts. This is the faster method for few large cells."""

import numpy as np

from headroom.arrays import Integers
from headroom.permutation.cell_counts import CellCounts, compute_tie_priority, count_correct
from headroom.runtime.progress import run_tasks

MAX_HYPERGEOMETRIC_POPULATION = 10**9  # NumPy's limit, exclusive
PROGRESS_STEP_COUNT = 16


def count_correct_by_counts(
    counts: CellCounts, permutation_count: int, rng: np.random.Generator
) -> Integers:
    """Return `count_correct` over all cells, for the observed labeling and each permutation."""
    # The axes are cell, split (0 for training, 1 for validation), period and class.
    shape = (counts.cell_indices.max() + 1, 2, counts.periods.max() + 1, counts.class_count)
    observed = np.zeros(shape, np.int64)
    indices = (counts.cell_indices, counts.is_validation, counts.periods, counts.outcomes)
    np.add.at(observed, indices, counts.record_counts)

    # Each period's outcomes are divided between the splits, and then among each split's cells.
    totals = observed.sum(axis=0)
    populations = np.zeros((*totals.shape, permutation_count), np.int64)
    populations[0] = totals.sum(axis=0)[..., None]
    for period, size in enumerate(totals[1].sum(axis=1)):
        populations[1, period] = sample_hypergeometric(populations[0, period], int(size), rng)
    train_totals = np.column_stack([totals[0].sum(axis=0), populations[0].sum(axis=0)])
    tie_priority = compute_tie_priority(train_totals)

    def score_cell(cell: Integers) -> Integers:
        split_counts = np.zeros((2, counts.class_count, 1, permutation_count + 1), np.int64)
        split_counts[:, :, 0, 0] = cell.sum(axis=1)
        for split, period in np.argwhere(cell.any(axis=2)):
            population, size = populations[split, period], cell[split, period].sum()
            split_counts[split, :, 0, 1:] += sample_hypergeometric(population, size, rng)
        return count_correct(split_counts[0], split_counts[1], tie_priority)

    # One thread, because each cell samples from what the previous cells left in `populations`.
    chunks = np.array_split(observed, PROGRESS_STEP_COUNT)
    correct = run_tasks("Shuffling", lambda cells: sum(map(score_cell, cells)), chunks, 1)
    return np.asarray(sum(correct))


def sample_hypergeometric(population: Integers, size: int, rng: np.random.Generator) -> Integers:
    """Return the class counts of `size` records drawn without replacement, per permutation.

    `population` has shape (classes, permutations). The sample is subtracted from it in place.
    """
    sample = np.zeros_like(population)
    remaining_population = population.sum(axis=0)
    if remaining_population[0] < MAX_HYPERGEOMETRIC_POPULATION:
        remaining_size = np.full_like(remaining_population, size)
        for label, available in enumerate(population[:-1]):
            remaining_population -= available
            sample[label] = rng.hypergeometric(available, remaining_population, remaining_size)
            remaining_size -= sample[label]
        sample[-1] = remaining_size
    # Above the limit, add or remove records by binomial draws until the size is right. Records
    # are exchangeable, so the result is exact. Each iteration leaves a deficit of about the square
    # root of the previous one.
    while (deficits := size - sample.sum(axis=0)).any():
        pending = np.flatnonzero(deficits)
        deficit, selected = deficits[pending], sample[:, pending]
        source = np.where(deficit > 0, population[:, pending] - selected, selected)
        probability = np.abs(deficit) / source.sum(axis=0)
        sample[:, pending] += np.sign(deficit) * rng.binomial(source, probability)
    population -= sample
    return sample
