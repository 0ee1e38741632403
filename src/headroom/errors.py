"""The error that users see."""

import re


class InputError(Exception):
    """An error in the user's file or settings. The message names the cause and the fix."""


def raise_if_disk_full(error: object) -> None:
    """Raise InputError if `error` is any library's message for a full disk."""
    if re.search("No space left|File too large|quota exceeded|max_temp_directory_size", str(error)):
        raise InputError(
            "the disk is full. Free some space, or put headroom_database "
            "and the temporary folder on a larger disk."
        ) from None
