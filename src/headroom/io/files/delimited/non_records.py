"""Filter out well-formed rows that are not records: empty rows, notes and repeated headers."""

from headroom.io.files.context import ReadContext
from headroom.io.files.delimited.header import Header, get_filled_cells
from headroom.io.sql import format_select_list, quote_literal


def profile_rows(source: str, header: Header, context: ReadContext) -> tuple[int, bool, str]:
    """Scan once; return the row count, whether any row may be no record, and the select list."""
    outcome = f"c{header.key_index}"
    outcome_name = quote_literal(header.cells[header.key_index])
    other_columns = ", ".join(
        f"c{index}" for index in range(len(header.cells)) if index != header.key_index
    )
    unnamed_indexes = [
        index for index in header.columns if not header.cells[index] and index != header.key_index
    ]
    [(row_count, non_record_count, *value_counts)] = context.connection.sql(f"""
        select
            count(*),
            count(*) filter (case
                when {outcome} is null or ({outcome} < '!' and trim({outcome}) = '')
                    then len({_build_filled_cells_sql(header)}) <= 1
                when coalesce({other_columns or "''"}) is null then true
                when contains(lower({outcome}), lower({outcome_name}))
                    then {_build_is_header_sql(header)}
            end),
            {"".join(f"count(nullif(trim(c{index}), '')), " for index in unnamed_indexes)}
        from {source}
    """).fetchall()
    # A trailing separator or a margin leaves a column with neither a name nor a value.
    empty_indexes = {
        index for index, count in zip(unnamed_indexes, value_counts, strict=True) if not count
    }
    fields = format_select_list(
        (f"c{index}", name) for index, name in header.columns.items() if index not in empty_indexes
    )
    return row_count, non_record_count > 0, fields


def filter_records(source: str, header: Header, context: ReadContext) -> str:
    """Return a FROM clause of the records.

    A row with a single value is a note, unless that value is the outcome of a row with more.
    In a test file, whose rows need no outcome, it may resemble a value of any column.
    """
    outcome, cells = f"trim(c{header.key_index})", _build_filled_cells_sql(header)
    context.connection.execute(f"""
        create or replace temp table classified as
        select *, case
            when len({cells}) = 0 then 'empty'
            when {_build_is_header_sql(header)} then 'repeated header'
            when len({cells}) = 1 and {len(header.columns) > 2} then 'single value'
        end as reason
        from {source};
        update classified set reason = null where reason = 'single value'
            and {outcome} in (select nullif({outcome}, '') from classified where reason is null);
        {_build_sparse_record_sql(header) if context.record_columns else ""}
        update classified set reason = 'footer'
        where reason = 'single value'
            and rowid > (select max(rowid) from classified where reason is null)
    """)
    for reason, row_count in context.connection.sql("""
        select replace(reason, 'single value', 'note between records'), count(*)
        from classified where reason is not null group by 1 order by 1
    """).fetchall():
        context.skipped_rows[reason] += row_count
    return "classified where reason is null"


def _build_sparse_record_sql(header: Header) -> str:
    """Return an UPDATE that keeps each single value that its column has, ignoring numerals."""
    patterns = [
        rf"regexp_replace(nullif(trim(c{index}), ''), '-?\d+([.,]\d+)*', '0', 'g')"
        for index in header.columns
    ]
    keys = f"[{', '.join(f'{index} || chr(9) || {sql}' for index, sql in enumerate(patterns))}]"
    return f"""
        update classified set reason = null where reason = 'single value'
            and list_any_value({keys}) in (
                select unnest({keys}) from classified where reason is null
            );
    """


def _build_filled_cells_sql(header: Header) -> str:
    cells = ", ".join(f"c{index}" for index in header.columns)
    return f"list_filter([{cells}], lambda cell: trim(cell, ' ' || chr(9)) <> '')"


def _build_is_header_sql(header: Header) -> str:
    names = f"[{', '.join(map(quote_literal, get_filled_cells(header.cells)))}]"
    normalize_sql = "list_transform({}, lambda cell: lower(trim(cell)))".format
    return (
        f"{normalize_sql(_build_filled_cells_sql(header))} = {normalize_sql(names)}"
        if any(header.cells)
        else "false"
    )
