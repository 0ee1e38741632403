"""A mutex for the Python models, whatever `threads` the profile sets.

Each model uses every core, and a library can fail when two threads first import it at once. So a
model imports nothing else outside its function.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from threading import Lock

_PYTHON_MODEL_LOCK = Lock()


@contextmanager
def acquire_python_model_lock() -> Iterator[None]:
    with _PYTHON_MODEL_LOCK:
        yield
