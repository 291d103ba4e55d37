"""The sign and the logarithm of a determinant that can be outside the float range.

    log |det A| = log |det(R A C)| - log det(R C)

R and C are diagonal powers of two that bring the determinant into range without
rounding, so the result has the accuracy of `solve.compute_determinant`.

Cost: one determinant, or three eliminations if it is out of range.
"""

from math import log

from ..errors import MatrixError
from ..numeric.dtypes import FLOAT
from ..numeric.dyadic import bit_length, quotient
from ..runtime import EPS
from .equilibration import Equilibration
from .fields import get_field
from .float_solve import MAX_CONDITION
from .lu import LUFactors
from .solve import compute_determinant, convert_large_int_matrix

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .._typing import Entry, Rows


def compute_log_determinant(rows: "Rows", dtype: int) -> "tuple[Entry, float]":
    """Return det(A) / |det(A)| and log |det(A)|; see `Matrix.slogdet`."""
    if not rows:
        return 1.0, 0.0
    float_rows = convert_large_int_matrix(rows, dtype)
    # The n^2 rounding errors in a determinant have random signs, which divides their
    # effect by about n.
    if float_rows and LUFactors(float_rows).condition_below(len(rows) * MAX_CONDITION):
        return compute_log_determinant(float_rows, FLOAT)
    if dtype < FLOAT:
        value, exponent = _split_exact(compute_determinant(rows, dtype))
    else:
        value, exponent = _compute_scaled_determinant(rows, dtype)
    field = get_field(rows)
    if not value:
        return field.zero, float("-inf")
    ((mantissa,),), power = field.normalize_matrix([[value]])
    magnitude = 2 * abs(mantissa)  # >= 1, so that a determinant of 1 gives exactly 0
    return 2 * mantissa / magnitude, log(magnitude) + (exponent + power - 1) * log(2)


def _split_exact(x: "Entry") -> tuple[float, int]:
    """Return a float m and an integer e with x = m * 2**e, for an int or a Fraction."""
    numerator = x
    denominator = 1
    if not isinstance(x, int):
        numerator = x.numerator
        denominator = x.denominator
    exponent = bit_length(numerator) - bit_length(denominator)
    return quotient(numerator, denominator, -exponent), exponent


def _compute_scaled_determinant(rows: "Rows", dtype: int) -> "tuple[Entry, int]":
    """Return m and e with det(A) = m * 2**e, for a float or complex matrix."""
    try:
        return compute_determinant(rows, dtype), 0
    except MatrixError:
        pass  # it overflows or underflows
    field = get_field(rows)
    equilibration = Equilibration(list(map(field.get_magnitudes, rows)))
    row_exponents = equilibration.row_exponents
    column_exponents = equilibration.column_exponents
    # The determinant of a large equilibrated matrix can still be out of range. The
    # pivots estimate it, and each row cancels an equal part of that estimate.
    pivots = LUFactors(scale_entries(rows, row_exponents, column_exponents)).pivots
    estimate = int(sum([log(abs(pivot) or EPS) for pivot in pivots]) / log(2))
    size = len(rows)
    row_exponents = [r - (estimate + i) // size for i, r in enumerate(row_exponents)]
    scaled = scale_entries(rows, row_exponents, column_exponents)
    exponent = -sum(row_exponents) - sum(column_exponents)
    return compute_determinant(scaled, dtype), exponent


def scale_entries(
    rows: "Rows", row_exponents: list[int], column_exponents: list[int]
) -> "Rows":
    """Return R A C, for the powers of two with these exponents on R and on C."""
    scale = get_field(rows).scale_entry
    return [
        [scale(x, r + c) for x, c in zip(row, column_exponents)]
        for row, r in zip(rows, row_exponents)
    ]
