"""Bound the area of each worksheet before it is loaded.

Calamine allocates the whole rectangle around a sheet's values, so one distant cell costs gigabytes.
"""

import re
import zipfile
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path
from xml.etree import ElementTree

from headroom.errors import InputError
from headroom.io.files.context import ReadContext

# A cell is stray only beyond this many empty rows or columns.
_MIN_ROW_GAP, _MIN_COLUMN_GAP = 1_000, 20
_MAX_STRAY_CELLS = 10
# A sheet is refused if its area exceeds both limits.
_MAX_SPARSE_AREA, _MAX_AREA_PER_VALUE = 10_000_000, 20
# Matches an xlsx cell that has content. A cell with only a style has none.
_XLSX_CELL = re.compile(
    rb"""<((?:\w+:)?c)\s(?:[^>]*?\s)??r=["']([A-Z]+)(\d+)["'][^>]*+(?<!/)>(?!\s*</).*?</\1>""",
    re.DOTALL,
)
# Record types of the xlsb format: a row's header, cells with a value, a sheet's declaration.
_XLSB_ROW, _XLSB_CELLS, _XLSB_SHEET = 0, range(2, 12), 156
_XLSB_RECORD_HEADER = re.compile(rb"([\x80-\xff]?[\0-\x7f])([\x80-\xff]{0,3}[\0-\x7f])")
_ODS_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_ODS_VALUE_TYPE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}value-type"


@dataclass
class SheetExtent:
    """The number of values in each row and column of a sheet, by their numbers from 1."""

    rows: Counter[int] = field(default_factory=Counter)
    columns: Counter[int] = field(default_factory=Counter)
    removed_cells: list[str] = field(default_factory=list)

    @property
    def is_too_sparse(self) -> bool:
        if not self.rows:
            return False
        area = (max(self.rows) - min(self.rows) + 1) * (max(self.columns) - min(self.columns) + 1)
        return area > max(_MAX_SPARSE_AREA, _MAX_AREA_PER_VALUE * self.rows.total())

    def build_error(self, sheet_name: str) -> InputError:
        corner = f"{_format_column(max(self.columns))}{max(self.rows)}"
        return InputError(
            f"the sheet {sheet_name!r} extends to {corner} but holds only {self.rows.total():,} "
            f"values. Headroom's limit for so sparse a sheet is {_MAX_SPARSE_AREA:,} cells.\n"
            "Delete the cells outside the table, or save the table as CSV."
        )


def remove_stray_cells(path: Path, context: ReadContext) -> tuple[Path, dict[str, SheetExtent]]:
    """Return the workbook without stray cells, and the extent of its sheets by name."""
    if not zipfile.is_zipfile(path):  # An xls sheet has at most 65,536 rows of 256 columns.
        return path, {}
    extents: dict[str, SheetExtent] = {}
    replacements = {}
    with zipfile.ZipFile(path) as archive:
        if "content.xml" in archive.namelist():
            # Calamine loads every sheet of an ods file when it opens it.
            for name, extent in _iter_ods_extents(archive):
                if extent.is_too_sparse:
                    raise extent.build_error(name)
        extents.update(_iter_xlsb_extents(archive))
        for name, member in find_sheet_members(archive).items():
            xml, extents[name] = _trim_xlsx_sheet(archive.read(member))
            if extents[name].removed_cells:
                replacements[member] = xml
        if replacements:
            with zipfile.ZipFile(path := context.make_temp_path(), "w") as copy:
                for member in archive.namelist():
                    copy.writestr(member, replacements.get(member) or archive.read(member))
    return path, extents


def find_sheet_members(archive: zipfile.ZipFile) -> dict[str, str]:
    """Map the sheet names of an xlsx file to members of its archive. Other formats have none."""
    if not (members := _read_relationships(archive, "workbook.xml")):
        return {}
    return {
        sheet.get("name", ""): members[value]
        for sheet in ElementTree.fromstring(archive.read("xl/workbook.xml")).iterfind(".//{*}sheet")
        for attribute, value in sheet.items()
        if attribute.endswith("}id") and value in members
    }


def _read_relationships(archive: zipfile.ZipFile, workbook: str) -> dict[str, str]:
    """Map the relationship ids of the member xl/`workbook`, if it exists, to other members."""
    members, links = set(archive.namelist()), f"xl/_rels/{workbook}.rels"
    if not {f"xl/{workbook}", links} <= members:
        return {}
    targets = {
        link.get("Id", ""): "xl/" + link.get("Target", "").removeprefix("/").removeprefix("xl/")
        for link in ElementTree.fromstring(archive.read(links))
    }
    return {link_id: target for link_id, target in targets.items() if target in members}


def parse_column(letters: bytes) -> int:
    """Convert column letters to a number: A is 1, AA is 27."""
    return sum((code - 64) * 26**power for power, code in enumerate(reversed(letters)))


