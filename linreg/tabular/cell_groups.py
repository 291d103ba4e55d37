"""Grouping of cells by shape, so that their syntax is parsed once for each group."""

from __future__ import annotations

from collections import defaultdict

from .missing import is_spreadsheet_error
from .number_parser import split_number
from .shapes import SHAPE_DIGIT, compute_shapes, extract_digits

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection, Iterator

    from .missing import MissingMarkers

# Decimals of up to 15 digits are finite as floats, and distinct ones remain distinct.
MAX_UNIFORM_DIGITS = 15


def group_cells(cells: Collection[str], missing: MissingMarkers) -> list[list[str]]:
    """Partition the distinct `cells` into groups, each in the order of `cells`.

    In a group of several cells, all have one shape and none is `missing`. Either none
    is a number, or all are numbers with the same sign, unit and valid decimal marks.

    >>> from .missing import MissingMarkers
    >>> group_cells(["$2.50", "NA", "$7.25", "$0.10"], MissingMarkers())
    [['$2.50', '$7.25'], ['$0.10'], ['NA']]
    """
    cells_by_shape = defaultdict(list)
    for shape, cell in zip(compute_shapes(cells), cells):
        cells_by_shape[shape].append(cell)
    groups: list[list[str]] = []
    for shape, group in cells_by_shape.items():
        if len(group) == 1:
            groups.append(group)
        else:
            groups += filter(None, _split_group(shape, group, missing))
    return groups


def _split_group(
    shape: str, cells: list[str], missing: MissingMarkers
) -> Iterator[list[str]]:
    """Separate those `cells` of `shape` whose meaning depends on their digits."""
    if not _is_uniform(shape):
        yield from ([cell] for cell in cells)
        return
    if missing.marker_digits:
        other_cells = []
        for cell, digits in zip(cells, extract_digits(cells)):
            if digits.strip(b"0") in missing.marker_digits:
                yield [cell]
            else:
                other_cells.append(cell)
        cells = other_cells
    # A first digit of 0 rules out a thousands separator.
    index = shape.index(SHAPE_DIGIT)
    yield [cell for cell in cells if cell[index] != "0"]
    yield [cell for cell in cells if cell[index] == "0"]


def _is_uniform(shape: str) -> bool:
    """Return whether the digits of `shape` are all ASCII, and a number's mantissa."""
    if any(map(str.isdecimal, shape.replace(SHAPE_DIGIT, ""))):
        return False
    parts = split_number(shape)
    if parts is None:
        return not is_spreadsheet_error(shape)
    digit_count = shape.count(SHAPE_DIGIT)
    return parts.digits.count(SHAPE_DIGIT) == digit_count <= MAX_UNIFORM_DIGITS
