"""The chapter's statistics from class x cell counts, which both peers use.

Classes are in tie-breaking order. No code here is shared with Headroom.
"""

import numpy as np
from scipy.optimize import brentq
from scipy.special import entr

PRIOR_WEIGHT = 10
MIN_CELL_SIZES = (1, 2, 5, 10, 20, 50)


def compute_information(training, validation):
    """Return the cell count, the singleton fraction and the held-out information in bits."""
    sizes = training.sum(axis=0) + validation.sum(axis=0)
    prior = training.sum(axis=1) / training.sum()
    outcome, cell = np.nonzero(validation * (prior > 0)[:, None])
    seen = training.sum(axis=0)[cell]
    predicted = (training[outcome, cell] + PRIOR_WEIGHT * prior[outcome]) / (seen + PRIOR_WEIGHT)
    bits = np.average(np.log2(predicted / prior[outcome]), weights=validation[outcome, cell])
    return len(sizes), (sizes == 1).sum() / sizes.sum(), bits


def compute_lookup_scores(training, validation):
    """Return the permutation test's statistics: the hindsight bound and held-out accuracy."""
    counts = training + validation
    seen = np.flatnonzero(training.any(axis=0) & validation.any(axis=0))
    correct_count = validation[training[:, seen].argmax(axis=0), seen].sum()
    return counts.max(axis=0).sum() / counts.sum(), correct_count / (
        validation[:, seen].sum() or np.nan
    )


def compute_cell_statistics(training, validation, flag):
    counts = training + validation
    sizes, majority = counts.sum(axis=0), counts.max(axis=0)
    is_repeated = sizes > 1
    duplicates, duplicate_sizes = counts[:, is_repeated], sizes[is_repeated]
    matched = ((duplicates * (duplicates - 1)).sum(axis=0) / (duplicate_sizes - 1)).sum()
    bits = (entr(duplicates / duplicate_sizes).sum(axis=0) * duplicate_sizes).sum() / np.log(2)
    repeated = duplicate_sizes.sum() or np.nan
    size_masks = [sizes >= size for size in MIN_CELL_SIZES if size <= sizes.max()]
    return {
        "bounds": [majority[mask].sum() / sizes[mask].sum() for mask in size_masks],
        "largest mixed cells": np.sort(sizes[majority < sizes])[::-1][:20],
        "rules": compute_rule_accuracies(training, validation),
        "held_out sweep": compute_sweep(training, validation, flag),
        "hindsight sweep": compute_sweep(counts, counts, flag),
        "fano": [
            compute_fano_bound(bits / records, len(counts)) for records in (sizes.sum(), repeated)
        ],
        "guessing": [majority[is_repeated].sum() / repeated, matched / repeated],
    }


def compute_rule_accuracies(training, validation):
    """Return the accuracies of cell_majority, majority_class and over_represented."""
    seen = training.any(axis=0) & validation.any(axis=0)
    class_records = np.maximum(training.sum(axis=1, keepdims=True), 1)
    training, validation = training[:, seen], validation[:, seen]
    predictions = [training.argmax(axis=0), 0, (training / class_records).argmax(axis=0)]
    cells = np.arange(seen.sum())
    return [
        validation[prediction, cells].sum() / (validation.sum() or np.nan)
        for prediction in predictions
    ]


def compute_sweep(ranking, scored, flag):
    """Return cumulative flagged and true positive counts at each distinct rate, descending."""
    mask = ranking.any(axis=0) & scored.any(axis=0)
    ranking, scored = ranking[:, mask], scored[:, mask]
    _, step = np.unique(-ranking[flag] / ranking.sum(axis=0), return_inverse=True)
    flagged, true_flags = np.bincount(step, scored.sum(axis=0)), np.bincount(step, scored[flag])
    return np.column_stack([flagged.cumsum(), true_flags.cumsum()])


def compute_fano_bound(bits, classes):
    def compute_entropy_gap(error):
        return (entr(error) + entr(1 - error) + error * np.log(classes - 1)) / np.log(2) - bits

    return brentq(compute_entropy_gap, 0, 1 - 1 / classes) if bits > 0 else bits


def assign_bin(percentile_rank):
    return 1 + np.floor(10 * percentile_rank)
