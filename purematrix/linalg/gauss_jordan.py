"""The inverse by Gauss-Jordan elimination with partial pivoting. Domain: floats.

Three row operations preserve the solutions of a system: swap two rows, divide a row by
a number, and subtract a multiple of one row from another. Column by column they reduce
[A | I] to [I | inverse(A)]. Each step turns one column on the left into a column of I
and fills one column on the right, so both halves fit in one n x n array.

`eliminate_panel` is that loop. For a large matrix, `invert` runs it on a panel of a few
columns at a time, and applies the panel's row operations to the other columns as one
matrix product, which an interpreter executes about twice as fast.

Cost: n^3 multiplications. Source: Press et al., Numerical Recipes, section 2.1.
"""

from ..kernels.tuned import norm, select_kernel, subtract_product

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from .._typing import Data, FloatLists, FloatRows, Vector

    Norm = Callable[[Vector], float]

PANEL_WIDTH = 12
MAX_UNBLOCKED_SIZE = 32  # up to this order, one panel with all columns is faster


def eliminate_panel(
    panel: "FloatLists", start: int, compute_norm: "Norm" = norm
) -> tuple[list[int], float]:
    """Eliminate every column of `panel` in place, with pivots from row `start` on.

    Returns the original index of each row, and the norm of the pivot rows. Raises
    ZeroDivisionError if a column has no nonzero pivot.
    """
    width = len(panel[0])
    subtract_multiples = select_kernel("subtract_multiples", width)
    order = list(range(len(panel)))
    pivot_row_entries = []
    for k in range(width):
        target = start + k
        column = [row[k] for row in panel]

        # Swap. The largest pivot keeps the multipliers of the rows below it <= 1.
        magnitudes = list(map(abs, column[target:]))
        source = target + magnitudes.index(max(magnitudes))
        if source != target:
            panel[target], panel[source] = panel[source], panel[target]
            column[target], column[source] = column[source], column[target]
            order[target], order[source] = order[source], order[target]
        pivot_row_entries += panel[target][k:]

        # The matching column of I takes over the storage of column k.
        for row in panel:
            row[k] = 0.0
        panel[target][k] = 1.0

        # Divide the pivot row by the pivot, and subtract it from the other rows.
        pivot = column[target]
        pivot_row = [x / pivot for x in panel[target]]
        panel[:] = subtract_multiples(panel, column, pivot_row)
        panel[target] = pivot_row
    return order, compute_norm(pivot_row_entries)


def invert(matrix: "FloatRows", compute_norm: "Norm" = norm) -> "tuple[Data, float]":
    """Return the inverse of a square float matrix, and its condition number.

    The condition number is in the Frobenius norm, and includes the growth of entries
    during elimination. The relative error is a few EPS times that number; the caller
    decides whether to accept it. Raises ZeroDivisionError if a pivot is zero.
    A complex matrix needs a `compute_norm` for complex vectors.

    >>> invert([[2.0, 0.0], [4.0, 1.0]])[0]
    ((0.5, 0.0), (-2.0, 1.0))
    """
    rows = list(map(list, matrix))
    if len(rows) <= MAX_UNBLOCKED_SIZE:
        order, growth = eliminate_panel(rows, 0, compute_norm)
    else:
        order, growth = _eliminate_blocked(rows, compute_norm)
    # Swapping two rows of a matrix swaps the same two columns of its inverse.
    columns = dict(zip(order, zip(*rows)))
    inverse = tuple(zip(*[columns[j] for j in range(len(rows))]))
    error_scale = norm(list(map(compute_norm, matrix)) + [growth])
    return inverse, error_scale * norm(list(map(compute_norm, inverse)))


def _eliminate_blocked(
    rows: "FloatLists", compute_norm: "Norm"
) -> tuple[list[int], float]:
    """Do what `eliminate_panel(rows, 0)` does, PANEL_WIDTH columns at a time."""
    order = list(range(len(rows)))
    growth_terms = []
    for start in range(0, len(rows), PANEL_WIDTH):
        stop = min(start + PANEL_WIDTH, len(rows))
        panel = [row[start:stop] for row in rows]
        panel_order, panel_growth = eliminate_panel(panel, start, compute_norm)
        order = [order[i] for i in panel_order]
        others = [rows[i][:start] + rows[i][stop:] for i in panel_order]

        # Row i of the panel now holds the combination of the pivot rows that the
        # elimination added to row i, or that replaced row i if it is a pivot row.
        pivot_rows = others[start:stop]
        others[start:stop] = [[0.0] * len(others[0])] * len(pivot_rows)
        negated_columns = [[-x for x in column] for column in zip(*pivot_rows)]
        others = subtract_product(others, panel, negated_columns)
        rows[:] = [row[:start] + part + row[start:] for row, part in zip(others, panel)]

        # The product's rounding error is proportional to both of its factors.
        largest_multiplier = max([1.0] + [max(map(abs, row)) for row in panel[stop:]])
        trailing_norm = norm([compute_norm(row[start:]) for row in pivot_rows])
        growth_terms += [panel_growth, largest_multiplier * trailing_norm]
    return order, norm(growth_terms)
