"""The pass that counts the complete rows, and collects levels and ranges."""

from __future__ import annotations

from collections import Counter

from .column_parser import CategoryParser, CompleteRows, DateParser, NumberParser
from .errors import TableError
from .levels import LevelIndex
from .profile import MAX_LEVELS
from .text import collapse_whitespace, quote_cell

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

    from .column_parser import ColumnParser
    from .header import Header
    from .table import Table

MAX_LISTED_LINES = 8
MAX_LISTED_LABELS = 4


class ColumnScan:
    """The levels and the ranges of the columns of `parsers`.

    scanned_parsers: those of categories and dates, and of numbers if `measure_numbers`.
    spelling_counts: for each category, the count of each spelling.
    value_ranges: for each other scanned column, its minimum and maximum.
    """

    def __init__(
        self, parsers: Sequence[ColumnParser], *, measure_numbers: bool
    ) -> None:
        self.scanned_parsers = [
            parser
            for parser in parsers
            if measure_numbers or isinstance(parser, (CategoryParser, DateParser))
        ]
        self.spelling_counts: dict[ColumnParser, Counter[str]] = {
            parser: Counter()
            for parser in parsers
            if isinstance(parser, CategoryParser)
        }
        self.value_ranges: dict[ColumnParser, tuple[float, float]] = {}

    def add_values(self, parser: ColumnParser, values: Sequence[Any]) -> None:
        """Add `values` of the column of `parser`, none of which is missing."""
        if parser in self.spelling_counts:
            self.spelling_counts[parser].update(values)
        elif values:
            extremes = [min(values), max(values), *self.value_ranges.get(parser, ())]
            self.value_ranges[parser] = (float(min(extremes)), float(max(extremes)))

    def create_level_indexes(self, match_case: bool) -> dict[ColumnParser, LevelIndex]:
        """Return the levels of each category."""
        return {
            parser: LevelIndex.from_spellings(counts, match_case=match_case)
            for parser, counts in self.spelling_counts.items()
        }


class RowScan(ColumnScan):
    """A ColumnScan of the rows of `table` that have a value for each of `parsers`.

    `target` and `weights` are among `parsers`; `weights` can be None.

    incomplete_row_count: the number of rows with a missing value.
    incomplete_lines: the first of their line numbers; one more than a note lists.

    Raises TableError for a negative weight, or for too many levels.
    """

    def __init__(
        self,
        table: Table,
        parsers: Sequence[ColumnParser],
        target: ColumnParser,
        weights: ColumnParser | None,
        max_target_levels: int,
        *,
        measure_numbers: bool,
    ) -> None:
        super().__init__(parsers, measure_numbers=measure_numbers)
        self._header = table.header
        self._match_case = table.input_format.match_case
        self.parsers = parsers
        self.incomplete_row_count = 0
        self.incomplete_lines: list[int] = []
        has_missing_values = any(parser.missing_count for parser in parsers)
        if not has_missing_values:
            self.scanned_parsers = [
                parser
                for parser in self.scanned_parsers
                if not self._add_summaries(table, parser)
            ]
            self._check_level_counts(target, max_target_levels)
        if not (has_missing_values or self.scanned_parsers or weights):
            return

        for block in table.read_blocks():
            rows = CompleteRows(block, parsers)
            self.incomplete_row_count += len(rows.incomplete_line_numbers)
            self.incomplete_lines += rows.incomplete_line_numbers
            del self.incomplete_lines[MAX_LISTED_LINES + 1 :]
            for parser in self.scanned_parsers:
                self.add_values(parser, rows.parse_column(parser))
            self._check_level_counts(target, max_target_levels)
            if weights is not None:
                check_weights(table.header, weights, rows)

    def _add_summaries(self, table: Table, parser: ColumnParser) -> bool:
        """Add a complete column without a pass, and return whether that is possible."""
        profile = table.profiles[parser.index]
        if isinstance(parser, CategoryParser) and profile.has_complete_sample():
            for cell, count in profile.sampled_cells.items():
                self.spelling_counts[parser][collapse_whitespace(cell)] += count
            return True
        if not isinstance(parser, NumberParser):
            return False
        for index in range(len(table.get_block_lengths())):
            summary = table.get_summary(index, parser)
            if summary is None:
                return False
            self.add_values(parser, [summary.minimum, summary.maximum])
        return True

    def _check_level_counts(self, target: ColumnParser, max_target_levels: int) -> None:
        for parser in self.spelling_counts:
            if parser is target:
                self._check_target_levels(parser, max_target_levels)
            else:
                self._check_feature_levels(parser)

    def _check_feature_levels(self, parser: ColumnParser) -> None:
        if len(self.spelling_counts[parser]) > MAX_LEVELS:
            reason = f"the column exceeds the limit of {MAX_LEVELS} levels"
            raise TableError(self._header.get_position(parser.index), reason)

    def _check_target_levels(self, parser: ColumnParser, max_level_count: int) -> None:
        counts = self.spelling_counts[parser]
        level_index = LevelIndex.from_spellings(counts, match_case=self._match_case)
        if len(level_index.levels) <= max_level_count:
            return
        most_common = counts.most_common(MAX_LISTED_LABELS)
        labels = ", ".join(quote_cell(label) for label, _ in most_common)
        raise TableError(
            self._header.get_position(parser.index),
            f"the target has more than {max_level_count} labels ({labels})",
            "max_target_levels",
        )


def check_weights(header: Header, parser: ColumnParser, rows: CompleteRows) -> None:
    """Raise TableError if the column of `parser` is negative in one of `rows`."""
    for line, weight in zip(rows.line_numbers, rows.parse_column(parser)):
        if weight < 0:
            position = header.get_position(parser.index, line)
            raise TableError(position, f"a weight must be >= 0, got {weight}")
