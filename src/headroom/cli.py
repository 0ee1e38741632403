"""The `headroom` command: its flags. They become the dbt project's vars."""

import argparse
import json
import re
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from headroom.errors import InputError
from headroom.runtime.progress import escape_unprintable_output, log_progress
from headroom.runtime.worker import run_in_worker
from headroom.settings import format_flag, load_settings, replace_setting_names

# The = of a class such as <=50K does not end the key; the one after <unknown> does.
PAIR = re.compile(r"([^=]*<[^<>=]*>|.+?(?<![<>]))=(.*)", re.DOTALL)
# A named group of candidates. The brackets tell it from a column such as colour=red.
GROUP = re.compile(r"([^=]+)=\[(.*)\]", re.DOTALL)
# argparse's options for each type of setting. Any other type takes one or more values.
ARGUMENT_OPTIONS: dict[str, dict[str, Any]] = {
    "text": {},
    "number": {"type": float},
    "integer": {"type": int},
}


def main(arguments: Sequence[str] | None = None) -> int:
    escape_unprintable_output()
    parser = build_parser()
    given = parser.parse_args(arguments)
    if len(given.records) > 1:
        parser.error("give one file, or a glob in quotes, such as 'data/*.csv'.")
    if len(given.records) + given.example + bool(given.report) != 1:
        parser.error("give a file before the flags, or --example, or --report DATABASE.")
    try:
        if given.report:
            # Imported late, since DuckDB would hold up --help.
            from headroom.report import write_report_from_file

            print(f"Report: {write_report_from_file(given.report, given.schema, 'command')}")
        else:
            output = run_in_worker(read_settings(given), "command", given.memory_limit)
            print(replace_vars_with_flags(output), end="")
    except InputError as error:
        print(f"headroom: {replace_vars_with_flags(str(error))}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        log_progress("headroom: interrupted.")
        return 130
    return 0


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="headroom",
        usage="headroom FILE --outcome COLUMN [options]",
        description="How well could any model do on your table? "
        "Prints a summary, and leaves headroom.duckdb and headroom.html in this folder.",
        allow_abbrev=False,
    )
    parser.add_argument(
        "records",
        nargs="*",
        metavar="FILE",
        help="CSV, Parquet, JSON Lines or xlsx; a glob in quotes; or a table of --database",
    )
    settings = parser.add_argument_group("settings")
    for name, setting in load_settings().items():
        if name != "records":
            settings.add_argument(
                format_flag(name),
                metavar=setting.metavar,
                help=re.split(r"\.\s", setting.description)[0],
                **ARGUMENT_OPTIONS.get(setting.data_type, {"nargs": "+", "action": "extend"}),
            )
    add = parser.add_argument
    add("--example", action="store_true", help="analyse the example, French injury crashes")
    add("--memory-limit", metavar="SIZE", help="spill to disk past this, such as 2GB")
    add("--report", metavar="DATABASE", type=Path, help="only write the report of these results")
    add("--schema", metavar="NAME", help="with --report: the results' schema, if there are several")
    return parser


def read_settings(given: argparse.Namespace) -> dict[str, Any]:
    """Return the settings that were given. The dbt project has the defaults and the checks."""
    values: dict[str, Any] = vars(given) | {"records": next(iter(given.records), None)}
    settings = {name: values[name] for name in load_settings() if values[name] is not None}
    if "estimators" in settings:
        names = re.findall(r"[^\s,\[\]]+", " ".join(settings["estimators"]))
        settings["estimators"] = [] if names == ["none"] else names
    if "candidates" in settings:
        settings["candidates"] = list(map(parse_candidate, settings["candidates"]))
    if predictions := settings.get("predictions"):
        is_column = len(predictions) == 1 and not PAIR.fullmatch(predictions[0])
        settings["predictions"] = (
            predictions[0] if is_column else parse_pairs("predictions", predictions)
        )
    for name in settings:
        if load_settings()[name].data_type == "mapping":
            texts = parse_pairs(name, settings[name])
            settings[name] = {key: parse_value(text) for key, text in texts.items()}
    if "related" in settings:
        settings["related"] = nest_related_options(settings["related"])
    return settings


def nest_related_options(pairs: dict[str, Any]) -> dict[str, dict[str, Any]]:
    """Group pairs such as weather.key=airport by their table."""
    tables: dict[str, dict[str, Any]] = {}
    for key, value in pairs.items():
        name, _, option = key.rpartition(".")
        if not name:
            raise InputError(f'--related: write "{key}" as NAME.records=FILE NAME.key=COLUMN.')
        tables.setdefault(name, {})[option] = value
    return tables


def parse_candidate(item: str) -> str | dict[str, list[str]]:
    """Parse NAME=[COLUMN,...] as a group. Any other `item` is a column."""
    group = GROUP.fullmatch(item)
    return {group[1]: re.findall(r"[^,\s][^,]*", group[2])} if group else item


def parse_pairs(name: str, items: list[str]) -> dict[str, str]:
    pairs = {}
    for item in items:
        if not (pair := PAIR.fullmatch(item)):
            raise InputError(f'{format_flag(name)}: "{item}" has no value. Write it as key=value.')
        pairs[pair[1]] = pair[2]
    return pairs


def parse_value(text: str) -> object:
    """Parse a number, true, false or "quoted text". Return any other `text` unchanged."""
    with suppress(ValueError):
        return json.loads(re.sub(r"^\.(?=\d)", "0.", text))
    return text


def replace_vars_with_flags(message: str) -> str:
    """Rewrite each dbt var that `message` names as the command's flag."""
    message = re.sub(r"(headroom_read_options): \{(\w+): ([^{}]*)\}", r"\1 \2=\3", message)
    message = re.sub(r"\{class: column[^{}]*\}", "CLASS=COLUMN", message)
    message = message.replace("headroom_records:", "FILE:")
    message = re.sub("^memory_limit:", "--memory-limit:", message)
    return replace_setting_names(message, format_flag)
