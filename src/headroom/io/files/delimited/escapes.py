"""Rewrite text that uses an escape character as standard CSV.

DuckDB honours an escape character only inside quotes.
"""

import csv
import re
from pathlib import Path

from headroom.errors import InputError
from headroom.io.files.context import ReadContext
from headroom.io.files.encoding import ROW_TOO_LONG_MESSAGE, UTF8, open_text


def convert_escapes_to_quotes(path: Path, separator: str, context: ReadContext) -> Path:
    """Return a copy of the UTF-8 file `path` that is quoted with `"`, on the same lines."""
    quote, escape = context.options.quote, context.options.escape or ""
    # Before any other character the escape is data, as in MySQL's \N or in C:\temp.
    special = re.escape(f"{separator}{quote}{escape}\n")
    sequence = re.compile(f"({re.escape(escape)}[{special}])|({re.escape(escape)})")
    with (
        open_text(path, UTF8) as file,
        (output_path := context.make_temp_path()).open("w", encoding="utf-8", newline="") as output,
    ):
        reader = csv.reader(
            (sequence.sub(r"\1\2\2", line) for line in file),
            delimiter=separator,
            quotechar=quote or None,
            quoting=csv.QUOTE_MINIMAL if quote else csv.QUOTE_NONE,
            escapechar=escape,
            skipinitialspace=True,
            strict=True,
        )
        writer = csv.writer(output, delimiter=separator, lineterminator="\n")
        line_number = 1
        try:
            for row in reader:
                writer.writerow(row)
                line_number = reader.line_num + 1
        except csv.Error as error:
            if "field limit" in str(error):
                raise InputError(f"at line {line_number:,}, {ROW_TOO_LONG_MESSAGE}") from None
            raise InputError(
                f"the row at line {line_number:,} has an unpaired quote, or ends the file with "
                f"the escape character ({error}).\n"
                "Correct it, or check quote and escape in headroom_read_options."
            ) from None
    return output_path
