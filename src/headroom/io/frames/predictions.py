"""Add array-like predictions to the frame's Parquet file, with one column for each class."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import duckdb
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from headroom.errors import InputError
from headroom.io.arrow.conversion import is_numeric, to_sql_types
from headroom.io.arrow.schema import open_parquet, read_column
from headroom.io.frames.added_columns import find_unused_name, set_columns
from headroom.io.frames.array_like import ArrayColumn, convert_array_like
from headroom.io.frames.categoricals import list_categorical
from headroom.io.frames.class_names import ClassMatcher
from headroom.io.frames.columns import CONVERSION_ERRORS, convert_objects
from headroom.io.frames.settings import Settings, has_number_metric
from headroom.io.messages import format_list, truncate_text
from headroom.io.names import find_name_index

COLUMN_PREFIX = "headroom_predicted"
# An outcome with more values is a regression target, or the build rejects it.
MAX_MATCHED_CLASSES = 10_000
# The words that may surround a class in the name of a single column of probabilities.
PROBABILITY_WORDS = {
    *("p", "pr", "prob", "probs", "proba", "probability", "probabilities", "chance", "score"),
    *("pred", "preds", "predict", "predicted", "prediction", "predictions"),
    *("class", "label", "y", "is", "of", "oof"),
}


def join_predictions(index_source: object, path: Path, settings: Settings) -> dict[str, Any]:
    """Add the predictions to the file, and return the settings that describe them."""
    reader, schema = open_parquet(path)
    with reader:
        index = find_name_index(str(settings.get("outcome")), schema.names)
        if index is None:
            return {"predictions": None}  # The build says what is wrong with the outcome.
        outcome = read_column(reader, schema, index)
    matcher = _build_matcher(outcome)

    def convert_predictions(values: Any) -> list[ArrayColumn]:
        return convert_array_like("predictions", values, index_source, len(outcome))

    by_class: dict[str | None, pa.Array]
    if isinstance(predictions := settings["predictions"], Mapping):
        groups = list(map(convert_predictions, predictions.values()))
        if any(len(group) > 1 for group in groups):
            raise InputError("predictions: give each class one probability for each row.")
        classes = _match_columns(list(predictions), matcher)
        by_class = dict(zip(classes, (column.values for [column] in groups), strict=True))
    elif len(columns := convert_predictions(predictions)) > 1:
        classes = _get_column_classes(columns, matcher)
        by_class = dict(zip(classes, (column.values for column in columns), strict=True))
    elif has_number_metric(settings):
        by_class = {None: columns[0].values}
    elif _is_binary_probability(columns[0], matcher):
        class_name = _get_probability_class(columns[0].name, schema.names[index], matcher)
        by_class = {class_name: columns[0].values}
    else:
        by_class = {None: _match_labels(columns[0].values, outcome, matcher)}
    names = {
        class_name: find_unused_name(f"{COLUMN_PREFIX}_{number}", schema.names)
        for number, class_name in enumerate(by_class, 1)
    }
    set_columns(path, {names[key]: to_sql_types(values) for key, values in by_class.items()})
    if None in names:
        return {"predictions": names[None]}
    # Probabilities imply classes, also where ordered values would be read as regression.
    outcome_types = {schema.names[index]: pa.dictionary(pa.int32(), pa.string())}
    return {"predictions": names, **list_categorical(outcome_types, schema.names[index], settings)}


def _format_values(values: pa.Array) -> pa.Array:
    """Return the text that each value has in the build."""
    values = to_sql_types(values)
    with duckdb.connect() as connection:
        table = connection.from_arrow(pa.table({"value": values}))
        return pa.table(table.select("value::varchar")).column(0).combine_chunks()


def _build_matcher(outcome: pa.Array) -> ClassMatcher:
    """List the classes in the order of scikit-learn's `classes_`: sorted by value, not by text."""
    key = outcome.storage if isinstance(outcome, pa.ExtensionArray) else outcome
    keys = key.flatten() if pa.types.is_struct(key.type) else [key]  # An interval has two.
    names = list(map(str, range(len(keys))))
    try:
        order = pc.sort_indices(pa.table(keys, names), [(name, "ascending") for name in names])
    except pa.ArrowException:
        raise InputError(f"outcome: its type, {outcome.type}, cannot hold classes.") from None
    values = outcome.take(order)
    texts = _format_values(values)
    classes = pc.unique(texts).drop_null()
    if len(classes) > MAX_MATCHED_CLASSES:
        return ClassMatcher(dict.fromkeys(classes[:MAX_MATCHED_CLASSES].to_pylist(), ()))
    originals = values.take(pc.index_in(classes, texts))
    is_pandas = isinstance(outcome.type, pa.ExtensionType) or pa.types.is_duration(outcome.type)
    aliases = list(originals.to_pandas()) if is_pandas else originals.to_pylist()
    return ClassMatcher(
        {
            text: [str(alias)]
            for text, alias in zip(classes.to_pylist(), aliases, strict=True)
            if text.strip().lower() not in ("", "nan")
        }
    )


