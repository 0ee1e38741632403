"""The header is the first row that holds the outcome's name.

Naming a class instead of a column, or a position in a file that has names, would satisfy that rule
and give a wrong table, so the row is also compared with the rows below it.

A test file need not have the outcome, so its header is the row with most of the records' names.
"""

import re
from bisect import bisect
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import compress, islice
from statistics import median_low, mode

from headroom.errors import InputError
from headroom.io.files.column_names import make_names_unique
from headroom.io.files.context import ReadContext
from headroom.io.messages import format_list
from headroom.io.names import find_name_index, normalize_name

Row = Sequence[str]
# Given the table's width, its first record's index and a column index, counts the rows of the
# whole file that have a value in that column or past it.
FilledRowCounter = Callable[[int, int, int], int]

HEAD_ROWS = 1_000
_SAMPLE_ROWS = 20
_MAX_SUBHEADINGS = 2
_NUMERAL = re.compile(r"[-+(]?[$€£]?[.,]?\d[\d\s.,:/%)-]*(e[-+]?\d+)?")
_POSITION = re.compile(r"column[1-9]\d*")


@dataclass(frozen=True)
class Header:
    cells: list[str]  # The header row's text; blank in a file without a header.
    columns: dict[int, str]  # Column names by cell index.
    key_index: int  # The outcome's; in a test file without one, that of the last known column.
    first_record: int


def get_filled_cells(row: Row) -> list[str]:
    return [cell for cell in row if cell.strip()]


def find_header_index(head: Sequence[Row], context: ReadContext) -> int | None:
    """Return the index of the header among a file's first rows, or None if it has none."""
    if not context.record_columns:
        return _find_outcome_row(head, context.outcome)
    keys = set(_get_name_keys(context.record_columns))
    match_counts = [len(keys.intersection(_get_name_keys(row))) for row in head]
    return match_counts.index(max(match_counts)) if any(match_counts) else None


def _find_key_index(names: Row, context: ReadContext) -> int | None:
    """Return `Header.key_index`, or None if `names` has no such column."""
    if (outcome_index := find_name_index(context.outcome, names)) is not None:
        return outcome_index
    keys = set(_get_name_keys(context.record_columns))
    return max(
        (index for index, key in enumerate(_get_name_keys(names)) if key in keys), default=None
    )


def _find_outcome_row(head: Sequence[Row], outcome: str) -> int | None:
    """Return the index of the header among the rows that hold the name `outcome`, if any.

    A summary beside or below the table can hold the name too, but has few rows under it.
    So can a title such as `Target: churn`, but it is narrower than the header.
    """
    key = normalize_name(outcome)
    matching_indexes = [
        index for index, row in enumerate(head) if key and key in normalize_name("\n".join(row))
    ]
    row_counts, widths = {}, {}
    for index in islice(
        (index for index in matching_indexes if key in _get_name_keys(head[index])), _SAMPLE_ROWS
    ):
        block = _find_filled_run(head[index], _get_name_keys(head[index]).index(key))
        row_counts[index] = sum(bool(get_filled_cells(row[block])) for row in head[index:])
        widths[index] = len(head[index]) - next(
            offset for offset, cell in enumerate(head[index][::-1]) if cell.strip()
        )
    candidates = [
        index for index in row_counts if 2 * row_counts[index] >= max(row_counts.values())
    ]
    return max(candidates, key=widths.__getitem__, default=None)


def _find_filled_run(row: Row, position: int) -> slice:
    """Return the run of non-blank cells that contains `position`."""
    gaps = [-1, *(index for index, cell in enumerate(row) if not cell.strip()), len(row)]
    after = bisect(gaps, position)
    return slice(gaps[after - 1] + 1, gaps[after])


def find_header(
    head: Sequence[Row], count_filled_rows: FilledRowCounter, context: ReadContext
) -> Header:
    """Find the header among a file's first rows."""
    if not any(map(get_filled_cells, head)):
        raise InputError("the table is empty. Point headroom_records at a file with records.")
    header_row = context.options.header
    if header_row:
        if header_row > len(head):
            raise InputError(f"headroom_read_options: there is no header in row {header_row}.")
        return _build_header(head[header_row - 1], head, header_row - 1, count_filled_rows, context)
    if header_row is None and (index := find_header_index(head, context)) is not None:
        if not context.record_columns:
            _reject_record_as_header(head, index, context)
        return _build_header(head[index], head, index, count_filled_rows, context)
    start = _find_table_start(head, context)
    if header_row is None:
        if context.record_columns and not _POSITION.fullmatch(normalize_name(context.outcome)):
            raise _build_test_header_error(head[start], context)
        _reject_header_as_record(head, start, context)
    return _build_header([""] * len(head[start]), head, start, count_filled_rows, context)


