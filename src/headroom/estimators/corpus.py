"""The distinct values of a text or embedding column, as matrices with one row per value.

They are built once per column. No row depends on another, so they leak nothing between splits.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from headroom.arrays import Floats


@dataclass(frozen=True)
class TextCorpus:
    """Sparse counts. Terms are the words in alphabetical order, followed by their bigrams."""

    term_counts: Any  # (texts, terms)
    subword_counts: Any  # (words, character n-grams)

    @property
    def sizes(self) -> Floats:
        """The number of tokens of each text, or NaN if it has none."""
        token_counts = self.term_counts[:, : self.subword_counts.shape[0]].sum(axis=1)
        return np.asarray(np.where(token_counts > 0, token_counts, np.nan))


@dataclass(frozen=True)
class EmbeddingCorpus:
    vectors: Floats  # (values, dimensions); NaN where missing or infinite

    @property
    def sizes(self) -> Floats:
        """The Euclidean norm of each vector, or NaN if it is missing."""
        norms = np.sqrt(np.nansum(np.square(self.vectors, dtype=float), axis=1))
        # Rounded, so that unit vectors do not differ by floating-point error.
        return np.asarray(np.where(np.isnan(self.vectors).all(axis=1), np.nan, norms.round(3)))


type Corpus = TextCorpus | EmbeddingCorpus
