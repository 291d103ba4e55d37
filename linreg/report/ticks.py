"""Axis ticks at round numbers and at calendar boundaries."""

from __future__ import annotations

from datetime import date, timedelta
from math import ceil, floor, log10

EPOCH = date(1970, 1, 1)

# A float has about 16 digits, and the labels of a narrower range would need them all.
MIN_RELATIVE_RANGE = 1e-13
# Smaller values count as zero, so that a step of MIN_RELATIVE_RANGE cannot underflow.
MIN_MAGNITUDE = 1e-280
MAX_MAGNITUDE = 1e290  # Sums over the rows and rounded axes must not overflow.
# Larger values have more digits than a float, so their labels use an exponent.
MAX_INTEGER_TICK = 1e15
# A bound within this fraction of a step from a tick does not require another tick.
BOUND_TOLERANCE = 1e-9
# The relative margin that keeps rounding from moving a step across a round number.
STEP_TOLERANCE = 1e-3

DATE_INTERVAL_COUNT = 3  # Dates have long labels.
MIN_DAYS_FOR_DAY_TICKS = 3
MIN_DAYS_FOR_MONTH_TICKS = 70
MAX_MONTH_INTERVALS = 4
MONTH_STEPS = (1, 2, 3, 6, 12, 24, 60, 120, 240, 600, 1200, 12_000, 24_000)
# Rounding these years outward to a step stays within the range of `date`.
CALENDAR_YEARS = range(1001, 8000)


class Tick:
    """A `label` at the coordinate `value`."""

    def __init__(self, value: float, label: str) -> None:
        self.value = value
        self.label = label


def compute_number_ticks(
    low: float, high: float, interval_count: int = 5, *, integer_step: bool = False
) -> list[Tick]:
    """Return ticks that cover [low, high] in about `interval_count` steps.

    The step is 1, 2 or 5 times a power of ten, and at least 1 if `integer_step`.

    >>> [tick.label for tick in compute_number_ticks(454, 1474)]
    ['0', '500', '1000', '1500']
    """
    if high - low <= MIN_RELATIVE_RANGE * max(abs(low), abs(high), MIN_MAGNITUDE):
        margin = abs(low) / 2 if abs(low) > MIN_MAGNITUDE else 1
        low -= margin
        high += margin
    min_step = high / interval_count - low / interval_count  # high - low can overflow.
    if integer_step:
        min_step = max(min_step, 1)
    step = _round_step_up(min_step)
    first_multiple = floor(low / step + BOUND_TOLERANCE)
    last_multiple = ceil(high / step - BOUND_TOLERANCE)
    values = [multiple * step for multiple in range(first_multiple, last_multiple + 1)]
    label_format = _select_label_format(max(map(abs, values)), step)
    return [
        Tick(value, format(value, label_format) if value else "0") for value in values
    ]


def _round_step_up(min_step: float) -> float:
    power_of_ten = 10.0 ** floor(log10(min_step))
    for factor in (1, 2, 5):
        if factor * power_of_ten >= min_step * (1 - STEP_TOLERANCE):
            return factor * power_of_ten
    return 10 * power_of_ten


def _select_label_format(max_magnitude: float, step: float) -> str:
    """Return the shortest format that distinguishes the multiples of `step`."""
    value_exponent = floor(log10(max_magnitude))
    step_exponent = floor(log10(step * (1 + STEP_TOLERANCE)))
    mantissa_decimals = value_exponent - step_exponent
    has_moderate_magnitude = -5 < value_exponent < 7
    is_long_integer = (
        step_exponent >= 0
        and mantissa_decimals > 4
        and max_magnitude < MAX_INTEGER_TICK
    )
    if not (has_moderate_magnitude or is_long_integer):
        return f".{mantissa_decimals}e"
    grouping = "," if value_exponent > 3 else ""
    return f"{grouping}.{max(-step_exponent, 0)}f"


def compute_date_ticks(low: float, high: float) -> list[Tick]:
    """Return ticks at the starts of days, months or years, for days since EPOCH.

    >>> [tick.label for tick in compute_date_ticks(10, 80)]
    ['1970-01', '1970-02', '1970-03', '1970-04']
    """
    first_date = EPOCH + timedelta(floor(low))
    last_date = EPOCH + timedelta(floor(high))
    is_in_calendar = (
        first_date.year in CALENDAR_YEARS and last_date.year in CALENDAR_YEARS
    )
    if is_in_calendar and high - low >= MIN_DAYS_FOR_MONTH_TICKS:
        return _compute_month_ticks(first_date, last_date)
    ticks = compute_number_ticks(low, high, DATE_INTERVAL_COUNT)
    if is_in_calendar and high - low >= MIN_DAYS_FOR_DAY_TICKS:
        return [Tick(tick.value, str(EPOCH + timedelta(tick.value))) for tick in ticks]
    return ticks


def _compute_month_ticks(first_date: date, last_date: date) -> list[Tick]:
    # Months are counted from January of year 0.
    start = 12 * first_date.year + first_date.month - 1
    end = 12 * last_date.year + last_date.month
    step = next(
        step for step in MONTH_STEPS if MAX_MONTH_INTERVALS * step >= end - start
    )
    label_format = "%Y" if step >= 12 else "%Y-%m"
    ticks = []
    for month_count in range(start - start % step, end + step, step):
        year, month_index = divmod(month_count, 12)
        tick_date = date(year, month_index + 1, 1)
        ticks.append(Tick((tick_date - EPOCH).days, tick_date.strftime(label_format)))
    return ticks