def _build_header(
    row: Row,
    head: Sequence[Row],
    index: int,
    count_filled_rows: FilledRowCounter,
    context: ReadContext,
) -> Header:
    context.skipped_rows["above the header"] += index
    first_record = (
        index + 1 + _count_subheadings(head, index + 1, context) if get_filled_cells(row) else index
    )
    body = [record for record in head[first_record:] if get_filled_cells(record)]
    cells = [cell.strip() for cell in row]
    # A trailing separator that only the header has adds no column.
    while body and any(cells) and not cells[-1] and len(cells) > median_low(map(len, body)):
        cells.pop()
    side_columns = _find_side_columns(
        cells, body, partial(count_filled_rows, len(cells), first_record), context
    )
    names = make_names_unique(
        ["" if position in side_columns else cell for position, cell in enumerate(cells)], context
    )
    if (key_index := _find_key_index(names, context)) is None:
        if context.record_columns:
            raise _build_test_header_error(names, context)
        raise InputError(
            f"headroom_outcome {context.outcome!r} is not a column. "
            f"The columns are: {format_list(names)}."
        )
    columns = {
        position: name for position, name in enumerate(names) if position not in side_columns
    }
    return Header(cells, columns, key_index, first_record)


def _build_test_header_error(row: Row, context: ReadContext) -> InputError:
    return InputError(
        f"no header row has a column of the records: {format_list(context.record_columns)}.\n"
        f"The likely columns are: {format_list(get_filled_cells(row))}."
    )


