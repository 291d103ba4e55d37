"""The search for the header among the rows of one dialect."""

from __future__ import annotations

from .dialect import is_comment
from .layout import Layout
from .sample import Sample
from .text import normalize_name

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence

    from .dialect import Dialect
    from .input_format import InputFormat
    from .sample import SampleRow


class LayoutSearch:
    """Finds the header, which should have all `names`, in a file's first `lines`."""

    def __init__(
        self, lines: Sequence[str], names: Iterable[str], input_format: InputFormat
    ) -> None:
        self.lines = lines
        self._required_keys = set(map(normalize_name, names))
        self.input_format = input_format

    def _create_layout(
        self, sample: Sample, row: SampleRow, *, is_header: bool = True
    ) -> Layout:
        row_names = self.input_format.row_names
        return Layout(sample, row, self._required_keys, row_names, is_header=is_header)

    def find_layout(self, dialect: Dialect) -> Layout | None:
        """Return the best layout in `dialect`. It has no names if data comes first."""
        sample = Sample(dialect, self.lines, self.input_format.missing)
        rows = sample.rows
        if self.input_format.skip_rows is not None:
            rows = rows[:1]
        if self.input_format.header is False:
            first = _find_first_table_row(sample, rows)
            if first is None:
                return None
            return self._create_layout(sample, first, is_header=False)

        best = self._find_header(sample, rows)
        if best is not None and best.is_conclusive:
            return best
        first_data = next(filter(sample.is_data, rows), None)
        if first_data is None or (best and _can_be_header(best, first_data)):
            return best
        is_header = self.input_format.header is True
        return self._create_layout(sample, first_data, is_header=is_header)

    def _find_header(self, sample: Sample, rows: Sequence[SampleRow]) -> Layout | None:
        """Return the best header among `rows` and the comments above them."""
        candidates = []
        conclusive = None
        data_cell_count = 0
        follows_value = False
        for row in [*rows, *reversed(sample.comments)]:
            is_data = row not in sample.comments and sample.is_data(row)
            # A preamble of names and values resembles a table, but has no row of data.
            if conclusive and (is_data or row.offset < conclusive.first_row.offset):
                break
            if is_data:
                data_cell_count = max(data_cell_count, row.filled_count)
                continue
            if row.filled_count <= data_cell_count and sample.has_quantity(row):
                continue  # It is data with an invalid cell.
            candidates.append(self._create_layout(sample, row))
            if conclusive is None:
                if candidates[-1].is_conclusive:
                    conclusive = candidates[-1]
            elif sample.has_quantity(row):
                follows_value = True
            elif follows_value and candidates[-1].is_conclusive:
                conclusive = candidates[-1]
                follows_value = False
        return conclusive or max(
            candidates, key=lambda layout: layout.sort_key, default=None
        )


def _find_first_table_row(
    sample: Sample, rows: Sequence[SampleRow]
) -> SampleRow | None:
    """Return the first of `rows` below any title."""
    for row in rows:
        is_full = len(row.cells) >= sample.width and 2 * row.filled_count > sample.width
        if is_full or sample.is_data(row):
            return row
    return rows[0] if rows else None


def _can_be_header(layout: Layout, first_data: SampleRow) -> bool:
    """Return whether an inconclusive header is more than a title or a footnote."""
    row = layout.first_row
    if layout.has_required_names and not layout.sample.has_quantity(row):
        return True
    if row.offset > first_data.offset or is_comment(layout.sample.lines[row.offset]):
        return False
    is_wide = row.filled_count > max(1, layout.sample.width // 2)
    return is_wide or row.end_offset == first_data.offset
