"""Dense features of a text or embedding column: SVD components, and a stacked ridge score.

Vocabularies, inverse document frequencies, scales and components come from training rows only.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
import scipy

from headroom.arrays import Floats, Integers
from headroom.estimators.corpus import Corpus, EmbeddingCorpus, TextCorpus
from headroom.estimators.sample import Sample
from headroom.estimators.target_encoding import CROSS_FIT_FOLD_COUNT, assign_cross_fit_folds

TEXT_COMPONENT_COUNT = 8
EMBEDDING_COMPONENT_COUNT = 32
MAX_SVD_ROWS = 5_000  # enough for the leading components
SVD_ITERATIONS = 3
MIN_BIGRAM_TEXTS = 2  # a rarer bigram only adds cost
BIGRAM_WEIGHT = 0.7
SUBWORD_WEIGHT = 1.0
RIDGE_ALPHA = 2.0  # for rows of unit norm
MAX_RIDGE_ITERATIONS = 40
RIDGE_TOLERANCE = 0.01  # of the residual's norm, relative to its first
MAX_STANDARD_SCORE = 10  # keeps an outlier of an embedding from overflowing


@dataclass(frozen=True)
class TextEncoding:
    """One column's vectors, for all its values.

    A text's full vector is its row of `vectors`, followed by that row times `subwords`. The
    product has ten times the entries, so it is never formed.
    """

    value_indices: Integers  # the row of each cell
    vectors: Any  # TF-IDF of the terms, or the standardised embedding
    subwords: Any  # (terms, character n-grams): TF-IDF of each word's n-grams
    components: Floats

    @classmethod
    def fit(cls, corpus: Corpus, value_indices: Integers, train: Sample) -> TextEncoding:
        # Imported here, so that only the worker processes load scikit-learn.
        from sklearn.utils.extmath import randomized_svd

        fitted_rows = np.unique(value_indices[train.cell_indices])
        if isinstance(corpus, TextCorpus):
            vectors, subwords = _weight_terms(corpus, fitted_rows)
            component_count = TEXT_COMPONENT_COUNT
        else:
            vectors = _standardize_vectors(corpus, fitted_rows)
            subwords = scipy.sparse.csr_array((vectors.shape[1], 0), dtype=np.float32)
            component_count = EMBEDDING_COMPONENT_COUNT
        svd_rows = vectors[fitted_rows[:: -(-len(fitted_rows) // MAX_SVD_ROWS)]]
        # Dropping the other columns keeps the random projection independent of held-out texts.
        used_columns = np.flatnonzero(abs(svd_rows).sum(axis=0))
        components = np.empty((vectors.shape[0], 0), np.float32)
        if len(used_columns):
            *_, axes = randomized_svd(
                svd_rows[:, used_columns], component_count, n_iter=SVD_ITERATIONS, random_state=0
            )
            components = vectors[:, used_columns] @ axes.T
            components -= components[fitted_rows].mean(axis=0)
            # One scale for all, so that a minor component counts for little in a distance.
            components /= components[fitted_rows].std(axis=0).max() or 1
        return cls(value_indices, vectors, subwords, components.astype(np.float32))

    def fit_features(
        self, train: Sample, class_count: int, rng: np.random.Generator
    ) -> tuple[Floats, Floats]:
        """Return the ridge scores and the components for every cell, and for every row of `train`.

        The training rows' scores are cross-fitted, so that they do not leak their own outcomes.
        """
        row_values = self.value_indices[train.cell_indices]
        fitted_values, groups = np.unique(row_values, return_inverse=True)
        folds = assign_cross_fit_folds(train, rng)
        # One fit without each fold, and a last one with all rows.
        fit_rows = [np.flatnonzero(folds != fold) for fold in range(CROSS_FIT_FOLD_COUNT + 1)]
        sums = [
            train.select_rows(rows).sum_by_group(groups[rows], len(fitted_values), class_count)
            for rows in fit_rows
        ]
        target_sums, weights = (np.stack(arrays, axis=1) for arrays in zip(*sums, strict=True))
        deviations = target_sums - weights * train.compute_prior(class_count, pseudocount=0)
        # With two classes, one score is minus the other.
        deviations = deviations[:, :, 1:] if class_count == 2 else deviations
        scores = self.predict_ridge(fitted_values, deviations, weights)
        scores /= np.sqrt(train.compute_variance(class_count)) or 1
        by_cell = np.hstack([scores[:, -1], self.components])[self.value_indices]
        by_row = np.hstack([scores[row_values, folds], self.components[row_values]])
        return by_cell.astype(np.float32), by_row.astype(np.float32)

    def predict_ridge(
        self, fitted_values: Integers, target_sums: Floats, weights: Floats
    ) -> Floats:
        """Return the predictions of several weighted ridge regressions: (values, fits, targets).

        `target_sums` is (`fitted_values`, fits, targets), and `weights` is (`fitted_values`, fits,
        1). All fits are solved together in the dual, by conjugate gradients. scikit-learn's `Ridge`
        would need the full vectors, and a pass over them for each fit and target.
        """
        fitted = self.vectors[fitted_values]
        used_terms = np.flatnonzero(abs(fitted).sum(axis=0))
        fitted, subwords = fitted[:, used_terms], self.subwords[used_terms]
        used_subwords = np.unique(subwords.indices)
        subwords = subwords[:, used_subwords]
        weights = np.broadcast_to(weights, target_sums.shape).reshape(len(fitted_values), -1)
        is_fitted = weights > 0
        weights = np.where(is_fitted, weights, 1)
        penalties = (RIDGE_ALPHA / weights).astype(np.float32)

        def multiply(duals: Floats) -> Floats:
            coefficients = fitted.T @ duals
            coefficients += subwords @ (subwords.T @ coefficients)
            return np.asarray((fitted @ coefficients + penalties * duals) * is_fitted)

        means = (target_sums.reshape(weights.shape) / weights).astype(np.float32)
        coefficients = fitted.T @ _solve_conjugate_gradients(multiply, means)
        all_coefficients = self.subwords[:, used_subwords] @ (subwords.T @ coefficients)
        all_coefficients[used_terms] += coefficients
        return np.asarray(self.vectors @ all_coefficients).reshape(-1, *target_sums.shape[1:])


def _solve_conjugate_gradients(multiply: Any, targets: Floats) -> Floats:
    """Solve `multiply(x) = targets` for each column, whose matrices may differ."""
    solution, residual, direction = np.zeros_like(targets), targets.copy(), targets
    squares = (residual**2).sum(axis=0)
    min_squares = RIDGE_TOLERANCE**2 * squares
    tiny = np.finfo(np.float32).tiny
    for _ in range(MAX_RIDGE_ITERATIONS):
        if not (is_active := squares > min_squares).any():
            break
        product = multiply(direction)
        step = squares * is_active / (direction * product).sum(axis=0).clip(min=tiny)
        solution += step * direction
        residual -= step * product
        previous_squares, squares = squares, (residual**2).sum(axis=0)
        direction = residual + squares * is_active / previous_squares.clip(min=tiny) * direction
    return solution


def _weight_terms(corpus: TextCorpus, fitted_rows: Integers) -> tuple[Any, Any]:
    """Return the TF-IDF of the texts' terms and of the words' n-grams, in rows of unit norm.

    A word that no fitted text has keeps its column, since its n-grams may be known.
    """
    word_count = corpus.subword_counts.shape[0]
    text_counts = (corpus.term_counts[fitted_rows] > 0).sum(axis=0)
    is_word = np.arange(len(text_counts)) < word_count
    terms = np.flatnonzero(is_word | (text_counts >= MIN_BIGRAM_TEXTS))
    term_weights = _compute_idf(text_counts, len(fitted_rows)) * np.where(is_word, 1, BIGRAM_WEIGHT)
    frequencies = corpus.term_counts[:, terms]
    frequencies.data = 1 + np.log(frequencies.data)
    # A text counts once for each of its words that has the n-gram.
    subword_idf = _compute_idf(text_counts[:word_count] @ corpus.subword_counts, len(fitted_rows))
    subwords = SUBWORD_WEIGHT * _normalize_rows(corpus.subword_counts * subword_idf)
    subwords.resize(len(terms), subwords.shape[1])
    return _normalize_rows(frequencies * term_weights[terms]), subwords


def _compute_idf(text_counts: Floats, total_count: int) -> Floats:
    return np.asarray(1 + np.log((1 + total_count) / (1 + text_counts.clip(max=total_count))))


def _normalize_rows(matrix: Any) -> Any:
    norms = np.sqrt(matrix.power(2).sum(axis=1))
    return (matrix / np.where(norms > 0, norms, 1)[:, None]).astype(np.float32).tocsr()


def _standardize_vectors(corpus: EmbeddingCorpus, fitted_rows: Integers) -> Floats:
    """Give each dimension mean 0 and equal variance, so that a fitted row's norm is about 1."""
    fitted = np.ma.masked_invalid(corpus.vectors[fitted_rows].astype(float))
    means, spreads = fitted.mean(axis=0).filled(0), fitted.std(axis=0).filled(0)
    scores = np.nan_to_num((corpus.vectors - means) / np.where(spreads > 0, spreads, np.inf))
    scores = scores.clip(-MAX_STANDARD_SCORE, MAX_STANDARD_SCORE) / np.sqrt(len(means))
    return np.asarray(scores, np.float32)
