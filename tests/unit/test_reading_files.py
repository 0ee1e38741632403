"""Formats, encodings, globs and limits."""

import bz2
import csv
import datetime
import gzip
import io
import json
import lzma
import os
import random
import struct
import subprocess
import sys
import zipfile

import duckdb
import openpyxl
import pytest
from xopen import xopen

from tests.support.reading import get_read_error, read_file

TEXT = "ville,âge,gravité\nMontréal,31,Léger\nQuébec,007,Très grave\nLévis,,Léger\n"
NAMES = ["ville", "âge", "gravité"]
ROWS = [("Montréal", "31", "Léger"), ("Québec", "007", "Très grave"), ("Lévis", None, "Léger")]


def compress_zip(data, names=("table.csv", "__MACOSX/._table.csv")):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name in names:
            archive.writestr(name, data)
    return buffer.getvalue()


def compress_zstd(data):
    buffer = io.BytesIO()
    with xopen(buffer, "wb", format="zst", threads=0) as compressed:
        compressed.write(data)
    return buffer.getvalue()


def build_workbook(**sheets):
    book, buffer = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(buffer)
    return buffer.getvalue()


def write_parquet(path, query):
    path.parent.mkdir(parents=True, exist_ok=True)
    duckdb.sql(query).to_parquet(str(path))


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]
)
def test_encodings(tmp_path, encoding):
    table, rows = read_file(tmp_path, TEXT.replace("\n", "\r\n").encode(encoding), " GRAVITÉ ")
    assert (table.columns, rows, table.skipped_rows) == (NAMES, ROWS, {})


def test_encoding_is_detected_from_a_late_non_ascii_character(tmp_path):
    data = ("a,y\n" + "plain,no\n" * 50_000 + "Atenção à condução,yes\n").encode("cp1252")
    table, rows = read_file(tmp_path, data)
    assert rows[-1] == ("Atenção à condução", "yes")
    assert "1252" in table.notes[0]


def test_mixed_encodings_are_rejected_until_one_is_named(tmp_path):
    data = ("a,y\n" + "café,no\n" * 50_000).encode() + b"caf\xe9,yes\n"
    assert "line 50,002" in get_read_error(tmp_path, data)
    assert read_file(tmp_path, data, encoding="latin-1")[1][-1] == ("café", "yes")


@pytest.mark.parametrize(
    "compress", [gzip.compress, bz2.compress, lzma.compress, compress_zstd, compress_zip]
)
def test_compressed_files_are_read_whole_or_rejected(tmp_path, compress):
    data = compress(TEXT.encode("utf-16"))
    assert read_file(tmp_path, data, "gravité")[1] == ROWS
    assert "cannot be unpacked" in get_read_error(tmp_path, data[:-12], "gravité")


@pytest.mark.parametrize("name", ["a[1].csv", "it's {{ x }}.CSV", "*.csv", "y=1/é.gz", "a?.xlsx"])
def test_existing_path_is_not_interpreted_as_glob_or_sql(tmp_path, name):
    (tmp_path / "a1.csv").write_text("a,y\nwrong,file\n")
    assert read_file(tmp_path, "a,y\n1,no\n", name=name)[1] == [("1", "no")]


def test_glob_unions_files_by_column_name(tmp_path):
    (tmp_path / "1.csv").write_text("a,y\n1,no\n")
    (tmp_path / "2.csv").write_text("Title\nY;extra;A\nyes;x;2,5\n")
    (tmp_path / "3.csv").write_text("")
    table, rows = read_file(tmp_path, None, name="*.csv")
    assert table.columns == ["a", "y", "extra"]
    assert rows == [("1", "no", None), ("2,5", "yes", "x")]
    assert table.skipped_rows == {"above the header": 1}
    assert any("lack" in note and "extra" in note for note in table.notes)


