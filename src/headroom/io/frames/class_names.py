"""Matching of column names and labels to the outcome's classes."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from datetime import datetime
from decimal import Decimal
from itertools import product

from headroom.io.names import normalize_name

_BOOLEAN_DIGITS = {"true": "1", "yes": "1", "false": "0", "no": "0"}
_NEGATIONS = {"not", "no", "non", "un"}
# A number, a word (also within camelCase) or any other character.
_TOKEN = re.compile(r"\d+(?:\.\d+)?|[A-Z]+(?![^\W\d_A-Z])|[A-Z]?[^\W\d_A-Z]+|.", re.DOTALL)


class ClassMatcher:
    """Finds the class that a text names: exactly, or else ignoring case, format or punctuation."""

    def __init__(self, aliases: Mapping[str, Iterable[str]]) -> None:
        """`aliases` maps each class, as SQL formats it, to its other names."""
        self.classes = list(aliases)
        self._classes_by_key: dict[tuple[int, object], set[str]] = defaultdict(set)
        for class_name, other_names in aliases.items():
            for name in (class_name, *other_names):
                for key in enumerate(_list_keys(name)):
                    self._classes_by_key[key].add(class_name)

    def find_class(self, text: str) -> str | None:
        for key in enumerate(_list_keys(text)):
            if matches := self._classes_by_key.get(key):
                return next(iter(matches)) if len(matches) == 1 else None
        return None

    def match_names(self, names: Sequence[str]) -> list[tuple[list[str], list[str]]]:
        """Return each way to give every name its own class, as (classes, ignored words).

        The names may share a prefix and a suffix, as in `proba(1)`. A match that ignores only
        part of what another ignores replaces it, so `p_very_good` is not `good`. Once every class
        has a name, any other name is kept as a class that the records lack.
        """
        matches: dict[tuple[int, int], tuple[list[str], list[str]]] = {}
        token_lists = [_TOKEN.findall(name) for name in names]
        for start, end in _list_shared_affixes(token_lists):
            if any(start >= other[0] and end >= other[1] for other in matches):
                continue
            texts = ["".join(tokens[start : len(tokens) - end]) for tokens in token_lists]
            found = list(map(self.find_class, texts))
            known = [class_name for class_name in found if class_name is not None]
            if len(set(known)) == len(known) and len(known) in (len(names), len(self.classes)):
                classes = [
                    class_name or text for class_name, text in zip(found, texts, strict=True)
                ]
                tokens = token_lists[0]
                affixes = tokens[:start] + tokens[len(tokens) - end :]
                matches[start, end] = classes, [word.lower() for word in affixes if word.isalnum()]
        return list(matches.values())

    def match_columns(self, names: Sequence[str]) -> list[str] | None:
        """Return the class of each name, or None if there is no match or several."""
        matches = self.match_names(names)
        if len({tuple(classes) for classes, _ in matches}) != 1:
            return None
        classes, ignored_words = matches[0]
        return None if _NEGATIONS.intersection(ignored_words) else classes


def _list_shared_affixes(token_lists: list[list[str]]) -> Iterator[tuple[int, int]]:
    """Yield the token counts of each shared prefix and suffix, shortest first."""

    def count_shared(sequences: Iterable[Iterable[str]]) -> int:
        is_shared = [len(set(tokens)) == 1 for tokens in zip(*sequences, strict=False)]
        return [*is_shared, False].index(False)

    starts, ends = count_shared(token_lists), count_shared(map(reversed, token_lists))
    shortest = min(map(len, token_lists))
    for start, end in product(range(starts + 1), range(ends + 1)):
        if start + end < shortest:
            yield start, end


def _list_keys(text: str) -> list[object]:
    """Return the keys by which texts are compared, from the strictest to the most lenient."""
    normalized = normalize_name(text)
    value = _BOOLEAN_DIGITS.get(normalized, normalized)
    if re.fullmatch(r"[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d{1,3})?", value):
        return [text, normalized, Decimal(value)]
    with suppress(ValueError):
        return [text, normalized, datetime.fromisoformat(value.upper())]
    value = re.sub(r"(?<=\d)\.0+\b", "", value)
    return [text, normalized, value, re.sub(r"(?<=\w)[\s_.-]+(?=\w)", "_", value)]
