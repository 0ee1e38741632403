"""The Arrow schema in a Parquet footer, which declares the types that Parquet lacks."""

import base64
import io
import struct
from collections.abc import Iterator
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from headroom.io.arrow.conversion import INT128, UINT128, restore_types

SCHEMA_KEY = b"ARROW:schema"
_HIDDEN_SCHEMA_KEY = SCHEMA_KEY.swapcase()
_TRAILER_BYTES = 8  # The footer's length and the magic number.
_CONTINUATION_MARKER = b"\xff\xff\xff\xff"
# Field indexes and type tags of Arrow's Message.fbs and Schema.fbs.
_MESSAGE_HEADER, _SCHEMA_FIELDS = 2, 1
_FIELD_TYPE_TAG, _FIELD_TYPE, _FIELD_CHILDREN = 2, 3, 5
_INT_BIT_WIDTH, _INT_IS_SIGNED = 0, 1
_INT_TAG, _FIXED_SIZE_BINARY_TAG = 2, 15


def open_parquet(path: Path) -> tuple[pq.ParquetFile, pa.Schema]:
    """Return a reader of the physical values, and the schema that the writer declared.

    That schema is hidden from pyarrow, which rejects 128-bit integers and drops the type of a
    dictionary's values.
    """
    with path.open("rb") as file:
        file.seek(-_TRAILER_BYTES, io.SEEK_END)
        file.seek(-_TRAILER_BYTES - int.from_bytes(file.read(4), "little"), io.SEEK_END)
        footer = file.read()
    key_prefix = bytes([len(SCHEMA_KEY)])
    footer = footer.replace(key_prefix + SCHEMA_KEY, key_prefix + _HIDDEN_SCHEMA_KEY)
    metadata = pq.read_metadata(io.BytesIO(footer))
    reader = pq.ParquetFile(path, metadata=metadata)
    if encoded := (metadata.metadata or {}).get(_HIDDEN_SCHEMA_KEY):
        message = _replace_int128(base64.b64decode(encoded))
        schema = pa.ipc.read_schema(pa.py_buffer(message))
        # A tool that rewrites a file may copy the metadata of other columns.
        if schema.names == reader.schema_arrow.names:
            return reader, schema
    return reader, reader.schema_arrow


def encode_schema(schema: pa.Schema) -> bytes:
    return base64.b64encode(schema.serialize())


def _replace_int128(message: bytes) -> bytes:
    """Rewrite each 128-bit integer type in the FlatBuffers message as INT128 or UINT128."""

    def read_integer(format_code: str, offset: int) -> int:
        return int(struct.unpack_from("<" + format_code, message, offset)[0])

    def resolve_pointer(offset: int) -> int:
        return offset + read_integer("I", offset)

    def find_field(table: int, index: int) -> int:
        """Return the field's offset in the message, or 0 if it is absent."""
        vtable, entry = table - read_integer("i", table), 4 + 2 * index
        offset = read_integer("H", vtable + entry) if entry < read_integer("H", vtable) else 0
        return offset and table + offset

    def walk_fields(table: int, index: int) -> Iterator[int]:
        if pointer := find_field(table, index):
            vector = resolve_pointer(pointer)
            for element in range(1, read_integer("I", vector) + 1):
                yield (field := resolve_pointer(vector + 4 * element))
                yield from walk_fields(field, _FIELD_CHILDREN)

    patched = bytearray(message)
    root = resolve_pointer(8 if message.startswith(_CONTINUATION_MARKER) else 4)
    for field in walk_fields(resolve_pointer(find_field(root, _MESSAGE_HEADER)), _SCHEMA_FIELDS):
        if message[tag := find_field(field, _FIELD_TYPE_TAG)] != _INT_TAG:
            continue
        integer = resolve_pointer(find_field(field, _FIELD_TYPE))
        width, sign = find_field(integer, _INT_BIT_WIDTH), find_field(integer, _INT_IS_SIGNED)
        if read_integer("i", width) == 128:
            patched[tag] = _FIXED_SIZE_BINARY_TAG
            placeholder = INT128 if sign and message[sign] else UINT128
            struct.pack_into("<i", patched, width, placeholder.byte_width)
    return bytes(patched)


def read_column(reader: pq.ParquetFile, schema: pa.Schema, index: int) -> pa.Array:
    """Return the column at `index` with its declared type."""
    return restore_types(reader.reader.read_column(index), schema.field(index).type)
