"""The evidence for the field order and the century of a column's dates."""

from __future__ import annotations

from itertools import combinations, compress
from operator import ne

from .cell import Cell, select_first_cell
from .date_syntax import DATE_ORDERS, create_date_syntax

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence

    from .date_syntax import DateSyntax

    DaysByOrder = Mapping[str, Sequence[float | None]]

NON_LEAP_CENTURY = 1900


class DateProfile:
    """Statistics about the cells of one column that are dates in some field order.

    first_date: the first date.
    first_leap_day: the first February 29 of the year 00, which depends on the century.
    first_rejected: by date order, the first date that it cannot parse.
    first_differences: by pair of date orders, the first date on which they disagree.
        It is complete only for the orders that parse every date.
    years_by_order: by such a date order, the years as they are written.
    """

    def __init__(self) -> None:
        self.first_date: Cell | None = None
        self.first_leap_day: Cell | None = None
        self.first_rejected: dict[str, Cell] = {}
        self.first_differences: dict[tuple[str, str], Cell] = {}
        self.years_by_order: dict[str, set[int]] = {}

    def add_group(self, cells: list[str], lines: Mapping[str, int]) -> list[str]:
        """Add the dates among `cells` of one shape, and return the other cells.

        `lines` has the line of each cell, and `cells` are in the order of their lines.
        """
        syntax = create_date_syntax(cells[0])
        if syntax is None:
            return cells
        days_by_order = syntax.parse_all_orders(cells)
        if all(None in days for days in days_by_order.values()):
            readings = zip(cells, *days_by_order.values())
            is_date = {cell: set(days) != {None} for cell, *days in readings}
            dates = [cell for cell in cells if is_date[cell]]
            if dates:
                self._add_dates(syntax, dates, syntax.parse_all_orders(dates), lines)
            return [cell for cell in cells if not is_date[cell]]
        self._add_dates(syntax, cells, days_by_order, lines)
        return []

    def _add_dates(
        self,
        syntax: DateSyntax,
        cells: list[str],
        days_by_order: DaysByOrder,
        lines: Mapping[str, int],
    ) -> None:
        orders = [order for order in DATE_ORDERS if None not in days_by_order[order]]
        self.first_date = select_first_cell(self.first_date, cells[0], lines)
        for order in DATE_ORDERS:
            if order in orders:
                years = self.years_by_order.setdefault(order, set())
                years.update(syntax.find_years(cells, order))
            else:
                text = cells[days_by_order[order].index(None)]
                first = select_first_cell(self.first_rejected.get(order), text, lines)
                self.first_rejected[order] = first
        for pair in combinations(orders, 2):
            differs = map(ne, days_by_order[pair[0]], days_by_order[pair[1]])
            if text := next(compress(cells, differs), ""):
                first = select_first_cell(self.first_differences.get(pair), text, lines)
                self.first_differences[pair] = first
        if leap_day := _find_leap_day(syntax, cells, days_by_order):
            self.first_leap_day = select_first_cell(
                self.first_leap_day, leap_day, lines
            )


def _find_leap_day(
    syntax: DateSyntax, cells: list[str], days_by_order: DaysByOrder
) -> str | None:
    """Return the first of `cells` that some order parses only in a leap century."""
    if not syntax.has_short_year:
        return None
    indices = []
    for order, other_days in syntax.parse_all_orders(cells, NON_LEAP_CENTURY).items():
        for index, days in enumerate(days_by_order[order]):
            if days is not None and other_days[index] is None:
                indices.append(index)
    return cells[min(indices)] if indices else None