def test_parquet_is_not_copied_and_keeps_types_partitions_and_extra_columns(tmp_path):
    write_parquet(tmp_path / "t/y=no/part-0.parquet", "select 1 as a")
    write_parquet(tmp_path / "t/y=yes/part-0.parquet", "select 2.5::double as a, 'x' as extra")
    (tmp_path / "t/_SUCCESS").write_text("")
    (tmp_path / "t/y=no/.part-0.parquet.crc").write_text("crc")
    for name in ("t", "t/*/*.parquet"):
        table, rows = read_file(tmp_path, None, name=name)
        assert (table.columns, table.is_text) == (["a", "extra", "y"], False)
        assert rows == [(1.0, None, "no"), (2.5, "x", "yes")]
        assert "extra" in table.notes[0]
    assert not (tmp_path / "temp").exists()
    assert read_file(tmp_path, None, name="t/y=no/part-0.parquet")[0].columns == ["a"]


def test_json_lines_keep_late_keys_long_integers_and_special_characters(tmp_path):
    last = '{"y": true, "a/b.\\"c": [1], "n": 123456789012345678901234567890}\n'
    table, rows = read_file(tmp_path, '{"n": 9007199254740993, "y": "no"}\n' * 30_000 + "\n" + last)
    assert table.columns == ["n", "y", 'a/b."c']
    assert rows[0] == ("9007199254740993", "no", None)
    assert rows[-1] == ("123456789012345678901234567890", "true", "[1]")
    assert table.skipped_rows == {"empty": 1}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("layout", ['{"a": 1.234, "y": "é"}\r\n', '[\n {"a": 1.234,\n "y": "é"}]'])
def test_json_layouts_and_encodings(tmp_path, layout, encoding):
    assert read_file(tmp_path, layout.encode(encoding))[1] == [("1.234", "é")]


def test_workbook_cells_read_as_a_clean_csv_would(tmp_path):
    day = datetime.datetime(2024, 1, 31)
    data = [
        [None, "Report"],
        [],
        [None, "whole", "part", "code", "day", "moment", "time", "note", "y"],
        [
            None,
            3.0,
            1.234,
            "007",
            day.date(),
            day.replace(hour=5),
            datetime.time(5, 40),
            "a\nb",
            True,
        ],
        [None, "Source: a survey"],
    ]
    dictionary = [["column", "meaning"], ["y", "the class"]]
    table, rows = read_file(tmp_path, build_workbook(dictionary=dictionary, data=data))
    assert table.columns == data[2][1:]
    assert rows == [
        ("3", "1.2340", "007", "2024-01-31", "2024-01-31 05:00:00", "05:40:00", "a\nb", "true")
    ]
    assert table.skipped_rows == {"above the header": 2, "footer": 1}
    assert "'data'" in table.notes[0]


@pytest.mark.parametrize("sheet", ["Small", 2])
def test_the_sheet_can_be_chosen(tmp_path, sheet):
    data = build_workbook(large=[["a", "y"], [1, "no"], [2, "no"]], small=[["a", "y"], [3, "yes"]])
    assert read_file(tmp_path, data, sheet=sheet)[1] == [("3", "yes")]
    assert "large, small" in get_read_error(tmp_path, data, sheet="other")


def test_a_merged_cell_gives_its_value_to_each_record_it_spans(tmp_path):
    book = openpyxl.Workbook()
    for row in [[], [None, "region", "y"], [None, "north", "no"], [None, None, "yes"]]:
        book.active.append(row)
    book.active.merge_cells("B3:B4")
    book.save(tmp_path / "table")
    assert read_file(tmp_path, None)[1] == [("north", "no"), ("north", "yes")]


