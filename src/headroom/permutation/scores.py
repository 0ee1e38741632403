"""Compute both statistics on the observed outcomes and on each permutation."""

import numpy as np
import pandas as pd
from duckdb import DuckDBPyRelation

from headroom.model_settings import Settings
from headroom.permutation.by_counts import count_correct_by_counts
from headroom.permutation.by_records import count_correct_by_records
from headroom.permutation.cell_counts import CellCounts
from headroom.permutation.regression import compute_r_squared

OUTPUT_DTYPES = {
    "statistic": "str",
    "shuffle": "int32",
    "value": "Float64",
    "observed": "Float64",
    "records": "int64",
}


def score_permutations(sample: DuckDBPyRelation, settings: Settings) -> pd.DataFrame:
    """Return one row per statistic and permutation, with the columns of `OUTPUT_DTYPES`."""
    fetched = sample.order("all").fetchnumpy()
    columns = {name: np.asarray(column) for name, column in fetched.items()}
    if not len(columns["records"]):
        return pd.DataFrame(columns=list(OUTPUT_DTYPES)).astype(OUTPUT_DTYPES)

    counts = CellCounts(
        cell_indices=pd.factorize(columns["cell_id"])[0],
        outcomes=columns["outcome_number"] if settings.is_regression else columns["outcome_id"] - 1,
        periods=columns["period"],
        is_validation=columns["is_validation"].astype(np.int8),
        record_counts=columns["records"],
        group_ids=columns["entity_id"] if (columns["entity_id"] >= 0).any() else None,
    )
    rng = settings.create_rng()
    permutation_count, thread_count = settings.permutation_count, settings.thread_count
    record_counts = [counts.record_counts.sum(), counts.matched_record_count]
    if settings.is_regression:
        statistics = ["r_squared_bound", "held_out_r_squared"]
        scores = compute_r_squared(counts, permutation_count, rng, thread_count)
    else:
        statistics = ["accuracy_bound", "held_out_accuracy"]
        correct = (
            count_correct_by_counts(counts, permutation_count, rng)
            if columns["has_large_cells"][0]
            else count_correct_by_records(counts, permutation_count, rng, thread_count)
        )
        scores = correct / np.array([[count or np.nan] for count in record_counts])

    frames = []
    for statistic, record_count, values in zip(statistics, record_counts, scores, strict=True):
        fields = (statistic, np.arange(1, len(values)), values[1:], values[0], record_count)
        frames.append(pd.DataFrame(dict(zip(OUTPUT_DTYPES, fields, strict=True))))
    return pd.concat(frames, ignore_index=True).astype(OUTPUT_DTYPES)
