"""Conversion between single cells, days since 1970-01-01, and datetimes."""

from __future__ import annotations

from functools import lru_cache

from .date_syntax import SECONDS_PER_DAY, create_date_syntax

TYPE_CHECKING = False
if TYPE_CHECKING:
    import datetime

MAX_CENTURY_START = 9900
# Below this number of days, adjacent floats are less than a microsecond apart.
MAX_MICROSECOND_DAYS = 2**16


class ParsedDate:
    """The readings of a cell, by each of DATE_ORDERS that can parse it.

    `values` has the days since 1970-01-01, and `years` each year as it is written.
    `short_month` is the month of a cell such as Jan-24, and otherwise None.
    """

    __slots__ = ("short_month", "values", "years")

    def __init__(self) -> None:
        self.values: dict[str, float] = {}
        self.years: dict[str, int] = {}
        self.short_month: int | None = None


@lru_cache(4096)
def parse_date(cell: str) -> ParsedDate | None:
    """Parse `cell` in each field order. Return None if it is not a date.

    A time of day becomes a fraction. A two-digit year is among the 100 years from
    DEFAULT_CENTURY_START.

    >>> parse_date("13/01/1970 12:00").values
    {'dmy': 12.5}
    """
    syntax = create_date_syntax(cell)
    if syntax is None:
        return None
    date = ParsedDate()
    for order, (days,) in syntax.parse_all_orders([cell]).items():
        if days is not None:
            date.values[order] = days
            (date.years[order],) = syntax.find_years([cell], order)
    if not date.values:
        return None
    if syntax.is_short_month:
        date.short_month = convert_to_datetime(date.values["dmy"]).month
    return date


def convert_to_datetime(days: float) -> datetime.datetime:
    """Return the time `days` after 1970-01-01, without the rounding error of `days`.

    Raises OverflowError if it is outside the years 1 to 9999.

    >>> str(convert_to_datetime(2932896 + 86399 / 86400))
    '9999-12-31 23:59:59'
    """
    import datetime

    day_count, fraction = divmod(days, 1)
    digit_count = 6 if abs(days) < MAX_MICROSECOND_DAYS else 3
    seconds = round(fraction * SECONDS_PER_DAY, digit_count)
    return datetime.datetime(1970, 1, 1) + datetime.timedelta(day_count, seconds)


def format_date(days: float) -> str:
    """Return the ISO date `days` after 1970-01-01, or `days` if there is none."""
    import datetime

    try:
        return str(datetime.date(1970, 1, 1) + datetime.timedelta(days // 1))
    except OverflowError:
        return f"day {days}"