WIDE_CSV = ",".join(f"c{i}" for i in range(2_000)) + ",y\n" + "1," * 2_000 + "no\n"
INVALID_INPUTS = {
    "missing": (None, {}, "no file found"),
    "empty glob": (None, {"name": "*.csv"}, "no file found"),
    "empty": ("", {}, "empty"),
    "only blank lines": ("\n \n", {}, "empty"),
    "binary": (random.Random(0).randbytes(5_000), {}, "not a table"),
    "pdf": (b"%PDF-1.4\n%\xe2\xe3\n", {}, "not a table"),
    "cut parquet": (b"PAR1\x15" + bytes(100), {}, "Cannot read"),
    "not a workbook": (compress_zip(b"", ["[Content_Types].xml"]), {}, "workbook"),
    "two tables in a zip": (compress_zip(b"", ["a.csv", "b.csv"]), {}, "a.csv, b.csv"),
    "broken json": ('{"y": 1}\n{"y": \n{"y": 2}\n', {}, "JSON"),
    "json that is no object": ('{"y": 1}\n[1]\n', {}, "not objects"),
    "unknown option": (TEXT, {"seperator": ";"}, "separator, quote"),
    "bad separator": (TEXT, {"separator": ";;"}, "one character"),
    "bad encoding": (TEXT, {"encoding": "hex"}, "name of an encoding"),
    "too wide": (WIDE_CSV, {}, "2,000 columns"),
    "long first row": ("a,y\n" + "x" * 2_000_001 + ",no\n", {}, "2,000,000"),
    "long late row": ("a,y\n" + "x,no\n" * 2_000 + "x" * 2_000_001 + ",no\n", {}, "2,000,000"),
    "arff": ("@relation t\n@attribute a real\n@attribute y {0,1}\n@data\n1,0\n", {}, "ARFF"),
    "columns of json": ('{"a":{"0":1,"1":2},"y":{"0":0,"1":1}}', {}, "orient='records'"),
    "a row in another encoding": ("a,y\n£5,1\n".encode() + b"\xa37,0\n", {}, "line 3"),
    "endless line": ("x" * 5_000_000, {}, "2,000,000"),
}


@pytest.mark.parametrize("case", INVALID_INPUTS)
def test_invalid_input_error_names_the_cause(tmp_path, case):
    content, settings, expected_message = INVALID_INPUTS[case]
    assert expected_message in get_read_error(tmp_path, content, **settings)


def test_input_within_the_limits_is_accepted(tmp_path):
    assert len(read_file(tmp_path, "a,y\n" + "x" * 1_000_000 + ",no\n")[1][0][0]) == 1_000_000
    assert (
        len(read_file(tmp_path, WIDE_CSV.replace("c0,", "").replace("\n1,", "\n"))[0].columns)
        == 2_000
    )


def test_partition_directories_of_text_files_become_columns(tmp_path):
    for year in ("2020", "2021"):
        (tmp_path / f"run=1/year={year}").mkdir(parents=True)
        (tmp_path / f"run=1/year={year}/part-0.csv").write_text("a,y\n1,no\n")
    table, rows = read_file(tmp_path, None, name="run=1")
    assert (table.columns, rows) == (["a", "y", "year"], [("1", "no", 2020), ("1", "no", 2021)])


@pytest.mark.parametrize("name", ["t", "t/*.parquet"])
def test_a_delta_table_is_rejected_since_its_files_hold_deleted_rows(tmp_path, name):
    write_parquet(tmp_path / "t/part-0.parquet", "select 1 as a, 0 as y")
    (tmp_path / "t/_delta_log").mkdir()
    assert "Delta" in get_read_error(tmp_path, None, name=name)


@pytest.mark.skipif(os.name != "posix", reason="needs a named pipe")
def test_a_pipe_is_named_as_the_cause(tmp_path):
    os.mkfifo(tmp_path / "table")
    assert "is a pipe" in get_read_error(tmp_path, None)


@pytest.mark.skipif(os.name != "posix", reason="needs ulimit")
def test_more_files_than_can_be_open_at_once(tmp_path):
    for number in range(50):
        (tmp_path / f"{number}.csv").write_text(f"a,y\n{number},no\n")
    program = (
        "import pathlib, resource, sys; from tests.support import reading;"
        "resource.setrlimit(resource.RLIMIT_NOFILE, (32, 32));"
        "print(len(set(reading.read_file(pathlib.Path(sys.argv[1]), None, name='*.csv')[1])))"
    )
    environment = {**os.environ, "PYTHONPATH": os.pathsep.join(sys.path)}
    assert (
        int(subprocess.check_output([sys.executable, "-c", program, tmp_path], env=environment))
        == 50
    )


