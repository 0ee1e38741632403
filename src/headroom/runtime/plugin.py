"""The dbt-duckdb plugin of the stand-alone profiles: what SQL cannot do alone."""

import json
import os
from collections.abc import Callable
from dataclasses import asdict
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp
from typing import Any

from dbt.adapters.duckdb.credentials import DuckDBCredentials
from dbt.adapters.duckdb.plugins import BasePlugin
from dbt.flags import get_flags
from duckdb import DuckDBPyConnection, Error

from headroom.errors import InputError, raise_if_disk_full
from headroom.estimators.custom_source import list_estimator_sources, report_crash
from headroom.estimators.process_pool import acquire_process_pool
from headroom.io.files.source import read_table
from headroom.io.sql import quote_literal
from headroom.project import INTERFACE_VARIABLE, RAW_INPUT_DATABASE
from headroom.report import resolve_report_path, write_report
from headroom.runtime.database import (
    CONNECTION_CONFIG,
    check_name,
    choose_block_bytes,
    wait_until_writable,
)
from headroom.runtime.progress import escape_unprintable_output

Message = dict[str, Any]


class Plugin(BasePlugin):
    def initialize(self, plugin_config: dict[str, Any]) -> None:
        self.temp_directory = TemporaryDirectory(prefix="headroom-")
        escape_unprintable_output()

    def update_connection_config(self, creds: DuckDBCredentials, config: dict[str, Any]) -> None:
        config.update(CONNECTION_CONFIG)
        check_name(creds)
        # Not from the profile, where var() would render a path that holds braces.
        given = get_flags().VARS  # type: ignore[no-untyped-call]
        block_bytes = choose_block_bytes(given.get("headroom_records"))
        # This first connection creates the file, which fixes its block size.
        wait_until_writable(creds.path, config | {"default_block_size": block_bytes})

    def configure_connection(self, conn: DuckDBPyConnection) -> None:
        # Nothing reads this database after the command, so it needs no write-ahead log.
        raw_input = quote_literal(
            str(Path(mkdtemp(dir=self.temp_directory.name), "raw_input.duckdb"))
        )
        conn.execute(f"attach {raw_input} as {RAW_INPUT_DATABASE} (recovery_mode no_wal_writes)")
        functions: dict[str, Callable[[str], str]] = {
            "headroom_open_file": wrap_json_udf(self.open_file),
            "headroom_start_process_pool": wrap_json_udf(partial(start_fit_processes, conn)),
            "headroom_run_checkpoint": wrap_json_udf(partial(run_checkpoint, conn)),
            "headroom_check_report_path": wrap_json_udf(check_report_path),
            "headroom_remove_report": wrap_json_udf(remove_report),
            "headroom_write_report": wrap_json_udf(partial(publish_report, conn)),
        }
        for name, function in functions.items():
            conn.create_function(name, function, ["varchar"], "varchar", side_effects=True)

    def open_file(self, request: Message) -> Message:
        temp_directory = Path(mkdtemp(dir=self.temp_directory.name))
        settings = (
            request["records"],
            request["outcome"],
            request["read_options"],
            request["missing"],
        )
        try:
            return asdict(read_table(*settings, temp_directory, request["record_columns"]))
        except InputError as error:
            if (setting := request["setting"]) == "headroom_records":
                raise
            message = str(error).replace("headroom_records", setting)
            raise InputError(f"{setting}: {message}") from None


def start_fit_processes(conn: DuckDBPyConnection, custom_estimators: Message) -> Message:
    """Start the fitting processes, so that their imports overlap the counting models.

    The user's estimators are loaded at once, so that a wrong name stops the build early.
    """
    with conn.cursor() as cursor:
        [(core_count,)] = cursor.sql("select current_setting('threads')").fetchall()
    with acquire_process_pool(core_count) as pool:
        for source in list_estimator_sources(custom_estimators):
            with report_crash([source.name]):
                pool.submit(source.check_loading).result()
    return {}


def run_checkpoint(conn: DuckDBPyConnection, _: Message) -> Message:
    """Checkpoint, so that dropped tables' blocks are reused. A macro could not catch an error."""
    try:
        with conn.cursor() as cursor:
            cursor.execute("checkpoint")
    except Error as error:
        raise_if_disk_full(error)
        raise
    return {}


def check_report_path(request: Message) -> Message:
    return {"path": str(resolve_report_path(Path(request["database"]), request["schema"]))}


def remove_report(request: Message) -> Message:
    resolve_report_path(Path(request["database"]), request["schema"]).unlink(missing_ok=True)
    return {}


def publish_report(conn: DuckDBPyConnection, request: Message) -> Message:
    database, interface = Path(request["database"]), os.environ.get(INTERFACE_VARIABLE, "dbt")
    try:
        with conn.cursor() as cursor:
            return {"path": str(write_report(cursor, request["schema"], database, interface))}
    except Exception as error:
        raise InputError(f"The results are published, but not their report. {error}") from error


def wrap_json_udf(function: Callable[[Message], Message]) -> Callable[[str], str]:
    """Make `function` take and return JSON. An InputError is returned, to avoid a traceback."""

    def handle_call(request: str) -> str:
        try:
            return json.dumps(function(json.loads(request)))
        except InputError as error:
            return json.dumps({"error": str(error)})

    return handle_call
