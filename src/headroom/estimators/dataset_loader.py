"""Load the sampled records and their features from dbt models into arrays."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd
from duckdb import DuckDBPyRelation

from headroom.arrays import Integers
from headroom.estimators.custom_inputs import CustomInputs
from headroom.estimators.custom_source import EstimatorSource
from headroom.estimators.encoding import Column, derive_columns
from headroom.estimators.feature_table import FeatureTable
from headroom.estimators.frame_loader import load_feature_frame
from headroom.estimators.sample import Sample
from headroom.estimators.text_loader import load_text_columns

# Free text is also a category if its values average this many records.
MIN_RECORDS_PER_TEXT_CATEGORY = 2


@dataclass(frozen=True)
class Dataset:
    """A sample, and the features that its `cell_indices` refer to."""

    sample: Sample
    features: FeatureTable


@dataclass(frozen=True)
class DatasetLoader:
    """The dbt models that hold the data to fit."""

    sample: DuckDBPyRelation
    cells: DuckDBPyRelation
    features: DuckDBPyRelation
    columns: DuckDBPyRelation
    values: DuckDBPyRelation
    is_regression: bool
    # Called only if a column is text, since a partial build may lack that model.
    get_texts: Callable[[], DuckDBPyRelation]
    outcome_scale: DuckDBPyRelation
    estimator_sources: list[EstimatorSource]

    def load_dataset(self, should_encode: bool) -> Dataset:
        """Return the sample with its features. Baselines need no columns, so there can be none."""
        cell_ids, time_codes = self._fetch_cell_arrays("cell_id, coalesce(time_code, 0)")
        columns = self._derive_base_columns(time_codes) if should_encode else []
        inputs = self._load_custom_inputs(time_codes) if self.estimator_sources else None
        return Dataset(self._base_sample, FeatureTable(columns, cell_ids, time_codes, inputs))

    def add_mark(self, dataset: Dataset) -> Dataset:
        """Return `dataset` with one more feature: whether a cell has evaluation records."""
        [marks] = self._fetch_cell_arrays("is_evaluation::integer")
        columns = [*dataset.features.columns, Column(marks, is_categorical=True)]
        return replace(dataset, features=replace(dataset.features, columns=columns))

    def add_candidates(
        self, dataset: Dataset, candidate_indices: list[int], column_ids: list[int]
    ) -> Dataset:
        """Return `dataset` with the candidate columns `column_ids` as features.

        `candidate_indices` holds their one-based indices in each row's list of candidate codes.
        A row without that list gets code 0; no candidate split includes it.
        """
        added = "".join(f", coalesce(candidate_codes[{index}], 0)" for index in candidate_indices)
        _, *codes = _fetch_arrays(self.sample.order("row_id").select(f"row_id {added}"))
        keys = np.column_stack([dataset.sample.cell_indices, *codes])
        cells, cell_indices = np.unique(keys, axis=0, return_inverse=True)
        base = dataset.features.select_cells(cells[:, 0])
        twin_keys = np.column_stack([base.twin_ids, cells[:, 1:]])
        features = FeatureTable(
            base.columns + self._derive_candidate_columns(cells[:, 1:], column_ids),
            np.unique(twin_keys, axis=0, return_inverse=True)[1],
            base.time_codes,
        )
        return Dataset(replace(dataset.sample, cell_indices=cell_indices), features)

    def load_candidate_columns(self, row_indices: Integers) -> dict[int, list[Column]]:
        """Return each candidate's columns by `column_id`, for the sample's rows `row_indices`."""
        candidates = self.columns.filter("role = 'candidates'").order("column_id")
        column_ids = [row[0] for row in candidates["column_id"].fetchall()]
        fields = [f"coalesce(candidate_codes[{index + 1}], 0)" for index in range(len(column_ids))]
        codes = _fetch_arrays(self.sample.order("row_id").select(", ".join(fields)))
        return {
            column_id: self._derive_candidate_columns(column_codes[row_indices, None], [column_id])
            for column_id, column_codes in zip(column_ids, codes, strict=True)
        }

    @cached_property
    def _base_sample(self) -> Sample:
        outcome = "outcome_number" if self.is_regression else "outcome_id - 1"
        columns = f"vector_id, {outcome}, records, class_weight, coalesce(cluster_id, -1)"
        vector_ids, outcomes, counts, weights, clusters = _fetch_arrays(
            self.sample.order("row_id").select(columns)
        )
        [all_vector_ids] = self._fetch_cell_arrays("vector_id")
        return Sample(all_vector_ids.searchsorted(vector_ids), outcomes, counts, weights, clusters)

    def _load_custom_inputs(self, time_codes: Integers) -> CustomInputs:
        codes = {
            column_id: self._fetch_cell_arrays(f"codes[{feature_id}]")[0]
            for column_id, feature_id in self.features.select("column_id, feature_id").fetchall()
        }
        for (column_id,) in self.columns.filter("role = 'time'")["column_id"].fetchall():
            codes[column_id] = time_codes
        scale = self.outcome_scale.select("coalesce(outcome_mean, 0), coalesce(outcome_spread, 1)")
        return CustomInputs(
            {source.name: source for source in self.estimator_sources},
            load_feature_frame(codes, self.columns, self.values, self.get_texts),
            *scale.fetchall()[0],
        )

    def _derive_base_columns(self, time_codes: Integers) -> list[Column]:
        """Return the features' columns, and then those of the time, even if it is a feature."""
        time_ids = [row[0] for row in self.columns.filter("role = 'time'")["column_id"].fetchall()]
        features = dict(
            self.features.order("feature_id").select("column_id, feature_id").fetchall()
        )
        column_ids = [column_id for column_id in features if column_id not in time_ids]
        columns: list[Column] = []
        if column_ids:
            fields = ", ".join(f"codes[{features[column_id]}]" for column_id in column_ids)
            codes = np.column_stack(self._fetch_cell_arrays(fields))
            columns += self._derive_columns(codes, column_ids)
        if time_ids:
            columns += self._derive_columns(time_codes[:, None], time_ids, is_time=True)
        return columns

    def _derive_candidate_columns(self, codes: Integers, column_ids: list[int]) -> list[Column]:
        return [replace(c, is_added=True) for c in self._derive_columns(codes, column_ids)]

    def _derive_columns(
        self, codes: Integers, column_ids: list[int], is_time: bool = False
    ) -> list[Column]:
        kinds = dict(self.columns.select("column_id, kind").fetchall())
        is_unrepeated = f"records < {MIN_RECORDS_PER_TEXT_CATEGORY} * distinct_values"
        unrepeated_texts = self.columns.filter(f"is_unstructured and {is_unrepeated}")
        skipped_ids = {row[0] for row in unrepeated_texts["column_id"].fetchall()}
        indices = [i for i, column_id in enumerate(column_ids) if column_id not in skipped_ids]
        # A generator, to bound memory: all dictionaries together can be larger than the sample.
        dictionaries = (
            (kinds[column_ids[i]], self._load_dictionary(column_ids[i])) for i in indices
        )
        columns = derive_columns(codes[:, indices] if skipped_ids else codes, dictionaries, is_time)
        text_columns = self.columns.filter("has_words or is_unstructured").order("column_id")
        for column_id, dimension_count in text_columns.select("column_id, dimensions").fetchall():
            if column_id in column_ids:
                column_codes = codes[:, column_ids.index(column_id)]
                columns += load_text_columns(
                    self.get_texts(), column_id, column_codes, dimension_count
                )
        return columns

    def _fetch_cell_arrays(self, expressions: str) -> list[np.ndarray]:
        return _fetch_arrays(self.cells.order("vector_id").select(expressions))

    def _load_dictionary(self, column_id: int) -> pd.DataFrame:
        values = self.values.filter(f"column_id = {column_id}")
        dictionary: pd.DataFrame = values.select("code, number, records::bigint as records").df()
        return dictionary.set_index("code")


def _fetch_arrays(relation: DuckDBPyRelation) -> list[np.ndarray]:
    return [np.asarray(column) for column in relation.fetchnumpy().values()]
