"""A Parquet file, with the columns that DuckDB would misread converted."""

from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
from duckdb.sqltypes import DuckDBPyType

from headroom.errors import InputError
from headroom.io.arrow.conversion import (
    find_durations,
    is_code_type,
    should_convert,
    to_sql_types,
    to_storable,
)
from headroom.io.arrow.schema import open_parquet, read_column
from headroom.io.files.context import FileRelation, ReadContext
from headroom.io.messages import truncate_text
from headroom.io.sql import build_parquet_scan, format_select_list, quote_identifier


def read_parquet(path: Path, context: ReadContext) -> FileRelation:
    """Read the file in place, or from a temporary copy if a column needs conversion."""
    source = build_parquet_scan([path])
    records = context.connection.sql(f"from {source}")
    converted: dict[str, pa.Array] = {}
    try:
        reader, schema = open_parquet(path)
        with reader:
            relation = FileRelation(
                source, reader.metadata.num_rows, parquet_path=path, is_text=False
            )
            columns = zip(records.columns, records.types, schema, strict=True)
            for index, (name, sql_type, field) in enumerate(columns):
                if is_code_type(field.type):
                    context.code_columns.append(name)
                if _contains_interval(sql_type):  # pyarrow reads Parquet's INTERVAL as bytes.
                    array = to_storable(pa.table(records.select(quote_identifier(name))).column(0))
                elif should_convert(field.type):
                    array = read_column(reader, schema, index)
                else:
                    continue
                context.duration_columns.extend(find_durations(name, array.type))
                converted[name] = to_sql_types(array)
    except pa.ArrowException as error:
        raise InputError(truncate_text(str(error), 300)) from None
    if not converted:
        return relation
    pq.write_table(pa.table(converted), converted_path := context.make_temp_path())
    fields = format_select_list(
        (f"{'converted' if name in converted else 'original'}.{quote_identifier(name)}", name)
        for name in records.columns
    )
    tables = (
        f"{source} as original positional join {build_parquet_scan([converted_path])} as converted"
    )
    return context.write_relation(f"select {fields} from {tables}", relation)


def _contains_interval(sql_type: DuckDBPyType) -> bool:
    children = sql_type.children if sql_type.id in ("struct", "list", "map") else []
    return sql_type.id == "interval" or any(
        isinstance(child, DuckDBPyType) and _contains_interval(child) for _, child in children
    )
