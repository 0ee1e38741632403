"""Infer the nested keys of JSON values, in an order that is independent of the row order."""

import json
import re
from collections.abc import Iterator
from itertools import accumulate

from headroom.errors import InputError
from headroom.io.files.context import ReadContext
from headroom.io.sql import quote_literal

_MAX_DEPTH = 100
_MAX_FIELDS = 200  # A nested object with more keys is a map, and stays text.


def infer_structure(value: str, source: str, subject: str, context: ReadContext) -> object:
    """Merge the structures of all values. The key order is independent of the row order."""
    # The template is a value with the most frequent list of keys.
    values = f"(select {value} as value from {source})"
    [structures] = context.connection.sql(f"""
        select json_group_structure(value), (
            select json_structure(example) from (
                select min(value::varchar) as example from {values} where value is not null
                group by json_keys(value) order by count(*) desc, example limit 1
            )
        )
        from {values}
    """).fetchall()
    if max(_measure_depth(structure or "") for structure in structures) > _MAX_DEPTH:
        raise InputError(
            f"{subject} is nested more than {_MAX_DEPTH} levels deep, Headroom's limit.\n"
            "Flatten or remove the nested field."
        )
    merged, template = (json.loads(structure or "null") for structure in structures)
    return _sort_keys(merged, template)


def _measure_depth(text: str) -> int:
    tokens = re.findall(r'"(?:[^"\\]|\\.)*+"|([\[{])|([\]}])', text)
    return max(accumulate(len(opening) - len(closing) for opening, closing in tokens), default=0)


def _sort_keys(structure: object, template: object) -> object:
    """Order the keys as `template` does, and those that it lacks by name."""
    if not isinstance(structure, dict):
        return structure
    known = template if isinstance(template, dict) else {}
    keys = dict.fromkeys([*known, *sorted(structure)])
    return {key: _sort_keys(structure[key], known.get(key)) for key in keys if key in structure}


def iter_leaf_paths(structure: object, path: list[str]) -> Iterator[list[str]]:
    if isinstance(structure, dict) and 0 < len(structure) <= _MAX_FIELDS:
        for key, inner in structure.items():
            yield from iter_leaf_paths(inner, [*path, key])
    else:
        yield path


def format_pointer(path: list[str]) -> str:
    return quote_literal("".join("/" + key.replace("~", "~0").replace("/", "~1") for key in path))
