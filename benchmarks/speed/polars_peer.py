"""The optimised peer: Polars, SciPy and NumPy on the raw records, on every core."""

import os

import numpy as np
import polars as pl
from scipy.spatial.distance import cdist

from benchmarks.speed import formulas


class PolarsPeer:
    name = "Polars"
    threads = os.cpu_count()

    def __init__(self, workload):
        self.workload = workload
        self.class_count = len(workload.classes)
        outcome = (
            pl.col(workload.outcome).cast(pl.Enum(workload.classes)).to_physical().cast(pl.Int64)
        )
        records = pl.read_parquet(workload.path).with_columns(
            _y=outcome, _is_validation=workload.is_validation
        )
        self.exact = records.with_columns(
            pl.col(pl.String).cast(pl.Categorical),
            _slot=(pl.col("_is_validation") * self.class_count + pl.col("_y")).cast(pl.UInt8),
        )
        self.binned = self.exact.with_columns(
            self._bin_numbers(records[name].cast(pl.Float64, strict=False))
            for name in workload.binned
        )

    @staticmethod
    def _bin_numbers(numbers):
        percentile_rank = (numbers.rank() + numbers.null_count() - 0.5).to_numpy() / len(numbers)
        return pl.Series(numbers.name, formulas.assign_bin(percentile_rank), nan_to_null=True).cast(
            pl.UInt8
        )

    def _count(self, frame, features):
        """Return counts by split, class and cell: one group_by, then a NumPy bincount."""
        slots = frame.group_by(features).agg("_slot")["_slot"]
        cell = np.repeat(np.arange(len(slots)), slots.list.len().to_numpy())
        key = slots.explode().to_numpy().astype(np.intp) * len(slots) + cell
        counts = np.bincount(key, minlength=2 * self.class_count * len(slots))
        return counts.reshape(2, self.class_count, -1)

    def count_cells(self):
        return self._count(self.exact, self.workload.features)

    def compute_subset_information(self, subset):
        return formulas.compute_information(*self._count(self.binned, subset))

    def make_distance_counter(self):
        workload = self.workload
        pool = self.binned.filter(workload.is_pooled)
        codes = pool.select(
            pl.col(workload.features).to_physical().cast(pl.Float64).fill_null(np.inf)
        )
        codes, is_flag = codes.to_numpy(order="c"), pool["_y"].to_numpy() == workload.flag
        class_codes = codes[~is_flag], codes[is_flag]
        pool_indexes = np.cumsum(workload.is_pooled) - 1
        feature_count = len(workload.features)

        def count_distances(anchors):
            counts = []
            for other_codes in class_codes:
                distances = cdist(codes[pool_indexes[anchors]], other_codes, "hamming").ravel()
                distances *= feature_count + 0.25  # So that truncation rounds correctly.
                counts.append(np.bincount(distances.astype(np.intp), minlength=feature_count + 1))
            return counts

        return count_distances

    def make_permutation_scorer(self):
        """Return a permutation scorer. Only cells in both splits are counted by split."""
        frame = self.exact.filter(self.workload.is_shuffled)
        groups = frame.group_by(self.workload.features).agg(
            "_is_validation",
            "_y",
            _seen=pl.col("_is_validation").any() & ~pl.col("_is_validation").all(),
        )
        seen_count, cell_count = groups["_seen"].sum(), len(groups)
        rows = (
            groups.sort("_seen", descending=True)
            .with_row_index("_cell")
            .explode("_is_validation", "_y")
        )
        is_scored = (rows["_is_validation"] & rows["_seen"]).to_numpy()
        column = rows["_cell"].to_numpy() + is_scored * cell_count
        offset = rows["_y"].to_numpy() * (cell_count + seen_count)
        scored_count, seen_cells = is_scored.sum() or np.nan, np.arange(seen_count)

        def score(rng):
            key = column + (rng.permutation(offset) if rng else offset)
            counts = np.bincount(key, minlength=self.class_count * (cell_count + seen_count))
            counts, validation = np.split(
                counts.reshape(self.class_count, -1), [cell_count], axis=1
            )
            correct_count = validation[counts[:, :seen_count].argmax(axis=0), seen_cells].sum()
            counts[:, :seen_count] += validation
            return counts.max(axis=0).sum() / len(key), correct_count / scored_count

        return score
