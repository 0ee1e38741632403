"""Classify the rows that DuckDB's CSV reader rejected as notes or as malformed records."""

from headroom.errors import InputError
from headroom.io.files.context import ReadContext
from headroom.io.files.delimited.dialect import parse_rows, split_lines
from headroom.io.files.delimited.header import Header, get_filled_cells
from headroom.io.files.encoding import ROW_TOO_LONG_MESSAGE
from headroom.io.messages import format_list

_MAX_NOTES = 50  # More lines without a separator suggest records with another separator.
MAX_REJECTS = 100_000


def validate_rejected_rows(
    source: str, header: Header, row_count: int, separator: str, context: ReadContext
) -> int:
    """Return the count of rows that DuckDB rejected. Raise InputError if any may be a record."""
    rejects = context.connection.sql("""
        select line, max(error_type::varchar), max(csv_line), sum(count(*)) over ()
        from reject_errors group by line order by line
    """).fetchall()
    if not rejects:
        return 0
    width, note_count = len(header.cells), 0
    parsed = [
        parse_rows(split_lines(text.strip("\r\n")), separator, context) for _, _, text, _ in rejects
    ]
    outcomes = [
        cell
        for parsed_rows in parsed
        for row in parsed_rows
        for cell in row[header.key_index :][:1]
    ]
    classes = _find_classes(
        [cell.strip() for cell in get_filled_cells(outcomes)], source, header, context
    )
    for (line, error_type, _, error_count), parsed_rows in zip(rejects, parsed, strict=True):
        if error_type.startswith("LINE SIZE"):
            raise InputError(f"at line {line:,}, {ROW_TOO_LONG_MESSAGE}")
        row = parsed_rows[0] if parsed_rows else []
        # If Python splits the row differently from DuckDB, its quoting is ambiguous.
        if not error_type.endswith("COLUMNS") or len(parsed_rows) > 1 or len(row) == width:
            raise InputError(
                f"the quotes in the row at line {line:,} do not pair up. Fix it, or set "
                "headroom_read_options:\n{quote: ''} if quotes are ordinary text, {escape: '\\'} "
                "if a backslash protects them, or the right separator."
            )
        has_class = any(cell.strip() in classes for cell in row[header.key_index :][:1])
        is_trailing = line > header.first_record + row_count
        # A note has no class and one field. A footer may fill about half of the fields.
        is_note = not has_class and len(row) <= ((width + 1) / 2 if is_trailing else 1)
        note_count += bool(get_filled_cells(row))
        if error_count < MAX_REJECTS and (
            not get_filled_cells(row) or (is_note and note_count <= _MAX_NOTES)
        ):
            reason = "footer" if is_trailing else "note between records"
            context.skipped_rows[reason if get_filled_cells(row) else "empty"] += 1
        else:
            fix = (
                "If its last fields are just blank, set headroom_read_options: "
                "{pad_short_rows: true}."
                if len(row) < width
                else "Quote values that hold the separator, or name every column in the header."
            )
            raise InputError(
                f"row {line:,} has {len(row):,} fields where the table has {width:,}: "
                f"{format_list(row, 8)}.\n{fix}"
            )
    return len(rejects)


def _find_classes(values: list[str], source: str, header: Header, context: ReadContext) -> set[str]:
    """Return those of `values` that are the outcome of some well-formed row."""
    if not values:
        return set()
    outcome = f"trim(c{header.key_index})"
    query = f"select distinct {outcome} from {source} where {outcome} in (select unnest(?))"
    return {value for (value,) in context.connection.execute(query, [values]).fetchall()}
