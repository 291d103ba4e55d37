"""Run a row reduction, and record each operation as a Step."""

from ..formats.formatting import format_number
from ..linalg.row_reduction import generate_row_operations
from .formulas import build_factor, build_signed_term
from .steps import Step

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from .._typing import Scalar, Vector
    from .formulas import Formula


class EliminationTrace:
    """The elimination of the first `column_count` columns of a matrix of exact numbers.

    `goal` is the text of the first step. `reduced` selects Gauss-Jordan rather than
    Gaussian elimination. `stop_if_singular` stops at the first column without a pivot.
    """

    def __init__(
        self,
        rows: "Iterable[Vector]",
        column_count: int,
        goal: str,
        *,
        reduced: bool = True,
        stop_if_singular: bool = False,
    ) -> None:
        self.pivot_columns: list[int] = []
        self.rows = list(rows)  # after the latest step
        self._bar_index = column_count if column_count < len(self.rows[0]) else 0
        self.steps = [Step("start", goal, self.rows, bar_index=self._bar_index)]
        operations = generate_row_operations(self.rows, column_count, reduced=reduced)
        for kind, i, j, value in operations:
            if kind == "pivot":
                self.pivot_columns.append(j)
                pivot = format_number(value)
                reason = f"The pivot of column {j + 1} is {pivot}, in row {i + 1}."
                self.steps.append(Step(kind, reason))
            elif kind == "skip":
                self._record_skipped_column(i, j)
                if stop_if_singular:
                    break
            else:
                self._record_row_operation(kind, i, j, value)

    def _record_skipped_column(self, i: int, j: int) -> None:
        cause = "no remaining row"
        if i < len(self.rows):
            cause = f"only zeros from row {i + 1} down"
        reason = f"Column {j + 1} has {cause}, so it has no pivot."
        self.steps.append(Step("skip", reason))

    def _record_row_operation(self, kind: str, i: int, k: int, value: "Scalar") -> None:
        target = f"R{i + 1}"
        source = f"R{k + 1}"
        formula: Formula
        if kind == "swap":
            formula = [target, "<->", source]
            reason = "a pivot must be nonzero"
        elif kind == "clear":
            formula = [target, "<-", target]
            formula += build_signed_term(-value, source)
            reason = f"eliminate row {i + 1}, column {self.pivot_columns[-1] + 1}"
        else:
            formula = [target, "<-"] + build_factor(1 / value) + [target]
            reason = "normalize the pivot to 1"
        self.steps.append(
            Step(kind, reason, self.rows, formula=formula, bar_index=self._bar_index)
        )

    def add_result(
        self,
        reason: str,
        rows: "Iterable[Vector] | None" = None,
        *,
        formula: "Formula | None" = None,
    ) -> None:
        """Append a step of kind "result"."""
        self.steps.append(Step("result", reason, rows, formula=formula))
