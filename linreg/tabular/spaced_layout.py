"""The layout of a file whose cells whitespace separates, in aligned columns or not."""

from __future__ import annotations

from .dialect import is_comment
from .sample import is_quantity
from .spaced_dialects import (
    AlignedDialect,
    WhitespaceDialect,
    find_column_gaps,
    find_wide_gaps,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    from .layout import Layout
    from .layout_search import LayoutSearch

MAX_ALIGNED_CANDIDATES = 30  # The first lines, which can be an aligned header.
MAX_ALIGNED_LENGTH = 2000  # of a line, which bounds the time of the search for gaps


def find_spaced_layout(search: LayoutSearch) -> Layout | None:
    """Return the best layout in which whitespace separates the cells."""
    layout = search.find_layout(WhitespaceDialect())
    text = "".join(search.lines)
    if layout is None or '"' in text or "\t" in text:
        return layout
    if max(map(len, search.lines)) > MAX_ALIGNED_LENGTH:
        return layout
    if search.input_format.header is not False:
        layouts = _find_aligned_layouts(search)
        aligned = max(layouts, key=_count_quantities, default=None)
        if aligned is not None:
            return layout if _outranks_aligned(layout, aligned) else aligned
    if layout.has_required_names:
        return layout

    gaps = find_wide_gaps(_select_data_lines(search.lines))
    headerless = search.find_layout(AlignedDialect(gaps)) if gaps else None
    if headerless is None or headerless.names is not None:
        return layout
    fraction = headerless.sample.get_quantity_fraction()
    if fraction > layout.sample.get_quantity_fraction() or not _is_regular(layout):
        return headerless
    return layout


def _select_data_lines(lines: Sequence[str]) -> list[str]:
    return [
        line for line in lines if any(map(str.isdigit, line)) and not is_comment(line)
    ]


def _find_aligned_layouts(search: LayoutSearch) -> Iterator[Layout]:
    for offset, line in enumerate(search.lines[:MAX_ALIGNED_CANDIDATES]):
        if is_comment(line) or all(map(is_quantity, line.split())):
            continue
        data_lines = _select_data_lines(search.lines[offset + 1 :])
        gaps = find_column_gaps(line, data_lines)
        if not gaps:
            continue
        layout = search.find_layout(AlignedDialect(gaps))
        if layout and layout.is_conclusive and layout.first_row.offset == offset:
            yield layout


def _is_regular(layout: Layout) -> bool:
    """Return whether all rows of data have one width, except for a truncated one."""
    sample = layout.sample
    return all(
        len(row.cells) == sample.width
        for row in sample.rows
        if row.offset >= layout.first_row.offset
        and any(map(is_quantity, row.cells))
        and sample.lines[row.offset].endswith(("\n", "\r"))
    )


def _outranks_aligned(layout: Layout, aligned: Layout) -> bool:
    """Return whether each space of `layout` separates cells, unlike in `aligned`."""
    if not (layout.is_conclusive and _is_regular(layout)):
        return False
    if aligned.names == layout.names:
        return True
    return _count_quantities(aligned) < _count_quantities(layout)


def _count_quantities(layout: Layout) -> int:
    return len(layout.sample.quantity_indices)
