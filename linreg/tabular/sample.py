"""The first lines of a file as one dialect splits them, and the role of each row."""

from __future__ import annotations

import csv
from collections import Counter
from math import isfinite

from ..data import MAX_FEATURES
from .date_parser import parse_date
from .dialect import is_comment
from .missing import DASHES
from .number_parser import is_infinity, parse_number

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from .dialect import Dialect
    from .missing import MissingMarkers

BODY_ROW_COUNT = 10  # The final rows of the sample, which determine the column types.
NAME_YEARS = range(1800, 2100)


def is_quantity(cell: str) -> bool:
    """Return whether `cell` is a number or a date."""
    try:
        return isfinite(float(cell))
    except ValueError:
        if cell.isidentifier() or not any(map(str.isdigit, cell)):
            return False
        return bool(parse_number(cell) or parse_date(cell))


class SampleRow:
    """The stripped `cells` of the row on the lines from `offset` up to `end_offset`."""

    def __init__(self, cells: Sequence[str], offset: int, end_offset: int) -> None:
        # One cell beyond the limit suffices to reject the file.
        self.cells = [cell.strip() for cell in cells[: MAX_FEATURES + 1]]
        self.offset = offset
        self.end_offset = end_offset
        self.filled_count = len(self.cells) - self.cells.count("")

    def get_cell(self, index: int) -> str:
        """Return the cell at `index`, or "" beyond the end of the row."""
        return self.cells[index] if index < len(self.cells) else ""


class Sample:
    """`lines` in `dialect`.

    comments: the comment lines above the first row, any of which can be the header.
    rows: the other rows that are not blank.
    width: the usual number of cells in a row of data.
    quantity_indices: the columns that mostly contain numbers or dates.
    """

    def __init__(
        self, dialect: Dialect, lines: Sequence[str], missing: MissingMarkers
    ) -> None:
        self.dialect = dialect
        self.lines = lines
        self._missing = missing
        self.comments: list[SampleRow] = []
        start = 0
        for line in lines:
            if line.strip() and not is_comment(line):
                break
            self.comments += self._split_rows(start, start + 1)
            start += 1
        self.rows = [
            row
            for row in self._split_rows(start, len(lines))
            if not is_comment(lines[row.offset])
        ]

        body = []
        for row in reversed(self.rows):
            if any(map(is_quantity, row.cells)):
                body.append(row)
            if len(body) == BODY_ROW_COUNT:
                break
        widths = Counter(len(row.cells) for row in body or self.rows)
        self.width = max(widths, key=lambda width: (widths[width], width), default=0)
        self.quantity_indices = [
            index
            for index in range(self.width)
            if self._has_mostly_quantities([row.get_cell(index) for row in body])
        ]

    def _split_rows(self, start: int, stop: int) -> list[SampleRow]:
        reader = self.dialect.create_reader(self.lines[start:stop], strict=False)
        rows = []
        offset = start
        try:
            for cells in reader:
                rows.append(SampleRow(cells, offset, start + reader.line_num))
                offset = start + reader.line_num
        except csv.Error:
            pass  # If this dialect is selected, CsvReader reports the error.
        return [row for row in rows if row.filled_count]

    def _has_mostly_quantities(self, cells: Sequence[str]) -> bool:
        quantity_count = sum(map(is_quantity, cells))
        return 0 < quantity_count >= sum(map(self.is_text, cells))

    def is_text(self, cell: str) -> bool:
        """Return whether `cell` is neither a quantity nor missing."""
        return not (is_quantity(cell) or self._missing.is_missing_quantity(cell))

    def get_quantity_fraction(self) -> float:
        """Return the fraction of columns that are quantities; 0 for a single column."""
        if self.width < 2:
            return 0.0
        return len(self.quantity_indices) / self.width

    def has_quantity(self, row: SampleRow) -> bool:
        """Return whether `row` has a quantity in a column of quantities."""
        return any(is_quantity(row.get_cell(i)) for i in self.quantity_indices)

    def is_data(self, row: SampleRow) -> bool:
        """Return whether the cells of `row` have the types of their columns."""
        if any(self.is_text(row.get_cell(i)) for i in self.quantity_indices):
            return False
        return self.has_quantity(row) and not self.has_numeric_names(row)

    def has_numeric_names(self, row: SampleRow) -> bool:
        """Return whether the quantities in `row` are names, unlike the cells below.

        They must be distinct: years or dates above other numbers, or the 0, 1, ... that
        pandas writes after an unnamed index.
        """
        indices = [i for i in self.quantity_indices if is_quantity(row.get_cell(i))]
        names = [row.cells[i] for i in indices]
        rows_below = [other for other in self.rows if other.offset > row.offset]
        if not names or len(set(names)) < len(names) or not rows_below:
            return False
        if row.cells == ["", *map(str, range(len(row.cells) - 1))]:
            return row is self.rows[0]
        if not all(map(_is_period, names)):
            return False
        if len(names) > 1 and all(map(str.isdecimal, names)):
            steps = {int(b) - int(a) for a, b in zip(names, names[1:])}
            if steps in ({1}, {-1}):
                return not all(_is_period(rows_below[0].get_cell(i)) for i in indices)
        return not any(
            _is_similar(other.get_cell(i), row.cells[i])
            for other in rows_below
            for i in indices
        )

    def is_units_row(self, row: SampleRow) -> bool:
        """Return whether `row`, just below the header, describes the columns."""
        cells = [row.get_cell(i) for i in self.quantity_indices]
        for cell in cells:
            has_letter = any(map(str.isalpha, cell))
            if is_quantity(cell) or (any(map(str.isdigit, cell)) and not has_letter):
                return False
        if len(cells) > 1 and all(cell in DASHES for cell in cells):
            return True
        if any(map(is_infinity, cells)) or self._has_recurring_level(row):
            return False
        unit_count = sum(map(self.is_text, cells))
        # One word beside a label is more likely an invalid value than a unit.
        has_label = row.filled_count > len(cells) - cells.count("")
        return unit_count > 1 or (unit_count == 1 and not has_label)

    def _has_recurring_level(self, row: SampleRow) -> bool:
        """Return whether a row of data repeats a label of `row` in the same column."""
        labels = {
            index: cell
            for index, cell in enumerate(row.cells)
            if index not in self.quantity_indices and self.is_text(cell)
        }
        return any(
            other.get_cell(index) == label and self.has_quantity(other)
            for index, label in labels.items()
            for other in self.rows
        )


def _is_period(cell: str) -> bool:
    if cell.replace(".", "").lstrip("-").isdigit() and cell.count(".") < 2:
        return len(cell) == 4 and cell.isdecimal() and int(cell) in NAME_YEARS
    return parse_date(cell) is not None


def _is_similar(cell: str, period: str) -> bool:
    """Return whether `cell` could be in one column of data with a year or a date."""
    if period.isdigit():
        return cell.isdigit() and len(cell) == len(period)
    return parse_date(cell) is not None
