"""One hypothesis of where a table starts, and the evidence for it."""

from __future__ import annotations

from .dialect import SPACE, is_comment
from .text import normalize_name

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .sample import Sample, SampleRow

LOOKAHEAD_ROW_COUNT = 5  # The rows below a candidate that are compared with it.
MAX_UNITS_ROWS = 2


class Layout:
    """The hypothesis that `first_row` of `sample` is the header, or else is data.

    names: the cells of the header, or None if `first_row` is data.
    has_row_names: whether `names` starts with an added "", for a column of row labels.
    is_comment: whether a comment's prefix was removed from `names`.
    data_offset: the offset of the first line below the header.
    units_offsets: the offsets of the lines that describe the columns.
    is_conclusive: whether it has all `required_keys`, and fits the rows below.
    sort_key: the evidence, in decreasing order of importance.
    """

    def __init__(
        self,
        sample: Sample,
        first_row: SampleRow,
        required_keys: set[str],
        row_names: bool | None,
        *,
        is_header: bool,
    ) -> None:
        self.sample = sample
        self.first_row = first_row
        self.names: list[str] | None = None
        self.has_row_names = False
        self.is_comment = False
        self.data_offset = first_row.offset
        self.units_offsets: list[int] = []
        self.is_conclusive = False
        self.has_required_names = False
        self._rows_below = [row for row in sample.rows if row.offset > first_row.offset]
        self.sort_key: tuple[float, ...] = ()
        if is_header:
            self.data_offset = first_row.end_offset
            names = self._read_names(row_names)
            if names[:1] == [""] and self._has_index_name():
                index_row = self._rows_below.pop(0)
                names[0] = index_row.cells[0]
                self.data_offset = index_row.end_offset
            self._weigh_header(names, required_keys)

    def _has_index_name(self) -> bool:
        """Return whether the next line names the first column, as pandas aligns it."""
        if self.sample.dialect.separator != SPACE or not self._rows_below:
            return False
        row = self._rows_below[0]
        is_lone_word = row.filled_count == 1 and self.sample.is_text(row.cells[0])
        return is_lone_word and row.offset == self.first_row.end_offset

    def _read_names(self, row_names: bool | None) -> list[str]:
        names = list(self.first_row.cells)
        # NumPy writes the header as a comment.
        if names[0] in ("#", "%", "//") and len(names) == self.sample.width + 1:
            del names[0]
        elif not names[0].startswith("# of "):
            names[0] = names[0].removeprefix("# ")
        self.is_comment = names != self.first_row.cells
        if row_names is None:
            row_names = self._detect_row_names(len(names))
        self.has_row_names = row_names and len(names) + 1 == self.sample.width
        return ["", *names] if self.has_row_names else names

    def _detect_row_names(self, name_count: int) -> bool:
        """Return whether each row has an extra first cell, as R writes it."""
        rows = self._rows_below
        if len(rows) > 1 and len(rows[-1].cells) <= name_count:
            rows = rows[:-1]  # It can be truncated.
        if {len(row.cells) for row in rows} != {name_count + 1}:
            return False
        labels = [row.cells[0] for row in rows]
        if len(set(labels)) < len(labels) or not any(row.cells[-1] for row in rows):
            return False
        lines = [self.sample.lines[row.offset] for row in (self.first_row, *rows)]
        if all(line.startswith('"') for line in lines):
            return True
        is_numbered = labels == [str(number + 1) for number in range(len(labels))]
        return is_numbered and self.sample.dialect.separator.isspace()

    def _weigh_header(self, names: list[str], required_keys: set[str]) -> None:
        self.names = names
        sample = self.sample
        absent_count = len(required_keys.difference(map(normalize_name, names)))
        self.has_required_names = bool(required_keys) and absent_count == 0

        width = len(names)
        rows = self._rows_below[:LOOKAHEAD_ROW_COUNT]
        fitting_rows = [row for row in rows if not any(row.cells[width:])]
        fitting_count = sum(len(row.cells) > 1 for row in fitting_rows)
        is_consistent = width > 1 and 2 * fitting_count >= len(rows)
        if sample.dialect.separator == SPACE:
            is_consistent = is_consistent and width == sample.width
        word_count = sum(map(sample.is_text, names))
        has_names = word_count > 1 or sample.has_numeric_names(self.first_row)
        precedes_data = self._find_data()

        evidence = (is_consistent, has_names, precedes_data)
        self.is_conclusive = absent_count == 0 and all(evidence)
        fits_all = len(fitting_rows) == len(rows)
        filled_count = self.first_row.filled_count
        self.sort_key = (-absent_count, *evidence, filled_count, fits_all)

    def _find_data(self) -> bool:
        """Return whether data follows the header, and record any units rows."""
        previous = self.first_row
        can_have_units = not is_comment(self.sample.lines[previous.offset])
        is_data_next = can_have_units and not previous.cells[0].endswith(":")
        for index, row in enumerate(self._rows_below[: MAX_UNITS_ROWS + 1]):
            if self.sample.has_quantity(row) and not self.sample.has_numeric_names(row):
                return index == 0 or is_data_next
            if len(self.units_offsets) == index and self.sample.is_units_row(row):
                self.units_offsets.append(row.offset)
            # A title is set apart from the header, or has fewer cells.
            if row.offset > previous.end_offset:
                is_data_next = False
            if row.filled_count > self.first_row.filled_count:
                is_data_next = False
            previous = row
        return False
