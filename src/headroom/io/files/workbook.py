"""Workbooks: select the sheet, and convert it to delimited text."""

import csv
import datetime
import re
import zipfile
import zlib
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from pathlib import Path
from xml.etree.ElementTree import ParseError

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    CellError,
    MergedCellsNotLoaded,
    MergedCellsNotSupported,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from headroom.errors import InputError
from headroom.io.files.column_names import check_column_count
from headroom.io.files.context import FileRelation, ReadContext
from headroom.io.files.delimited.header import HEAD_ROWS, Row, find_header_index
from headroom.io.files.delimited.reader import read_delimited
from headroom.io.files.encoding import UTF8
from headroom.io.files.sheet_extent import (
    SheetExtent,
    find_sheet_members,
    parse_column,
    remove_stray_cells,
)
from headroom.io.messages import format_list
from headroom.io.names import normalize_name

_LARGEST_EXACT_INTEGER = 2**53
_FORMULA = re.compile(
    rb'<c r="([A-Z]+)\d+"(?![^>]*t="str")[^>]*><f[^<]*(?:</f>)?(?:<v ?/>|<v>(0?)</v>)?</c>'
)


def read_workbook(path: Path, context: ReadContext) -> FileRelation:
    try:
        path, extents = remove_stray_cells(path, context)
        # From a file object the format is found by content, whatever the extension.
        with path.open("rb") as file, CalamineWorkbook.from_filelike(file) as book:
            sheet = _select_sheet(book, extents, context)
        check_column_count(sheet.width)
        _record_unsaved_formulas(path, sheet, context)
    except (CalamineError, ParseError, zipfile.BadZipFile, zlib.error) as error:
        raise InputError(
            f"it cannot be opened as a workbook ({error}). Save it again as xlsx or CSV."
        ) from None
    with (text_path := context.make_temp_path()).open("w", encoding="utf-8", newline="") as text:
        csv.writer(text, csv.excel_tab, quoting=csv.QUOTE_ALL).writerows(_iter_rows(sheet, context))
    options = replace(context.options, separator="\t", quote='"', escape=None)
    return replace(
        read_delimited(text_path, UTF8, replace(context, options=options)), separator="cells"
    )


def _record_unsaved_formulas(path: Path, sheet: CalamineSheet, context: ReadContext) -> None:
    """Record formulas with no cached value, or with 0 and the flag to recalculate on load."""
    try:
        with zipfile.ZipFile(path) as archive:
            is_stale = b'fullCalcOnLoad="1"' in archive.read("xl/workbook.xml")
            formulas = _FORMULA.findall(archive.read(find_sheet_members(archive)[sheet.name]))
    except zipfile.BadZipFile, KeyError:  # Not xlsx.
        return
    unsaved = Counter(letters for letters, zero in formulas if is_stale or not zero)
    if not unsaved or sheet.start is None:
        return
    head = list(islice(_iter_rows(sheet, context), HEAD_ROWS))
    names = dict(enumerate(head[find_header_index(head, context) or 0], sheet.start[1] + 1))
    fix = "Open the workbook in a spreadsheet program and save it."
    for letters, cell_count in unsaved.items():
        name = names.get(parse_column(letters), "").strip() or letters.decode()
        message = f"column {name!r} has formulas with no saved value ({cell_count:,}). {fix}"
        if 2 * cell_count < sheet.height:
            context.notes.append(f"The {message}")
        elif normalize_name(name) == normalize_name(context.outcome):
            raise InputError(f"the {message}")
        else:
            context.unsaved_columns.append(name)


def _select_sheet(
    book: CalamineWorkbook, extents: Mapping[str, SheetExtent], context: ReadContext
) -> CalamineSheet:
    """Return the requested sheet, or else the largest visible one that names the outcome."""
    tabs = [tab for tab in book.sheets_metadata if tab.typ == SheetTypeEnum.WorkSheet]
    names, requested = [tab.name for tab in tabs], context.options.sheet
    if requested is None:
        choices = [tab.name for tab in tabs if tab.visible == SheetVisibleEnum.Visible]
    else:
        choices = [name for name in names if normalize_name(name) == normalize_name(str(requested))]
        choices = choices or [
            name for position, name in enumerate(names, 1) if position == requested
        ]
    if not choices:
        raise InputError(f"set headroom_read_options' sheet to one of: {format_list(names)}.")

    def rank_sheet(name: str) -> tuple[bool, int]:
        if name in extents and extents[name].is_too_sparse:
            return True, extents[name].rows.total()  # It cannot be loaded, so it may be the table.
        sheet = _load_sheet(book, name)
        if sheet.start is None:
            return False, 0
        head = list(islice(_iter_rows(sheet, context), HEAD_ROWS))
        value_count = sum(len(row) - row.count("") for row in sheet.iter_rows())
        return find_header_index(head, context) is not None, value_count

    sheet_name = max(choices, key=rank_sheet) if len(choices) > 1 else choices[0]
    extent = extents.get(sheet_name, SheetExtent())
    if extent.is_too_sparse:
        raise extent.build_error(sheet_name)
    if extent.removed_cells:
        context.notes.append(
            f"Left out as far from the table: {format_list(extent.removed_cells, 10)}."
        )
    if others := [name for name in names if name != sheet_name]:
        context.notes.append(
            f"Only the sheet {sheet_name!r} was read, not {format_list(others)}. "
            "The read option sheet picks another."
        )
    return _load_sheet(book, sheet_name)


def _load_sheet(book: CalamineWorkbook, name: str) -> CalamineSheet:
    try:
        return book.get_sheet_by_name(name, load_merged_cells=True)
    except MergedCellsNotSupported:  # An ods file.
        return book.get_sheet_by_name(name, load_merged_cells=False)


def _iter_rows(sheet: CalamineSheet, context: ReadContext) -> Iterator[Row]:
    """Yield rows from the top of the sheet, so that row numbers match the spreadsheet's."""
    if sheet.start is None:
        return
    last_row = sheet.start[0] + sheet.height
    # A cell merged over several records is stored in the first of them only.
    merged_cells: set[tuple[int, int]] = set()
    with suppress(MergedCellsNotSupported, MergedCellsNotLoaded):
        for (top, left), (bottom, right) in sheet.merged_cell_ranges:
            if left == right:
                column = left - sheet.start[1]
                merged_cells.update((row + 1, column) for row in range(top, min(bottom, last_row)))
    row: Row = []
    rows: Iterator[Sequence[object]] = sheet.iter_rows(preserve_errors=True)
    for index, cells in enumerate(rows):
        row = [
            row[position] if (index, position) in merged_cells else _format_cell(cell, context)
            for position, cell in enumerate(cells)
        ]
        yield row


def _format_cell(cell: object, context: ReadContext) -> str:
    match cell:
        case str():
            return cell
        case bool():
            return str(cell).lower()
        case float() if cell.is_integer():
            note = "Workbooks round numbers to about 15 digits. Store longer codes as text."
            if abs(cell) >= _LARGEST_EXACT_INTEGER and note not in context.notes:
                context.notes.append(note)
            return str(int(cell))
        case float() if str(cell)[-4:-3] == "." and "e" not in str(cell):
            return f"{cell}0"  # Pad 1.302, so that its point is not read as a thousands mark.
        case datetime.timedelta():
            minutes, seconds = divmod(round(abs(cell.total_seconds())), 60)
            return f"{'-' * (cell.days < 0)}{minutes // 60:02}:{minutes % 60:02}:{seconds:02}"
        case CellError():
            return cell.value
        case _:
            return str(cell)
