"""Read a file of JSON records. Each field is a column, named by its path."""

import re
from operator import methodcaller
from pathlib import Path

import duckdb

from headroom.errors import InputError
from headroom.io.files.column_names import make_names_unique
from headroom.io.files.context import FileRelation, ReadContext
from headroom.io.files.encoding import convert_to_utf8, open_text
from headroom.io.files.json_structure import format_pointer, infer_structure, iter_leaf_paths
from headroom.io.sql import format_select_list, quote_path

_MAX_RECORD_BYTES = 1 << 24
_RECORDS_FORMAT_HINT = "an array of records or JSON Lines: in pandas, to_json(orient='records')."
_RECORD_TOO_LARGE = (
    f"a JSON record is over {_MAX_RECORD_BYTES:,} bytes, Headroom's limit.\n"
    f"Remove its longest field. If one object holds the whole table, save {_RECORDS_FORMAT_HINT}"
)


def is_json_file(path: Path, encoding: str, original: Path) -> bool:
    suffixes = {suffix.lower() for suffix in original.suffixes}
    with open_text(path, encoding) as file:
        opens_object = re.match(r'[\s\[]*(\{\s*\}[\s,]*)*\{\s*".*?"\s*:', file.read(10_000))
    return bool(opens_object or suffixes & {".json", ".jsonl", ".ndjson"})


def read_json(path: Path, encoding: str, context: ReadContext) -> FileRelation:
    # Decode without -sig and strip the byte-order mark, which hides an array from DuckDB.
    remove_bom = methodcaller("removeprefix", "\ufeff")
    path, line_count = convert_to_utf8(path, encoding.removesuffix("-sig"), remove_bom, context)
    source = (
        f"read_json_objects({quote_path(path)}, format = 'auto', compression = 'uncompressed', "
        f"maximum_object_size = {_MAX_RECORD_BYTES}, hive_partitioning = false)"
    )
    record_count = _count_records(source, context)
    structure = infer_structure("json", source, "the JSON", context)
    if not structure or not isinstance(structure, dict):
        raise InputError("it is empty, or its values are not objects. Give each record one.")
    if record_count == 1 and any(isinstance(field, dict | list) for field in structure.values()):
        raise InputError(
            f"it holds one JSON object, not one for each record.\nSave {_RECORDS_FORMAT_HINT}"
        )
    if line_count > record_count:
        with path.open("rb") as file:
            context.skipped_rows["empty"] += sum(line.isspace() for line in file)
    paths = [path for key, inner in structure.items() for path in iter_leaf_paths(inner, [key])]
    names = make_names_unique([".".join(path) for path in paths], context)
    # As in a CSV file, NUL characters are padding.
    fields = format_select_list(
        (f"nullif(replace(fields[{index}], chr(0), ''), '')", name)
        for index, name in enumerate(names, 1)
    )
    extracted = f"json_extract_string(json, [{', '.join(map(format_pointer, paths))}])"
    query = f"select {fields} from (select {extracted} as fields from {source})"
    return context.write_relation(query, FileRelation(source, record_count))


def _count_records(source: str, context: ReadContext) -> int:
    """Count the records of a JSON file, and refuse invalid or oversized ones."""
    query = f"select count(*), coalesce(max(strlen(json)), 0) from {source}"
    try:
        [(record_count, max_bytes)] = context.connection.sql(query).fetchall()
    except duckdb.InvalidInputException as error:
        if "maximum_object_size" in str(error):
            raise InputError(_RECORD_TOO_LARGE) from None
        location = re.search(r"in ((line|record/value) \d+)", str(error))
        raise InputError(
            f"the JSON is not valid{f' at or just before {location[1]}' if location else ''}.\n"
            "Each line must be one whole object, with no comments or trailing commas."
        ) from None
    # DuckDB accepts a larger record or not, depending on its offset in the read buffer.
    if max_bytes > _MAX_RECORD_BYTES:
        raise InputError(_RECORD_TOO_LARGE)
    return int(record_count)