def _format_names(names: Sequence[object]) -> list[str]:
    """Format names that are the outcome's own values, such as timestamps, as the outcome is."""
    try:
        return [text or "" for text in _format_values(convert_objects(names)).to_pylist()]
    except CONVERSION_ERRORS as error:
        raise InputError(
            f"predictions: cannot convert a class: {truncate_text(str(error))}."
        ) from None


def _match_columns(names: Sequence[object], matcher: ClassMatcher) -> list[str]:
    if classes := matcher.match_columns(_format_names(names)):
        return classes
    raise _build_name_error(names, matcher)


def _build_name_error(names: Sequence[object], matcher: ClassMatcher) -> InputError:
    return InputError(
        f"predictions: cannot match the names ({format_list(list(map(str, names)), 12)}) to the "
        f"outcome's classes ({format_list(matcher.classes, 12)}). Name each column for its class, "
        "or give an array with the columns in the order of scikit-learn's classes_."
    )


def _get_column_classes(columns: list[ArrayColumn], matcher: ClassMatcher) -> list[str]:
    if any(column.name is not None for column in columns):
        return _match_columns([column.name for column in columns], matcher)
    if len(columns) != len(matcher.classes):
        is_capped = len(matcher.classes) >= MAX_MATCHED_CLASSES
        raise InputError(
            f"predictions: they have {len(columns)} columns, but the outcome has "
            f"{len(matcher.classes):,}{' or more' * is_capped} values. "
            "Give one column for each class, or {class: probabilities}."
        )
    return matcher.classes


def _is_binary_probability(column: ArrayColumn, matcher: ClassMatcher) -> bool:
    """Return whether the values are fractions from 0 to 1, and not predicted labels."""
    values = column.values
    is_fractional = is_numeric(values.type) and not pa.types.is_integer(values.type)
    if len(matcher.classes) != 2 or not is_fractional:
        return False
    numbers = pd.Series(values.cast(pa.float64(), safe=False).to_pandas()).dropna()
    classes = pd.to_numeric(pd.Series(matcher.classes), errors="coerce")
    # A decision tree's probabilities may all be 0 or 1, so a name such as "proba_0" decides.
    words = [word for _, ignored in matcher.match_names([str(column.name)]) for word in ignored]
    is_named = any(word == "p" or word.startswith("prob") for word in words)
    return bool(numbers.between(0, 1).all() and (is_named or not numbers.isin(classes).all()))


def _get_probability_class(name: object, outcome_name: str, matcher: ClassMatcher) -> str:
    """Return the class that the column's name gives, or else the second, as in `[:, 1]`."""
    first_class, second_class = matcher.classes
    [text] = _format_names([name])
    matches = matcher.match_names([text])
    if not matches:
        # Such as p_churn for "churned": the default would be the opposite of what the name says.
        words = set(re.findall(r"[^\W_]{3,}", text.lower())) - PROBABILITY_WORDS
        first_class_names = (first_class.lower(), "negative")
        if any(other.startswith(word) for word in words for other in first_class_names) and not any(
            second_class.lower().startswith(word) for word in words
        ):
            raise _build_name_error([name], matcher)
        return second_class
    class_name = _match_columns([name], matcher)[0]
    other_words = set(matches[0][1]) - PROBABILITY_WORDS
    # "fold_0" may not mean class 0, and the label 1 may be the second column of a frame.
    is_ambiguous = any(word not in outcome_name.lower() or word.isdigit() for word in other_words)
    if class_name == first_class and (
        is_ambiguous or (pd.api.types.is_integer(name) and name == 1)
    ):
        raise _build_name_error([name], matcher)
    return class_name


def _match_labels(labels: pa.Array, outcome: pa.Array, matcher: ClassMatcher) -> pa.Array:
    """Format predicted labels as their classes are, if every label names a class."""
    if is_numeric(labels.type) and is_numeric(outcome.type):
        return labels
    encoded = _format_values(labels).dictionary_encode()
    if len(encoded.dictionary) > MAX_MATCHED_CLASSES:
        return labels
    classes = list(map(matcher.find_class, encoded.dictionary.to_pylist()))
    return labels if None in classes else pa.array(classes, pa.string()).take(encoded.indices)
