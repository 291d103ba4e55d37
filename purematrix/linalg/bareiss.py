"""Fraction-free Gaussian elimination. Domain: integers, exactly.

    row <- (pivot * row - row[k] * pivot_row) / previous_pivot

Every entry is then a minor of the matrix, so the division is exact and the last pivot
is the determinant. Rows of Fractions are first multiplied by their common denominator.

Cost: n^3 / 3 steps on integers that grow to n times their initial length, so up to n^5
in total. Source: Bareiss, Sylvester's identity and multistep integer-preserving
Gaussian elimination, Mathematics of Computation 22 (1968).
"""

from ..errors import make_singular_error
from ..kernels.portable import dot
from ..kernels.tuned import MAX_UNROLLED_SIZE, get_kernel
from ..numeric.dtypes import FRACTION, INT
from ..numeric.dyadic import quotient

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from .._typing import Data, Entry, IntLists, IntRows, IntVector, Rows, Scalar


def scale_rows_to_integers(rows: "Rows", dtype: int) -> "tuple[IntRows, int]":
    """Multiply each row by its common denominator. Also return the product of those."""
    if dtype == INT:
        return rows, 1
    from ..numeric.rational import clear_denominators

    integer_rows = []
    denominator_product = 1
    for row in rows:
        integers, denominator = clear_denominators(row)
        integer_rows.append(integers)
        denominator_product *= denominator
    return integer_rows, denominator_product


def get_divider(dtype: int) -> "Callable[[int, int], Entry]":
    """Return the division of two ints: exact for FRACTION, otherwise to a float."""
    if dtype != FRACTION:
        return quotient
    from ..numeric.rational import make_fraction

    return make_fraction


def compute_echelon_form(
    matrix: "IntRows", column_count: int
) -> "tuple[list[IntVector], list[int], int]":
    """Eliminate the first `column_count` columns.

    Returns the pivot rows, each starting at its pivot; the indices of the pivot
    columns; and the sign of the row permutation.
    """
    rows = list(matrix)  # the submatrix that remains
    pivot_rows = []
    pivot_columns = []
    sign = 1
    previous_pivot = 1
    for column_index in range(column_count):
        index = 0
        while index < len(rows) and not rows[index][0]:
            index += 1
        if index == len(rows):
            rows = [row[1:] for row in rows]
            continue
        pivot_row = rows.pop(index)
        if index % 2:
            sign = -sign
        pivot = pivot_row[0]
        tail = pivot_row[1:]
        for i, row in enumerate(rows):
            factor = row[0]
            rows[i] = [
                (pivot * x - factor * y) // previous_pivot
                for x, y in zip(row[1:], tail)
            ]
        pivot_rows.append(pivot_row)
        pivot_columns.append(column_index)
        previous_pivot = pivot
    return pivot_rows, pivot_columns, sign


def find_pivot_columns(rows: "Rows", dtype: int) -> list[int]:
    """Return the indices of the columns that are independent of those before them."""
    integer_rows, _ = scale_rows_to_integers(rows, dtype)
    return compute_echelon_form(integer_rows, len(rows[0]))[1]


def _try_unrolled(rows: "IntRows") -> "tuple[IntRows, int] | None":
    """Return N and det(A) for a small [A | B] that needs no row swaps, or None."""
    size = len(rows)
    width = len(rows[0])
    if size > MAX_UNROLLED_SIZE and width > MAX_UNROLLED_SIZE * 3 // 2:
        return None  # the source is longer than that of the largest inverse
    if width > 2 * size:
        return None
    kernel = get_kernel("bareiss", size, width)
    try:
        return kernel(rows) if kernel else None
    except ZeroDivisionError:
        return None


def compute_determinant(rows: "Rows", dtype: int) -> "Scalar":
    """Return the exact determinant of a square matrix of ints or Fractions."""
    integer_rows, denominator = scale_rows_to_integers(rows, dtype)
    unrolled_result = _try_unrolled(integer_rows)
    if unrolled_result:
        numerator = unrolled_result[1]
    else:
        pivot_rows, _, sign = compute_echelon_form(integer_rows, len(rows))
        numerator = sign * pivot_rows[-1][0] if len(pivot_rows) == len(rows) else 0
    if dtype == INT:
        return numerator
    determinant: Scalar = get_divider(dtype)(numerator, denominator)
    return determinant


def solve_integers(augmented: "IntRows") -> "tuple[IntRows, int]":
    """For the rows of [A | B], return the columns of N and d such that A N / d = B.

    Raises SingularMatrixError if A is singular.
    """
    unrolled_result = _try_unrolled(augmented)
    if unrolled_result and unrolled_result[1]:
        return unrolled_result
    size = len(augmented)
    pivot_rows, pivot_columns, _ = compute_echelon_form(augmented, size)
    if len(pivot_columns) < size:
        free_columns = set(range(size)) - set(pivot_columns)
        raise make_singular_error(min(free_columns), is_exact=True)

    return substitute_backward(pivot_rows)


def substitute_backward(pivot_rows: "IntRows") -> "tuple[IntRows, int]":
    """Return the result of `solve_integers`, given the echelon form of [A | B].

    Each of `pivot_rows` starts at its pivot, on the diagonal of A.
    """
    denominator = pivot_rows[-1][0]
    columns: IntLists = [[] for _ in pivot_rows[-1][1:]]  # each in reverse order
    for known_count, row in enumerate(reversed(pivot_rows)):
        coefficients = list(reversed(row[1 : known_count + 1]))
        for column, b in zip(columns, row[known_count + 1 :]):
            column.append((denominator * b - dot(coefficients, column)) // row[0])
    return [column[::-1] for column in columns], denominator


def solve_exactly(rows: "Rows", right_rows: "Rows", dtype: int) -> "Data":
    """Return X with A X = B, as Fractions for that `dtype`, otherwise rounded once."""
    augmented = [tuple(a) + tuple(b) for a, b in zip(rows, right_rows)]
    integer_rows, _ = scale_rows_to_integers(augmented, dtype)
    numerators, denominator = solve_integers(integer_rows)
    divide = get_divider(dtype)
    columns = [[divide(x, denominator) for x in column] for column in numerators]
    return tuple(zip(*columns))
