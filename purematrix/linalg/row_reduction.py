"""Row reduction, one reported operation at a time. Domain: Fractions, exactly.

This is elimination as it is done on paper, for a matrix of any shape and rank. There is
no rounding error, so the pivot is the first nonzero entry. It serves `explain`, and
`lu` of Fractions, whose result therefore matches its explanation. It accepts surds.

Cost: m n rank operations on Fractions.
"""

from ..numeric.dtypes import FRACTION, convert_rows

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from .._typing import Entry, Rows, Vector

    RowOperation = tuple[str, int, int, Entry]


def generate_row_operations(
    rows: "list[Vector]", column_count: int, *, reduced: bool = True
) -> "Iterator[RowOperation]":
    """Eliminate the first `column_count` columns in place, and yield after each step.

        ("skip", i, j, 0)         column j has no pivot in row i or below
        ("swap", i, k, 0)         rows i and k were swapped
        ("pivot", i, j, value)    entry (i, j) is the next pivot
        ("clear", i, k, factor)   row i -= factor * row k
        ("scale", i, i, pivot)    row i /= pivot

    Unless `reduced` is true, only the entries below the pivots are eliminated.
    """
    rank = 0
    for j in range(column_count):
        candidates = [i for i in range(rank, len(rows)) if rows[i][j]]
        if not candidates:
            yield "skip", rank, j, 0
            continue
        source = candidates[0]
        if source != rank:
            rows[rank], rows[source] = rows[source], rows[rank]
            yield "swap", rank, source, 0
        pivot_row = rows[rank]
        pivot = pivot_row[j]
        yield "pivot", rank, j, pivot
        for i in range(0 if reduced else rank, len(rows)):
            if i != rank and rows[i][j]:
                factor = rows[i][j] / pivot
                rows[i] = [
                    x - factor * y if y else x for x, y in zip(rows[i], pivot_row)
                ]
                yield "clear", i, rank, factor
        if reduced and pivot != 1:
            rows[rank] = [x / pivot for x in pivot_row]
            yield "scale", rank, rank, pivot
        rank += 1


def compute_lu(matrix: "Rows") -> "tuple[list[int], Rows, Rows]":
    """Return the row order, L and U, such that row i of L U is `matrix[order[i]]`."""
    rows = list(matrix)
    size = min(len(rows), len(rows[0]))
    order = list(range(len(rows)))
    lower = [[0] * size for _ in rows]
    operations = generate_row_operations(rows, len(rows[0]), reduced=False)
    for kind, i, k, factor in operations:
        if kind == "swap":
            order[i], order[k] = order[k], order[i]
            lower[i], lower[k] = lower[k], lower[i]
        elif kind == "clear":
            lower[i][k] = factor
    for i in range(size):
        lower[i][i] = 1
    return order, convert_rows(lower, FRACTION), rows[:size]
