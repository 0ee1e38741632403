"""The input of a learner: training and validation sets with their feature matrices."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import scipy

from headroom.arrays import Floats, Integers
from headroom.estimators.code_pairs import derive_pair_columns
from headroom.estimators.encoding import (
    MAX_SPARSE_ONE_HOT_COLUMNS,
    Column,
    Encoding,
    encode_one_hot,
    select_top_k_columns,
)
from headroom.estimators.sample import Sample
from headroom.estimators.target_encoding import fit_target_encoding, is_high_cardinality_nominal
from headroom.estimators.text_encoding import TextEncoding


@dataclass(frozen=True)
class FoldEncoding:
    """The shared encoding, and one fold's high-cardinality nominal columns and text encodings."""

    shared: Encoding
    nominal_columns: list[Column]
    pair_columns: list[Column]  # the last of `nominal_columns`
    texts: list[TextEncoding]

    @classmethod
    def fit(cls, shared: Encoding, train: Sample, class_count: int) -> FoldEncoding:
        columns = [c for c in shared.columns if is_high_cardinality_nominal(c, train, class_count)]
        texts = [
            TextEncoding.fit(c.corpus, c.values.astype(int), train)
            for c in shared.text_columns
            if c.corpus
        ]
        pairs = derive_pair_columns(shared.columns, columns, train, class_count)
        return cls(shared, columns + pairs, pairs, texts)

    @cached_property
    def one_hot(self) -> Any:
        """The shared `one_hot` matrix, plus one-hot columns for pairs and numeric codes."""
        numbers = [c for c in self.nominal_columns if not c.is_categorical]
        numbers += [c for c in self.shared.columns if c.is_discrete_number]
        blocks = [encode_one_hot(c.levels) for c in (*numbers, *self.pair_columns)]
        if not blocks:
            return self.shared.one_hot
        sparse = scipy.sparse
        added = select_top_k_columns(
            sparse.hstack(blocks, "csc"), MAX_SPARSE_ONE_HOT_COLUMNS, self.shared.fitted_cells
        )
        return sparse.hstack([sparse.csr_array(self.shared.one_hot), added], "csr")


@dataclass(frozen=True)
class FeatureMatrices:
    """The rows `cell_indices` of each `Encoding` matrix, with the nominal columns encoded."""

    encoding: FoldEncoding
    cell_indices: Integers
    target_encoded: Floats  # ends with the `text_feature_count` features of the texts
    text_feature_count: int

    @cached_property
    def ordinal(self) -> Floats:
        return np.hstack([self.encoding.shared.ordinal[self.cell_indices], self.target_encoded])

    @cached_property
    def dense(self) -> Floats:
        return np.hstack([self.encoding.shared.dense[self.cell_indices], self.target_encoded])

    @property
    def one_hot(self) -> Any:
        matrix = self.encoding.one_hot[self.cell_indices]
        if not self.text_feature_count:
            return matrix
        blocks = [matrix, self.target_encoded[:, -self.text_feature_count :]]
        is_sparse = scipy.sparse.issparse(matrix)
        return scipy.sparse.hstack(blocks, "csr") if is_sparse else np.hstack(blocks)


# A fitted model. It returns one column per class of its `TrainingData`.
type Predictor = Callable[[FeatureMatrices], Floats]


class TrainingData:
    """Encoded training and validation sets for one training size.

    The libraries require consecutive labels, so outcomes are relabelled as indices into
    `present_classes`, the classes that occur in `train`. Validation rows of other classes are
    dropped; if none remain, the training set serves for validation.

    A learner stores what it tunes on the validation set in `tuned_parameters`. If it finds its
    parameter there, this is a refit, and `train` includes the validation records.
    """

    def __init__(
        self,
        encoding: FoldEncoding,
        train: Sample,
        validation: Sample,
        rng: np.random.Generator,
        tuned_parameters: dict[str, int],
    ) -> None:
        self.tuned_parameters = tuned_parameters
        self.encoding = encoding
        self.seed = int(rng.integers(2**31))
        self.is_regression = train.is_regression
        self.present_classes = np.arange(1) if self.is_regression else np.unique(train.outcomes)
        self.class_count = len(self.present_classes)
        self.train = self._encode_labels(train)
        self.validation = self._encode_labels(validation) or self.train

        cell_blocks: list[Floats] = [np.empty((encoding.shared.cell_count, 0), np.float32)]
        row_blocks: list[Floats] = [np.empty((len(train), 0), np.float32)]
        for column in encoding.nominal_columns:
            by_cell, by_row = fit_target_encoding(
                column.levels, self.train, self.class_count, rng, bool(encoding.pair_columns)
            )
            cell_blocks.append(by_cell)
            row_blocks.append(by_row)
        self._text_feature_count = 0
        for text in encoding.texts:
            by_cell, by_row = text.fit_features(self.train, self.class_count, rng)
            cell_blocks.append(by_cell)
            row_blocks.append(by_row)
            self._text_feature_count += by_row.shape[1]
        # The number of encoded columns of each nominal column, and then of each text.
        self.block_widths = np.array([block.shape[1] for block in row_blocks[1:]], int)
        self._target_encoded_cells = np.hstack(cell_blocks)
        self.train_features = FeatureMatrices(
            encoding, train.cell_indices, np.hstack(row_blocks), self._text_feature_count
        )
        self.validation_features = self.get_features(self.validation.cell_indices)

    def get_features(self, cell_indices: Integers) -> FeatureMatrices:
        """Return the features of held-out rows, target encoded with the whole training set."""
        target_encoded = self._target_encoded_cells[cell_indices]
        return FeatureMatrices(
            self.encoding, cell_indices, target_encoded, self._text_feature_count
        )

    def compute_validation_loss(self, predict: Predictor) -> float:
        """Return the mean squared error, which unlike log-loss is finite at probability 0."""
        errors = predict(self.validation_features) - self.validation.build_targets(self.class_count)
        return float(np.average((errors**2).sum(axis=1), weights=self.validation.sample_weights))

    def _encode_labels(self, sample: Sample) -> Sample:
        if self.is_regression:
            return sample
        present = sample.select_rows(np.flatnonzero(np.isin(sample.outcomes, self.present_classes)))
        return replace(present, outcomes=np.searchsorted(self.present_classes, present.outcomes))


def make_predictor(model: Any, matrix_name: str = "dense") -> Predictor:
    """Wrap a fitted scikit-learn `model` that reads the `FeatureMatrices` field `matrix_name`."""

    def predict(features: FeatureMatrices) -> Floats:
        matrix = getattr(features, matrix_name)
        if hasattr(model, "classes_"):
            return np.asarray(model.predict_proba(matrix))
        return np.asarray(model.predict(matrix)[:, None])

    return predict
