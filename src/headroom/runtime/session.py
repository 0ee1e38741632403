"""The temporary directory of a calling process, for frames, results and the worker's files.

It is removed when the caller exits, or by the worker if the caller is killed.
"""

import atexit
import os
import shutil
from functools import cache
from pathlib import Path
from tempfile import mkdtemp


def make_temp_directory() -> Path:
    """Return a new subdirectory of this process's directory."""
    root = get_session_directory()
    # The system may clear its temporary files while a notebook idles.
    root.mkdir(mode=0o700, exist_ok=True)
    return Path(mkdtemp(dir=root))


def get_session_directory() -> Path:
    return _create_session_directory(os.getpid())


def remove_directory(directory: Path, owner_process_id: int) -> None:
    """A forked process inherits its parent's exit handlers, and must leave its files alone."""
    if os.getpid() == owner_process_id:
        shutil.rmtree(directory, ignore_errors=True)


@cache
def _create_session_directory(process_id: int) -> Path:
    directory = Path(mkdtemp(prefix="headroom-"))
    atexit.register(remove_directory, directory, process_id)
    return directory
