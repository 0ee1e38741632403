"""Expand a column of JSON objects to one column per field, named by the field's path."""

from collections.abc import Sequence

from headroom.io.files.context import ReadContext
from headroom.io.files.json_structure import format_pointer, infer_structure, iter_leaf_paths
from headroom.io.messages import truncate_text
from headroom.io.sql import format_select_list, quote_identifier, quote_literal

# A column with more is not expanded, so a prefix of a large file can rule most columns out.
_MAX_NON_OBJECT_CELLS = 20_000
_PREFIX_ROWS = 5 * _MAX_NON_OBJECT_CELLS


def expand_json_columns(sql: str, context: ReadContext) -> str:
    """Expand maps, variants and JSON text to one column per field. Staging expands structs.

    A column is expanded if over half of its non-missing cells are objects, and at most
    `_MAX_NON_OBJECT_CELLS` are not.
    """
    relation = context.connection.sql(f"from {sql}")
    texts = {}
    for name, column_type in zip(relation.columns, map(str, relation.types), strict=True):
        if column_type.startswith(("MAP", "JSON", "VARIANT")) and not column_type.endswith("]"):
            texts[name] = f"({quote_identifier(name)}::json ->> '$')"
        elif column_type == "VARCHAR":
            texts[name] = quote_identifier(name)
    prefix_counts = _count_cells(texts, f"(from {sql} limit {_PREFIX_ROWS})", context)
    ruled_out = {
        name for name, (_, count) in prefix_counts.items() if count > _MAX_NON_OBJECT_CELLS
    }
    candidates = {name: text for name, text in texts.items() if name not in ruled_out}
    fields = {name: [(texts.get(name, quote_identifier(name)), name)] for name in relation.columns}
    for name, (object_count, other_count) in _count_cells(candidates, sql, context).items():
        if other_count < object_count and other_count <= _MAX_NON_OBJECT_CELLS:
            fields[name] = _expand_column(name, texts[name], other_count, sql, context)
    selected = [field for column_fields in fields.values() for field in column_fields]
    if selected == [(quote_identifier(name), name) for name in relation.columns]:
        return sql
    return f"(select {format_select_list(selected)} from {sql})"


def _build_cell_kind_sql(text: str, context: ReadContext) -> str:
    """SQL that classifies a cell as 'object', 'other', or null for a missing value."""
    missing_markers = ", ".join(map(quote_literal, ["", "null", *context.missing_markers]))
    return rf"""case
        when {text} is null then null
        when contains({text}, '{{') then
            if(regexp_matches({text}, '^\s*\{{') and json_valid({text}), 'object', 'other')
        when lower(trim({text})) not in ({missing_markers}) then 'other'
    end"""


def _count_cells(
    texts: dict[str, str], source: str, context: ReadContext
) -> dict[str, Sequence[int]]:
    """Count each column's objects and its other non-missing cells, in one scan.

    A column that has neither is absent from the result.
    """
    if not texts:
        return {}
    names = list(texts)
    columns = format_select_list((texts[name], str(index)) for index, name in enumerate(names))
    counts = context.connection.sql(f"""
        select name, count_if(kind = 'object'), count_if(kind = 'other')
        from (
            select name, {_build_cell_kind_sql("cell", context)} as kind
            from (select {columns} from {source}) unpivot (cell for name in (columns(*)))
        )
        where kind is not null
        group by name
    """).fetchall()
    return {names[int(label)]: kind_counts for label, *kind_counts in counts}


def _expand_column(
    name: str, text: str, other_count: int, source: str, context: ReadContext
) -> list[tuple[str, str]]:
    """Return (SQL, name) for each field. Cells that are not objects get a column of their own."""
    kind = _build_cell_kind_sql(text, context)
    value = f"(case when {kind} = 'object' then {text} end)::json"
    structure = infer_structure(
        value, source, f"the JSON in column {truncate_text(name)!r}", context
    )
    paths = list(iter_leaf_paths(structure, []))
    if paths == [[]]:
        return [(text, name)]
    fields = [(f"{value} ->> {format_pointer(path)}", ".".join([name, *path])) for path in paths]
    if other_count:
        # Named like a field, so that a setting that lists `name` covers it too.
        other_name = f"{name}.(other)"
        fields.append((f"case when {kind} = 'other' then {text} end", other_name))
        context.notes.append(
            f"The cells of {name!r} that are not JSON objects ({other_count:,}) are in the column "
            f"{other_name!r}."
        )
    return fields
