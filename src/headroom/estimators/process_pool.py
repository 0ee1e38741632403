"""The pool of worker processes. Small fits are mostly Python, so threads would share the GIL."""

import gc
import os
import signal
import warnings
from collections.abc import Iterator
from concurrent.futures import BrokenExecutor, Executor
from contextlib import contextmanager
from functools import cache
from multiprocessing.connection import Connection, Pipe, wait
from threading import Thread

from loky import ProcessPoolExecutor
from threadpoolctl import threadpool_limits

MAX_WORKERS = 4  # one per cross-validation fold
IDLE_TIMEOUT_SECONDS = 300  # until then, another build in this process reuses the workers
WORKER_ENVIRONMENT = {
    # Convergence warnings are not actionable: the fit is scored regardless.
    "PYTHONWARNINGS": "ignore",
    # Keeps a module in the working directory, such as random.py, from shadowing a library.
    "PYTHONSAFEPATH": "1",
}


def start_process_pool(core_count: int) -> ProcessPoolExecutor:
    """Return the shared pool without blocking. New workers import libraries in the background."""
    try:
        _get_pool(core_count).submit(int)
    except BrokenExecutor:
        # The operating system may have killed an idle worker.
        _get_pool.cache_clear()
    return _get_pool(core_count)


@contextmanager
def acquire_process_pool(core_count: int, keep_alive: bool = True) -> Iterator[Executor]:
    """Yield the shared pool. Kill it on an exception, and shut it down unless `keep_alive`."""
    pool = start_process_pool(core_count)
    try:
        yield pool
    except BaseException:
        _get_pool.cache_clear()
        pool.shutdown(kill_workers=True)
        raise
    if not keep_alive:
        _get_pool.cache_clear()
        pool.shutdown()


@cache
def _get_pool(core_count: int) -> ProcessPoolExecutor:
    # loky warns when it replaces a worker that timed out or grew in memory. Both are expected.
    warnings.filterwarnings("ignore", "A worker (stopped|was restarted)", module="loky")
    parent_sentinel, _ = _get_sentinel_pipe()
    # loky's resource trackers start here, and inherit `os.environ` instead of `env`.
    with _set_worker_environment():
        pool = ProcessPoolExecutor(
            min(core_count, MAX_WORKERS),
            timeout=IDLE_TIMEOUT_SECONDS,
            initializer=_initialize_worker,
            initargs=(parent_sentinel,),
            # Otherwise each copy of OpenBLAS starts a spinning thread per core on import.
            env=WORKER_ENVIRONMENT | {"OPENBLAS_NUM_THREADS": "1"},
        )
        pool.submit(int)  # the first task starts the workers
    return pool


@cache
def _get_sentinel_pipe() -> tuple[Connection, Connection]:
    """Return a pipe's read and write ends. The cache keeps both open until this process exits."""
    return Pipe(duplex=False)


@contextmanager
def _set_worker_environment() -> Iterator[None]:
    """Set and restore `WORKER_ENVIRONMENT` only, since other threads may read other variables."""
    previous = {name: os.environ[name] for name in WORKER_ENVIRONMENT if name in os.environ}
    os.environ.update(WORKER_ENVIRONMENT)
    try:
        yield
    finally:
        for name in WORKER_ENVIRONMENT.keys() - previous.keys():
            del os.environ[name]
        os.environ.update(previous)


def _initialize_worker(parent_sentinel: Connection) -> None:
    # With the default handler, Ctrl-C terminates the worker without a traceback.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    Thread(target=_terminate_with_parent, args=(parent_sentinel,), daemon=True).start()
    # The worker can outlive the build's working directory.
    os.chdir(os.sep)
    _load_libraries()


def _load_libraries() -> None:
    """Import the learners, and minimise the libraries' overhead per call in this process."""
    # Imports create only long-lived objects, which the garbage collector need never scan.
    gc.disable()
    import sklearn

    import headroom.estimators.learners  # noqa: F401

    gc.freeze()
    gc.enable()
    threadpool_limits(1)
    # The matrices that scikit-learn receives have no missing values.
    sklearn.set_config(assume_finite=True, skip_parameter_validation=True)
    # A forest reinstalls every warning filter for each tree that it fits or predicts with.
    warnings.resetwarnings()
    warnings.simplefilter("ignore")


def _terminate_with_parent(parent_sentinel: Connection) -> None:
    """Exit at EOF on `parent_sentinel`, since a killed parent cannot shut down its pool.

    Only the parent holds the write end, which every operating system closes when the parent exits.
    """
    wait([parent_sentinel])
    os._exit(0)
