"""Selection of the dialect that gives a file its most plausible layout."""

from __future__ import annotations

from .dialect import SPACE, Dialect
from .layout_search import LayoutSearch

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence

    from .input_format import InputFormat
    from .layout import Layout

SEPARATORS = ",;\t|"


def detect_layout(
    lines: Sequence[str], required_names: Iterable[str], input_format: InputFormat
) -> Layout | None:
    """Return the layout of the file that starts with `lines`; None if it has no rows.

    The header is the first row that contains `required_names`, is as wide as the data
    below it, and is not data itself.

    >>> from .input_format import InputFormat
    >>> lines = ["Sales, 2024", "area;rent", "50;700"]
    >>> layout = detect_layout(lines, ["rent"], InputFormat())
    >>> layout.names, layout.first_row.offset
    (['area', 'rent'], 1)
    """
    search = LayoutSearch(lines, required_names, input_format)
    separators = input_format.separator
    if separators is None:
        text = "".join(lines)
        separators = "," + "".join(char for char in SEPARATORS[1:] if char in text)
    layouts = [search.find_layout(Dialect(s)) for s in separators if s != SPACE]
    best = max(filter(None, layouts), key=_rank_dialect, default=None)
    if input_format.separator not in (None, SPACE):
        return best
    if best is not None and _outranks_spaces(best):
        return best

    from .spaced_layout import find_spaced_layout  # Most files do not require it.

    spaced = find_spaced_layout(search)
    if best is not None and spaced is not None and len(spaced.names or ()) == 1:
        spaced = None  # The spaces are within the cells of a single column.
    if best is None or (spaced and _rank_dialect(spaced) > _rank_dialect(best)):
        return spaced
    if best.names and best.sample.width > len(best.names) == 1:
        # A single column can have decimal commas.
        if best.sample.dialect.separator == "," and input_format.separator is None:
            return search.find_layout(Dialect(";"))
    return best


def _outranks_spaces(layout: Layout) -> bool:
    """Return whether `layout` is certain enough that spaces are part of its cells."""
    if layout.is_conclusive:
        return True
    is_comma = layout.sample.dialect.separator == ","
    return not (layout.names or is_comma) and layout.sample.get_quantity_fraction() > 0


def _rank_dialect(layout: Layout) -> tuple[float, ...]:
    sample = layout.sample
    has_columns = sample.width > 1 and sample.dialect.separator != SPACE
    fraction = sample.get_quantity_fraction()
    return layout.is_conclusive, layout.has_required_names, fraction, has_columns
