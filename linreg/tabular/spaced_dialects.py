"""The division of lines into cells at runs of whitespace, or at fixed offsets."""

from __future__ import annotations

import re

from .dialect import SPACE, Dialect

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence

_WORD = r"\d{4}-\d\d-\d\d \d\d:\S+|\S+"  # A timestamp contains a space.


class WhitespaceDialect(Dialect):
    """Cells that any run of spaces and tabs delimits."""

    def __init__(self) -> None:
        super().__init__(SPACE)

    def _normalize_lines(self, lines: Iterable[str]) -> Iterable[str]:
        for line in lines:
            if '"' in line:  # R escapes a quote with a backslash.
                yield line.strip().replace("\t", SPACE).replace('\\"', '""') + "\n"
            else:
                yield SPACE.join(line.split()) + "\n"


class AlignedDialect(Dialect):
    """Cells that can be empty or contain spaces, and that `gaps` separate.

    A line that fills one of the gaps is split at whitespace instead.
    """

    def __init__(self, gaps: Sequence[range]) -> None:
        super().__init__(SPACE)
        self._delimiter = "\t"
        self._gaps = gaps

    def _normalize_lines(self, lines: Iterable[str]) -> Iterable[str]:
        for line in lines:
            text = line.rstrip().ljust(self._gaps[-1].stop)
            offsets = [_find_space(text, gap) for gap in self._gaps]
            cells = line.split()
            if cells and -1 not in offsets:
                bounds = zip([0, *offsets], [*offsets, len(text)])
                cells = [text[start:stop].strip() for start, stop in bounds]
            yield self._delimiter.join(cells) + "\n"


def _find_space(text: str, gap: range) -> int:
    """Return the offset at which to split `text`, whose cells can reach into `gap`."""
    offset = text.find(2 * SPACE, gap.start, gap.stop)
    if offset == -1:
        return text.find(SPACE, gap.start, gap.stop)
    return offset


def find_column_gaps(header_line: str, data_lines: Sequence[str]) -> list[range]:
    """Return the offsets between each two aligned columns.

    A column is a run of offsets at which some line has text. A run that lacks a name or
    data is part of its nearest neighbor, except for unnamed row labels at the left.

    >>> find_column_gaps("   living area  y", ["0           50  7"])
    [range(1, 3), range(14, 16)]
    """
    starts, ends = _find_text_runs([header_line, *data_lines])
    index = 0
    while index < len(starts) and len(starts) > 1:
        span = slice(starts[index], ends[index])
        has_data = any(line[span].strip() for line in data_lines)
        if has_data and (index == 0 or header_line[span].strip()):
            index += 1
            continue
        # Gap i is between the runs i and i + 1.
        gaps = [i for i in (index - 1, index) if 0 <= i < len(starts) - 1]
        index = min(gaps, key=lambda i: starts[i + 1] - ends[i])
        del ends[index], starts[index + 1]
    return list(map(range, ends, starts[1:]))


def find_wide_gaps(lines: Sequence[str]) -> list[range]:
    """Return the runs of two or more offsets at which all `lines` have spaces."""
    starts, ends = _find_text_runs(lines)
    return [gap for gap in map(range, ends, starts[1:]) if len(gap) > 1]


def _find_text_runs(lines: Iterable[str]) -> tuple[list[int], list[int]]:
    """Return the starts and the ends of the runs of offsets that have text."""
    offsets: set[int] = set()
    for line in lines:
        for match in re.finditer(_WORD, line):
            offsets.update(range(*match.span()))
    starts = sorted(i for i in offsets if i - 1 not in offsets)
    return starts, sorted(i + 1 for i in offsets if i + 1 not in offsets)
