"""The settings as Python sees them. The dbt project describes them, and checks their values."""

import json
import os
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any

import yaml

from headroom.errors import InputError
from headroom.project import PROJECT_DIRECTORY


@dataclass(frozen=True)
class Setting:
    data_type: str
    description: str
    # What the command's help shows as the flag's value.
    metavar: str


@cache
def load_settings() -> dict[str, Setting]:
    """Return each setting by its name without `headroom_`, from the docs site's source."""
    text = (PROJECT_DIRECTORY / "models/staging/_settings.yml").read_text("utf-8")
    [table] = yaml.safe_load(text)["sources"][0]["tables"]
    return {
        column["name"].removeprefix("headroom_"): Setting(
            column["data_type"], column["description"], column["config"]["meta"]["metavar"]
        )
        for column in table["columns"]
    }


def format_flag(name: str) -> str:
    return "--" + name.replace("_", "-")


# How each interface names a setting, from its name without the prefix.
SETTING_FORMATS: dict[str, Callable[[str], str]] = {
    "dbt": "headroom_{}".format,
    "command": format_flag,
    "python": str,
}


def replace_setting_names(message: str, format_name: Callable[[str], str] = str) -> str:
    """Replace each var that `message` names by `format_name` of its name without the prefix."""
    names = "|".join([*(load_settings().keys() - {"records"}), r"\w+(?=: no such setting)"])
    variable = rf"(?<![\w/])headroom_({names})\b(?!\.\w)"
    return re.sub(variable, lambda match: format_name(match[1]), message)


def convert_to_json(name: str, value: Any) -> Any:
    """Return setting `name` in JSON's types, from a NumPy scalar, an index, a set or a path."""
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if isinstance(value, Mapping):
        return {_convert_key(name, key): convert_to_json(name, item) for key, item in value.items()}
    if isinstance(value, list | tuple | set | frozenset | range):
        return [convert_to_json(name, item) for item in value]
    if value is None or isinstance(value, str | int | float):
        return value
    raise InputError(f"headroom_{name}: give text or numbers, not a {type(value).__name__}.")


def _convert_key(name: str, key: object) -> str:
    converted = convert_to_json(name, key)
    return converted if isinstance(converted, str) else json.dumps(converted)
