"""The cells of a file, with a profile of each column, available for repeated passes."""

from __future__ import annotations

import os

from ..errors import ParameterError
from .blocks import Block, CellColumn
from .csv_reader import BLANK_LINE, CsvReader
from .footer import find_comment_lines, find_footer_lines
from .header import Header
from .input_format import InputFormat
from .profile import ColumnProfile
from .shapes import CELL_SEPARATOR
from .spool import BlockSpool
from .totals import find_total_lines

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import (
        Callable,
        Collection,
        Iterable,
        Iterator,
        Mapping,
        Sequence,
    )
    from typing import TextIO

    from .blocks import NumberSummary
    from .column_parser import NumberParser
    from .csv_reader import ShortRow

NO_LINE = 0  # The line number of a row that does not come from a file.
MAX_FOOTER_ROWS = 100
MAX_TOTAL_LEVELS = 8  # Spreadsheets nest groups this deeply.


class Table:
    """Untyped rows under a `header`. Use it as a context manager, to close its spool.

    `profiles` has a ColumnProfile for each column, and `row_count` counts the rows.
    `excluded_lines`, `excluded_rows` and `shortest_row` are those of CsvReader.
    """

    def __init__(self, header: Header, input_format: InputFormat) -> None:
        self.header = header
        self.input_format = input_format
        self.excluded_lines: dict[int, str] = {}
        self.excluded_rows: dict[int, Sequence[str]] = {}
        self.shortest_row: ShortRow | None = None
        self._clear_rows()

    def _clear_rows(self) -> None:
        self.profiles = [ColumnProfile(self.input_format) for _ in self.header.names]
        self.row_count = 0
        self._spool = BlockSpool()

    @classmethod
    def from_record(
        cls, record: Mapping[str, str], source: str, input_format: InputFormat
    ) -> Table:
        """Return a table of one row. `record` maps each column name to its cell."""
        table = cls(Header(source, list(record), separator=","), input_format)
        table.append_block([NO_LINE], [[cell] for cell in record.values()])
        return table

    def append_block(
        self, line_numbers: list[int], cells_by_column: Sequence[Sequence[str]]
    ) -> None:
        """Add the rows on `line_numbers`, given the cells of each column."""
        missing = self.input_format.missing
        columns = [CellColumn.from_cells(cells, missing) for cells in cells_by_column]
        self._store_block(Block(line_numbers, columns), cells_by_column)

    def _store_block(
        self, block: Block, cells_by_column: Iterable[Sequence[str]]
    ) -> None:
        for profile, column, cells in zip(
            self.profiles, block.columns, cells_by_column
        ):
            profile.add_cells(block.line_numbers, cells, column)
        self._spool.append_block(block)
        self.row_count += len(block.line_numbers)

    def get_block_lengths(self) -> Sequence[int]:
        """Return the number of rows in each block."""
        return self._spool.block_lengths

    def get_summary(self, index: int, parser: NumberParser) -> NumberSummary | None:
        """Return the summary of a column in the block at `index`, if one is stored."""
        return self._spool.get_summary(index, parser.index, parser.decimal_mark)

    def read_block(self, index: int) -> Block:
        """Return the block at `index`."""
        return self._spool.read_block(index)

    def read_blocks(self) -> Iterator[Block]:
        """Yield the rows in blocks, in file order."""
        return map(self.read_block, range(len(self.get_block_lengths())))

    def read_final_rows(self) -> dict[int, Sequence[str]]:
        """Return the last MAX_FOOTER_ROWS rows or more, by line number."""
        rows: dict[int, Sequence[str]] = {}
        for index in reversed(range(len(self.get_block_lengths()))):
            if len(rows) < MAX_FOOTER_ROWS:
                rows = {**self.read_block(index).split_rows(), **rows}
        return rows

    def remove_lines(self, lines: Collection[int], *, keep_empty: bool = False) -> None:
        """Remove the rows on `lines`, also from the profiles.

        With `keep_empty`, each is moved to `excluded_rows` and leaves an empty row.
        """
        lines = set(lines)
        if not lines:
            return
        old_spool = self._spool
        self._clear_rows()
        try:
            for index in range(len(old_spool.block_lengths)):
                block = old_spool.read_block(index)
                if lines.isdisjoint(block.line_numbers):
                    self._store_block(block, map(CellColumn.split_cells, block.columns))
                    continue
                rows = block.split_rows()
                for line in lines.intersection(rows):
                    if keep_empty:
                        self.excluded_rows.setdefault(line, rows[line])
                        rows[line] = [""] * len(self.profiles)
                    else:
                        del rows[line]
                if rows:
                    self.append_block(list(rows), list(zip(*rows.values())))
        finally:
            old_spool.close()

    def restore_excluded_rows(self, block: Block) -> Block:
        """Return `block` with the text of `excluded_rows` in place of empty rows."""
        if self.excluded_rows.keys().isdisjoint(block.line_numbers):
            return block
        rows = [self.excluded_rows.get(*item) for item in block.split_rows().items()]
        columns = [CellColumn(CELL_SEPARATOR.join(cells)) for cells in zip(*rows)]
        return Block(block.line_numbers, columns)

    def close(self) -> None:
        """Release the stored rows."""
        self._spool.close()

    def __enter__(self) -> Table:
        return self

    def __exit__(self, *exception_info: object) -> None:
        self.close()


