"""Decompress a file, and detect its format from its first bytes."""

import shutil
import zipfile
from pathlib import Path
from typing import IO, Literal

from xopen import xopen

from headroom.errors import InputError
from headroom.io.files.context import ReadContext
from headroom.io.files.discovery import is_data_path
from headroom.io.messages import format_list

FileFormat = Literal["parquet", "workbook", "text"]

_PARQUET_MAGIC, _ZIP_MAGIC, _XLS_MAGIC = b"PAR1\x15", b"PK\x03\x04", b"\xd0\xcf\x11\xe0"


def decompress_file(path: Path, context: ReadContext) -> tuple[Path, FileFormat]:
    """Return the path of the decompressed file, and its format."""
    try:
        # Without a file name, xopen detects by content. It returns a plain file unchanged.
        with path.open("rb") as named_file, open(named_file.fileno(), "rb", closefd=False) as file:
            source = (
                _open_zip_member(file)
                if _has_signature(path, _ZIP_MAGIC)
                else xopen(file, "rb", threads=0)
            )
            if source is not file:
                with source, (path := context.make_temp_path()).open("wb") as output:
                    shutil.copyfileobj(source, output)
    except InputError, PermissionError:
        raise
    except Exception as error:  # Each codec raises its own type for a corrupt file.
        raise InputError(f"it cannot be unpacked ({error}). Fetch or save it again.") from None
    if _has_signature(path, _PARQUET_MAGIC):
        return path, "parquet"
    return path, "workbook" if _has_signature(path, _ZIP_MAGIC, _XLS_MAGIC) else "text"


def _has_signature(path: Path, *signatures: bytes) -> bool:
    with path.open("rb") as file:
        return file.read(8).startswith(signatures)


def _open_zip_member(file: IO[bytes]) -> IO[bytes]:
    """Open the zip's only data file, or return `file` if the zip is a workbook."""
    archive = zipfile.ZipFile(file)
    names = [name for name in archive.namelist() if is_data_path(Path(name)) and name[-1] != "/"]
    if {"[Content_Types].xml", "mimetype"}.intersection(names):
        return file
    if len(names) != 1:
        raise InputError(
            f"the archive holds {len(names)} files ({format_list(names, 5)}).\n"
            "Unpack it and point headroom_records at the table."
        )
    return archive.open(names[0])