def test_the_fields_of_objects_are_columns(tmp_path):
    lines = '{"o": {"a": 1, "b": {"c": "x"}}, "y": 0}\n{"o": {"d": [2]}, "y": 1}\n'
    table, rows = read_file(tmp_path, lines)
    assert table.columns == ["o.a", "o.b.c", "o.d", "y"]
    assert rows == [("1", "x", None, "0"), (None, None, "[2]", "1")]
    table, rows = read_file(tmp_path, 'o,y\n"{""a"": 1}",0\n,1\n')
    assert (table.columns, rows) == (["o.a", "y"], [("1", "0"), (None, "1")])


@pytest.mark.parametrize("value", ["{'a': i}::variant", "map {'a': i}", "to_json({'a': i})"])
def test_parquet_variants_maps_and_json_are_expanded(tmp_path, value):
    write_parquet(tmp_path / "table", f"select {value} as o, i as y from range(2) as t (i)")
    table, rows = read_file(tmp_path, None)
    assert (table.columns, rows) == (["o.a", "y"], [("0", 0), ("1", 1)])


def test_formulas_without_saved_values_are_named(tmp_path):
    data = build_workbook(data=[["a", "twice", "y"], *([n, f"=2*A{n}", "no"] for n in range(2, 9))])
    assert read_file(tmp_path, data)[0].unsaved_columns == ["twice"]
    assert "'twice' has formulas with no saved value" in get_read_error(tmp_path, data, "twice")


def test_summary_beside_the_table_is_dropped(tmp_path):
    rows = [["a", "y"], *([n, n % 2] for n in range(20))]
    rows[3] += [None, "y", "Count"]
    rows[4] += [None, 0, 10]
    table, records = read_file(tmp_path, build_workbook(data=rows))
    assert (table.columns, len(records)) == (["a", "y"], 20)


def format_column_as_csv(cells):
    text = io.StringIO()
    csv.writer(text).writerows([("o", "y"), *((cell, "no") for cell in cells)])
    return text.getvalue()


OBJECTS = ['{"plan": "a", "seats": 1}', '{"seats": 2, "zone": "x", "extra": 1}'] * 100
OBJECT_COLUMNS = ["o.plan", "o.seats", "o.extra", "o.zone"]


@pytest.mark.parametrize("file_format", ["csv", "parquet"])
@pytest.mark.parametrize(
    ("first_cells", "extra_columns"),
    [
        ([None] * 120, []),
        (["NA", "null", " ? "] * 100, []),
        (["{}", ' { "plan": "b"}', '\n{\n"plan": "c"}'], []),
        (["unknown", '{"plan": "cut', "[1]"], ["o.(other)"]),
    ],
    ids=["blank", "missing marks", "whitespace", "not objects"],
)
def test_json_column_is_expanded_in_any_row_order(
    tmp_path, file_format, first_cells, extra_columns
):
    results = []
    for cells in (first_cells + OBJECTS, (first_cells + OBJECTS)[::-1]):
        if file_format == "csv":
            (tmp_path / "table").write_text(format_column_as_csv(cells))
        else:
            relation = duckdb.sql("select unnest(?) as o, 'no' as y", params=[cells])
            relation.to_parquet(str(tmp_path / "table"))
        results.append(read_file(tmp_path, None))
    (table, rows), (reversed_table, reversed_rows) = results
    assert (table.columns, rows) == (reversed_table.columns, reversed_rows[::-1])
    assert sorted(table.columns) == sorted([*OBJECT_COLUMNS, *extra_columns, "y"])
    assert rows[-1][table.columns.index("o.seats")] == "2"
    if extra_columns:
        assert [row[-2] for row in rows if row[-2]] == first_cells


def test_json_column_is_expanded_after_many_blank_rows(tmp_path):
    text = format_column_as_csv([None] * 100_001 + OBJECTS)
    assert read_file(tmp_path, text)[0].columns == [*OBJECT_COLUMNS, "y"]


def test_text_column_with_a_few_objects_is_not_expanded(tmp_path):
    cells = OBJECTS + ["a remark"] * 300
    assert [cell for cell, _ in read_file(tmp_path, format_column_as_csv(cells))[1]] == cells


