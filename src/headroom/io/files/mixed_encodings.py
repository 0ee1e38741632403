"""Reject a file that holds one word in two encodings, which would be read as two values."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from headroom.errors import InputError

# A double-byte character can end in ASCII punctuation. Digits are left out, so that the
# currency sign of different amounts is one word, and so is the bar, which is a separator.
_WORD = re.compile(rb"[@-{}~\x80-\xff]+")


def reject_mixed_encodings(path: Path, code_pages: Sequence[str]) -> None:
    """Raise InputError if `path` holds a word both in UTF-8 and in one of `code_pages`."""
    utf8_words = set()
    for _, word in _iter_non_ascii_words(path):
        if "\ufffd" not in (text := word.decode(errors="replace")):
            utf8_words.add(text)
    encoded_words = {}
    for text in utf8_words:
        for code_page in code_pages:
            with suppress(UnicodeEncodeError):
                encoded_words[text.encode(code_page)] = text
    for line_number, word in _iter_non_ascii_words(path) if encoded_words else ():
        if word in encoded_words and word.decode(errors="replace") not in utf8_words:
            raise InputError(
                f"line {line_number:,} has {encoded_words[word][:60]!r} in a code page, "
                "and another line has it in UTF-8.\n"
                "Save it all as UTF-8, or name one: headroom_read_options: {encoding: cp1252}."
            )


def _iter_non_ascii_words(path: Path) -> Iterator[tuple[int, bytes]]:
    with path.open("rb") as file:
        for line_number, line in enumerate(file, 1):
            if not line.isascii():
                for word in _WORD.findall(line):
                    if not word.isascii():
                        yield line_number, word
