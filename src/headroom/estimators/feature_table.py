"""The feature vectors that the rows of a `Sample` refer to."""

from dataclasses import dataclass, replace

import numpy as np

from headroom.arrays import Integers
from headroom.estimators.custom_inputs import CustomInputs
from headroom.estimators.encoding import Column, Encoding, drop_incomplete_cycles


@dataclass(frozen=True)
class FeatureTable:
    """One entry per cell. Here the time and the held-out mark divide a cell of the counts."""

    columns: list[Column]  # empty if only baselines are fitted
    twin_ids: Integers  # shared by the cells that are equal but for the time and the mark
    time_codes: Integers  # in time order; constant without `headroom_time`
    custom_inputs: CustomInputs | None = None  # only if the user gave an estimator

    def fit_encoding(self, cell_indices: Integers) -> Encoding:
        """Return the encoding of all cells that is fitted on the training cells `cell_indices`."""
        cells = np.unique(cell_indices)
        return Encoding.fit(drop_incomplete_cycles(self.columns, cells), cells, self.custom_inputs)

    def select_cells(self, cell_indices: Integers) -> FeatureTable:
        columns = [replace(column, values=column.values[cell_indices]) for column in self.columns]
        inputs = self.custom_inputs and self.custom_inputs.select_cells(cell_indices)
        return FeatureTable(
            columns, self.twin_ids[cell_indices], self.time_codes[cell_indices], inputs
        )
