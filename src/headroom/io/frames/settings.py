"""Interpret the Python call's settings for a frame, before dbt validates them."""

from collections.abc import Mapping
from datetime import date
from functools import cache
from typing import Any

import pandas as pd
from jinja2 import Template

from headroom.io.names import normalize_name
from headroom.project import PROJECT_DIRECTORY
from headroom.settings import load_settings

type Settings = Mapping[str, Any]


def has_number_metric(settings: Settings) -> bool:
    """Return whether `metric` or `target` names a regression metric."""
    target = settings.get("target")
    metrics = [settings.get("metric"), *(target if isinstance(target, Mapping) else [])]
    return any(str(metric).lower() in load_regression_metrics() for metric in metrics)


def format_column_labels(frame: object, settings: Settings) -> dict[str, Any]:
    """Replace pandas column labels that JSON cannot hold, such as tuples, by their text."""
    labels = set(frame.columns) if isinstance(frame, pd.DataFrame) else set()

    def format_label(value: Any) -> Any:
        is_label = isinstance(value, tuple | date | pd.Period | pd.Interval | pd.Timedelta)
        return (
            str(value)
            if is_label and pd.api.types.is_hashable(value) and value in labels
            else value
        )

    return {
        name: list(map(format_label, value))
        if isinstance(value, list | pd.Index) and name not in list_role_settings()
        else format_label(value)
        for name, value in settings.items()
    }


def is_column_used(name: str, settings: Settings) -> bool:
    """Apply the rule of the macro headroom_assign_roles to one column."""
    key = normalize_name(name)

    def is_listed(setting: str) -> bool:
        values = list_names(settings.get(setting))
        return any(f"{normalize_name(str(value))}.".startswith(f"{key}.") for value in values)

    roles = [role for role in list_role_settings() if not is_array_like(settings.get(role))]
    if any(map(is_listed, [*roles, "candidates", "segments"])):
        return True
    excluded = [normalize_name(str(value)) for value in to_list(settings.get("exclude"))]
    if any(f"{key}.".startswith(f"{other}.") for other in excluded):
        return False
    return is_listed("features") or not to_list(settings.get("features"))


def is_array_like(setting: object) -> bool:
    """Return whether `setting` holds data: not a column's name, nor a mapping to such names."""
    items = setting.values() if isinstance(setting, Mapping) else [setting]
    return any(
        pd.api.types.is_list_like(item) or hasattr(item, "__arrow_c_stream__") for item in items
    )


def to_list(setting: Any) -> list[Any]:
    if isinstance(setting, Mapping):
        return list(setting.values())
    if pd.api.types.is_list_like(setting):
        return list(setting)
    return [] if setting is None else [setting]


def list_names(setting: Any) -> list[Any]:
    """Return the column names in `setting`, which may have groups of them."""
    if not pd.api.types.is_list_like(setting):
        return to_list(setting)
    return [name for item in to_list(setting) for name in list_names(item)]


def list_role_settings() -> list[str]:
    """Return the settings that assign one column a role, such as `outcome` and `group`."""
    return [
        name
        for name, setting in load_settings().items()
        if setting.metavar == "COLUMN" and setting.data_type != "list"
    ]


@cache
def load_regression_metrics() -> set[str]:
    """Return a numeric outcome's metrics and their aliases, from the macro headroom_get_metrics."""
    rows: list[dict[str, Any]] = []
    source = (PROJECT_DIRECTORY / "macros/config/metrics.sql").read_text("utf-8")
    Template(source + "{{ headroom_get_metrics() }}").render({"return": rows.extend})
    number_rows = (row for row in rows if row["task_type"] == "number")
    return {name for row in number_rows for name in (row["metric"], row["alias"]) if name}
