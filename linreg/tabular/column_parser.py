"""Conversion of cells to values, once the type and format of the column are known."""

from __future__ import annotations

from itertools import compress

from .cell_groups import group_cells
from .date_syntax import DEFAULT_CENTURY_START, create_date_syntax
from .number_parser import find_decimal_mark, parse_number, parse_similar_numbers
from .text import collapse_whitespace

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection, Iterable, Mapping, Sequence
    from typing import Any

    from .blocks import Block
    from .levels import LevelIndex
    from .missing import MissingMarkers

    Value = float | str | None


class ColumnParser:
    """The parser of the column at `index`, in which `missing` marks missing values.

    `missing_count` is the number of these values.
    """

    def __init__(
        self, index: int, name: str, missing: MissingMarkers, missing_count: int
    ) -> None:
        self.index = index
        self.name = name
        self.missing_count = missing_count
        self._missing = missing

    def parse_cell(self, cell: str) -> Value:
        """Return the value of `cell`, or None if it is missing."""
        raise NotImplementedError

    def parse_block(self, block: Block) -> Sequence[Value]:
        """Return the values of this column in `block`."""
        cells = block.columns[self.index].split_cells()
        values_by_cell: dict[str, Value] = {}
        for group in group_cells(set(cells), self._missing):
            if len(group) == 1:
                values_by_cell[group[0]] = self.parse_cell(group[0])
            else:
                values_by_cell.update(zip(group, self._parse_group(group)))
        return [values_by_cell[cell] for cell in cells]

    def _parse_group(self, cells: list[str]) -> Sequence[Value]:
        """Return the values of a group of `group_cells` that has several cells."""
        raise NotImplementedError


class NumberParser(ColumnParser):
    """Parses numbers with `decimal_mark`. A cell that is not such a number is None.

    unit: "" if the cells have none.
    is_mark_known: whether the file or an option gives evidence of `decimal_mark`.
    is_mark_notable: whether the mark is a comma, or resolves ambiguous cells.
    """

    decimal_mark = "."
    unit = ""
    is_mark_known = False
    is_mark_notable = False

    def parse_cell(self, cell: str) -> float | None:
        number = parse_number(cell)
        if number is None or self._missing.is_missing(cell):
            return None
        value = number.values.get(self.decimal_mark)
        if value in self._missing.sentinels:
            return None
        return value

    def parse_block(self, block: Block) -> Sequence[float | None]:
        column = block.columns[self.index]
        has_same_mark = find_decimal_mark(column.text) in ("", self.decimal_mark)
        if column.numbers is not None and has_same_mark:
            return column.numbers
        return super().parse_block(block)  # type: ignore[return-value]

    def _parse_group(self, cells: list[str]) -> Sequence[float | None]:
        return parse_similar_numbers(cells, self.decimal_mark)


class DateParser(ColumnParser):
    """Parses dates to days since 1970-01-01. `order` is None if no cell requires it.

    Two-digit years are among the 100 years from `century_start`.
    """

    order: str | None = None
    century_start = DEFAULT_CENTURY_START

    def parse_cell(self, cell: str) -> float | None:
        if self._missing.is_missing_quantity(cell):
            return None
        return self._parse_group([cell])[0]

    def _parse_group(self, cells: list[str]) -> Sequence[float | None]:
        syntax = create_date_syntax(cells[0])
        if syntax is None:
            return [None] * len(cells)
        return syntax.parse_cells(cells, self.order or "dmy", self.century_start)


class CategoryParser(ColumnParser):
    """Parses text. Several of its results can be spellings of one level.

    `marker_levels` are missing markers that are levels in this column.
    """

    marker_levels: Collection[str] = ()

    def parse_cell(self, cell: str) -> str | None:
        text = collapse_whitespace(cell)
        if self._missing.is_missing(cell) and text not in self.marker_levels:
            return None
        return text

    def _parse_group(self, cells: list[str]) -> Sequence[str]:
        return list(map(collapse_whitespace, cells))


class CompleteRows:
    """The rows of `block` that have a value for each of `parsers`.

    `is_complete` has a flag for each row of the block. `line_numbers` and
    `incomplete_line_numbers` partition the block's line numbers.
    """

    def __init__(self, block: Block, parsers: Iterable[ColumnParser]) -> None:
        self._block = block
        self._nullable_columns = {
            parser: parser.parse_block(block)
            for parser in parsers
            if parser.missing_count > 0
        }
        self.is_complete = [True] * len(block.line_numbers)
        self.line_numbers = block.line_numbers
        self.incomplete_line_numbers: list[int] = []
        if self._nullable_columns:
            rows = zip(*self._nullable_columns.values())
            self.is_complete = [None not in row for row in rows]
            self.line_numbers = list(compress(block.line_numbers, self.is_complete))
            self.incomplete_line_numbers = [
                line
                for line, is_complete in zip(block.line_numbers, self.is_complete)
                if not is_complete
            ]

    def parse_column(self, parser: ColumnParser) -> Sequence[Any]:
        """Return a column of the complete rows: strings or numbers, by `parser`."""
        values = self._nullable_columns.get(parser) or parser.parse_block(self._block)
        if self.incomplete_line_numbers:
            return list(compress(values, self.is_complete))
        return values

    def parse_columns(
        self,
        parsers: Iterable[ColumnParser],
        level_indexes: Mapping[ColumnParser, LevelIndex],
    ) -> list[Sequence[Any]]:
        """Return the column of each parser, with spellings mapped to their levels."""
        columns = []
        for parser in parsers:
            values = self.parse_column(parser)
            if parser in level_indexes:
                values = level_indexes[parser].map_spellings(values)
            columns.append(values)
        return columns
