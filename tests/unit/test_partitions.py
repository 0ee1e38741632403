"""Only the partition keys below the given path are columns."""

import datetime as dt

import pandas as pd
import pytest

from tests.support.reading import read_file


def write_part(directory, suffix, **columns):
    directory.mkdir(parents=True, exist_ok=True)
    frame = pd.DataFrame(columns)
    getattr(frame, f"to_{suffix}")(directory / f"part.{suffix}", index=False)


@pytest.mark.parametrize("suffix", ["parquet", "csv"])
@pytest.mark.parametrize("pattern", ["", "/*/part.*", "/year=*", "/**/part.*"])
def test_keys_above_the_path_are_ignored(tmp_path, suffix, pattern):
    root = tmp_path / "x=77/year=2020"  # The temporary directory is below these keys too.
    for year in (2020, 2021):
        write_part(root / f"sales/year={year}", suffix, x=["a"], y=["b"])
    table, rows = read_file(root, None, name="sales" + pattern)
    assert (table.columns, rows) == (["x", "y", "year"], [("a", "b", 2020), ("a", "b", 2021)])


def test_key_values_are_decoded_and_typed_also_for_converted_files(tmp_path):
    wait = pd.to_timedelta([90], "s")
    write_part(tmp_path / "t[1]/day=2024-01-31/city=O'Fallon%2FIL/zip=007", "parquet", wait=wait)
    write_part(tmp_path / "t[1]/day=__HIVE_DEFAULT_PARTITION__", "parquet", city=["Oslo"])
    table, rows = read_file(tmp_path, None, name="t[1]")
    assert table.columns == ["wait", "city", "day", "zip"]
    assert rows == [(90, "O'Fallon/IL", dt.date(2024, 1, 31), "007"), (None, "Oslo", None, None)]
