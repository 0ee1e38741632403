"""Formatting of scores, table values and the user's names.

macros/formatting applies the same score formats to the summary. A test keeps the two equal.
"""

import math
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Decimal, localcontext
from itertools import takewhile

from headroom.report.axes import TickFormat
from headroom.report.reader import Row

NULL_TEXT = "\N{EN DASH}"
ELLIPSIS = "\N{HORIZONTAL ELLIPSIS}"
# A label of this length wraps to two lines beside a chart.
MAX_LABEL_LENGTH = 56
# The characters that a truncated label keeps before its first difference from another label.
CONTEXT_LENGTH = 12
# A segment's label has two names and their values.
MAX_SEGMENT_LENGTH = 3 * MAX_LABEL_LENGTH
SCORE_DECIMALS = 3
MAX_PERCENT_DECIMALS = 8


@dataclass(frozen=True)
class Metric:
    """A row of `metric_definitions`."""

    metric: str
    label: str
    direction: int
    lowest: float | None
    highest: float | None
    is_percent: bool
    flagged_share: float | None
    unit_decimals: int | None

    @property
    def tick_format(self) -> TickFormat:
        return "percent" if self.is_percent else "number"

    @property
    def title(self) -> str:
        suffix = f" when flagging {100 * self.flagged_share:g}%" if self.flagged_share else ""
        return to_sentence_case(self.label) + suffix

    @property
    def gain_unit(self) -> str:
        return " points" if self.is_percent else ""

    def format_score(self, score: float | None) -> str:
        if score is None or self.is_percent:
            return format_percent(score)
        if self.unit_decimals is None and 0.9995 < score < 1:
            # With SCORE_DECIMALS it would round to a perfect score.
            return f"{min(score, 0.9999):.4f}"
        return self.format_gain(score)

    def format_gain(self, gain: float) -> str:
        """Format a difference between two scores, without `gain_unit`."""
        if self.is_percent:
            return format_fixed(100 * gain, 1)
        if self.unit_decimals is not None:
            return format_fixed(gain, self.unit_decimals, separator=",")
        return format_fixed(gain, SCORE_DECIMALS)

    def clip_score(self, score: float) -> float:
        """Clip `score` to the metric's range."""
        score = score if self.lowest is None else max(score, self.lowest)
        return score if self.highest is None else min(score, self.highest)


def add_interval(row: Row, metric: Metric) -> Row:
    """Return `row` with `low` and `high`: its `value` ± its `margin`, within the metric's range."""
    low, high = row["value"] - row["margin"], row["value"] + row["margin"]
    return row | {"low": metric.clip_score(low), "high": metric.clip_score(high)}


def format_fixed(value: float, decimals: int, separator: str = "") -> str:
    """Format with ties rounded away from zero, as in DuckDB. Python's default rounds to even."""
    with localcontext(rounding=ROUND_HALF_UP):
        return f"{Decimal(value):z{separator}.{decimals}f}"


def round_up(upper_bound: float | None) -> float | None:
    """Round up to a multiple of 0.001, so that the displayed value is still an upper bound."""
    return None if upper_bound is None else math.ceil(upper_bound * 1000 - 1e-9) / 1000


def format_percent(fraction: float | None) -> str:
    """Use one decimal, or more if `fraction` would otherwise round to 0% or 100%."""
    if fraction is None:
        return NULL_TEXT
    distance = min(abs(fraction), abs(1 - fraction))
    if distance == 0:
        return f"{fraction:.0%}"
    # The tolerance absorbs floating-point error: 1 - 0.9999 is slightly under 0.0001.
    decimals = math.ceil(-math.log10(distance) - 1e-6) - 2
    return f"{fraction:.{min(MAX_PERCENT_DECIMALS, max(1, decimals))}%}"


