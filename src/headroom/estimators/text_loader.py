"""Load a text or embedding column from `headroom_texts`, the only raw values that a fit reads."""

from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import scipy
from duckdb import DuckDBPyRelation

from headroom.arrays import Integers
from headroom.estimators.corpus import Corpus, EmbeddingCorpus, TextCorpus
from headroom.estimators.encoding import Column

SUBWORD_LENGTHS = (3, 4, 5)  # in characters, counting a space at each end of the word
MAX_SPLIT_WORD_LENGTH = 30  # a longer token is a key or a link


def load_text_columns(
    texts: DuckDBPyRelation, column_id: int, codes: Integers, dimension_count: int | None
) -> list[Column]:
    """Return a column with the corpus of `codes`, and one with the size of each value.

    `codes` has one entry per cell. `dimension_count` is None for text.
    """
    unique_codes, value_indices = np.unique(codes, return_inverse=True)
    corpus: Corpus
    if dimension_count is None:
        corpus = build_text_corpus(fetch_field(texts, "words", column_id, unique_codes))
    else:
        numbers = fetch_field(texts, "numbers", column_id, unique_codes)
        corpus = build_embedding_corpus(numbers, dimension_count)
    return [
        Column(value_indices, is_categorical=True, corpus=corpus),
        Column(corpus.sizes[value_indices], is_categorical=False),
    ]


def fetch_field(
    relation: DuckDBPyRelation, field: str, column_id: int, codes: Integers
) -> pa.Array:
    """Return `field` for each of `codes`, from a relation with one row per column and code."""
    rows = relation.filter(f"column_id = {column_id}").select(f"code, {field}").order("code")
    table = rows.to_arrow_table()
    return table[field].take(table["code"].to_numpy().searchsorted(codes)).combine_chunks()


def build_text_corpus(word_lists: pa.Array) -> TextCorpus:
    """Count the terms of `word_lists`, which has a list of tokens or null for each text."""
    text_count = len(word_lists)
    text_indices = pc.list_parent_indices(word_lists).to_numpy()
    word_ids, words = pd.factorize(pc.list_flatten(word_lists).to_pandas(), sort=True)
    is_in_one_text = text_indices[1:] == text_indices[:-1]
    bigrams = (word_ids[:-1] * len(words) + word_ids[1:])[is_in_one_text]
    term_counts = [
        _count_items(text_indices, word_ids, text_count),
        _count_items(text_indices[1:][is_in_one_text], bigrams, text_count),
    ]
    # Character n-grams are extracted once per distinct word, and not once per occurrence.
    subwords = pd.Series(map(_list_subwords, words), dtype=object).explode().dropna()
    subword_counts = _count_items(subwords.index.to_numpy(), subwords.astype(str), len(words))
    return TextCorpus(scipy.sparse.hstack(term_counts, "csr"), subword_counts)


def build_embedding_corpus(number_lists: pa.Array, dimension_count: int) -> EmbeddingCorpus:
    """Stack `number_lists`, which has a list of `dimension_count` numbers or null per value."""
    vectors = np.full((len(number_lists), dimension_count), np.nan, np.float32)
    numbers = pc.list_flatten(number_lists).to_numpy(zero_copy_only=False)
    vectors[np.asarray(number_lists.is_valid())] = numbers.reshape(-1, dimension_count)
    vectors[np.isinf(vectors)] = np.nan
    return EmbeddingCorpus(vectors)


def _list_subwords(word: str) -> list[str]:
    padded = f" {word} " if len(word) <= MAX_SPLIT_WORD_LENGTH else ""
    return [padded[i : i + n] for n in SUBWORD_LENGTHS for i in range(len(padded) - n + 1)]


def _count_items(row_indices: Integers, items: Any, row_count: int) -> Any:
    """Return a CSR matrix of how often each row has each distinct item, in the items' order."""
    column_indices, distinct_items = pd.factorize(items, sort=True)
    indices = (row_indices.astype(np.int32), column_indices.astype(np.int32))
    shape = (row_count, len(distinct_items))
    return scipy.sparse.csr_array((np.ones(len(items), np.float32), indices), shape)
