"""Gauss-Jordan elimination in place. Domain: fixed-point integers of any precision.

This is the loop of `gauss_jordan`, for matrices that floats have too few digits for. An
entry x is stored as the integer x * 2**bits. The matrix must be equilibrated, so that
one absolute precision suits all entries.

Cost: n^3 multiplications. Unlike in exact elimination, the integers do not grow.
"""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .._typing import IntLists


def eliminate_column(
    rows: "IntLists", row_index: int, column_index: int, bits: int
) -> None:
    """Pivot on one entry, in place. The column of the inverse replaces its column."""
    pivot = rows[row_index][column_index]
    rows[row_index][column_index] = 1 << bits
    pivot_row = [(x << bits) // pivot for x in rows[row_index]]
    rows[row_index] = pivot_row
    for i, row in enumerate(rows):
        factor = row[column_index]
        if factor and i != row_index:
            row[column_index] = 0
            rows[i] = [x - ((factor * y) >> bits) for x, y in zip(row, pivot_row)]


def invert_fixed_point(
    rows: "IntLists", bits: int
) -> "tuple[IntLists | None, list[int]]":
    """Return the inverse, or None if a pivot is zero, and the pivots. Modifies `rows`.

    A pivot is negated if its row was swapped, so their product is the determinant.
    """
    order = list(range(len(rows)))
    pivots: list[int] = []
    for k in range(len(rows)):
        magnitudes = [abs(row[k]) for row in rows[k:]]
        source = k + magnitudes.index(max(magnitudes))
        pivot = rows[source][k]
        if not pivot:
            return None, pivots
        if source != k:
            rows[k], rows[source] = rows[source], rows[k]
            order[k], order[source] = order[source], order[k]
            pivot = -pivot
        pivots.append(pivot)
        eliminate_column(rows, k, k, bits)
    column_order = sorted(range(len(rows)), key=lambda k: order[k])
    return [[row[k] for k in column_order] for row in rows], pivots