def format_value(value: object) -> str:
    """Format a value of any column of a result table."""
    match value:
        case None:
            return NULL_TEXT
        case bool():
            return "yes" if value else "no"
        case int():
            return f"{value:,}"
        case float() if abs(value) >= 100:
            return f"{value:,.0f}"
        case float():
            return f"{value:.2g}" if 0 < abs(value) < 0.0005 else f"{value:z.4f}"
        case list():
            return ", ".join(value)
    return str(value)


def format_identifier(identifier: str) -> str:
    """Format one of Headroom's snake_case identifiers as words, but keep a `module:Class`."""
    return identifier if ":" in identifier else identifier.replace("_", " ")


def to_sentence_case(text: str) -> str:
    return text[:1].upper() + text[1:]


def truncate_names(names: Iterable[str], max_length: int = MAX_LABEL_LENGTH) -> dict[str, str]:
    """Map each name to a distinct label of at most `max_length` characters.

    A label keeps the first difference from the other names. Names whose labels would still
    collide are not truncated.
    """
    sorted_names = sorted(set(names))
    labels = {}
    for index, name in enumerate(sorted_names):
        adjacent = sorted_names[max(0, index - 1) : index] + sorted_names[index + 1 : index + 2]
        prefix_length = max((measure_common_prefix(name, other) for other in adjacent), default=0)
        label = name
        if len(name) > max_length and prefix_length >= max_length - 1:
            label = name[: max_length // 2] + ELLIPSIS + name[prefix_length - CONTEXT_LENGTH :]
        labels[name] = label if len(label) <= max_length else label[: max_length - 1] + ELLIPSIS
    label_counts = Counter(labels.values())
    return {name: label if label_counts[label] == 1 else name for name, label in labels.items()}


def measure_common_prefix(left: str, right: str) -> int:
    pairs = zip(left, right, strict=False)
    return sum(1 for _ in takewhile(lambda pair: pair[0] == pair[1], pairs))


def format_segment_labels(segments: Sequence[Row], truncated_names: Mapping[str, str]) -> list[str]:
    """Return a label for each row of `model_segments`. Names are truncated before values are."""
    texts = []
    for row in segments:
        text = row["segment"]
        for feature in row["features"]:
            text = text.replace(f"{feature} is ", f"{truncated_names[feature]} is ", 1)
        texts.append(text)
    labels = truncate_names(texts, MAX_SEGMENT_LENGTH)
    return [labels[text] for text in texts]


def format_time_labels(periods: Sequence[Row]) -> dict[str, str]:
    """Map each `first_time` and `last_time` to a label, as coarse as keeps the periods distinct."""
    times = {row[column] for row in periods for column in ("first_time", "last_time")}
    # The suffixes to remove: a timestamp's time of day, or else its seconds.
    for suffix in (r" \d\d:\d\d:[\d.]+$", r"(?<=\d\d:\d\d):[\d.]+$"):
        labels = {time: re.sub(suffix, "", str(time)) for time in times}
        if len({labels[row["first_time"]] for row in periods}) == len(periods):
            return labels
    return {time: str(time) for time in times}


def strip_directories(source: str) -> str:
    """Remove the parent directories from a path, so that a shared report does not disclose them.

    A glob keeps the directory above its first wildcard. A relation's name is returned unchanged.
    """
    if not re.search(r"^([/\\~.]|\w:)|[/\\*]$|\.\w+$", source):
        return source
    parts = re.split(r"[/\\]", source.rstrip("/\\"))
    glob_indices = [index for index, part in enumerate(parts) if "*" in part or "?" in part]
    return "/".join(parts[max(0, glob_indices[0] - 1) :] if glob_indices else parts[-1:])


def split_verdict(statement: str) -> tuple[str, str]:
    """Split the decision's `statement` into its first sentence and the rest.

    In format 1 that sentence can quote a class, whose name can contain a full stop.
    """
    match = re.match(r'((?:For flagging ".*?": )?[^.]*\.)(.*)', statement, re.DOTALL)
    return (match[1], match[2]) if match else ("", statement)
