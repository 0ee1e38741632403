"""The caller's side of the worker, the process that builds for the Python call and the command.

dbt reads the environment, keeps global state and cannot be stopped in the middle of a fit. In a
process of its own it changes nothing of the caller's, and an interrupt ends it at once. The process
stays for the next call, which then imports and parses nothing.

The protocol is one line of JSON for each request on the worker's stdin, and one for each message
on its stdout. EOF on stdin tells the worker that the caller has ended. With loky, as the fits use,
progress, captured output and a killed caller would each need a channel of their own.
"""

import atexit
import json
import os
import re
import shutil
import subprocess
import sys
from collections.abc import Generator, Mapping
from contextlib import closing
from functools import cache
from pathlib import Path
from threading import Lock
from typing import Any

from headroom.errors import InputError
from headroom.runtime.progress import StatusLine, log_progress
from headroom.runtime.session import make_temp_directory
from headroom.settings import convert_to_json

type Message = dict[str, Any]

# Starts each message on the worker's stdout, to which a library may print too.
MESSAGE_PREFIX = "\x1e"


def run_in_worker(
    settings: Mapping[str, Any],
    interface: str,
    memory_limit: str | None = None,
    show_progress: bool = True,
    working_directory: Path = Path(),
) -> str:
    """Build with `settings`, and return what the project printed. Errors name dbt's vars.

    `interface` is the key of SETTING_FORMATS by which the report names the settings.
    """
    if memory_limit and not re.fullmatch(r"(?i)\d+(\.\d+)? ?[mgt]i?b", str(memory_limit)):
        raise InputError(f'memory_limit: give a size such as 2GB, not "{memory_limit}".')
    request = {
        "settings": {name: convert_to_json(name, value) for name, value in settings.items()},
        "interface": interface,
        "memory_limit": memory_limit,
        "working_directory": str(working_directory.absolute()),
    }
    show_step, log_line = (StatusLine().show, log_progress) if show_progress else (str, str)
    with closing(get_worker().send_request(request)) as messages:
        for message in messages:
            if "step" in message:
                show_step(message["step"])
            elif "line" in message:
                log_line(message["line"])
    show_step("")
    if "error" in message:
        raise InputError(message["error"])
    return str(message["output"])


class Worker:
    def __init__(self) -> None:
        self.lock = Lock()
        self.process: subprocess.Popen[str] | None = None
        self.temp_directory: Path | None = None
        self.owner_process_id = os.getpid()
        atexit.register(self.stop)

    def ensure_running(self) -> None:
        """Call before writing the user's data: only a running worker cleans up after a kill."""
        with self.lock:
            self._get_process()

    def send_request(self, request: Message) -> Generator[Message]:
        """Yield messages with a `step` or a `line`, and then one with `output` or an `error`."""
        with self.lock:
            process = self._get_process()
            assert process.stdin
            assert process.stdout
            is_finished = False
            try:
                print(json.dumps(request), file=process.stdin, flush=True)
                yield {"step": "Reading the table"}
                while not is_finished and (output := process.stdout.readline()):
                    line, _, payload = output.rstrip("\n").partition(MESSAGE_PREFIX)
                    if line:
                        yield {"line": line}
                    if payload:
                        is_finished = "step" not in (message := json.loads(payload))
                        yield message
            finally:
                if not is_finished:
                    self.stop()
            if not is_finished:
                yield {
                    "error": f"the build ended early, with status {process.returncode}. "
                    "If memory ran out, set a memory limit or use fewer features."
                }

    def stop(self) -> None:
        """Kill the process. Publishing is one transaction, so this is safe at any moment."""
        if self.owner_process_id != os.getpid():
            return
        if process := self.process:
            self.process = None
            process.kill()
            process.communicate()
        if self.temp_directory:
            shutil.rmtree(self.temp_directory, ignore_errors=True)

    def _get_process(self) -> subprocess.Popen[str]:
        """While a notebook idles, the system may end the process or clear its directory."""
        has_directory = self.temp_directory and self.temp_directory.is_dir()
        if self.process and self.process.poll() is None and has_directory:
            return self.process
        self.stop()
        self.temp_directory = make_temp_directory()
        # DBT_ variables belong to the user's own dbt projects, and would redirect this one.
        environment = {key: text for key, text in os.environ.items() if not key.startswith("DBT_")}
        environment |= {
            # dbt would also read them from a .env file in or above the working directory.
            "PYTHON_DOTENV_DISABLED": "1",
            "PYTHONIOENCODING": "utf-8",
            "TMPDIR": str(self.temp_directory),
        }
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-m", "headroom.runtime.worker_main", self.temp_directory],
            env=environment,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            errors="replace",
            # Ctrl-C at a terminal then reaches only the caller.
            start_new_session=True,
        )
        return self.process


def get_worker() -> Worker:
    return _create_worker(os.getpid())


@cache
def _create_worker(process_id: int) -> Worker:
    """A forked process must not share its parent's worker."""
    return Worker()
