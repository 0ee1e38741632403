"""A command's time and peak resident memory."""

import os
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryFile
from threading import Event, Thread

import psutil

POLL_INTERVAL_SECONDS = 0.1


@dataclass(frozen=True)
class Cost:
    seconds: float
    gigabytes: float

    def __str__(self) -> str:
        return f"{self.seconds:.1f} s, {self.gigabytes:.2f} GB"


def measure(command: list[object], directory: Path) -> Cost:
    with TemporaryFile("w+") as output:
        start, peak_bytes = time.perf_counter(), 0
        process = subprocess.Popen(
            list(map(str, command)), cwd=directory, stdout=output, stderr=output
        )
        while process.poll() is None:
            peak_bytes = max(peak_bytes, get_resident_bytes(process.pid))
            with suppress(subprocess.TimeoutExpired):
                process.wait(POLL_INTERVAL_SECONDS)
        seconds = time.perf_counter() - start
        if process.returncode:
            output.seek(0)
            raise RuntimeError(f"{command[0]} failed:\n{output.read()[-3000:]}")
    return Cost(seconds, peak_bytes / 1e9)


@contextmanager
def sample_resident_bytes() -> Iterator[list[int]]:
    """Yield a list that collects `get_resident_bytes` of this process until the block ends."""
    samples = [get_resident_bytes(os.getpid())]
    is_finished = Event()

    def collect_samples() -> None:
        while not is_finished.wait(POLL_INTERVAL_SECONDS):
            samples.append(get_resident_bytes(os.getpid()))

    thread = Thread(target=collect_samples)
    thread.start()
    try:
        yield samples
    finally:
        is_finished.set()
        thread.join()


def get_resident_bytes(process_id: int) -> int:
    """Sum the RSS of the process and its descendants. Shared pages count once for each."""
    total = 0
    with suppress(psutil.Error):
        process = psutil.Process(process_id)
        for member in [process, *process.children(recursive=True)]:
            total += member.memory_info().rss
    return total
