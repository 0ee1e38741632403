"""The worker process: one build for each line of JSON on stdin. worker.py has the protocol."""

import gc
import json
import os
import shutil
import sys
from contextlib import suppress
from pathlib import Path
from queue import SimpleQueue
from threading import Thread

import duckdb

from headroom.errors import InputError, raise_if_disk_full
from headroom.estimators.process_pool import start_process_pool
from headroom.project import INTERFACE_VARIABLE, PROJECT_DIRECTORY
from headroom.runtime.worker import MESSAGE_PREFIX, Message

# Up to this size, dbt runs other models while the fits run. A larger input keeps every core busy
# with one model, and a second would only add to the peak memory.
MAX_CONCURRENT_INPUT_BYTES = 2_000_000
# One waits for the fits, one may wait for the Python models' lock, and one runs SQL.
CONCURRENT_THREAD_COUNT = 3
# A thread that returns from DuckDB waits this long for the GIL. Python's default is 5 ms.
GIL_SWITCH_SECONDS = 0.0005


def send_message(**message: str) -> None:
    # If the caller was killed, `read_requests` must get the time to remove its files.
    with suppress(BrokenPipeError):
        sys.stdout.write(f"{MESSAGE_PREFIX}{json.dumps(message)}\n")
        sys.stdout.flush()


def handle_request(request: Message, temp_directory: Path) -> str:
    """Run one build, and return what the project printed."""
    if request["settings"].get("estimators") != []:
        start_process_pool(duckdb.execute("select current_setting('threads')").fetchall()[0][0])
    # Imported late, so that dbt loads while the fitting processes load their libraries.
    from headroom.runtime.database import is_small_file
    from headroom.runtime.dbt_runner import FULL_BUILD, run_build

    settings, profiles_directory = request["settings"], PROJECT_DIRECTORY
    command = list(FULL_BUILD)
    os.chdir(request["working_directory"])
    os.environ[INTERFACE_VARIABLE] = request["interface"]
    if request["memory_limit"]:
        os.environ["HEADROOM_MEMORY_LIMIT"] = request["memory_limit"]
        profiles_directory = PROJECT_DIRECTORY / "profiles" / "memory_capped"
    elif is_small_file(settings.get("records"), MAX_CONCURRENT_INPUT_BYTES):
        command += ["--threads", str(CONCURRENT_THREAD_COUNT)]
    try:
        return run_build(
            settings, command, lambda step: send_message(step=step), profiles_directory
        ).output
    except OSError as error:
        raise_if_disk_full(error)
        raise InputError(str(error)) from None
    finally:
        # The caller may remove its working directory.
        os.chdir(temp_directory)
        # The plugin's files would otherwise stay until the garbage collector finalizes it.
        for directory in temp_directory.iterdir():
            shutil.rmtree(directory, ignore_errors=True)


def read_requests(requests: SimpleQueue[str], temp_directory: Path) -> None:
    """Queue each line of stdin. At EOF the caller has ended, so end any build and clean up."""
    for line in sys.stdin:
        requests.put(line)
    # The parent is the caller's session directory, which also holds its frame and its results.
    shutil.rmtree(temp_directory.parent, ignore_errors=True)
    os._exit(0)


def serve_requests(temp_directory: Path) -> None:
    requests: SimpleQueue[str] = SimpleQueue()
    Thread(target=read_requests, args=(requests, temp_directory), daemon=True).start()
    while True:
        try:
            send_message(output=handle_request(json.loads(requests.get()), temp_directory))
        except InputError as error:
            send_message(error=str(error))
        except Exception as error:
            send_message(error=f"the build failed with {type(error).__name__}: {error}")


if __name__ == "__main__":
    # Imports and the parse make only long-lived objects. `parse_project` enables collection again.
    gc.disable()
    sys.setswitchinterval(GIL_SWITCH_SECONDS)
    serve_requests(Path(sys.argv[1]))
