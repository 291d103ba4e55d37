"""Explain a determinant by cofactor expansion.

    det A = sum((-1)^(i + j) A[i, j] M[i, j]) along any one row i or column j

where the minor M[i, j] is the determinant of A without row i and column j. Each minor
is evaluated once, so there are about 2^n steps rather than n!.
"""

from .formulas import build_product, build_sum
from .steps import Explanation, Step

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .._typing import Entry, Rows
    from ..matrix import Matrix
    from .formulas import Formula

    # The indices of the rows and of the columns of a square submatrix.
    Selection = tuple[tuple[int, ...], tuple[int, ...]]


def explain_cofactor_expansion(A: "Matrix") -> Explanation:
    """Expand det A recursively, each time along the line with the most zeros."""
    expansion = _CofactorExpansion(A._require_square("cofactor_expansion"))
    indices = tuple(range(A.rows))
    determinant = expansion.evaluate_minor((indices, indices), ["det", "A"])
    goal = "Multiply each entry of one row or column by its minor; the signs alternate."
    steps = [Step("start", goal, A)] + expansion.steps
    steps[-1].kind = "result"
    return Explanation(steps, determinant)


class _CofactorExpansion:
    """The steps so far, and the name and the value of each minor."""

    def __init__(self, rows: "Rows") -> None:
        self.steps: list[Step] = []
        self._rows = rows
        self._names: dict[Selection, str] = {}
        self._values: dict[Selection, Entry] = {}

    def evaluate_minor(self, selection: "Selection", name: "Formula") -> "Entry":
        """Append the steps for the determinant of a submatrix, and return it."""
        row_indices, column_indices = selection
        rows = [[self._rows[i][j] for j in column_indices] for i in row_indices]
        shown_rows = None
        description = "A"
        if len(rows) < len(self._rows):
            shown_rows = rows
            description = (
                f"rows {_format_numbers(row_indices)} and "
                f"columns {_format_numbers(column_indices)} of A"
            )
        formula = name + ["="]
        if len(rows) == 1:
            formula.append(rows[0][0])
            self.steps.append(Step("minor", "the only entry", formula=formula))
            return rows[0][0]
        if len(rows) == 2:
            (a, b), (c, d) = rows
            value = a * d - b * c
            formula += build_product([a, d]) + ["-"] + build_product([b, c])
            formula += ["=", value]
            self.steps.append(Step("minor", description, shown_rows, formula=formula))
            return value

        line_name, terms = _select_terms(rows, selection)
        for _, minor in terms:
            self._names.setdefault(minor, f"M{len(self._names) + 1}")
        formula += build_sum([(factor, self._names[minor]) for factor, minor in terms])
        reason = f"{description}, along {line_name}"
        self.steps.append(Step("expand", reason, shown_rows, formula=formula))
        return self._sum_terms(terms, name)

    def _sum_terms(
        self, terms: "list[tuple[Entry, Selection]]", name: "Formula"
    ) -> "Entry":
        total = 0 * self._rows[0][0]  # a Fraction, as other results are
        formula = name + ["="]
        for factor, minor in terms:
            if minor not in self._values:
                self._values[minor] = self.evaluate_minor(minor, [self._names[minor]])
            total += factor * self._values[minor]
            formula += build_product([factor, self._values[minor]]) + ["+"]
        reason = "every entry of that line is 0"
        if terms:
            reason = "substitute the minors"
            formula[-1] = "="  # replaces the trailing plus sign
        self.steps.append(Step("sum", reason, formula=formula + [total]))
        return total


def _select_terms(
    rows: "Rows", selection: "Selection"
) -> "tuple[str, list[tuple[Entry, Selection]]]":
    """Choose a line. Return its name, and each signed nonzero entry with its minor."""
    size = len(rows)
    lines = list(rows) + list(zip(*rows))
    zero_counts = [line.count(0) for line in lines]
    best = zero_counts.index(max(zero_counts))
    if best < size:
        line_name = f"its row {best + 1}"
        positions = [(best, j) for j in range(size)]
    else:
        line_name = f"its column {best - size + 1}"
        positions = [(i, best - size) for i in range(size)]
    row_indices, column_indices = selection
    terms = []
    for i, j in positions:
        if rows[i][j]:
            minor = (_remove_item(row_indices, i), _remove_item(column_indices, j))
            terms.append(((-1) ** (i + j) * rows[i][j], minor))
    return line_name, terms


def _remove_item(items: tuple[int, ...], index: int) -> tuple[int, ...]:
    return items[:index] + items[index + 1 :]


def _format_numbers(indices: tuple[int, ...]) -> str:
    return ", ".join([str(i + 1) for i in indices])
