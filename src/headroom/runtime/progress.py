"""Progress messages on stderr, and waiting for parallel tasks."""

import sys
import time
from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_EXCEPTION, Future, ThreadPoolExecutor, wait
from io import TextIOWrapper

SECONDS_BETWEEN_LINES = 5.0
ERASE_LINE = "\r\x1b[K"


def log_progress(line: str) -> None:
    print(ERASE_LINE * sys.stderr.isatty() + line, file=sys.stderr, flush=True)


def escape_unprintable_output() -> None:
    """Escape the characters that stdout cannot encode, as on a cp1252 console."""
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")


class StatusLine:
    """The current step: one line that is overwritten on a terminal, or throttled in a log."""

    def __init__(self) -> None:
        self.last_log_time = float("-inf")

    def show(self, line: str) -> None:
        if sys.stderr.isatty():
            print(ERASE_LINE + line, end="", file=sys.stderr, flush=True)
        elif line and time.monotonic() - self.last_log_time >= SECONDS_BETWEEN_LINES:
            log_progress(line)
            self.last_log_time = time.monotonic()


def run_tasks[Task, Result](
    label: str, work: Callable[[Task], Result], tasks: Sequence[Task], threads: int
) -> list[Result]:
    """Return work(task) for each task. Tasks start in order, so put the slowest first."""
    pool = ThreadPoolExecutor(threads)
    try:
        return wait_for_futures(label, [pool.submit(work, task) for task in tasks])
    finally:
        pool.shutdown(cancel_futures=True)


def wait_for_futures[Result](label: str, futures: Sequence[Future[Result]]) -> list[Result]:
    started, pending = time.monotonic(), set(futures)
    while pending:
        finished, pending = wait(pending, SECONDS_BETWEEN_LINES, FIRST_EXCEPTION)
        for future in finished:
            future.result()
        if pending:
            done, seconds = len(futures) - len(pending), time.monotonic() - started
            log_progress(f"{label}: {done} of {len(futures)} done after {seconds:.0f} s")
    return [future.result() for future in futures]
