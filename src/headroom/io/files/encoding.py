"""Detect a text file's encoding, and convert the file to UTF-8."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TextIO

import chardet

from headroom.errors import InputError
from headroom.io.files.context import ReadContext
from headroom.io.files.mixed_encodings import reject_mixed_encodings

UTF8 = "utf-8-sig"
MAX_ROW_BYTES = 2_000_000
ROW_TOO_LONG_MESSAGE = (
    f"a row is over {MAX_ROW_BYTES:,} bytes, Headroom's limit.\n"
    "Look for a quote that is never closed, or remove the column of long text."
)
SUPPORTED_FORMATS_HINT = "Save the table as CSV, TSV, JSON Lines, Parquet or a workbook."
_DETECTION_SAMPLE_BYTES = 32_000_000
_BLOCK_CHARACTERS = 1 << 18
_UNICODE_ENCODINGS = ["utf-8", UTF8, "utf-16", "utf-16-le", "utf-16-be", "utf-32"]
# The Windows code pages. Rarer encodings are falsely detected in mostly ASCII text.
_CODE_PAGES = [*(f"cp{number}" for number in range(1250, 1257)), "cp932", "cp949", "gb18030"]


def resolve_encoding(path: Path, context: ReadContext) -> str:
    """Return the read option `encoding`, or else the encoding that chardet detects.

    With few accented words chardet can confuse code pages. It takes a mixture of UTF-8 and a code
    page for that code page, which garbles the UTF-8 words.
    """
    encoding = context.options.encoding or _detect_encoding(path)
    if encoding in _CODE_PAGES and not context.options.encoding:
        reject_mixed_encodings(path, _CODE_PAGES)
    if encoding.lower() in ("ascii", "utf-8", UTF8):
        return UTF8
    context.notes.append(f"The text was read as {encoding}.")
    return encoding


def _detect_encoding(path: Path) -> str:
    with path.open("rb") as file:
        result = chardet.detect(
            file.read(_DETECTION_SAMPLE_BYTES),
            max_bytes=_DETECTION_SAMPLE_BYTES,
            include_encodings=["ascii", *_UNICODE_ENCODINGS, *_CODE_PAGES],
            compat_names=False,
            prefer_superset=False,
        )
    if result["encoding"] is None:
        raise InputError(
            f"it is not a table that Headroom reads, but {result['mime_type']}.\n"
            f"{SUPPORTED_FORMATS_HINT}"
        )
    return result["encoding"]


def open_text(path: Path, encoding: str) -> TextIO:
    """Open `path` with undecodable bytes as surrogates, which `iter_blocks` rejects."""
    return path.open(encoding=encoding, errors="surrogateescape")


def iter_blocks(file: TextIO) -> Iterator[tuple[str, int]]:
    """Yield blocks of whole lines, each with the cumulative line count."""
    line_count = 0
    while block := file.read(_BLOCK_CHARACTERS) + file.readline(MAX_ROW_BYTES):
        try:
            block.isascii() or block.encode()
        except UnicodeEncodeError as error:
            line_number = line_count + block.count("\n", 0, error.start) + 1
            raise InputError(
                f"line {line_number:,} is not in the encoding of the other lines.\n"
                "Save it all as UTF-8, or name one: headroom_read_options: {encoding: cp1252}."
            ) from None
        line_count += block.count("\n")
        yield block, line_count + (not block.endswith("\n"))


def convert_to_utf8(
    path: Path, encoding: str, normalize: Callable[[str], str], context: ReadContext
) -> tuple[Path, int]:
    """Return the normalized text with uniform line ends, copied if need be, and its line count."""
    line_count = 0
    with open_text(path, encoding) as file:
        if encoding in (UTF8, "utf-8"):
            is_normalized = all(
                (line_count := count) and normalize(block) == block
                for block, count in iter_blocks(file)
            )
            if is_normalized and not isinstance(file.newlines, tuple):
                return path, line_count
            file.seek(0)
        with (output_path := context.make_temp_path()).open("w", encoding="utf-8") as output:
            for block, line_count in iter_blocks(file):  # noqa: B007
                output.write(normalize(block))
    return output_path, line_count
