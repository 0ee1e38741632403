"""The permutation tests against a naive implementation, without dbt."""

import numpy as np
import pytest
from scipy import stats

from headroom.permutation import cyclic_permutations
from headroom.permutation.by_counts import count_correct_by_counts, sample_hypergeometric
from headroom.permutation.by_records import count_correct_by_records
from headroom.permutation.cell_counts import CellCounts


def make_counts(cell, outcome, is_validation, period=None, group=None):
    period = np.zeros_like(cell) if period is None else period
    return CellCounts(cell, outcome, period, is_validation.astype(int), np.ones_like(cell), group)


def count_correct_naively(table, outcome):
    counts = np.zeros((2, table.cell_indices.max() + 1, table.class_count), int)
    np.add.at(counts, (table.is_validation, table.cell_indices, outcome), 1)
    training, validation = counts[:, counts[0].any(axis=1)]
    frequency_order = np.argsort(-training.sum(axis=0), kind="stable")
    predicted = frequency_order[training[:, frequency_order].argmax(axis=1)]
    held_out_correct = validation[np.arange(len(predicted)), predicted].sum()
    return counts.sum(axis=0).max(axis=1).sum(), held_out_correct


def count_correct_in_one_thread(table, permutation_count, rng):
    return count_correct_by_records(table, permutation_count, rng, thread_count=1)


def compute_p_values(correct):
    """Return p-values with random tie-breaking, which are exactly uniform under the null."""
    rng = np.random.default_rng(correct.sum())
    jittered = correct + rng.random(correct.shape)
    return (jittered >= jittered[:, :1]).mean(axis=1)


@pytest.mark.parametrize(
    ("method", "max_base_values"),
    [
        (count_correct_in_one_thread, 10**6),
        (count_correct_in_one_thread, 1),
        (count_correct_by_counts, 1),
    ],
)
def test_the_null_is_that_of_naive_permutations_within_periods(
    method, max_base_values, monkeypatch
):
    monkeypatch.setattr(cyclic_permutations, "MAX_BASE_PERMUTATION_VALUES", max_base_values)
    rng = np.random.default_rng(0)
    cell = np.minimum(rng.zipf(1.3, 6000), 400) - 1  # cell sizes range from 1 to over 1,000
    period = (rng.random(6000) < np.where(cell % 2, 0.2, 0.8)).astype(int)
    outcome = np.where(rng.random(6000) < 0.1, period, rng.integers(4, size=6000))
    table = make_counts(cell, outcome, rng.random(6000) < 0.3, period)

    naive_correct = []
    for _ in range(500):
        permuted = outcome.copy()
        for period_index in (0, 1):
            permuted[period == period_index] = rng.permutation(outcome[period == period_index])
        naive_correct.append(count_correct_naively(table, permuted))

    correct = method(table, 999, rng)
    assert tuple(correct[:, 0]) == count_correct_naively(table, outcome)
    for actual, expected in zip(correct[:, 1:], np.transpose(naive_correct), strict=True):
        assert stats.ks_2samp(actual, expected).pvalue > 0.001


@pytest.mark.parametrize("max_base_values", [10**6, 1])
def test_p_value_is_uniform_when_features_and_outcomes_only_share_a_drift(
    max_base_values, monkeypatch
):
    monkeypatch.setattr(cyclic_permutations, "MAX_BASE_PERMUTATION_VALUES", max_base_values)
    rng = np.random.default_rng(1)
    p_values = []
    for _ in range(300):
        period = rng.integers(3, size=300)
        cell = rng.integers(20, size=300) + 10 * period
        outcome = (rng.random(300) < 0.2 + 0.3 * period).astype(int)
        table = make_counts(cell, outcome, rng.random(300) < 0.3, period)
        p_values.append(compute_p_values(count_correct_in_one_thread(table, 99, rng)))
    for statistic in np.transpose(p_values):
        assert stats.kstest(statistic, "uniform").pvalue > 0.001


def make_grouped_counts(rng, sizes, signal=0.0):
    """Return counts in which each group has one cell, one split and its own outcome rate."""
    group = np.repeat(np.arange(len(sizes)), sizes)
    cell = rng.integers(25, size=len(sizes))
    rate = np.where(rng.random(len(sizes)) < signal, cell % 2, rng.beta(0.3, 0.3, len(sizes)))
    outcome = (rng.random(len(group)) < rate[group]).astype(int)
    return make_counts(cell[group], outcome, (rng.random(len(sizes)) < 0.3)[group], group=group)


@pytest.mark.parametrize("max_size", [3, 40])
def test_p_value_is_uniform_with_groups_of_unequal_size(max_size):
    rng = np.random.default_rng(2)
    tables = [make_grouped_counts(rng, rng.integers(1, max_size + 1, 100)) for _ in range(200)]
    for statistic in np.transpose(
        [compute_p_values(count_correct_in_one_thread(table, 99, rng)) for table in tables]
    ):
        assert stats.kstest(statistic, "uniform").pvalue > 0.001


def test_group_permutations_keep_their_power_when_no_two_sizes_are_equal():
    rng = np.random.default_rng(3)
    table = make_grouped_counts(rng, np.arange(1, 201), signal=0.8)
    correct = count_correct_in_one_thread(table, 199, rng)
    assert tuple(correct[:, 0]) == count_correct_naively(table, table.outcomes)
    assert compute_p_values(correct).tolist() == [1 / 200] * 2


def test_a_pattern_within_groups_is_removed_by_permutation():
    group, cell = np.divmod(np.arange(400), 2)
    table = make_counts(cell, cell, group % 5 == 0, group=group)
    correct = count_correct_in_one_thread(table, 99, np.random.default_rng(4))
    assert correct[0, 0] == 400
    assert correct[0, 1:].mean() < 240


@pytest.mark.parametrize("size", [5, 4 * 10**9, 10**10 - 7])
def test_draws_from_ten_billion_records_are_hypergeometric(size):
    class_totals = np.array([6 * 10**9 - 3, 4 * 10**9, 3])
    population = np.tile(class_totals[:, None], 4000)
    sample = sample_hypergeometric(population, size, np.random.default_rng(5))
    assert (sample.sum(axis=0) == size).all()
    assert (population + sample == class_totals[:, None]).all()
    frequencies = class_totals / 1e10
    deviation = np.sqrt(size * frequencies * (1 - frequencies) * (1e10 - size) / (1e10 - 1))
    assert (np.abs(sample.mean(axis=1) - size * frequencies) <= 4 * deviation / np.sqrt(4000)).all()
    np.testing.assert_allclose(sample.std(axis=1), deviation, rtol=0.05, atol=1e-3)


@pytest.mark.parametrize("method", [count_correct_in_one_thread, count_correct_by_counts])
def test_ties_among_many_classes_go_to_the_more_frequent_in_training(method):
    rng = np.random.default_rng(7)
    cell = (800 * rng.random(5000) ** 2).astype(int)
    outcome = (cell + rng.integers(3, size=5000)) % 50
    table = make_counts(cell, outcome, rng.random(5000) < 0.3)
    assert tuple(method(table, 9, rng)[:, 0]) == count_correct_naively(table, outcome)


def test_results_do_not_depend_on_thread_count():
    rng = np.random.default_rng(6)
    table = make_counts(
        rng.integers(900, size=3000), rng.integers(3, size=3000), rng.random(3000) < 0.2
    )
    single_threaded, multi_threaded = (
        count_correct_by_records(table, 50, np.random.default_rng(0), n) for n in (1, 3)
    )
    np.testing.assert_array_equal(single_threaded, multi_threaded)