def read_table(
    path: str | os.PathLike[str] | int,
    required_names: Sequence[str] = (),
    *,
    source: str | None = None,
    input_format: InputFormat | None = None,
    for_prediction: bool = False,
    on_progress: Callable[[int, float | None], None] | None = None,
) -> Table:
    """Read a file in one pass, and return it as a Table.

    path: the file's path, or a file descriptor, which is left open.
    required_names: the column names that identify the header row.
    source: the file's name in error messages; by default `path`.
    input_format: the options that override inferences.
    for_prediction: retain a row for each row of the file, even if it is not data.
    on_progress: called after each block with the number of rows read and the fraction
        of the file read, which is None for a pipe.

    Raises TableError if the file is malformed or lacks a required column,
    ParameterError if the encoding is unknown, and OSError if the file is unreadable.
    """
    input_format = input_format or InputFormat()
    with _open_text_file(path, input_format.encoding) as file:
        reader = CsvReader(
            file,
            source or str(path),
            required_names,
            input_format,
            for_prediction=for_prediction,
        )
        for name in required_names:
            reader.header.find_column(name)
        table = Table(reader.header, input_format)
        table.excluded_lines = reader.excluded_lines
        try:
            for line_numbers, columns in reader.read_column_blocks():
                table.append_block(line_numbers, columns)
                if on_progress is not None:
                    on_progress(table.row_count, _get_fraction_read(file))
            if for_prediction:
                table.excluded_rows.update(reader.excluded_rows)
                _remove_final_blank_lines(table)
            else:
                table.shortest_row = reader.shortest_row
                _exclude_comments_and_totals(table)
        except BaseException:
            table.close()
            raise
    return table


def _exclude_comments_and_totals(table: Table) -> None:
    """Exclude final comments, a labeled footer, and then each level of sums."""
    final_rows = table.read_final_rows()
    if comment_lines := find_comment_lines(final_rows):
        _exclude_lines(table, comment_lines, "comment")
        final_rows = table.read_final_rows()
    mode = table.input_format.totals
    if mode == "keep":
        return
    _exclude_lines(table, find_footer_lines(final_rows), "footer row")
    for _ in range(MAX_TOTAL_LEVELS):
        lines = find_total_lines(table, accept_ambiguous=mode == "drop")
        if not lines:
            break
        _exclude_lines(table, lines, "total")


def _exclude_lines(table: Table, lines: Sequence[int], role: str) -> None:
    table.remove_lines(lines)
    table.excluded_lines.update(dict.fromkeys(lines, role))
    table.excluded_lines = dict(sorted(table.excluded_lines.items()))


def _remove_final_blank_lines(table: Table) -> None:
    lines = []
    for line in reversed(table.read_final_rows()):
        if table.excluded_lines.get(line) != BLANK_LINE:
            break
        lines.append(line)
    table.remove_lines(lines)


def _open_text_file(path: str | os.PathLike[str] | int, encoding: str) -> TextIO:
    is_descriptor = isinstance(path, int)
    try:
        return open(path, encoding=encoding, newline="", closefd=not is_descriptor)
    except LookupError:
        reason = f"must be a text encoding such as cp1252 or utf-16, got {encoding!r}"
        raise ParameterError("encoding", reason) from None


def _get_fraction_read(file: TextIO) -> float | None:
    size = os.fstat(file.fileno()).st_size
    if size == 0 or not file.seekable():
        return None
    return min(file.buffer.tell() / size, 1.0)
