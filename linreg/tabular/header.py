"""The column names of a table, and the lookup of a column by name."""

from __future__ import annotations

from .errors import Position, TableError
from .text import collapse_whitespace, format_count, normalize_name, suggest_name

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence


class Header:
    """The column names of the file named `source`, whose cells `separator` delimits.

    `line` is the line on which the table starts. `names` has "" for an unnamed column,
    where `labels` has "column 3" or the like. `has_row_names` is true if the first of
    `cells` was added for a column that the file does not name. `probe_index` is that of
    the second named column, which is empty in a comment. `is_comment` is true if the
    names are the words of a comment.
    """

    def __init__(
        self,
        source: str,
        cells: Sequence[str],
        separator: str,
        line: int = 1,
        *,
        has_row_names: bool = False,
        is_comment: bool = False,
    ) -> None:
        self.source = source
        self.cells = cells
        self.separator = separator
        self.line = line
        self.has_row_names = has_row_names
        self.is_comment = is_comment
        self.names = [collapse_whitespace(cell) for cell in cells]
        self.labels = [
            name or f"column {number}" for number, name in enumerate(self.names, 1)
        ]
        self._indices_by_label: dict[str, list[int]] = {}
        self._indices_by_key: dict[str, list[int]] = {}
        for index, label in enumerate(self.labels):
            self._indices_by_label.setdefault(label, []).append(index)
            self._indices_by_key.setdefault(normalize_name(label), []).append(index)
        named_indices = [index for index, name in enumerate(self.names) if name]
        self.probe_index = named_indices[1] if len(named_indices) > 1 else 0

    def has_column(self, name: str) -> bool:
        """Return whether `name` matches any column."""
        return normalize_name(name) in self._indices_by_key

    def find_column(self, name: str) -> int:
        """Return the index of the column `name`.

        An exact match takes precedence over a match by `normalize_name`.
        Raises TableError if no column matches, or if several do.
        """
        indices = self._indices_by_label.get(name)
        if indices is None:
            indices = self._indices_by_key.get(normalize_name(name), [])
        if len(indices) == 1:
            return indices[0]

        parameter = None
        if indices:
            reason = (
                f"columns {indices[0] + 1} and {indices[1] + 1} are both named {name!r}"
            )
        else:
            reason = f"there is no column {name!r}; "
            if len(self.labels) == 1:
                reason += "the header has one column; "
                parameter = "separator"
            reason += suggest_name(name, self.labels)
        raise TableError(Position(self.source), reason, parameter)

    def get_position(self, column_index: int, line: int | None = None) -> Position:
        """Return the position of a column, or of its cell on `line`."""
        return Position(self.source, line or None, self.labels[column_index])

    def create_width_error(self, cell_count: int, line: int) -> TableError:
        """Return the error for a row whose `cell_count` differs from the header's."""
        width = len(self.names)
        cells = format_count(cell_count, "cell")
        reason = f"the row has {cells}, but the header has {width}"
        parameter = None
        if cell_count > width:
            reason += f"; a cell that contains {self.separator!r} must be quoted"
        if cell_count == width + 1 and line == self.line + 1:
            parameter = "row_names"
        column_number = min(cell_count, width) + 1
        return TableError(Position(self.source, line, column_number), reason, parameter)