def _format_column(number: int) -> str:
    return _format_column((number - 1) // 26) + chr(65 + (number - 1) % 26) if number else ""


def _trim_xlsx_sheet(xml: bytes) -> tuple[bytes, SheetExtent]:
    """Remove a few distant values: those alone in their row, or in an almost empty column."""
    extent = _measure_xlsx_sheet(xml)
    rows = {row for row in _find_distant(extent.rows, _MIN_ROW_GAP) if extent.rows[row] == 1}
    columns = {
        column
        for column in _find_distant(extent.columns, _MIN_COLUMN_GAP)
        if extent.columns[column] <= min(_MAX_STRAY_CELLS, len(extent.rows) / 2)
    }
    if len(rows) > _MAX_STRAY_CELLS:
        rows.clear()
    if not rows and not columns:
        return xml, extent
    removed_cells = []

    def remove_if_stray(cell: re.Match[bytes]) -> bytes:
        if int(cell[3]) not in rows and parse_column(cell[2]) not in columns:
            return cell[0]
        removed_cells.append((cell[2] + cell[3]).decode())
        return b""

    xml = _XLSX_CELL.sub(remove_if_stray, xml)
    extent = _measure_xlsx_sheet(xml)
    extent.removed_cells = removed_cells
    return xml, extent


def _find_distant(value_counts: Mapping[int, int], min_gap: int) -> list[int]:
    """Return the rows or columns past the first wide gap that follows most of the values."""
    numbers, remaining = sorted(value_counts), sum(value_counts.values())
    half = remaining / 2
    for index, (previous, number) in enumerate(pairwise(numbers), 1):
        remaining -= value_counts[previous]
        if number - previous > min_gap and remaining <= half:
            return numbers[index:]
    return []


def _measure_xlsx_sheet(xml: bytes) -> SheetExtent:
    """Count the cells themselves: the sheet's declared dimension can be wrong."""
    rows: Counter[bytes] = Counter()
    columns: Counter[bytes] = Counter()
    for cell in _XLSX_CELL.finditer(xml):
        columns[cell[2]] += 1
        rows[cell[3]] += 1
    return SheetExtent(
        Counter({int(digits): count for digits, count in rows.items()}),
        Counter({parse_column(letters): count for letters, count in columns.items()}),
    )


def _iter_xlsb_extents(archive: zipfile.ZipFile) -> Iterator[tuple[str, SheetExtent]]:
    members = _read_relationships(archive, "workbook.bin")
    declarations = _iter_xlsb_records(archive.read("xl/workbook.bin")) if members else ()
    for declaration in (body for record_type, body in declarations if record_type == _XLSB_SHEET):
        # Two integers, then the relationship id and the name, each after its length in UTF-16.
        id_end = 12 + 2 * int.from_bytes(declaration[8:12], "little")
        if member := members.get(declaration[12:id_end].decode("utf-16-le")):
            extent, row = SheetExtent(), 1
            for record_type, body in _iter_xlsb_records(archive.read(member)):
                number = int.from_bytes(body[:4], "little") + 1
                if record_type == _XLSB_ROW:
                    row = number
                elif record_type in _XLSB_CELLS:
                    extent.rows[row] += 1
                    extent.columns[number] += 1
            yield declaration[id_end + 4 :].decode("utf-16-le"), extent


def _iter_xlsb_records(data: bytes) -> Iterator[tuple[int, bytes]]:
    """Yield each record's type and body. Its type and its size are base-128 varints."""
    offset = 0
    while header := _XLSB_RECORD_HEADER.match(data, offset):
        record_type, size = (
            sum((byte & 127) << 7 * index for index, byte in enumerate(varint))
            for varint in header.groups()
        )
        offset = header.end() + size
        yield record_type, data[header.end() : offset]


def _iter_ods_extents(archive: zipfile.ZipFile) -> Iterator[tuple[str, SheetExtent]]:
    extent, row = SheetExtent(), 1
    with archive.open("content.xml") as content:
        for _, element in ElementTree.iterparse(content):
            if element.tag == f"{_ODS_TABLE}table":
                yield element.get(f"{_ODS_TABLE}name", ""), extent
                extent, row = SheetExtent(), 1
            elif element.tag == f"{_ODS_TABLE}table-row":
                height, column = int(element.get(f"{_ODS_TABLE}number-rows-repeated", 1)), 1
                for cell in element:
                    width = int(cell.get(f"{_ODS_TABLE}number-columns-repeated", 1))
                    if _ODS_VALUE_TYPE in cell.attrib:
                        # A repeated cell is counted once, at the last position that it covers.
                        extent.rows[row + height - 1] += 1
                        extent.columns[column + width - 1] += 1
                    column += width
                row += height
                element.clear()
