"""Decode the sampled cells into the data frame that a user's estimator gets."""

from collections.abc import Callable

import numpy as np
import pandas as pd
from duckdb import DuckDBPyRelation

from headroom.arrays import Integers
from headroom.estimators.text_loader import build_embedding_corpus, fetch_field

BOOLEANS = {"false": 0.0, "true": 1.0}


def load_feature_frame(
    codes: dict[int, Integers],
    columns: DuckDBPyRelation,
    values: DuckDBPyRelation,
    get_texts: Callable[[], DuckDBPyRelation],
) -> pd.DataFrame:
    """Return one row per cell. `codes` holds each cell's code, by `column_id`."""
    traits = "column_id, name, is_ordered, is_unstructured, has_words, dimensions"
    blocks: list[pd.Series | pd.DataFrame] = []
    for column_id, name, is_ordered, is_unstructured, has_words, dimension_count in (
        columns.filter(f"column_id in {list(codes)}").select(traits).order("column_id").fetchall()
    ):
        if dimension_count:
            numbers = fetch_field(get_texts(), "numbers", column_id, codes[column_id])
            vectors = build_embedding_corpus(numbers, dimension_count).vectors
            blocks.append(pd.DataFrame(vectors).add_prefix(f"{name}."))
            continue
        relation, field = (
            (get_texts(), "text") if has_words else (values, "number" if is_ordered else "value")
        )
        series = fetch_field(relation, field, column_id, codes[column_id]).to_pandas().rename(name)
        blocks.append(series if is_ordered or is_unstructured else _convert_categories(series))
    return pd.concat(blocks, axis=1)


def _convert_categories(series: pd.Series) -> pd.Series:
    """Return true and false as numbers, which every estimator takes, and else a categorical."""
    if series.dropna().isin(list(BOOLEANS)).all():
        return series.map(BOOLEANS).astype(np.float64)
    return series.astype("category")
