"""Length limits for the user's values in notes and error messages."""

from collections.abc import Sequence


def format_list(items: Sequence[str], max_count: int = 40) -> str:
    text = ", ".join(truncate_text(item) for item in items[:max_count])
    return text + (f" and {len(items) - max_count:,} more" if len(items) > max_count else "")


def truncate_text(text: str, max_length: int = 60) -> str:
    text = " ".join(text.split())
    return text if len(text) <= max_length else text[:max_length] + "..."