def _find_side_columns(
    cells: Row, body: Sequence[Row], count_filled_rows: Callable[[int], int], context: ReadContext
) -> range:
    """Return the columns after an empty one, if they hold a short summary or unnamed remarks."""
    key_index = _find_key_index(cells, context)
    for gap in range(len(cells) if key_index is None else key_index + 1, len(cells)):
        if cells[gap] or any(get_filled_cells(row[gap:][:1]) for row in body):
            continue
        side_texts = [" ".join(get_filled_cells(row[gap:])) for row in body]
        if not any(side_texts):
            continue
        is_remarks = not any(cells[gap:]) and side_texts.count("") > len(body) / 2
        # A column whose values resume after the first rows is no summary.
        if is_remarks or (
            not any(side_texts[len(body) // 2 :])
            and count_filled_rows(gap) <= len(get_filled_cells(side_texts))
        ):
            context.notes.append(f"Left out as standing beside the table: the columns after {gap}.")
            return range(gap, len(cells))
    return range(0)


def _count_subheadings(head: Sequence[Row], start: int, context: ReadContext) -> int:
    """Count rows such as units: text in a numeric column, and no number or repeated value."""
    body = [row for row in head[start + _MAX_SUBHEADINGS :] if get_filled_cells(row)][:_SAMPLE_ROWS]
    if len(body) < _SAMPLE_ROWS:
        return 0
    is_numeric = [len(_get_numerals(column)) == len(body) for column in zip(*body, strict=False)]
    for count, index in enumerate(range(start, start + _MAX_SUBHEADINGS)):
        cell_kinds = _classify_cells(head, index, context)
        has_words = any(map(str.strip, compress(head[index], is_numeric)))
        if (
            not has_words
            or "name" not in cell_kinds
            or {"repeat", "numeral"}.intersection(cell_kinds)
        ):
            return count
        context.skipped_rows["subheading"] += 1
    return _MAX_SUBHEADINGS


def _get_name_keys(row: Row) -> list[str]:
    return [normalize_name(cell) for cell in row]


def _find_table_start(head: Sequence[Row], context: ReadContext) -> int:
    """Return the index of the first row that is not a title, when no header is known."""
    rows = {index: row for index, row in enumerate(head) if get_filled_cells(row)}
    modal_width = mode(len(row) for row in rows.values())
    min_filled_count = median_low(len(get_filled_cells(row)) for row in rows.values()) / 2
    return next(
        (
            index
            for index, row in rows.items()
            if len(row) >= modal_width
            and (
                len(get_filled_cells(row)) > min_filled_count
                or "repeat" in _classify_cells(head, index, context)
            )
        ),
        min(rows),
    )


def _classify_cells(head: Sequence[Row], index: int, context: ReadContext) -> list[str]:
    """Classify each cell of row `index` by comparing it with the cells below it.

    'repeat' occurs again in its column; 'numeral' is a number; 'name' is other text above a
    numeric or low-cardinality column; '' is undetermined.
    """
    keys = _get_name_keys(head[index])
    later_rows = [row for row in head[index + 1 :] if len(row) >= len(keys)]
    # Ignore repeats of the header, which concatenated files have.
    later_rows = [
        row
        for row in later_rows
        if keys[-1] != normalize_name(row[len(keys) - 1]) or _get_name_keys(row) != keys
    ]
    cell_kinds = []
    for position, cell in enumerate(keys):
        values = [key for row in later_rows if (key := normalize_name(row[position]))]
        distinct = set(values)
        if cell in distinct:
            cell_kinds.append("repeat")
        elif _NUMERAL.fullmatch(cell):
            cell_kinds.append("numeral")
        elif cell in context.missing_markers or not values:
            cell_kinds.append("")
        else:
            is_regular = 2 * len(distinct) <= len(values) or all(map(_NUMERAL.fullmatch, distinct))
            cell_kinds.append("name" if is_regular else "")
    return cell_kinds


def _reject_record_as_header(head: Sequence[Row], index: int, context: ReadContext) -> None:
    position = _get_name_keys(head[index]).index(normalize_name(context.outcome))
    cell_kinds = _classify_cells(head, index, context)
    is_class = cell_kinds.pop(position) == "repeat"
    value_cell_count = cell_kinds.count("repeat") + cell_kinds.count("numeral")
    numerals = _get_numerals(head[index])
    follows_record = index > 0 and len(_get_numerals(head[index - 1])) >= len(numerals)
    if (
        not is_class
        and not follows_record
        and value_cell_count <= len(numerals)
        and _is_label_sequence(numerals)
    ):
        return
    if (
        value_cell_count >= cell_kinds.count("name")
        if is_class
        else 2 * value_cell_count > len(cell_kinds)
    ):
        raise InputError(
            f"headroom_outcome {context.outcome!r} looks like a value in row {index + 1}, not a "
            "column's name. The table starts: "
            f"{format_list(head[_find_table_start(head, context)])}.\n"
            f"Give the column's name, or column{position + 1} if the file has no header. If that "
            f"row is the header, set headroom_read_options: {{header: {index + 1}}}."
        )


def _get_numerals(row: Row) -> list[str]:
    return [key for key in _get_name_keys(row) if _NUMERAL.fullmatch(key)]


def _is_label_sequence(numerals: list[str]) -> bool:
    """Return whether the numbers are distinct and sorted, like years that name columns."""
    order = [[int(part[:20]) for part in re.findall(r"\d+", cell)] for cell in numerals]
    return len(set(numerals)) == len(order) and order in (sorted(order), sorted(order)[::-1])


def _reject_header_as_record(head: Sequence[Row], start: int, context: ReadContext) -> None:
    cell_kinds = _classify_cells(head, start, context)
    has_names = cell_kinds.count("name") > cell_kinds.count("repeat") + cell_kinds.count("numeral")
    if not _POSITION.fullmatch(normalize_name(context.outcome)):
        raise InputError(
            f"headroom_outcome {context.outcome!r} is in no header row. The likely columns are: "
            f"{format_list(get_filled_cells(head[start]))}.\n"
            f"Name one of them, or one of column1 to column{len(cell_kinds)} if the file has no "
            "header. If the columns are split wrongly, set headroom_read_options: {separator: ...}."
        )
    position = int(normalize_name(context.outcome).removeprefix("column"))
    outcome_cell_kind = cell_kinds[position - 1] if position <= len(cell_kinds) else ""
    numerals = _get_numerals(head[start])
    has_labels = outcome_cell_kind == "name" and len(numerals) > 2 and _is_label_sequence(numerals)
    if outcome_cell_kind != "repeat" and (has_names or has_labels):
        raise InputError(
            f"headroom_outcome {context.outcome!r} is for a file without a header, "
            f"but row {start + 1} looks like one: {format_list(head[start])}.\n"
            "Give the column's name, or set headroom_read_options: {header: false}."
        )
