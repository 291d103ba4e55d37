"""Select the algorithm for an inverse, a solution or a determinant, by dtype.

    floats            `float_solve`, then `refinement` if its condition check fails
    ints, Fractions   `bareiss`, which is exact; large int matrices try floats first
    complex           `complex_solve`, then `real_form`, of twice the size; for a
                      determinant, `complex_elimination`

An inverse or a solution has 10 correct digits, or SingularMatrixError is raised.
"""

from .. import linalg
from ..errors import MatrixError
from ..kernels.portable import make_identity
from ..kernels.tuned import compute_frobenius_norm
from ..numeric.dtypes import COMPLEX, FLOAT, FRACTION, INT, convert_rows
from ..runtime import EPS
from .float_solve import (
    MAX_FAST_ROUNDING,
    try_determinant,
    try_inverse,
    try_solve,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .._typing import Data, Rows, Scalar

# Up to this size, int matrices are solved exactly and rounded once, so that an integer
# solution has no rounding error.
_MAX_EXACT_INT_SIZE = 10


def compute_inverse(rows: "Rows", dtype: int, rounding: float) -> "Data":
    """Return the inverse of a square matrix, whose source data has this `rounding`."""
    if dtype == FLOAT:
        if rounding > MAX_FAST_ROUNDING:
            linalg.refinement.solve_columns(rows, [], rounding)  # raises if singular
        inverse = try_inverse(rows, rounding)
        return inverse or linalg.refinement.compute_inverse(rows, rounding)
    if dtype == COMPLEX:
        inverse = linalg.complex_solve.try_inverse(rows, rounding)
        if inverse:
            return inverse
        return linalg.real_form.invert_complex(compute_inverse, rows, rounding)
    float_rows = convert_large_int_matrix(rows, dtype)
    if float_rows:
        inverse = try_inverse(float_rows, _get_conversion_rounding(float_rows))
        if inverse:
            return inverse
    return linalg.bareiss.solve_exactly(rows, make_identity(len(rows)), dtype)


def solve_columns(
    rows: "Rows", dtype: int, columns: "Rows", columns_dtype: int, rounding: float
) -> "Rows":
    """Return the solution x of A x = b for each b in `columns`."""
    if dtype == COMPLEX:
        complex_solutions = linalg.complex_solve.try_solve(rows, columns, rounding)
        if complex_solutions:
            return complex_solutions
    if dtype == COMPLEX or columns_dtype == COMPLEX:
        return linalg.real_form.solve_complex(
            solve_columns, rows, dtype, columns, rounding
        )
    if dtype == FLOAT:
        if columns_dtype != FLOAT:
            columns = convert_rows(columns, FLOAT)
        solutions = rounding <= MAX_FAST_ROUNDING and try_solve(rows, columns, rounding)
        return solutions or linalg.refinement.solve_columns(rows, columns, rounding)
    float_rows = columns_dtype != FRACTION and convert_large_int_matrix(rows, dtype)
    if float_rows:
        float_columns = convert_rows(columns, FLOAT)
        rounding = _get_conversion_rounding(float_rows + float_columns)
        solutions = try_solve(float_rows, float_columns, rounding)
        if solutions:
            return solutions
    right_rows = list(zip(*columns))
    result = linalg.bareiss.solve_exactly(rows, right_rows, max(dtype, columns_dtype))
    return list(zip(*result))


def compute_determinant(rows: "Rows", dtype: int) -> "Scalar":
    """Return the determinant of a square matrix, in the dtype of its entries."""
    if dtype == FLOAT:
        value = try_determinant(rows)
        if value is None:
            return linalg.refinement.compute_determinant(rows)
        return value
    if dtype == COMPLEX:
        determinant: Scalar = linalg.complex_solve.compute_determinant(rows)
        return determinant
    return linalg.bareiss.compute_determinant(rows, dtype)


def _get_conversion_rounding(float_rows: "Rows") -> float:
    """Return the rounding of floats that come from ints: 0.0 if the ints are short."""
    return 0.0 if compute_frobenius_norm(float_rows) < 2 / EPS else EPS


def convert_large_int_matrix(rows: "Rows", dtype: int) -> "Data | None":
    """Return a large int matrix as floats, which are much faster; otherwise None."""
    if dtype != INT or min(len(rows), len(rows[0])) <= _MAX_EXACT_INT_SIZE:
        return None
    try:
        return convert_rows(rows, FLOAT)
    except MatrixError:  # an entry overflows
        return None
