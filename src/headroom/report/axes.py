"""Chart axes: the range, the ticks, and the mapping from values to positions."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

TickFormat = Literal["number", "percent", "integer"]
MAX_TICK_INTERVALS = 5
# A tight axis is not extended to the next tick at either end, so it fits more intervals.
MAX_TIGHT_TICK_INTERVALS = 6.5
MAX_LOG_TICKS = 7


@dataclass(frozen=True)
class Axis:
    low: float
    high: float
    ticks: list[float]
    tick_format: TickFormat
    is_log: bool

    def to_position(self, value: float) -> float:
        """Map `value` to a percentage of the axis's length: 0 at `low` and 100 at `high`."""
        transform = math.log if self.is_log else float
        low, high = transform(self.low), transform(self.high)
        return round(100 * (transform(value) - low) / (high - low), 2)

    def format_tick(self, tick: float) -> str:
        if self.tick_format == "percent":
            return f"{100 * tick:g}%"
        for magnitude, suffix in ((1e12, "T"), (1e9, "B"), (1e6, "M"), (1e3, "k")):
            if abs(tick) >= magnitude:
                return f"{tick / magnitude:g}{suffix}"
        return f"{tick:g}"


def fit_axis(
    values: Iterable[float | None],
    tick_format: TickFormat = "number",
    log: bool = False,
    tight: bool = False,
) -> Axis:
    """Return an axis that covers the non-null `values`. It ends on ticks unless log or tight."""
    non_null_values = [value for value in values if value is not None] or [1]
    low, high = min(non_null_values), max(non_null_values)
    if log:
        high = max(high, 2 * low)
        return Axis(low, high, compute_log_ticks(low, high), tick_format, is_log=True)
    magnitude = max(abs(low), abs(high)) if tick_format == "number" else 1
    min_span = 1 if tick_format == "integer" else 0.001 * (magnitude or 1)
    if high - low < min_span:
        # Extending upwards could pass 1, the maximum of most metrics.
        is_near_one = low >= 1 or (tick_format != "integer" and low + min_span > 1)
        low, high = (high - min_span, high) if is_near_one else (low, low + min_span)
    max_intervals = MAX_TIGHT_TICK_INTERVALS if tight else MAX_TICK_INTERVALS
    min_step = max((high - low) / max_intervals, 1 if tick_format == "integer" else 0)
    step = list_round_numbers(min_step, 10 * min_step)[0]
    first_index, last_index = math.floor(low / step + 1e-9), math.ceil(high / step - 1e-9)
    ticks = [float(f"{index * step:.15g}") for index in range(first_index, last_index + 1)]
    inner_ticks = [tick for tick in ticks if low <= tick <= high]
    if tight and len(inner_ticks) > 1:
        return Axis(low, high, inner_ticks, tick_format, is_log=False)
    return Axis(ticks[0], ticks[-1], ticks, tick_format, is_log=False)


def list_round_numbers(
    low: float, high: float, mantissas: tuple[int, ...] = (1, 2, 5)
) -> list[float]:
    """Return each `mantissa * 10 ** exponent` from `low` to `high`, in ascending order."""
    exponents = range(math.floor(math.log10(low)), math.ceil(math.log10(high)) + 1)
    numbers = (float(f"{mantissa}e{exponent}") for exponent in exponents for mantissa in mantissas)
    return [number for number in numbers if low <= number <= high]


def compute_log_ticks(low: float, high: float) -> list[float]:
    ticks = list_round_numbers(low, high, (1, 2, 5) if high < 100 * low else (1,))
    return ticks[:: math.ceil(len(ticks) / MAX_LOG_TICKS)] if len(ticks) > 1 else [low, high]
