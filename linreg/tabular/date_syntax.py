"""The fields of dates and times, located once for all cells of one shape."""

from __future__ import annotations

import re
from functools import lru_cache
from itertools import repeat
from operator import itemgetter

from .shapes import CELL_SEPARATOR, compute_shapes
from .text import collapse_whitespace

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator, Sequence

DATE_ORDERS = ("dmy", "mdy", "ymd")
MAX_DATE_LENGTH = 60
DEFAULT_CENTURY_START = 1969  # as in strptime
SECONDS_PER_DAY = 86_400

_MONTH_NAMES = (
    "january february march april may june july august september october november "
    "december"
).split()
_DATE = (
    r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? )?"
    r"(?P<first>\d{1,4}|[a-z]{3,9})"
    r"(?P<separator>[-/., ']{1,2})"
    r"(?P<second>\d{1,4}|[a-z]{3,9})(?:st|nd|rd|th)?"
    r"(?:[-/., ]{1,2}(?P<third>\d{1,4}))?"
)
_TIME = (
    r"(?:t|,? )(?P<hours>\d\d?):(?P<minutes>\d\d)(?::(?P<seconds>\d\d(?:[.,]\d+)?))?"
    r" ?(?P<meridiem>[ap]m)? ?(?:z|utc|gmt)?"
    r"(?P<offset>[-+]\d\d:?(?:\d\d)?)?"
)
_DATE_TIME = f"{_DATE}(?:{_TIME})?"


class DateSyntax:
    """The positions of the fields in the cells of one shape, which `match` matched.

    has_short_year: whether some field order reads a year of two digits.
    is_short_month: whether the cells are such as Jan-24.
    """

    def __init__(self, match: re.Match[str], *, is_normalized: bool) -> None:
        self._match = match
        self._is_normalized = is_normalized
        fields = match.groupdict("")
        self._fields = fields
        # The names of the fields with the year, the month and the day.
        self._names_by_order = {
            order: _order_fields(fields, order) for order in DATE_ORDERS
        }
        year_names = [names[0] for names in self._names_by_order.values() if names]
        self.has_short_year = any(len(fields[name]) == 2 for name in year_names)
        is_month = not fields["third"] and fields["first"].isalpha()
        self.is_short_month = is_month and self.has_short_year

    def parse_cells(
        self, cells: Sequence[str], order: str, century_start: int
    ) -> list[float | None]:
        """Return the days since 1970-01-01 in `order`; None for an invalid cell."""
        names = self._names_by_order[order]
        if names is None:
            return [None] * len(cells)
        cells = self._normalize_cells(cells)
        years, months, days = [self._read_field(cells, name) for name in names]
        month_ranges = map(_find_month_days, years, months, repeat(century_start))
        day_numbers = map(int, days) if names[2] else repeat(1)
        dates: list[float | None] = [
            start + day - 1 if 1 <= day <= length else None
            for (start, length), day in zip(month_ranges, day_numbers)
        ]
        if not self._fields["hours"]:
            return dates
        return [
            None if date is None or fraction is None else date + fraction
            for date, fraction in zip(dates, self._compute_day_fractions(cells))
        ]

    def parse_all_orders(
        self, cells: Sequence[str], century_start: int = DEFAULT_CENTURY_START
    ) -> dict[str, list[float | None]]:
        """Return the result of `parse_cells` for each of DATE_ORDERS."""
        days_by_names = {}
        for order, names in self._names_by_order.items():
            if names not in days_by_names:
                days_by_names[names] = self.parse_cells(cells, order, century_start)
        return {
            order: days_by_names[names] for order, names in self._names_by_order.items()
        }

    def find_years(self, cells: Sequence[str], order: str) -> set[int]:
        """Return the years, as they are written, of `cells` that `order` can parse."""
        names = self._names_by_order[order]
        assert names is not None
        years = set(self._read_field(self._normalize_cells(cells), names[0]))
        return set(map(int, years))

    def _normalize_cells(self, cells: Sequence[str]) -> Sequence[str]:
        """Return `cells` with their fields at the offsets of the match."""
        if self._is_normalized:
            return cells
        text = collapse_whitespace(CELL_SEPARATOR.join(map(str.strip, cells)))
        return text.split(CELL_SEPARATOR)

    def _read_field(self, cells: Sequence[str], name: str) -> Iterator[str]:
        """Iterate over one field of `cells`. An absent field is "0"."""
        if not self._fields.get(name):
            return repeat("0")
        return map(itemgetter(slice(*self._match.span(name))), cells)

    def _compute_day_fractions(self, cells: Sequence[str]) -> list[float | None]:
        """Return each time in UTC as a fraction of a day; None if it is invalid."""
        minutes = map(
            _count_minutes,
            self._read_field(cells, "hours"),
            self._read_field(cells, "minutes"),
            repeat(self._fields["meridiem"]),
            self._read_field(cells, "offset"),
        )
        seconds: Iterable[str] = self._read_field(cells, "seconds")
        if "," in self._fields["seconds"]:
            seconds = (text.replace(",", ".") for text in seconds)
        return [
            None if minute is None else (60 * minute + second) / SECONDS_PER_DAY
            for minute, second in zip(minutes, map(float, seconds))
        ]


