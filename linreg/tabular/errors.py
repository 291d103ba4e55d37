"""The exception for invalid input files, and the position that it reports."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

MAX_FURTHER_ERRORS = 30


class Position:
    """A location in a table.

    `source` names the file. `line` is a 1-based line number. `column` is a column
    name, or a 1-based column number. Either is None if it does not apply.

    >>> str(Position("rent.csv", 3, "area"))
    "rent.csv, line 3, column 'area'"
    """

    def __init__(
        self, source: str, line: int | None = None, column: str | int | None = None
    ) -> None:
        self.source = source
        self.line = line
        self.column = column

    def __str__(self) -> str:
        parts = [self.source]
        if self.line is not None:
            parts.append(f"line {self.line}")
        if self.column is not None:
            parts.append(f"column {self.column!r}")
        return ", ".join(parts)


class TableError(ValueError):
    """The table is invalid or ambiguous at `position`.

    `reason` states the cause. `parameter` is the name of the parameter that can
    resolve the error, or None. `further_errors` has the errors in other columns.
    """

    def __init__(
        self, position: Position, reason: str, parameter: str | None = None
    ) -> None:
        super().__init__(position, reason, parameter)
        self.position = position
        self.reason = reason
        self.parameter = parameter
        self.further_errors: list[TableError] = []

    def __str__(self) -> str:
        return self.format_message(lambda parameter: f"see parameter {parameter!r}")

    def format_message(self, get_advice: Callable[[str], str]) -> str:
        """Return one line for all errors, with `get_advice` for each parameter once."""
        messages = []
        parameters = set()
        for error in (self, *self.further_errors[:MAX_FURTHER_ERRORS]):
            messages.append(f"{error.position}: {error.reason}")
            if error.parameter and error.parameter not in parameters:
                messages[-1] += f"; {get_advice(error.parameter)}"
                parameters.add(error.parameter)
        if len(self.further_errors) > MAX_FURTHER_ERRORS:
            omitted_count = len(self.further_errors) - MAX_FURTHER_ERRORS
            messages.append(f"{omitted_count} more columns have errors")
        return " | ".join(messages)


def raise_errors(errors: Sequence[TableError]) -> None:
    """Raise the first of `errors`, if any, with the other distinct ones attached."""
    if errors:
        first, *others = {str(error): error for error in errors}.values()
        first.further_errors = others
        raise first
