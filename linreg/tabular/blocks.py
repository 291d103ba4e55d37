"""Blocks of consecutive rows, stored by column."""

from __future__ import annotations

from .number_parser import parse_unformatted_numbers
from .shapes import CELL_SEPARATOR

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from .missing import MissingMarkers


class CellColumn:
    """The cells of one column in one block.

    `text` is the cells joined by CELL_SEPARATOR. `numbers` is the result of
    `parse_unformatted_numbers`: None if a cell is text or a formatted number.
    `summary` is None unless each cell has a number. A column is never modified.
    """

    __slots__ = ("numbers", "summary", "text")

    def __init__(
        self,
        text: str,
        numbers: list[float | None] | None = None,
        summary: NumberSummary | None = None,
    ) -> None:
        self.text = text
        self.numbers = numbers
        self.summary = summary

    @classmethod
    def from_cells(cls, cells: Sequence[str], missing: MissingMarkers) -> CellColumn:
        """Return the column of `cells`, in which `missing` marks missing values."""
        text = CELL_SEPARATOR.join(cells)
        numbers = parse_unformatted_numbers(cells, text, missing)
        try:
            return cls(text, numbers, NumberSummary(numbers))  # type: ignore[arg-type]
        except TypeError:  # `numbers` or one of its values is None.
            return cls(text, numbers)

    def split_cells(self) -> list[str]:
        """Return the text of each cell."""
        return self.text.split(CELL_SEPARATOR)


class NumberSummary:
    """The `total`, the `minimum` and the `maximum` of one or more `values`."""

    __slots__ = ("maximum", "minimum", "total")

    def __init__(self, values: Sequence[float]) -> None:
        self.total = sum(values, 0.0)
        self.minimum = min(values)
        self.maximum = max(values)


class Block:
    """Consecutive rows: their `line_numbers` in the file, and their `columns`."""

    def __init__(self, line_numbers: list[int], columns: list[CellColumn]) -> None:
        self.line_numbers = line_numbers
        self.columns = columns

    def split_rows(self) -> dict[int, Sequence[str]]:
        """Return the cells of each row, by its line number."""
        columns = [column.split_cells() for column in self.columns]
        return dict(zip(self.line_numbers, zip(*columns)))
