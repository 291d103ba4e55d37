"""Resolution of a date column's field order and century from its profile."""

from __future__ import annotations

from .date_parser import MAX_CENTURY_START, parse_date

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection, Iterable

    from .profile import ColumnProfile

CENTURY = 100
LATEST_INFERRED_YEAR = 2049  # A range of two-digit years ends in 1950 to 2049.
MAX_DAY = 31


def find_year_range(years: Collection[int]) -> tuple[int, int]:
    """Return the first and the last of `years`. Those below 100 lack a century.

    Four-digit years determine the range. Without any, it is the narrowest possible.

    >>> find_year_range([55, 75, 88, 9])
    (1955, 2009)
    """
    full_years = [year for year in years if year >= CENTURY]
    if full_years:
        return min(full_years), max(full_years)
    ranges = []
    ordered = sorted(years)
    for first, last in zip(ordered, [ordered[-1], *ordered]):
        last_year = LATEST_INFERRED_YEAR - (LATEST_INFERRED_YEAR - last) % CENTURY
        ranges.append((last_year - (last - first) % CENTURY, last_year))
    return min(ranges, key=lambda pair: (pair[1] - pair[0], -pair[1]))


def find_century_start(years: Collection[int]) -> int:
    """Return the first of the 100 years that are centered on the range of `years`."""
    first, last = find_year_range(years)
    start = first - (CENTURY - 1 - (last - first)) // 2
    return max(1, min(start, MAX_CENTURY_START))


def find_plausible_orders(profile: ColumnProfile, valid_orders: list[str]) -> list[str]:
    """Return `valid_orders`, without "ymd" if that is an unlikely reading.

    A two-digit year is usually last. It can be first in numbers that hyphens join, as
    in ISO dates, or if the dates then span fewer years.
    """
    others = [order for order in valid_orders if order != "ymd"]
    if not others or others == valid_orders:
        return valid_orders
    difference = profile.dates.first_differences.get((others[0], "ymd"))
    if difference is None:
        return others
    has_hyphens = difference.text.count("-") >= 2 and difference.text[3].isdigit()
    spans = {}
    for order in (others[0], "ymd"):
        first, last = find_year_range(profile.dates.years_by_order[order])
        spans[order] = last - first
    if has_hyphens or spans["ymd"] < spans[others[0]]:
        return valid_orders
    return others


def can_lack_years(cells: Iterable[str]) -> bool:
    """Return whether `cells` such as Jan-24 can be days, rather than months of years.

    They are taken for months if they span no more years than they have distinct months,
    or if the cells are in chronological order only as months.
    """
    pairs = []
    for cell in cells:
        date = parse_date(cell)
        if date is not None:
            if date.short_month is None or date.years["dmy"] > MAX_DAY:
                return False
            pairs.append((date.short_month, date.years["dmy"]))
    months = {month for month, _ in pairs}
    numbers = {number for _, number in pairs}
    if not pairs or 0 in numbers or max(numbers) - min(numbers) < len(months):
        return False
    return _is_monotonic(pairs) or not _is_monotonic([pair[::-1] for pair in pairs])


def _is_monotonic(pairs: list[tuple[int, int]]) -> bool:
    return sorted(pairs) in (pairs, pairs[::-1])
