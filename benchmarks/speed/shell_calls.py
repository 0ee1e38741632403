"""A call of each shell macro, with its most expensive arguments."""

import json
from pathlib import Path

from headroom.io.sql import quote_literal
from tests.support.builds import Build


def list_example_calls(database: Path, records: Path) -> dict[str, str]:
    build = Build(database, "", {})
    cell = build["largest_mixed_cells"].iloc[0]
    arguments = {
        "subset_scores": f"[{', '.join(map(quote_literal, cell.features))}]",
        "outcomes_where": f"{quote_literal(json.dumps(cell.features))}::json",
        "rows_of_cell": f"{quote_literal(str(records))}, {cell.cell_id}",
        "flagging_for_budget": "0.05",
        "flagging_for_cost": "20",
        "flagged_cells": "0",
    }
    macros = build.sql(
        "select function_name from duckdb_functions()"
        " where function_type = 'table_macro' and not internal order by 1"
    )
    return {name: f"{name}({arguments[name]})" for name in macros.function_name}