def test_json_lines_columns_do_not_depend_on_row_order(tmp_path):
    lines = ["{}", '{"y": 0, "b": 1}', '{"c": 1, "y": 1, "a": 2}']
    for ordered in (lines, lines[::-1]):
        assert read_file(tmp_path, "\n".join(ordered))[0].columns == ["c", "y", "a", "b"]


def test_json_lines_keep_the_usual_key_order_and_drop_nul_padding(tmp_path):
    table, rows = read_file(
        tmp_path, '{"a": 1, "y": 0}\n' + '{"z": "x\\u0000", "a": 2, "y": 1}\n' * 2
    )
    assert (table.columns, rows[-1]) == (["z", "a", "y"], ("x", "2", "1"))


@pytest.mark.parametrize(("opening", "closing"), [('{"a":', "}"), ("[", "]")])
@pytest.mark.parametrize("layout", ["lines", "array", "column"])
def test_json_depth_limit(tmp_path, layout, opening, closing):
    def format_table(depth):
        record = f'{{"y": 1, "a": {opening * (depth - 1)}1{closing * (depth - 1)}}}'
        return {
            "lines": f"{record}\n{record}",
            "array": f"[{record}, {record}]",
            "column": format_column_as_csv([record] * 2),
        }[layout]

    assert len(read_file(tmp_path, format_table(100))[1]) == 2
    for depth in (101, 2_000):
        message = get_read_error(tmp_path, format_table(depth))
        assert "more than 100 levels" in message
        assert str(tmp_path / "table") in message


@pytest.mark.parametrize("megabytes", [17, 50])
def test_json_record_size_limit(tmp_path, megabytes):
    text = '{"y": 0}\n' + json.dumps({"y": 1, "a": "x" * megabytes * 1_000_000})
    assert "record is over 16,777,216 bytes" in get_read_error(tmp_path, text)


SHEET_ROWS = [["a", "b", "y"], *([number % 7, "x", number % 2] for number in range(98))]


def build_workbook_with_cells(cells, sheet_name="data"):
    """The sheet `data` holds SHEET_ROWS. `cells` go to `sheet_name`; None gives only a style."""
    book, buffer = openpyxl.load_workbook(io.BytesIO(build_workbook(data=SHEET_ROWS))), io.BytesIO()
    sheet = book[sheet_name] if sheet_name in book else book.create_sheet(sheet_name, 0)
    for reference, value in cells.items():
        sheet[reference] = value
        sheet[reference].number_format = "0.00"
    book.save(buffer)
    return buffer.getvalue()


@pytest.mark.parametrize(
    "references", ["CQ1048576", "XFD1048576", "XFD1", "XFD50", "C1048576", "A9999 XFD3 Z500000"]
)
def test_stray_cells_are_dropped_and_named(tmp_path, references):
    expected_rows = read_file(tmp_path, build_workbook_with_cells({}))[1]
    table, rows = read_file(
        tmp_path, build_workbook_with_cells(dict.fromkeys(references.split(), "x"))
    )
    assert (table.columns, rows, table.skipped_rows) == (SHEET_ROWS[0], expected_rows, {})
    assert all(reference in table.notes[0] for reference in references.split())


@pytest.mark.parametrize(
    ("cells", "sheet_name"),
    [
        ({"XFD1048576": None}, "data"),
        ({"A1": "y", "XFD1048576": "x"}, "notes"),
        ({"A1": "y", "B1": "the class", "T900": "x"}, "notes"),
        ({"A1": "x", "XFC1048576": "x", "XFD1048576": "x"}, "notes"),
    ],
)
def test_styled_cells_and_other_sheets_do_not_affect_the_table(tmp_path, cells, sheet_name):
    table, rows = read_file(tmp_path, build_workbook_with_cells(cells, sheet_name))
    assert (table.columns, len(rows)) == (SHEET_ROWS[0], 98)


