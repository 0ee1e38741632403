"""Where a user's estimator comes from: an import path, or a pickle that the Python call wrote."""

import pickle
import pkgutil
import sys
from collections.abc import Iterator
from concurrent.futures import BrokenExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from headroom.errors import InputError

MAX_CAUSE_LENGTH = 500


@dataclass(frozen=True)
class EstimatorSource:
    name: str  # `package.module:Class`, unless there is a pickle
    pickle_path: str | None
    import_directory: str  # searched after the installed packages

    def load_estimator(self) -> Any:
        """Return a new, unfitted estimator."""
        with report_failure(self.name, "could not be loaded"):
            if not self.pickle_path:
                _extend_import_path([self.import_directory])
                return create_estimator(pkgutil.resolve_name(self.name))
            import_directories, content = pickle.loads(Path(self.pickle_path).read_bytes())
            _extend_import_path(import_directories)
            return pickle.loads(content)

    def check_loading(self) -> None:
        self.load_estimator()


def list_estimator_sources(pickle_paths: dict[str, str | None]) -> list[EstimatorSource]:
    """Return the source of each estimator name. A module may be in the working directory."""
    return [EstimatorSource(name, path, str(Path.cwd())) for name, path in pickle_paths.items()]


def create_estimator(class_or_instance: Any) -> Any:
    """Return an unfitted estimator: an instance of a class, or a clone of an instance."""
    from sklearn.base import clone

    if not all(hasattr(class_or_instance, method) for method in ("fit", "predict")):
        raise TypeError("it is no scikit-learn estimator, since it lacks `fit` or `predict`")
    if isinstance(class_or_instance, type):
        return class_or_instance()
    return clone(class_or_instance, safe=False)


@contextmanager
def report_failure(name: str, problem: str, advice: str = "") -> Iterator[None]:
    """Turn any exception of the estimator `name` into an `InputError` that names it."""
    try:
        yield
    except (Exception, SystemExit) as error:
        cause = " ".join(str(error).split())[:MAX_CAUSE_LENGTH].rstrip(".")
        message = f'headroom_estimators: "{name}" {problem}: {type(error).__name__}: {cause}.'
        raise InputError(f"{message} {advice}".rstrip()) from None


@contextmanager
def report_crash(names: list[str]) -> Iterator[None]:
    """Name the user's estimators, if there are any, when a fitting process dies."""
    try:
        yield
    except BrokenExecutor:
        if not names:
            raise
        quoted_names = " or ".join(f'"{name}"' for name in names)
        raise InputError(
            f"headroom_estimators: a process that runs {quoted_names} crashed or ran out of memory."
        ) from None


def _extend_import_path(directories: list[str]) -> None:
    sys.path.extend(directory for directory in directories if directory not in sys.path)
