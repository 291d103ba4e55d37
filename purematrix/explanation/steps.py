"""The steps of a worked solution, and their text and LaTeX forms."""

from ..formats.formatting import format_latex, format_text
from ..matrix import Matrix
from ..numeric.surd import approximate_surd
from .formulas import format_formula, format_formula_latex, format_sentence_latex

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator
    from typing import Any

    from .._typing import Vector
    from .formulas import Formula


class Step:
    """One step of a worked solution.

    `kind` is one word, such as "start", "swap", "clear", "scale" or "result". `reason`
    describes the step, and `rows` is the matrix after it. A nonzero `bar_index` draws
    a bar before that column.
    """

    def __init__(
        self,
        kind: str,
        reason: str,
        rows: "Iterable[Vector] | None" = None,
        *,
        formula: "Formula | None" = None,
        bar_index: int = 0,
    ) -> None:
        self.kind = kind
        self.reason = reason
        self._rows = None if rows is None else tuple(rows)
        self._formula = formula or []
        self.bar_index = bar_index

    @property
    def matrix(self) -> "Matrix | None":
        """The matrix after the step, or None. It holds square roots as floats."""
        if self._rows is None:
            return None
        return Matrix([list(map(approximate_surd, row)) for row in self._rows])

    @property
    def operation(self) -> str:
        """The step in textbook notation, such as "R2 <- R2 - 3 R1"; can be empty."""
        return format_formula(self._formula)

    def __str__(self) -> str:
        heading = self.reason
        if self._formula:
            heading = f"{self.operation}   ({self.kind}: {self.reason})"
        if self._rows is None:
            return heading
        lines = format_text(self._rows, self.bar_index).split("\n")
        return "\n    ".join([heading] + lines)

    def __repr__(self) -> str:
        return f"<Step {self.kind}: {self.operation or self.reason}>"

    def latex(self) -> str:
        """Return the step as lines of a LaTeX `aligned` environment."""
        heading = format_sentence_latex(self.reason)
        if self._formula:
            heading = format_formula_latex(self._formula) + " \\quad " + heading
        if self._rows is None:
            return "& " + heading
        matrix = format_latex(self._rows, self.bar_index)
        return "& %s \\\\\n& %s" % (heading, matrix)


class Explanation:
    """A worked solution: a printable sequence of steps, and its `result`.

    The type of `result` depends on the operation. It is None for the inverse of a
    singular matrix and for an inconsistent system. For a consistent system, the columns
    of `family` span the differences between its solutions.
    """

    def __init__(
        self, steps: list[Step], result: "Any", family: "Matrix | None" = None
    ) -> None:
        self.steps = steps
        self.result = result
        self.family = family

    def __iter__(self) -> "Iterator[Step]":
        return iter(self.steps)

    def __len__(self) -> int:
        return len(self.steps)

    def __getitem__(self, index: int) -> Step:
        return self.steps[index]

    def __str__(self) -> str:
        return "\n\n".join(map(str, self.steps))

    def __repr__(self) -> str:
        return str(self)

    def latex(self) -> str:
        """Return all steps as LaTeX, for use in math mode."""
        lines = " \\\\[1ex]\n".join([step.latex() for step in self.steps])
        return "\\begin{aligned}\n%s\n\\end{aligned}" % lines

    def _repr_latex_(self) -> str:
        return f"$${self.latex()}$$"