def test_distant_record_is_kept(tmp_path):
    rows = read_file(tmp_path, build_workbook_with_cells({"A5000": 3, "B5000": "z", "C5000": 1}))[1]
    assert (len(rows), rows[-1]) == (99, ("3", "z", "1"))


def test_sparse_sheet_is_rejected_with_its_last_cell(tmp_path):
    cells = {f"CQ{1_048_576 - offset}": "x" for offset in range(30)}
    assert "'data' extends to CQ1048576" in get_read_error(
        tmp_path, build_workbook_with_cells(cells)
    )


def test_sparse_ods_sheet_is_rejected_with_its_last_cell(tmp_path):
    namespace = "urn:oasis:names:tc:opendocument:xmlns"
    cell = '<t:table-cell o:value-type="float" o:value="1"/>'
    with zipfile.ZipFile(tmp_path / "table", "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr(
            "content.xml",
            f"""<t:table xmlns:t="{namespace}:table:1.0" xmlns:o="{namespace}:office:1.0">
                <t:table-row>{cell}</t:table-row>
                <t:table-row t:number-rows-repeated="1048574"><t:table-cell/></t:table-row>
                <t:table-row><t:table-cell t:number-columns-repeated="94"/>{cell}</t:table-row>
            </t:table>""",
        )
    assert "CQ1048576" in get_read_error(tmp_path, None)


def build_xlsb(cells):
    """A minimal xlsb workbook. `cells` maps (row index, column index) to text."""

    def pack_record(record_type, body=b""):
        varint = [record_type] if record_type < 128 else [record_type, 1]
        return bytes([*varint, len(body)]) + body

    def pack_text(text):
        return struct.pack("<I", len(text)) + text.encode("utf-16-le")

    sheet = pack_record(148, bytes(16)) + pack_record(145)
    for (row, column), text in cells.items():
        sheet += pack_record(0, struct.pack("<I21x", row))
        sheet += pack_record(6, struct.pack("<I4x", column) + pack_text(text))
    declaration = pack_record(156, bytes(8) + pack_text("rId1") + pack_text("data"))
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.writestr("[Content_Types].xml", "")
        archive.writestr("xl/workbook.bin", declaration + pack_record(144) + pack_record(132))
        archive.writestr("xl/worksheets/sheet1.bin", sheet + pack_record(146) + pack_record(130))
        for member, kind, target in [
            ("_rels/.rels", "officeDocument", "xl/workbook.bin"),
            ("xl/_rels/workbook.bin.rels", "worksheet", "worksheets/sheet1.bin"),
        ]:
            schema = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
            link = f'<Relationship Id="rId1" Type="{schema}/{kind}" Target="{target}"/>'
            archive.writestr(member, f"<Relationships>{link}</Relationships>")
    return buffer.getvalue()


def test_sparse_xlsb_sheet_is_rejected_with_its_last_cell(tmp_path):
    cells = {(0, 0): "a", (0, 1): "y", (1, 0): "x", (1, 1): "no"}
    assert read_file(tmp_path, build_xlsb(cells))[1] == [("x", "no")]
    assert "'data' extends to CQ1048576" in get_read_error(
        tmp_path, build_xlsb(cells | {(1_048_575, 94): "x"})
    )


CODE_PAGE_TEXTS = {
    "cp1250": "Příliš žluťoučký kůň úpěl ďábelské ódy",
    "cp1251": "Клиент отказался от договора и закрыл счёт",
    "cp1253": "Ο πελάτης έκλεισε τον λογαριασμό του",  # noqa: RUF001
    "cp932": "お客様は契約を解約しました",
    "gb18030": "客户已经取消了合同并关闭账户",
}


@pytest.mark.parametrize("encoding", CODE_PAGE_TEXTS)
def test_code_page_is_read_alone_and_rejected_beside_utf8(tmp_path, encoding):
    value = CODE_PAGE_TEXTS[encoding]
    lines = f"{value},no\n" * 20
    assert read_file(tmp_path, f"a,y\n{lines}".encode(encoding))[1] == [(value, "no")] * 20
    assert "line 22" in get_read_error(tmp_path, f"a,y\n{lines}".encode() + lines.encode(encoding))
