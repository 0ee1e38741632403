"""Opening the results database."""

import re
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

import duckdb
from dbt.adapters.duckdb.credentials import DuckDBCredentials
from dbt_common.exceptions import DbtRuntimeError

from headroom.project import RAW_INPUT_DATABASE, STORAGE_VERSION
from headroom.runtime.progress import log_progress

CONNECTION_CONFIG: dict[str, Any] = {
    "storage_compatibility_version": STORAGE_VERSION,
    "autoinstall_known_extensions": False,
}
# Each table takes at least one block, and DuckDB's default block is 256 KB. Long columns
# compress badly in the smallest blocks, so those are only for the results of a small file.
MIN_BLOCK_BYTES = 16_384
BLOCK_BYTES = 65_536
SMALL_FILE_BYTES = 500_000
LOCK_WAIT_SECONDS = 10
# DuckDB has no error code for a lock conflict. The first message is its own on Linux and macOS.
# Windows gives the second in the system's language, and DuckDB adds the third if it finds the PID.
LOCK_CONFLICT = re.compile("Could not set lock|used by another process|File is already open in")
UNUSABLE_NAME = re.compile(rf"(?i)['\"]|^(main|temp|system|main_headroom_.*|{RAW_INPUT_DATABASE})$")


def check_name(creds: DuckDBCredentials) -> None:
    """dbt reads the path as a URL and does not escape the name, and DuckDB reserves a few."""
    if creds.path == ":memory:":
        return
    name = Path(creds.path).name.lstrip(".").split(".")[0]
    if name != creds.database or UNUSABLE_NAME.search(name):
        raise DbtRuntimeError(
            f"headroom_database: dbt cannot use the name {creds.path}. "
            "Choose one without quotes, #, ? or ; that is not main, temp or system."
        )


def choose_block_bytes(records: object) -> int:
    return MIN_BLOCK_BYTES if is_small_file(records, SMALL_FILE_BYTES) else BLOCK_BYTES


def is_small_file(records: object, max_bytes: int) -> bool:
    with suppress(OSError, ValueError, RuntimeError):
        path = Path(str(records)).expanduser()
        return path.is_file() and path.stat().st_size < max_bytes
    return False


def wait_until_writable(path: str, config: dict[str, Any]) -> None:
    """Wait up to LOCK_WAIT_SECONDS for another program to close `path`, or raise a short error."""
    if path == ":memory:":
        return
    for second in range(LOCK_WAIT_SECONDS):
        try:
            with duckdb.connect(path, config=config) as connection:
                opened = connection.sql("select path from duckdb_databases()").fetchall()
        except duckdb.Error as error:
            if not LOCK_CONFLICT.search(str(error)):
                raise DbtRuntimeError(f"headroom_database: {error}") from None
            if second == 0:
                log_progress(f"Waiting for another program to close {path}")
            time.sleep(1)
            continue
        # DuckDB opens a CSV or Parquet file as a database in memory, which would keep nothing.
        if not any(file and Path(file).samefile(path) for (file,) in opened):
            raise DbtRuntimeError(f"headroom_database: {path} is not a DuckDB database.")
        return
    raise DbtRuntimeError(
        f"headroom_database: {path} is open in another program, such as the DuckDB shell. "
        "Close it and build again."
    )
