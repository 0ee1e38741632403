"""Pickle the estimators of the Python call, since the build runs in other processes."""

import pickle
import pkgutil
import sys
from pathlib import Path
from typing import Any

import cloudpickle

from headroom.estimators.custom_source import create_estimator, report_failure


def write_estimators(estimators: Any, directory: Path) -> list[Any]:
    """Return the setting `estimators`, with each custom one as `{name, pickle}`.

    An import path is resolved here too, so that it can name whatever the caller can import.
    """
    is_collection = hasattr(estimators, "__iter__") and not hasattr(estimators, "fit")
    items = list(estimators) if is_collection and not isinstance(estimators, str) else [estimators]
    import_directories = [str(Path(entry).absolute()) for entry in sys.path]
    setting: list[Any] = []
    names: list[str] = []
    for item in items:
        if isinstance(item, str) and (":" not in item or item in names):
            setting += [] if item in names else [item]
            continue
        names.append(name := item if isinstance(item, str) else _format_name(item))
        if names.count(name) > 1:
            name = f"{name} {names.count(name)}"
        with report_failure(name, "could not be loaded"):
            given = pkgutil.resolve_name(item) if isinstance(item, str) else item
            content = cloudpickle.dumps(create_estimator(given))
        path = directory / f"estimator_{len(names)}.pickle"
        path.write_bytes(pickle.dumps((import_directories, content)))
        setting.append({"name": name, "pickle": str(path)})
    return setting


def _format_name(class_or_instance: object) -> str:
    """Return a name such as `sklearn:Pipeline`."""
    cls = class_or_instance if isinstance(class_or_instance, type) else type(class_or_instance)
    return f"{cls.__module__.partition('.')[0]}:{cls.__name__}"
