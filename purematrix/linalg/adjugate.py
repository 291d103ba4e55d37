"""Minors, and the adjugate: the transposed matrix of cofactors. Domain: any dtype.

    row <- (pivot * row - row[k] * pivot_row) / previous_pivot

This is the update of `bareiss`. Applied to all other rows, it reduces [A | I] to
[det(A) I | adjugate(A)]. It never divides by the last pivot, so with complete pivoting
it also serves a matrix of rank n - 1. Below that rank, the adjugate is zero.

Cost: 3 n^3 multiplications. Source: Bareiss, Sylvester's identity and multistep
integer-preserving Gaussian elimination, Mathematics of Computation 22 (1968).
"""

from math import frexp

from .. import linalg
from ..kernels.portable import make_identity
from ..numeric.dtypes import FLOAT, FRACTION, INT, get_converter
from ..numeric.dyadic import quotient, to_integers
from ..numeric.gaussian import GaussianInteger
from ..numeric.rational import clear_denominators, make_fraction
from ..validation import check_overflow, is_integer, is_sequence
from .equilibration import Equilibration
from .fields import get_field
from .log_determinant import scale_entries

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .._typing import Entry, Rows, Scalar
    from .fields import Field, Lists

# Up to this size, floats are converted to integers and each result is rounded once.
MAX_EXACT_FLOAT_SIZE = 12


def compute_minor(rows: "Rows", dtype: int, i: int, j: int) -> "Scalar":
    """Return the determinant without row i and column j; see `Matrix.minor`."""
    size = len(rows)
    for index in (i, j):
        if is_sequence(index) or not is_integer(index):
            raise TypeError(f"i and j must be integers, got {index!r}")
        if not -size <= index < size:
            raise IndexError(
                f"index {(i, j)!r} is out of range for a {size} x {size} matrix"
            )
    if size == 1:
        empty_product: Scalar = get_converter(dtype)(1)
        return empty_product
    submatrix = list(map(list, rows))
    del submatrix[i]
    for row in submatrix:
        del row[j]
    return linalg.solve.compute_determinant(submatrix, dtype)


def compute_cofactor(rows: "Rows", dtype: int, i: int, j: int) -> "Scalar":
    """Return the minor times (-1)**(i + j), for i and j counted from the start."""
    minor = compute_minor(rows, dtype, i, j)
    if (i % len(rows) + j % len(rows)) % 2:
        return 0 - minor  # -minor can be -0.0
    return minor


def compute_adjugate(rows: "Rows", dtype: int) -> "Rows":
    """Return the adjugate of a nonempty square matrix, in the same dtype."""
    size = len(rows)
    if dtype == INT:
        return _eliminate_columns(rows, None)[0]
    if dtype == FRACTION:
        integers, denominator = clear_denominators([x for row in rows for x in row])
        adjugate, _ = _eliminate_columns(_split_rows(integers, size), None)
        denominator **= size - 1
        return [[make_fraction(x, denominator) for x in row] for row in adjugate]
    if size > MAX_EXACT_FLOAT_SIZE:
        return _compute_in_floats(rows)
    if dtype == FLOAT:
        return _compute_in_integers(rows)
    return _compute_in_gaussian_integers(rows)


def _split_rows(entries: "list[Entry]", size: int) -> "Lists":
    return [entries[i : i + size] for i in range(0, len(entries), size)]


def _compute_in_integers(rows: "Rows") -> "Rows":
    integers, exponent = to_integers([x for row in rows for x in row])
    adjugate, _ = _eliminate_columns(_split_rows(integers, len(rows)), None)
    exponent *= len(rows) - 1
    return [[quotient(x, 1, exponent) for x in row] for row in adjugate]


def _compute_in_gaussian_integers(rows: "Rows") -> "Rows":
    parts = [part for row in rows for z in row for part in (z.real, z.imag)]
    integers, exponent = to_integers(parts)
    entries = list(map(GaussianInteger, integers[::2], integers[1::2]))
    adjugate, _ = _eliminate_columns(_split_rows(entries, len(rows)), None)
    exponent *= len(rows) - 1

    def round_entry(x: "GaussianInteger | int") -> complex:
        z = GaussianInteger(0) + x
        return complex(quotient(z.real, 1, exponent), quotient(z.imag, 1, exponent))

    return [list(map(round_entry, row)) for row in adjugate]


def _compute_in_floats(rows: "Rows") -> "Rows":
    """For the equilibrated B = R A C, adjugate(A) = C adjugate(B) R / det(R C)."""
    field = get_field(rows)
    equilibration = Equilibration(list(map(field.get_magnitudes, rows)))
    row_exponents = equilibration.row_exponents
    column_exponents = equilibration.column_exponents
    scaled = scale_entries(rows, row_exponents, column_exponents)
    adjugate, exponent = _eliminate_columns(scaled, field)
    check_overflow(adjugate)
    exponent -= sum(row_exponents) + sum(column_exponents)
    adjugate = [[field.zero + x for x in row] for row in adjugate]  # not int, or -0.0
    return scale_entries(
        adjugate, [c + exponent for c in column_exponents], row_exponents
    )


def _eliminate_columns(matrix: "Rows", field: "Field | None") -> "tuple[Lists, int]":
    """Return adjugate(A) / 2**e and e. Without a `field`, the entries are integers."""
    size = len(matrix)
    # The rows of [A | I], without the eliminated columns. The pivot rows come first.
    rows = [list(a) + list(b) for a, b in zip(matrix, make_identity(size))]
    free_columns = list(range(size))
    pivot_columns = []
    previous_pivot: "Entry" = 1
    sign = 1
    exponent = 0
    for k in range(size):
        i, j = _find_pivot(rows[k:])
        if (i + j) % 2:  # the pivot moves past i rows and j columns
            sign = -sign
        pivot_columns.append(free_columns.pop(j))
        pivot_row = rows.pop(k + i)
        pivot = pivot_row.pop(j)
        if not pivot and free_columns:
            return [[0] * size] * size, 0
        for row in rows:
            factor = row.pop(j)
            numerators = [pivot * x - factor * y for x, y in zip(row, pivot_row)]
            if field:
                row[:] = [x / previous_pivot for x in numerators]
            else:
                row[:] = [x // previous_pivot for x in numerators]
        rows.insert(k, pivot_row)
        previous_pivot = pivot
        if field and free_columns:  # keep the minors in the float range
            power = frexp(abs(pivot))[1]
            rows = [[field.scale_entry(x, -power) for x in row] for row in rows]
            previous_pivot = field.scale_entry(pivot, -power)
            exponent += power
    order = sorted(range(size), key=lambda k: pivot_columns[k])
    return [[sign * x for x in rows[k]] for k in order], exponent


def _find_pivot(rows: "Rows") -> tuple[int, int]:
    """Return the position of the largest entry in the square at the left of `rows`."""
    magnitudes = [abs(x) for row in rows for x in row[: len(rows)]]
    return divmod(magnitudes.index(max(magnitudes)), len(rows))
