"""The numeric columns of a table with random access, for the search for totals."""

from __future__ import annotations

from bisect import bisect_right
from functools import lru_cache, partial
from itertools import accumulate

from .blocks import NumberSummary
from .type_resolver import ColumnTypeResolver

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator, Sequence

    from .blocks import Block
    from .table import Table

FIRST_SEGMENT_LENGTH = 8  # Each further segment is twice as long, up to a block.
CACHED_BLOCK_COUNT = 2
CACHED_SEGMENT_COUNT = 32  # More than one search has that are not whole blocks.


class Segment:
    """Rows from the index `start`: each column's sum and largest magnitude."""

    def __init__(
        self,
        start: int,
        summary: tuple[list[float], list[float]],
        read_columns: Callable[[], list[Sequence[float]]],
    ) -> None:
        self.start = start
        self.sums, self.max_magnitudes = summary
        self.read_columns = read_columns


class _LoadedBlock:
    def __init__(self, block: Block, columns: list[Sequence[float]]) -> None:
        self.block = block
        self.columns = columns
        self.labels: list[list[str]] | None = None


class NumericRows:
    """The `row_count` rows of the `column_count` numeric columns of `table`.

    A cell that is not a number is 0.
    """

    def __init__(self, table: Table) -> None:
        resolver = ColumnTypeResolver(table)
        self._table = table
        self._parsers = [
            resolver.create_lenient_parser(index)
            for index, kind in enumerate(resolver.kinds)
            if kind == "number"
        ]
        self._label_indices = [
            index for index, profile in enumerate(table.profiles) if profile.first_text
        ]
        self.column_count = len(self._parsers)
        self.row_count = table.row_count
        self._is_reversed = False
        self._block_starts = list(accumulate(table.get_block_lengths(), initial=0))
        self._summaries: dict[int, tuple[list[float], list[float]]] = {}
        self._load_block = lru_cache(CACHED_BLOCK_COUNT)(self._read_block)
        self._get_rows_summary = lru_cache(CACHED_SEGMENT_COUNT)(self._summarize_rows)

    def create_reversed_view(self) -> NumericRows:
        """Return a view in which index 0 is the last row."""
        view = object.__new__(NumericRows)  # `copy` is slow to import.
        vars(view).update(vars(self), _is_reversed=True)
        view._get_rows_summary = lru_cache(CACHED_SEGMENT_COUNT)(view._summarize_rows)
        return view

    def _read_block(self, block_index: int) -> _LoadedBlock:
        block = self._table.read_block(block_index)
        columns: list[Sequence[float]] = []
        for parser in self._parsers:
            values = parser.parse_block(block)
            if parser.missing_count:
                values = [value or 0 for value in values]
            columns.append(values)  # type: ignore[arg-type]
        return _LoadedBlock(block, columns)

    def _locate_row(self, index: int) -> tuple[int, int]:
        """Return the index of the row's block, and the row's offset in file order."""
        if self._is_reversed:
            index = self.row_count - 1 - index
        block_index = bisect_right(self._block_starts, index) - 1
        return block_index, index - self._block_starts[block_index]

    def _get_block_bounds(self, block_index: int) -> tuple[int, int]:
        start, stop = self._block_starts[block_index : block_index + 2]
        if self._is_reversed:
            return self.row_count - stop, self.row_count - start
        return start, stop

    def read_columns(self, start: int, stop: int) -> list[Sequence[float]]:
        """Return the columns of the rows from `start` up to `stop`."""
        columns: list[list[float]] = [[] for _ in self._parsers]
        while start < stop:
            block_index, offset = self._locate_row(start)
            count = min(stop, self._get_block_bounds(block_index)[1]) - start
            for column, values in zip(columns, self._load_block(block_index).columns):
                if self._is_reversed:
                    column += reversed(values[offset + 1 - count : offset + 1])
                else:
                    column += values[offset : offset + count]
            start += count
        return list(columns)

    def read_labels(self, index: int) -> tuple[int, list[str]]:
        """Return the line number of a row, and its cells in columns that have text."""
        block_index, offset = self._locate_row(index)
        loaded = self._load_block(block_index)
        if loaded.labels is None:
            columns = loaded.block.columns
            loaded.labels = [columns[j].split_cells() for j in self._label_indices]
        line = loaded.block.line_numbers[offset]
        return line, [cells[offset] for cells in loaded.labels]

    def read_segments(self, start: int, skipped_count: int) -> Iterator[Segment]:
        """Yield the rows from `start + skipped_count` in segments of increasing length.

        Their ends do not depend on `skipped_count`, so that summaries can be reused.
        """
        length = FIRST_SEGMENT_LENGTH
        end = start + length
        start += skipped_count
        while start < self.row_count:
            block_index, _ = self._locate_row(start)
            block_start, block_stop = self._get_block_bounds(block_index)
            stop = min(end, block_stop)
            if (start, stop) == (block_start, block_stop):
                summary = self._summarize_block(block_index)
            else:
                summary = self._get_rows_summary(start, stop)
            yield Segment(start, summary, partial(self.read_columns, start, stop))
            start = stop
            length = min(2 * length, self.row_count)
            end = start + length

    def _summarize_rows(self, start: int, stop: int) -> tuple[list[float], list[float]]:
        columns = self.read_columns(start, stop)
        return _split_summaries(list(map(NumberSummary, columns)))

    def _summarize_block(self, block_index: int) -> tuple[list[float], list[float]]:
        if block_index not in self._summaries:
            summaries = [
                self._table.get_summary(block_index, parser)
                or NumberSummary(self._load_block(block_index).columns[j])
                for j, parser in enumerate(self._parsers)
            ]
            self._summaries[block_index] = _split_summaries(summaries)
        return self._summaries[block_index]


def _split_summaries(
    summaries: Sequence[NumberSummary],
) -> tuple[list[float], list[float]]:
    max_magnitudes = [max(summary.maximum, -summary.minimum) for summary in summaries]
    return [summary.total for summary in summaries], max_magnitudes
