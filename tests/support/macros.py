"""The macros that resolve the input, called without a dbt command, which costs a second."""

from pathlib import Path
from tempfile import mkdtemp
from typing import Any

import duckdb
import pandas as pd
from dbt.clients.jinja import MacroGenerator
from dbt.context.base import generate_base_context
from dbt.context.exceptions_jinja import wrapped_exports
from dbt_common.clients.agate_helper import table_from_data_flat

from tests.support.builds import TEMP_DIRECTORY, parse_project


def run_query(sql: str) -> Any:
    with duckdb.connect(config={"threads": 1}) as connection:
        result = connection.sql(sql)
        rows = [dict(zip(result.columns, row, strict=True)) for row in result.fetchall()]
        return table_from_data_flat(rows, result.columns)


def load_macros() -> dict[str, Any]:
    """Return a Jinja context that holds the project's macros by name."""
    context = generate_base_context({})
    context |= {
        "headroom": context,
        "exceptions": wrapped_exports(None),
        "invocation_args_dict": {},
        "target": {"type": "duckdb"},
        "execute": False,
        "run_query": run_query,
    }
    for macro in parse_project().macros.values():
        if macro.package_name == "headroom":
            context[macro.name] = MacroGenerator(macro, context)
    return context


def resolve_is_number(records: pd.DataFrame, **settings: Any) -> bool:
    """Validate `settings` against `records` as headroom_settings does, and return `is_number`."""
    macros = load_macros()
    path = Path(mkdtemp(dir=TEMP_DIRECTORY.name), "records.parquet")
    records.to_parquet(path, index=False)
    settings = macros["headroom_get_default_settings"]() | settings | {"records": str(path)}
    macros["headroom_check_settings"](settings)
    table = macros["headroom_describe_relation"](macros["headroom_quote_literal"](path))
    resolved = macros["headroom_describe_input"](table, settings, path.name)
    return bool(macros["headroom_check_outcome"](resolved))
