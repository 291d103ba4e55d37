"""Reading of a file as a header and blocks of rows, without the other lines."""

from __future__ import annotations

import csv
from collections import deque
from itertools import chain, islice

from ..data import MAX_FEATURES
from .dialect import COMMENT_INITIALS, MAX_CELL_LENGTH, SPACE, is_comment
from .errors import Position, TableError
from .footer import find_lone_phrase
from .header import Header
from .layout_detection import detect_layout
from .lines import read_lines
from .sample import is_quantity

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence
    from typing import NoReturn, TextIO

    from .input_format import InputFormat
    from .layout import Layout

BLOCK_ROW_COUNT = 2048
LAYOUT_LINE_COUNT = 200  # The lines from which the layout is detected.
MAX_HEADER_COMMENTS = 20  # The final lines of a preamble, which can be a header.
BLANK_LINE = "blank line"


class ShortRow:
    """A row with fewer cells than the header: its `cell_count` and its `line`."""

    def __init__(self, cell_count: int, line: int) -> None:
        self.cell_count = cell_count
        self.line = line


class CsvReader:
    """A single pass over `file`, which error messages call `source`.

    `required_names` identify the header row. The constructor reads `header`. The
    following are complete when `read_column_blocks` is exhausted:

    excluded_lines: by line number, what each line below the header is, if not data.
    shortest_row: the first of the shortest rows that were padded, or None.
    excluded_rows: if `for_prediction`, the cells of the excluded lines. Each is then
        replaced by an empty row, so that the output has a row for each input row.
    """

    def __init__(
        self,
        file: TextIO,
        source: str,
        required_names: Sequence[str],
        input_format: InputFormat,
        *,
        for_prediction: bool = False,
    ) -> None:
        self.excluded_lines: dict[int, str] = {}
        self.excluded_rows: dict[int, list[str]] = {}
        self.shortest_row: ShortRow | None = None
        self._source = source
        self._for_prediction = for_prediction
        self._lines = read_lines(file, source)
        self._line_count = sum(
            1 for _ in islice(self._lines, input_format.skip_rows or 0)
        )

        sample_lines = self._read_sample()
        layout = detect_layout(sample_lines, required_names, input_format)
        if layout is None:
            self._raise_empty_error(sample_lines, input_format)
        self._dialect = layout.sample.dialect
        self._quantity_indices = layout.sample.quantity_indices
        self.header = self._create_header(layout, input_format)
        self._width = len(self.header.names)
        self._header_cells = layout.first_row.cells if layout.names else None
        self._units_lines = [self._line_count + 1 + i for i in layout.units_offsets]
        self._lines = chain(sample_lines[layout.data_offset :], self._lines)
        self._line_count += layout.data_offset

    def _read_sample(self) -> list[str]:
        """Skip all but the end of a comment preamble, and return the next lines."""
        comments: deque[str] = deque(maxlen=MAX_HEADER_COMMENTS)
        for line in self._lines:
            if line.strip() and not is_comment(line):
                return [*comments, line, *islice(self._lines, LAYOUT_LINE_COUNT)]
            if len(comments) == MAX_HEADER_COMMENTS:
                self._line_count += 1
            comments.append(line)
        return list(comments)

    def _raise_empty_error(
        self, lines: list[str], input_format: InputFormat
    ) -> NoReturn:
        position = Position(self._source)
        if any(len(line) > MAX_CELL_LENGTH for line in lines):
            reason = f"a cell exceeds the limit of {MAX_CELL_LENGTH} characters"
            raise TableError(position, reason)
        if input_format.skip_rows and self._line_count:
            raise TableError(position, "no row follows the skipped lines", "skip_rows")
        raise TableError(position, "the file is empty")

    def _create_header(self, layout: Layout, input_format: InputFormat) -> Header:
        line = self._line_count + layout.first_row.offset + 1
        position = Position(self._source, line)
        names = layout.names
        if names is None:
            if input_format.header is not False:
                reason = "the first row is data, and not a header"
                raise TableError(position, reason, "header")
            names = [str(index + 1) for index in range(layout.sample.width)]
        if len(names) > MAX_FEATURES:
            reason = f"the header has too many columns; the limit is {MAX_FEATURES}"
            raise TableError(position, reason)
        separator = layout.sample.dialect.separator
        return Header(
            self._source,
            names,
            separator,
            line,
            has_row_names=layout.has_row_names,
            is_comment=layout.is_comment,
        )

    def read_column_blocks(self) -> Iterator[tuple[list[int], Sequence[Sequence[str]]]]:
        """Yield (line numbers, columns) for each block, with a column for each name.

        Raises TableError if the file is not valid text or CSV, or a row is too wide.
        """
        lines = list(islice(self._lines, BLOCK_ROW_COUNT))
        while lines:
            columns = self._dialect.split_columns(lines, self._width)
            if columns is not None and self._are_regular(columns, lines):
                first_line = self._line_count + 1
                self._line_count += len(lines)
                yield list(range(first_line, self._line_count + 1)), columns
            elif rows := self._read_rows(lines):
                yield list(rows), list(zip(*rows.values()))
            lines = list(islice(self._lines, BLOCK_ROW_COUNT))

    def _are_regular(self, columns: Sequence[Sequence[str]], lines: list[str]) -> bool:
        """Return whether a quick test shows that all rows of `columns` are data."""
        if self._units_lines and self._units_lines[-1] > self._line_count:
            return False
        if any(is_comment(line) for line in lines if line[0] in COMMENT_INITIALS):
            return False
        if self._header_cells and self._header_cells[0] in map(str.strip, columns[0]):
            return False
        # A comment occupies one cell, so it leaves the second named column empty.
        probe_cells = columns[self.header.probe_index]
        if all(map(str.strip, probe_cells)):
            return True
        return all(
            any(is_quantity(cells[index].strip()) for cells in columns)
            for index, cell in enumerate(probe_cells)
            if not cell.strip()
        )

    def _read_rows(self, lines: list[str]) -> dict[int, list[str]]:
        """Return the rows that start in `lines`, by the number of their last line."""
        reader = self._dialect.create_reader(lines, self._lines, strict=True)
        line_offset = self._line_count
        rows = {}
        try:
            for row in reader:
                first_line = lines[self._line_count - line_offset]
                self._line_count = line_offset + reader.line_num
                if self._is_regular(row, first_line):
                    rows[self._line_count] = row
                elif cells := self._read_irregular_row(row, first_line):
                    rows[self._line_count] = cells
                if reader.line_num >= len(lines):
                    break
        except csv.Error as error:
            position = Position(self._source, self._line_count + 1)
            reason = f"{error}; check for an unclosed quote"
            raise TableError(position, reason) from None
        return rows

    def _is_regular(self, row: list[str], line: str) -> bool:
        return (
            len(row) == self._width
            and row[self.header.probe_index].strip() != ""
            and (not self._header_cells or row[0].strip() != self._header_cells[0])
            and line[0] not in COMMENT_INITIALS
            and self._line_count not in self._units_lines
        )

    def _read_irregular_row(self, row: list[str], line: str) -> list[str] | None:
        """Return `row` with the header's width, or None if the table omits it."""
        cells = [cell.strip() for cell in row]
        empty_row = [""] * self._width
        if not any(cells):
            # An empty line is a row only within a table of one column.
            is_row = len(row) > 1 or line.strip() != ""
            if self._for_prediction and self._width == 1 and not is_row:
                self.excluded_lines[self._line_count] = BLANK_LINE
                return empty_row
            return empty_row if self._for_prediction and is_row else None

        role = self._classify_row(cells, line)
        if role is None:
            return self._normalize_row_width(row)
        self.excluded_lines[self._line_count] = role
        if not self._for_prediction:
            return None
        if len(row) > self._width:
            row = [line.strip()]
        self.excluded_rows[self._line_count] = row + empty_row[len(row) :]
        return empty_row

    def _classify_row(self, cells: list[str], line: str) -> str | None:
        """Return what a row is, or None if it is data."""
        if cells == self._header_cells:  # Concatenated files repeat the header.
            return "repeated header"
        if self._line_count in self._units_lines:
            return "units row"
        has_quantity = any(map(is_quantity, cells))
        is_spaced = self._dialect.separator == SPACE
        if is_comment(line) and (len(cells) != self._width or is_spaced):
            return "comment"
        if self._width > 1 and not has_quantity:
            if len(cells) == 1 or (is_spaced and len(cells) != self._width):
                return "comment"
            if line.startswith("# "):
                return "comment"
            # In a column of text, such a cell can be the label of an incomplete row.
            is_invalid_value = find_lone_phrase(cells) in self._quantity_indices
            if is_invalid_value and not self._for_prediction:
                return "comment"
        if len(cells) < self._width and self._is_truncated(cells, line):
            return "truncated row"
        return None

    def _is_truncated(self, cells: list[str], line: str) -> bool:
        """Return whether a short row ends the file, and is shorter than all others."""
        if line.endswith(("\n", "\r")) or line.count('"') % 2:
            return False
        return self.shortest_row is None or len(cells) < self.shortest_row.cell_count

    def _normalize_row_width(self, row: list[str]) -> list[str]:
        """Return `row` with empty cells added or removed at its end."""
        cell_count = len(row)
        # Between spaces, an absent cell can be in any column.
        is_shifted = cell_count < self._width and self._dialect.separator == SPACE
        if is_shifted or "".join(row[self._width :]).strip():
            raise self.header.create_width_error(cell_count, self._line_count)
        if cell_count >= self._width:
            return row[: self._width]
        if self.shortest_row is None or cell_count < self.shortest_row.cell_count:
            self.shortest_row = ShortRow(cell_count, self._line_count)
        return row + [""] * (self._width - cell_count)
