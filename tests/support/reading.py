"""Write a file, read it as the build does, and query the result on another connection."""

import duckdb
import pytest

from headroom.errors import InputError
from headroom.io.files.source import read_table


def read_file(directory, content, outcome="y", name="table", record_columns=(), **options):
    path = directory / name
    if content is not None:
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
    markers = ["", "?", "na"]
    table = read_table(str(path), outcome, options, markers, directory / "temp", record_columns)
    return table, duckdb.sql(f"select * from {table.sql} as records").fetchall()


def get_read_error(*arguments, **options):
    with pytest.raises(InputError) as raised:
        read_file(*arguments, **options)
    message = str(raised.value)
    assert len(message.splitlines()) <= 4
    return message
