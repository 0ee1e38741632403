"""The conventional peer's counting analyses, in plain pandas and scikit-learn."""

import duckdb
import numpy as np
import pandas as pd
from sklearn.metrics import pairwise_distances

from benchmarks.speed import formulas


class PandasPeer:
    name = "pandas"
    threads = 1

    def __init__(self, workload):
        self.workload = workload
        self.exact = duckdb.read_parquet(str(workload.path)).df().astype("category")
        self.exact["_y"] = (
            self.exact[workload.outcome].cat.set_categories(workload.classes).cat.codes
        )
        self.exact["_is_validation"] = workload.is_validation.astype(int)
        self.binned = self.exact.copy()
        for name in workload.binned:
            numbers = pd.to_numeric(self.exact[name].astype(object), errors="coerce")
            percentile_rank = (numbers.rank(na_option="top") - 0.5) / len(numbers)
            self.binned[name] = (
                formulas.assign_bin(percentile_rank).where(numbers.notna()).astype("category")
            )

    def _count(self, frame, features):
        cell = frame.groupby(list(features), observed=True, dropna=False).ngroup()
        return self._count_by_cell(frame, cell)

    def _count_by_cell(self, frame, cell):
        table = (
            frame.groupby([cell, "_is_validation", "_y"])
            .size()
            .unstack(["_is_validation", "_y"], fill_value=0)
        )
        columns = pd.MultiIndex.from_product([range(2), range(len(self.workload.classes))])
        return np.split(table.reindex(columns=columns, fill_value=0).to_numpy().T, 2)

    def count_cells(self):
        return self._count(self.exact, self.workload.features)

    def compute_subset_information(self, subset):
        return formulas.compute_information(*self._count(self.binned, subset))

    def make_distance_counter(self):
        workload = self.workload
        codes = self.binned[workload.features].apply(lambda column: column.cat.codes)
        codes = np.ascontiguousarray(codes, float)
        pool, is_flag = (
            codes[workload.is_pooled],
            self.exact["_y"][workload.is_pooled] == workload.flag,
        )

        def count_distances(anchors):
            shares = pairwise_distances(codes[anchors], pool, metric="hamming")
            distances = np.rint(shares * len(workload.features)).astype(int)
            return [
                np.bincount(distances[:, mask].ravel(), minlength=len(workload.features) + 1)
                for mask in (~is_flag, is_flag)
            ]

        return count_distances

    def make_permutation_scorer(self):
        frame = self.exact[self.workload.is_shuffled]
        cell = frame.groupby(self.workload.features, observed=True, dropna=False).ngroup()
        frame = frame[["_is_validation", "_y"]]

        def score(rng):
            shuffled = frame.assign(_y=rng.permutation(frame["_y"])) if rng else frame
            return formulas.compute_lookup_scores(*self._count_by_cell(shuffled, cell))

        return score
