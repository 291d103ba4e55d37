"""CSV output in which the user's text is inert in a spreadsheet and on a terminal."""

from __future__ import annotations

import csv
import io
import re

from purematrix.console import printable

from .number_parser import parse_number
from .shapes import CELL_SEPARATOR

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from .blocks import Block, CellColumn

# The C0 and C1 controls except tab and line feed, and the bidirectional overrides.
_CONTROL_CHARACTER = "[\x01-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]"
_SIGN_AT_CELL_START = f"{CELL_SEPARATOR} *[-+=@]"  # A formula starts with one of these.


def escape_csv_cell(cell: str) -> str:
    """Escape the control characters in `cell`, and prefix a formula with "'".

    >>> escape_csv_cell("=A1"), escape_csv_cell("-5")
    ("'=A1", '-5')
    """
    if not cell.isprintable():
        cell = cell.replace("\r\n", "\n")
        cell = re.sub(_CONTROL_CHARACTER, lambda match: printable(match[0]), cell)
    if _is_formula(cell):
        return "'" + cell
    return cell


def _is_formula(cell: str) -> bool:
    first_character = cell.lstrip()[:1]
    if first_character in ("+", "-"):
        has_operand = cell.strip("+- ") != ""
        return has_operand and parse_number(cell) is None
    return first_character in ("=", "@")


def escape_block(block: Block) -> list[list[str]]:
    """Return the columns of `block`, with `escape_csv_cell` applied to each cell."""
    columns = []
    for column in block.columns:
        cells = column.split_cells()
        if not _is_safe_column(column):
            escaped_cells = {cell: escape_csv_cell(cell) for cell in set(cells)}
            cells = [escaped_cells[cell] for cell in cells]
        columns.append(cells)
    return columns


def _is_safe_column(column: CellColumn) -> bool:
    """Return whether a quick test shows that no cell of `column` requires escaping."""
    if not column.text.replace(CELL_SEPARATOR, "").isprintable():
        return False
    if column.numbers is not None:
        return True
    return re.search(_SIGN_AT_CELL_START, CELL_SEPARATOR + column.text) is None


def format_csv_columns(columns: Iterable[Iterable[object]]) -> str:
    """Return the rows of `columns` as comma-separated lines. None is an empty cell.

    >>> format_csv_columns([["a", "b,c"], [1, None]]).splitlines()
    ['a,1', '"b,c",']
    """
    buffer = io.StringIO()
    csv.writer(buffer, lineterminator="\n").writerows(zip(*columns))
    return buffer.getvalue()
