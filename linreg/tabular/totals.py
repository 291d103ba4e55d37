"""The search for rows that are the sum of other rows, whatever their labels.

From the start of the table, the search adds up rows until one equals the sum, and then
starts again below that row. The result is a chain of subtotals, or a single total. The
same search from the end finds totals above their rows, and repeating it without the
rows that were found finds the totals of nested groups.

A chain is excluded if its probability of arising in data is below MAX_PROBABILITY. That
is the product of the probabilities of its links (total_evidence.py), each multiplied by
the number of positions that were tried for it.

Most rows are not examined one by one: a segment is skipped if it has no value as large
as half of the sum before it.
"""

from __future__ import annotations

from functools import partial
from itertools import accumulate, compress
from math import isclose

from .errors import Position, TableError
from .footer import has_total_label
from .numeric_rows import NumericRows
from .total_evidence import (
    MAX_ROUNDING_ERROR,
    ColumnRun,
    compute_total_probability,
    continues_series,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from .numeric_rows import Segment
    from .table import Table

MAX_PROBABILITY = 1e-4
# Up to this probability, a row that sums MIN_AMBIGUOUS_ROWS or more causes an error.
MAX_AMBIGUOUS_PROBABILITY = 2e-3
MIN_AMBIGUOUS_ROWS = 4
MIN_SUMMED_ROWS = 3  # by a whole chain
MAX_SKIPPED_ROWS = 2  # between groups: the totals of enclosing groups
# The alternatives for each link: 3 numbers of skipped rows, in 2 directions; rounded.
LINK_ALTERNATIVES = 8
# A chain is abandoned when its links have become this much weaker than they were.
MAX_PROBABILITY_INCREASE = 1e4
LOOKAHEAD_ROW_COUNT = 64  # beyond a weak link, for a stronger one
LAST_VALUE_COUNT = 8  # of a run, from which its resolution is computed

_is_near = partial(isclose, rel_tol=MAX_ROUNDING_ERROR)


class _Link:
    """The row at `index` of the search, on `line`, which sums `row_count` rows."""

    def __init__(
        self, index: int, line: int, row_count: int, probability: float
    ) -> None:
        self.index = index
        self.line = line
        self.row_count = row_count
        self.probability = probability


def find_total_lines(table: Table, *, accept_ambiguous: bool) -> list[int]:
    """Return the line numbers of one chain of totals in `table`, if it has any.

    Raises TableError if a total is ambiguous, unless `accept_ambiguous`.
    """
    rows = NumericRows(table)
    if not rows.column_count:
        return []
    chains = [_find_chain(rows), _find_chain(rows.create_reversed_view())]
    probability, links = min(chains, key=lambda chain: chain[0])
    row_count = sum(link.row_count for link in links)
    lines = [link.line for link in links]
    if probability <= MAX_PROBABILITY and row_count >= MIN_SUMMED_ROWS:
        return lines
    if probability > MAX_AMBIGUOUS_PROBABILITY or row_count < MIN_AMBIGUOUS_ROWS:
        return []
    if accept_ambiguous:
        return lines
    reason = f"the row is the sum of {links[0].row_count} rows, possibly by chance"
    raise TableError(Position(table.header.source, lines[0]), reason, "totals")


def _find_chain(rows: NumericRows) -> tuple[float, list[_Link]]:
    """Return the probability and the links of the least probable start of the chain."""
    links: list[_Link] = []
    best_probability = 1.0
    best_length = 0
    relative_probability = 1.0  # of the links after the best ones
    while relative_probability < MAX_PROBABILITY_INCREASE:
        start = links[-1].index + 1 if links else 0
        link = _find_link(rows, start)
        if link is None:
            break
        links.append(link)
        relative_probability *= link.probability
        if relative_probability <= 1:
            best_probability *= relative_probability
            best_length = len(links)
            relative_probability = 1.0
    return best_probability, links[:best_length]


def _find_link(rows: NumericRows, start: int) -> _Link | None:
    """Return the strongest total of the rows from `start`, or from just after it."""
    best: _Link | None = None
    for skipped_count in range(MAX_SKIPPED_ROWS + 1):
        search = _RunSearch(rows, start + skipped_count)
        for segment in rows.read_segments(start, skipped_count):
            if best and start and segment.start > best.index + LOOKAHEAD_ROW_COUNT:
                break
            for link in search.find_links(segment):
                if skipped_count or link.index < rows.row_count - 1:
                    link.probability *= LINK_ALTERNATIVES * link.row_count
                if best is None or link.probability < best.probability:
                    best = link
                if best.probability <= MAX_PROBABILITY:
                    return best
        if best is not None and start:
            break
    return best


class _RunSearch:
    """Each column's sum and largest magnitude in `rows`, from the index `start`."""

    def __init__(self, rows: NumericRows, start: int) -> None:
        self._rows = rows
        self._start = start
        self._sums = [0.0] * rows.column_count
        self._max_magnitudes: list[float] = [0] * rows.column_count

    def find_links(self, segment: Segment) -> Iterator[_Link]:
        """Yield the totals in the next `segment`, and then add it to the run."""
        reachable = [
            j
            for j, max_magnitude in enumerate(segment.max_magnitudes)
            if 2 * max_magnitude >= abs(self._sums[j]) and max_magnitude > 0
        ]
        if len(reachable) >= min(2, self._rows.column_count):
            yield from self._examine_rows(segment, reachable)
        self._sums = [a + b for a, b in zip(self._sums, segment.sums)]
        self._max_magnitudes = list(
            map(max, self._max_magnitudes, segment.max_magnitudes)
        )

    def _examine_rows(self, segment: Segment, reachable: list[int]) -> Iterator[_Link]:
        columns = segment.read_columns()
        offsets: set[int] = set()
        for j in reachable:
            values = columns[j]
            is_near = map(_is_near, accumulate(values, initial=self._sums[j]), values)
            matches = compress(range(len(values)), is_near)
            offsets.update(filter(values.__getitem__, matches))

        # These describe the run above the row at `offset`.
        sums = self._sums
        max_magnitudes = self._max_magnitudes
        previous_offset = 0
        for offset in sorted(offsets):
            parts = [values[previous_offset:offset] for values in columns]
            sums = list(map(sum, parts, sums))
            max_magnitudes = [
                max([max_magnitude, *map(abs, part)])
                for max_magnitude, part in zip(max_magnitudes, parts)
            ]
            previous_offset = offset
            row = [values[offset] for values in columns]
            link = self._create_link(segment.start + offset, row, sums, max_magnitudes)
            if link is not None:
                yield link

    def _create_link(
        self,
        index: int,
        row: list[float],
        sums: list[float],
        max_magnitudes: list[float],
    ) -> _Link | None:
        """Return the link for the `row` at `index`, or None if it is no total."""
        line, labels = self._rows.read_labels(index)
        has_label = bool(labels) and has_total_label(labels)
        filled = [j for j, value in enumerate(row) if value]
        near_count = sum(_is_near(sums[j], row[j]) for j in filled)
        if near_count < 2 < len(filled) and not has_label:
            return None

        first = max(0, index - LAST_VALUE_COUNT)
        windows = self._rows.read_columns(first, min(index + 2, self._rows.row_count))
        run_end = slice(max(self._start - first, 0), index - first)
        runs = []
        for j in filled:
            is_series = continues_series(windows[j], index - first)
            last_values = windows[j][run_end]
            runs.append(
                ColumnRun(
                    sums[j], max_magnitudes[j], last_values, row[j], is_series=is_series
                )
            )
        row_count = index - self._start
        probability = compute_total_probability(runs, row_count, has_label=has_label)
        if probability is None:
            return None
        return _Link(index, line, row_count, probability)
