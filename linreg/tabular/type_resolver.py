"""Creation of each column's parser, in the format that its profile implies."""

from __future__ import annotations

from ..data import CategoryColumn, DateColumn, NumberColumn
from .column_kind import infer_kind
from .column_parser import CategoryParser, DateParser, NumberParser
from .date_format import can_lack_years, find_century_start, find_plausible_orders
from .date_syntax import DATE_ORDERS, DEFAULT_CENTURY_START
from .errors import TableError
from .number_parser import is_currency, is_infinity, normalize_unit
from .text import quote_cell

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from ..data import Column
    from .cell import Cell
    from .column_parser import ColumnParser
    from .profile import ColumnProfile
    from .table import Table

DECIMAL_POINT_CURRENCIES = ("$", "£")


class ColumnTypeResolver:
    """Creates the parser of each column of `table`.

    `kinds` has the inferred kind of each column: "number", "date" or "category".
    """

    def __init__(self, table: Table) -> None:
        self._table = table
        self._format = table.input_format
        self.kinds = [
            infer_kind(profile, table.row_count) for profile in table.profiles
        ]
        self._decisive_marks = {
            decimal_mark
            for profile, kind in zip(table.profiles, self.kinds)
            if kind == "number"
            for decimal_mark in profile.first_decisive
        }

    def create_parser(
        self,
        index: int,
        kind: str,
        mismatch_parameter: str | None = "missing",
        *,
        fitted_column: Column | None = None,
    ) -> ColumnParser:
        """Return a parser of `kind` that accepts every cell of the column at `index`.

        The format is that of the cells; if they are ambiguous, that of the options, and
        then that of `fitted_column`. Raises TableError if it is ambiguous or
        inconsistent, or if a cell is absent or of another kind. The last has
        `mismatch_parameter` as its parameter.
        """
        header = self._table.header
        short_row = self._table.shortest_row
        if short_row is not None and index >= short_row.cell_count:
            raise header.create_width_error(short_row.cell_count, short_row.line)

        if kind == "category":
            return self._create_category_parser(index, fitted_column)
        if kind == "date":
            return self._create_date_parser(index, mismatch_parameter, fitted_column)
        return self._create_number_parser(index, mismatch_parameter, fitted_column)

    def _create_category_parser(
        self, index: int, fitted_column: Column | None
    ) -> CategoryParser:
        profile = self._table.profiles[index]
        levels = profile.find_dash_levels()
        if isinstance(fitted_column, CategoryColumn):
            levels = fitted_column.levels
        name = self._table.header.labels[index]
        missing_count = profile.count_missing(levels)
        parser = CategoryParser(index, name, self._format.missing, missing_count)
        parser.marker_levels = set(levels)
        return parser

    def _create_date_parser(
        self, index: int, mismatch_parameter: str | None, fitted_column: Column | None
    ) -> DateParser:
        profile = self._table.profiles[index]
        numbers = profile.first_by_unit.values()
        self._reject_mismatch(index, numbers, "a date", mismatch_parameter)
        name = self._table.header.labels[index]
        missing_count = profile.missing_count + profile.null_word_count
        parser = DateParser(index, name, self._format.missing, missing_count)
        if not isinstance(fitted_column, DateColumn):
            fitted_column = None
        parser.order = self._resolve_order(index, fitted_column)
        parser.century_start = self._resolve_century(parser, fitted_column)
        leap_day = profile.dates.first_leap_day
        if leap_day is not None and parser.parse_cell(leap_day.text) is None:
            problem = f"is not a date in the 100 years from {parser.century_start}"
            raise self._create_cell_error(index, leap_day, problem, "century")
        return parser

    def _create_number_parser(
        self, index: int, mismatch_parameter: str | None, fitted_column: Column | None
    ) -> NumberParser:
        profile = self._table.profiles[index]
        unit = _select_unit(profile)
        expected = f"a number in {unit}" if unit else "a number"
        mismatches = _find_number_mismatches(profile, unit)
        self._reject_mismatch(index, mismatches, expected, mismatch_parameter)
        fitted_mark = None
        if isinstance(fitted_column, NumberColumn):
            fitted_mark = fitted_column.decimal_mark
        mark = self._resolve_mark(index, unit, fitted_mark)

        name = self._table.header.labels[index]
        missing_count = profile.missing_count + profile.null_word_count
        missing_count += sum(profile.ambiguous_sentinels[mark or "."].values())
        parser = NumberParser(index, name, self._format.missing, missing_count)
        parser.unit = unit
        parser.decimal_mark = mark or "."
        parser.is_mark_known = mark is not None
        if profile.first_decisive:
            parser.is_mark_notable = mark == ","
        else:
            parser.is_mark_notable = bool(profile.first_ambiguous)
        return parser

    def create_lenient_parser(self, index: int) -> NumberParser:
        """Return a parser of the numbers in a column that can also have other cells."""
        profile = self._table.profiles[index]
        invalid_count = self._table.row_count - sum(profile.unit_counts.values())
        if len(profile.first_decisive) > 1 or any(profile.ambiguous_sentinels.values()):
            invalid_count = self._table.row_count
        parser = NumberParser(index, "", self._format.missing, invalid_count)
        marks = [*profile.first_decisive, self._format.decimal, *self._decisive_marks]
        parser.decimal_mark = next(filter(None, marks), ".")
        return parser

    def _reject_mismatch(
        self,
        index: int,
        mismatches: Iterable[Cell],
        expected: str,
        parameter: str | None,
    ) -> None:
        """Raise TableError for the first cell that is text or among `mismatches`."""
        profile = self._table.profiles[index]
        first_text = profile.first_text
        cells = _sort_by_line(filter(None, [first_text, *mismatches]))
        if not cells:
            return
        problem = f"is not {expected}"
        has_several_types = len(profile.unit_counts) + bool(profile.date_count) > 1
        if is_infinity(cells[0].text):
            problem = "is not a finite number"
            parameter = "missing"
        elif cells[0] is not first_text and has_several_types:
            problem += ", unlike the other cells"
        raise self._create_cell_error(index, cells[0], problem, parameter)

    def _resolve_mark(
        self, index: int, unit: str, fitted_mark: str | None
    ) -> str | None:
        """Return the decimal mark, or None if it is unknown and no cell needs it."""
        profile = self._table.profiles[index]
        if len(profile.first_decisive) > 1:
            raise self._create_conflict_error(index, profile.first_decisive.values())
        if profile.first_decisive:
            return next(iter(profile.first_decisive))
        if self._format.decimal:
            return self._format.decimal
        mark = self._get_file_mark()
        if not profile.first_ambiguous:
            return mark
        if fitted_mark is not None:
            mark = fitted_mark if mark in (None, fitted_mark) else None
        else:
            mark = self._infer_ambiguous_mark(profile, unit)
        if mark is None:
            first = _sort_by_line(profile.first_ambiguous.values())[0]
            raise self._create_cell_error(index, first, "is ambiguous", "decimal")
        return mark

    def _get_file_mark(self) -> str | None:
        """Return the decimal mark that all decisive columns have, or None."""
        if len(self._decisive_marks) != 1:
            return None
        return next(iter(self._decisive_marks))

    def _infer_ambiguous_mark(self, profile: ColumnProfile, unit: str) -> str | None:
        """Return the decimal mark that the rest of the file implies, or None."""
        marks = self._decisive_marks
        mark = self._get_file_mark()
        if self._table.header.separator == ",":
            # Such a file uses the decimal point by convention, but a cell such as
            # "1,234" requires further evidence.
            is_conventional = "," not in profile.first_ambiguous
            if "," in marks:
                return None
            if unit in DECIMAL_POINT_CURRENCIES:
                return "."
            mark = "." if marks or is_conventional else None
        # Fractions of three digits beside integers can be thousands: 650 and 1.100.
        if mark in profile.first_ambiguous:
            min_digit_count = 3 if marks else 2
            for cell in profile.get_sampled_values():
                digit_count = sum(map(str.isdigit, cell))
                if mark not in cell and digit_count >= min_digit_count:
                    return None
        return mark

    def _resolve_order(
        self, index: int, fitted_column: DateColumn | None
    ) -> str | None:
        """Return the date order, or None if the value of no cell depends on it."""
        profile = self._table.profiles[index]
        orders = [
            order for order in DATE_ORDERS if order not in profile.dates.first_rejected
        ]
        if not orders:
            raise self._create_conflict_error(
                index, profile.dates.first_rejected.values()
            )
        if orders == list(DATE_ORDERS) and not profile.dates.first_differences:
            return None
        for order in (self._format.dates, fitted_column and fitted_column.order):
            if order in orders:
                return order
        orders = find_plausible_orders(profile, orders)
        differences = [
            cell
            for pair, cell in profile.dates.first_differences.items()
            if set(pair) <= set(orders)
        ]
        if differences:
            first = _sort_by_line(differences)[0]
            raise self._create_cell_error(index, first, "is ambiguous", "dates")
        if orders[:2] == ["dmy", "mdy"]:  # Month names imply nothing about numbers.
            return None
        return orders[0]

    def _resolve_century(
        self, parser: DateParser, fitted_column: DateColumn | None
    ) -> int:
        profile = self._table.profiles[parser.index]
        if self._format.century is not None:
            return self._format.century
        if fitted_column is not None:
            return fitted_column.century_start or DEFAULT_CENTURY_START
        if profile.dates.first_date is None:
            return DEFAULT_CENTURY_START
        if can_lack_years(profile.sampled_cells):
            problem = "can be a day with no year, or a month"
            raise self._create_cell_error(
                parser.index, profile.dates.first_date, problem, "century"
            )
        return find_century_start(profile.dates.years_by_order[parser.order or "dmy"])

    def _create_conflict_error(self, index: int, cells: Iterable[Cell]) -> TableError:
        first, *_, last = _sort_by_line(cells)
        problem = f"has a different format from {first.text!r} on line {first.line}"
        return self._create_cell_error(index, last, problem)

    def _create_cell_error(
        self, index: int, cell: Cell, problem: str, parameter: str | None = None
    ) -> TableError:
        position = self._table.header.get_position(index, cell.line)
        return TableError(position, f"{quote_cell(cell.text)} {problem}", parameter)


def _select_unit(profile: ColumnProfile) -> str:
    """Return the most frequent unit, or a currency that only some cells show."""
    counts = profile.unit_counts
    most_frequent = max(counts, key=counts.__getitem__, default="")
    if most_frequent:
        return most_frequent
    return next((unit for unit in counts if unit and is_currency(unit)), "")


def _find_number_mismatches(profile: ColumnProfile, unit: str) -> list[Cell]:
    """Return the first date, and the first number in each unit other than `unit`."""
    accepted_units = {normalize_unit(unit)}
    if unit and is_currency(unit):
        accepted_units.add("")
    cells = [
        cell
        for other_unit, cell in profile.first_by_unit.items()
        if normalize_unit(other_unit) not in accepted_units
    ]
    if profile.dates.first_date is not None:
        cells.append(profile.dates.first_date)
    return cells


def _sort_by_line(cells: Iterable[Cell]) -> list[Cell]:
    return sorted(cells, key=lambda cell: cell.line)
