"""Add columns to a frame's Parquet file."""

from collections.abc import Iterator, Mapping
from itertools import count
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from headroom.io.arrow.schema import SCHEMA_KEY, encode_schema, open_parquet
from headroom.io.names import find_name_index


def set_columns(path: Path, columns: Mapping[str, pa.Array]) -> None:
    """Add `columns` to the Parquet file, in place of any that have their names."""
    reader, schema = open_parquet(path)
    kept_indexes = [index for index, name in enumerate(schema.names) if name not in columns]
    added = pa.table(dict(columns))

    def generate_tables() -> Iterator[pa.Table]:
        offset = 0
        for group in range(reader.num_row_groups):
            table = reader.read_row_group(group).select(kept_indexes)
            for name in columns:
                table = table.append_column(name, added[name].slice(offset, table.num_rows))
            offset += table.num_rows
            yield table

    physical, declared = (
        pa.schema([*map(source.field, kept_indexes), *added.schema])
        for source in (reader.schema_arrow, schema)
    )
    output_path = path.with_name("extended")
    with reader, pq.ParquetWriter(output_path, physical, store_schema=False) as writer:
        writer.add_key_value_metadata({SCHEMA_KEY: encode_schema(declared)})
        for table in generate_tables():
            writer.write_table(table)
    output_path.replace(path)


def find_unused_name(base: str, names: list[str]) -> str:
    candidates = (f"{base}_{number}" if number > 1 else base for number in count(1))
    return next(name for name in candidates if find_name_index(name, names) is None)