def create_date_syntax(cell: str) -> DateSyntax | None:
    """Return the syntax of the cells with the shape of `cell`; None unless a date's."""
    if len(cell) >= MAX_DATE_LENGTH:
        return None
    (shape,) = compute_shapes([cell])
    return _match_shape(shape)


@lru_cache(1024)
def _match_shape(shape: str) -> DateSyntax | None:
    normalized = collapse_whitespace(shape)
    match = re.fullmatch(_DATE_TIME, normalized.lower())
    if match is None:
        return None
    return DateSyntax(match, is_normalized=normalized == shape)


def _order_fields(fields: dict[str, str], order: str) -> tuple[str, str, str] | None:
    """Return the names of the year, month and day in `fields`; None for no date.

    The day's name is "" if there is none.
    """
    names = _select_field_names(fields, order)
    if names is None:
        return None
    year = fields[names[0]]
    day = fields.get(names[2], "")
    if year.isalpha() or len(year) not in (2, 4) or day.isalpha():
        return None
    return names


def _select_field_names(
    fields: dict[str, str], order: str
) -> tuple[str, str, str] | None:
    """Select by the form of `fields`. `order` applies only where that is ambiguous."""
    first = fields["first"]
    second = fields["second"]
    third = fields["third"]
    separator = fields["separator"]
    starts_with_year = len(first) == 4 and first.isdigit()
    if starts_with_year and third:
        return "first", "second", "third"
    if starts_with_year and separator in "-/":
        return "first", "second", ""
    if not third:
        if len(second) == 4 and (first.isalpha() or separator == "/"):
            return "second", "first", ""
        if first.isalpha() and second.isdigit() and not fields["hours"]:
            return "second", "first", ""
        return None  # There is no year.
    if first.isalpha():
        return "third", "first", "second"
    if order == "ymd" and (second.isalpha() or separator[0] in "-/."):
        if len(third) <= 2:
            return "first", "second", "third"
        if not second.isalpha():
            return None  # The year is last.
    if second.isalpha():
        return "third", "second", "first"
    if separator[0] not in "-/.":
        return None
    if order == "dmy":
        return "third", "second", "first"
    return "third", "first", "second"


@lru_cache(8192)
def _find_month_days(year: str, month: str, century_start: int) -> tuple[int, int]:
    """Return a month's first day since 1970-01-01, and its length; 0 if invalid."""
    import datetime

    year_number = int(year)
    if len(year) == 2:
        year_number = century_start + (year_number - century_start) % 100
    try:
        first_day = datetime.date(year_number, _parse_month(month), 1)
    except ValueError:
        return 0, 0
    start = (first_day - datetime.date(1970, 1, 1)).days
    if first_day.month == 12:
        return start, 31
    return start, (first_day.replace(month=first_day.month + 1) - first_day).days


def _parse_month(text: str) -> int:
    if text.isdigit():
        return int(text)
    for month, name in enumerate(_MONTH_NAMES, 1):
        if name.startswith(text.lower()):
            return month
    raise ValueError(f"{text!r} is not a month")


@lru_cache(4096)
def _count_minutes(hours: str, minutes: str, meridiem: str, offset: str) -> int | None:
    """Return the minutes since midnight in UTC, or None if the time is invalid.

    >>> _count_minutes("1", "05", "pm", "+01:30")
    695
    """
    hour = int(hours)
    max_hour = 12 if meridiem else 24
    if hour > max_hour or int(minutes) > 59:
        return None
    if meridiem:
        hour %= 12
    if meridiem == "pm":
        hour += 12

    offset_digits = offset.lstrip("+-").replace(":", "")
    offset_minutes = 60 * int(offset_digits[:2]) + int(offset_digits[2:] or 0)
    if offset.startswith("-"):
        offset_minutes = -offset_minutes
    return 60 * hour + int(minutes) - offset_minutes
