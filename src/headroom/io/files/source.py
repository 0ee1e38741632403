"""Entry point of the file readers: turn a path or glob into SQL that DuckDB can select from."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

import duckdb

from headroom.errors import InputError
from headroom.io.files.column_names import make_names_unique
from headroom.io.files.compression import decompress_file
from headroom.io.files.context import FileRelation, ReadContext, SourceRelation
from headroom.io.files.delimited.reader import read_delimited
from headroom.io.files.discovery import list_files
from headroom.io.files.encoding import resolve_encoding
from headroom.io.files.json_columns import expand_json_columns
from headroom.io.files.json_records import is_json_file, read_json
from headroom.io.files.options import parse_options
from headroom.io.files.partitions import FILENAME_COLUMN, build_key_sql, parse_partitions
from headroom.io.files.totals import remove_totals
from headroom.io.messages import format_list, truncate_text
from headroom.io.names import normalize_name
from headroom.io.sql import build_parquet_scan, format_select_list, quote_identifier


def read_table(
    pattern: str,
    outcome: str,
    options: Mapping[str, object],
    missing_markers: Sequence[str],
    temp_directory: Path,
    record_columns: Sequence[str] = (),
) -> SourceRelation:
    """Read the files that match `pattern`, or raise InputError.

    The result's SQL may read from `temp_directory`, which must outlive it. For test records,
    `record_columns` holds the records' column names, by which the header is found.
    """
    read_options, temp_directory = parse_options(options), temp_directory.absolute()
    with _add_error_context(pattern):
        files = list_files(pattern)
    # Every query streams or can spill to disk, so a low memory limit is enough.
    config = {"memory_limit": "1GB", "temp_directory": str(temp_directory / "spill")}
    with duckdb.connect(config={**config, "autoinstall_known_extensions": False}) as connection:
        connection.execute("set enable_progress_bar = false")
        context = ReadContext(
            outcome, read_options, missing_markers, temp_directory, connection, record_columns
        )
        if empty_files := [file for file in files if not file.stat().st_size]:
            context.notes.append(
                f"These files are empty: {format_list([file.name for file in empty_files])}."
            )
        partitions = parse_partitions(pattern, [file for file in files if file not in empty_files])
        is_single_file = len(files) == 1 and not partitions
        relations = [
            _read_file(file, is_single_file, context) for file in files if file not in empty_files
        ]
        with _add_error_context(pattern):
            sql = (
                relations[0].sql
                if is_single_file
                else _build_union_sql(relations, partitions, context)
            )
            sql = expand_json_columns(sql, context)
            records = connection.sql(f"from {sql}")
            names = make_names_unique(records.columns, context)
            types = list(map(str, records.types))
    separators = {relation.separator for relation in relations}
    separator = ";" if ";" in separators else max(separators, key=lambda candidate: candidate or "")
    durations = _resolve_column_names(context.duration_columns, names)
    if durations:
        context.notes.append(f"Read as durations, in seconds: {format_list(durations)}.")
    return SourceRelation(
        sql=sql,
        columns=names,
        types=types,
        is_text=relations[0].is_text,
        separator=separator,
        unsaved_columns=context.unsaved_columns,
        skipped_rows=dict(+context.skipped_rows),
        notes=list(dict.fromkeys(context.notes)),
        duration_columns=durations,
        code_columns=[
            name for name in _resolve_column_names(context.code_columns, names) if name in names
        ],
    )


def _resolve_column_names(file_names: Sequence[str], table_names: Sequence[str]) -> list[str]:
    """Return each of `file_names` once, as `table_names` spells it. A field path is unchanged."""
    names_by_key = {normalize_name(name): name for name in table_names}
    return list(dict.fromkeys(names_by_key.get(normalize_name(name), name) for name in file_names))


def _read_file(file: Path, is_single_file: bool, context: ReadContext) -> FileRelation:
    """Choose the reader by the file's content, since extensions are often missing or wrong."""
    with _add_error_context(file):
        path, file_format = decompress_file(file, context)
        if file_format == "parquet":
            # The Parquet and workbook readers are imported on demand, as their libraries are slow.
            from headroom.io.files.parquet import read_parquet

            relation = read_parquet(path, context)
            # One of several Parquet files is an arbitrary slice of the rows, with no total row.
            return remove_totals(relation, context) if is_single_file else relation
        if file_format == "workbook":
            from headroom.io.files.workbook import read_workbook

            relation = read_workbook(path, context)
        else:
            encoding = resolve_encoding(path, context)
            reader = read_json if is_json_file(path, encoding, file) else read_delimited
            relation = reader(path, encoding, context)
        relation = remove_totals(relation, context)
        if is_single_file or relation.parquet_path:
            return relation
        return context.write_relation(f"from {relation.sql}", relation)


def _build_union_sql(
    relations: Sequence[FileRelation],
    partitions: Mapping[str, list[str | None]],
    context: ReadContext,
) -> str:
    """Union the files by column name, in one Parquet scan, which keeps few of them open."""
    if len({relation.is_text for relation in relations}) > 1:
        raise InputError("it mixes Parquet with other files. Use a glob such as *.parquet.")
    names = [
        name
        for relation in relations
        for name in context.connection.sql(f"from {relation.sql}").columns
    ]
    file_counts = Counter(context.register_name(name) for name in names)
    if partial_columns := [
        name for name, file_count in file_counts.items() if file_count < len(relations)
    ]:
        context.notes.append(
            f"Some files lack these columns, which are blank there: {format_list(partial_columns)}."
        )
    paths = [relation.parquet_path for relation in relations if relation.parquet_path]
    fields = {name: quote_identifier(name) for name in file_counts}
    for key, values in partitions.items():
        name = context.register_name(key)
        fields[name] = build_key_sql(paths, values, fields.get(name), context)
    source = build_parquet_scan(paths, FILENAME_COLUMN if partitions else None)
    select_list = format_select_list((sql, name) for name, sql in fields.items())
    return f"(select {select_list} from {source})"


@contextmanager
def _add_error_context(source: Path | str) -> Iterator[None]:
    """Prefix an error's message with `source`, and truncate DuckDB's messages."""
    try:
        yield
    except duckdb.Error as error:
        raise InputError(f"Cannot read {source}: {truncate_text(str(error), 300)}") from None
    except (InputError, OSError, UnicodeError) as error:
        raise InputError(f"Cannot read {source}: {error}") from None
