"""A cell with its line, as evidence in a profile."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping


class Cell:
    """The `text` of a cell and its `line`, for an error message."""

    __slots__ = ("line", "text")

    def __init__(self, line: int, text: str) -> None:
        self.line = line
        self.text = text.strip()


def select_first_cell(cell: Cell | None, text: str, lines: Mapping[str, int]) -> Cell:
    """Return the earlier of `cell` and the cell `text`, whose line is in `lines`."""
    if cell is not None and cell.line <= lines[text]:
        return cell
    return Cell(lines[text], text)
