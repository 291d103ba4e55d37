"""Statistics about the cells of one column, accumulated in bounded memory."""

from __future__ import annotations

import re
from collections import Counter

from .cell import Cell, select_first_cell
from .cell_groups import group_cells
from .date_profile import DateProfile
from .levels import is_case_significant
from .missing import DASHES
from .number_parser import (
    DECIMAL_MARKS,
    find_decimal_mark,
    find_decisive_mark,
    parse_number,
)
from .shapes import CELL_SEPARATOR
from .text import collapse_whitespace, normalize_level

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Mapping, Sequence

    from .blocks import CellColumn
    from .input_format import InputFormat

MAX_LEVELS = 500
# Twice MAX_LEVELS allows for several spellings of each level.
MAX_SAMPLED_CELLS = 2 * MAX_LEVELS
# Further distinct "units" are words that follow numbers, as in street addresses.
MAX_UNITS = 50


class ColumnProfile:
    """The evidence from which the type and the format of a column are resolved.

    missing_count, null_word_count, date_count: the number of cells of each type.
    missing_cells, null_word_cells: the count of each distinct cell of the type.
    ambiguous_sentinels: by decimal mark, the count of each cell that is a missing
        marker only with this mark.
    unit_counts: the number of numeric cells by unit, with "" for no unit.
    first_text, first_dash, first_by_unit: the first cell of each type.
    first_decisive: by decimal mark, the first number that only this mark can parse.
    first_ambiguous: the first number whose value depends on the decimal mark, by the
        mark that it contains.
    dates: the DateProfile.
    sampled_cells: the count of each distinct cell. Counting stops after the block that
        exceeds MAX_SAMPLED_CELLS.
    """

    def __init__(self, input_format: InputFormat) -> None:
        self._missing = input_format.missing
        self._match_case = input_format.match_case
        self._has_leading_zero = False
        self.missing_count = 0
        self.null_word_count = 0
        self.date_count = 0
        self.missing_cells: Counter[str] = Counter()
        self.null_word_cells: Counter[str] = Counter()
        self.ambiguous_sentinels = {mark: Counter[str]() for mark in DECIMAL_MARKS}
        self.unit_counts: Counter[str] = Counter()
        self.first_text: Cell | None = None
        self.first_dash: Cell | None = None
        self.first_by_unit: dict[str, Cell] = {}
        self.first_decisive: dict[str, Cell] = {}
        self.first_ambiguous: dict[str, Cell] = {}
        self.dates = DateProfile()
        self.sampled_cells: Counter[str] = Counter()

    def add_cells(
        self, line_numbers: Sequence[int], cells: Sequence[str], column: CellColumn
    ) -> None:
        """Add the `cells` of one block, of which `column` is the stored form."""
        if self.has_complete_sample():
            self.sampled_cells.update(cells)
        elif not self._has_leading_zero and _has_uniform_length(cells, column.text):
            self._has_leading_zero = _has_leading_zero(min(cells))
        if column.numbers is not None:
            missing_count = 0 if column.summary else column.numbers.count(None)
            self._add_unformatted_numbers(
                line_numbers, cells, column.numbers, missing_count
            )
            self._add_decimal_mark(line_numbers, cells, column.text)
            return
        first_lines = dict(zip(reversed(cells), reversed(line_numbers)))
        counts = Counter(cells)
        groups = group_cells(counts, self._missing)
        groups.sort(key=lambda group: first_lines[group[0]])
        for group in groups:
            self._add_group(group, first_lines, counts)

    def _add_unformatted_numbers(
        self,
        line_numbers: Sequence[int],
        cells: Sequence[str],
        numbers: list[float | None],
        missing_count: int,
    ) -> None:
        if missing_count:
            self.missing_count += missing_count
            pairs = zip(cells, numbers)
            self.missing_cells.update(cell.strip() for cell, x in pairs if x is None)
        if missing_count == len(numbers):
            return
        self.unit_counts[""] += len(numbers) - missing_count
        index = next(i for i, number in enumerate(numbers) if number is not None)
        self.first_by_unit.setdefault("", Cell(line_numbers[index], cells[index]))

    def _add_decimal_mark(
        self, line_numbers: Sequence[int], cells: Sequence[str], text: str
    ) -> None:
        decimal_mark = find_decimal_mark(text)
        if not decimal_mark or decimal_mark in self.first_decisive:
            return
        first_cells = self.first_decisive
        offset = find_decisive_mark(text, decimal_mark)
        if offset is None:
            first_cells = self.first_ambiguous
            offset = text.index(decimal_mark)
        index = text.count(CELL_SEPARATOR, 0, offset)
        first_cells.setdefault(decimal_mark, Cell(line_numbers[index], cells[index]))

    def _add_group(
        self, cells: list[str], lines: Mapping[str, int], counts: Mapping[str, int]
    ) -> None:
        """Add a group of `group_cells`, given each cell's first line and its count."""
        text = cells[0]
        count = sum(map(counts.__getitem__, cells))
        if self._missing.is_missing(text):
            self.missing_count += count
            self.missing_cells[collapse_whitespace(text)] += count
            return
        has_digit = re.search(r"\d", text) is not None
        if not has_digit and self._missing.is_null_word(text):
            self.null_word_count += count
            self.null_word_cells[text.strip()] += count
        elif (has_digit or "-" in text or "–" in text) and (
            number := parse_number(text)
        ):
            self._add_unit(number.unit, text, lines, count)
            self._add_number_format(number.values, text, lines[text])
            for decimal_mark, value in number.values.items():
                if value in self._missing.sentinels:
                    self.ambiguous_sentinels[decimal_mark][text.strip()] += count
            if not has_digit and self.first_dash is None:
                self.first_dash = Cell(lines[text], text)
        else:
            text_cells = self.dates.add_group(cells, lines) if has_digit else cells
            self.date_count += count - sum(map(counts.__getitem__, text_cells))
            if text_cells:
                self._add_text(text_cells[0], lines)

    def _add_text(self, text: str, lines: Mapping[str, int]) -> None:
        self.first_text = select_first_cell(self.first_text, text, lines)

    def _add_unit(
        self, unit: str, text: str, lines: Mapping[str, int], count: int
    ) -> None:
        if unit not in self.first_by_unit:
            if unit and len(self.first_by_unit) >= MAX_UNITS:
                self._add_text(text, lines)
                return
            self.first_by_unit[unit] = Cell(lines[text], text)
        self.unit_counts[unit] += count

    def _add_number_format(
        self, values: dict[str, float], text: str, line: int
    ) -> None:
        if len(values) == 1:
            self.first_decisive.setdefault(next(iter(values)), Cell(line, text))
        elif len(set(values.values())) > 1:
            self.first_ambiguous.setdefault(
                "," if "," in text else ".", Cell(line, text)
            )

    def has_complete_sample(self) -> bool:
        """Return whether `sampled_cells` counts every cell of the column."""
        return len(self.sampled_cells) <= MAX_SAMPLED_CELLS

    def get_sampled_values(self) -> set[str]:
        """Return the sampled cells that are not missing, with whitespace collapsed."""
        cells = set(map(collapse_whitespace, self.sampled_cells))
        return cells.difference(self.missing_cells)

    def get_sampled_integers(self) -> list[float] | None:
        """Return the sampled numbers if each can be an integer; otherwise None."""
        integers = []
        for number in filter(None, map(parse_number, self.get_sampled_values())):
            values = [value for value in number.values.values() if value % 1 == 0]
            if not values:
                return None
            integers.append(values[0])
        return integers

    def count_levels(self) -> int:
        """Return the number of levels among the sampled cells."""
        values = self.get_sampled_values()
        if self._match_case or is_case_significant(values):
            return len(values)
        return len(set(map(normalize_level, values)))

    def find_dash_levels(self) -> list[str]:
        """Return the dashes that are levels: those opposed to a plus sign."""
        dashes = DASHES.intersection(self.missing_cells)
        if not dashes or self._missing.custom_markers is not None:
            return []
        has_plus = any(set(value) == {"+"} for value in self.get_sampled_values())
        return sorted(dashes) if has_plus else []

    def count_missing(self, marker_levels: Iterable[str]) -> int:
        """Return the number of missing cells, if `marker_levels` are not missing."""
        level_count = sum(self.missing_cells[level] for level in marker_levels)
        return self.missing_count - level_count

    def has_codes(self) -> bool:
        """Return whether the cells are digits with significant leading zeros.

        The cells must have one length, or most of them must start with 0.
        """
        if self.first_text or self.first_decisive or self.first_ambiguous:
            return False
        padded_count = sum(map(_has_leading_zero, self.sampled_cells))
        if not (padded_count or self._has_leading_zero):
            return False
        values = self.get_sampled_values()
        if not all(map(str.isdigit, values)):
            return False
        return len(set(map(len, values))) == 1 or 2 * padded_count > len(values)


def _has_leading_zero(cell: str) -> bool:
    text = cell.lstrip()
    return text.startswith("0") and text[1:2].isdigit()


def _has_uniform_length(cells: Sequence[str], text: str) -> bool:
    """Return whether `text` is as long as `cells` of equal length, with no point."""
    return len(text) + 1 == len(cells) * (len(cells[0]) + 1) and "." not in text
