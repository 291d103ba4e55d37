"""The fast path for floats: eliminate, then check the condition number.

Each `try_` function returns None if it cannot guarantee the accuracy of its result.
The inverse comes from `gauss_jordan`, and solutions and determinants from `lu`. Small
matrices use the same eliminations in unrolled form. Large ones that fail the check get
`float_refinement`, unless their entries have a `rounding`, which it cannot correct.
"""

from math import frexp, isfinite, ldexp

from .. import linalg
from ..errors import MatrixError
from ..kernels.tuned import MAX_UNROLLED_SIZE, get_kernel
from ..runtime import (
    ELIMINATION_ERROR,
    EPS,
    HAS_FAST_SUMPROD,
    MAX_ERROR,
    MAX_EXPONENT,
    TINY,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .._typing import Data, Entry, FloatLists, FloatRows, Kernel, Vector

# Up to this condition number, an elimination meets the accuracy guarantee.
MAX_CONDITION = MAX_ERROR / ELIMINATION_ERROR
# Up to the rounding of float32 data, no matrix below that limit is singular.
MAX_FAST_ROUNDING = 2.0**-23

# The source of an LU factorization is a third as long as that of an inverse.
_MAX_UNROLLED_LU_SIZE = MAX_UNROLLED_SIZE * 3 // 2
_MIN_BATCH_SIZE = 8  # of right-hand sides; it amortizes the slicing of the factors
# Below this magnitude, the rounding error of a value is itself subnormal.
_MIN_MAGNITUDE = TINY / EPS
_MAX_MAGNITUDE = 1 / TINY


def try_inverse(rows: "FloatRows", rounding: float) -> "Data | None":
    """Return the inverse of a well-conditioned square matrix, or None."""
    kernel = None
    if len(rows) <= MAX_UNROLLED_SIZE:
        kernel = get_kernel("inverse", len(rows))
    try:
        inverse, condition = (kernel or linalg.gauss_jordan.invert)(rows)
    except ZeroDivisionError:
        return None
    if condition <= MAX_CONDITION:
        return inverse
    if _suits_refinement(rows, rounding):
        return linalg.float_refinement.try_refine_inverse(rows, inverse, condition)
    return None


def _suits_refinement(rows: "FloatRows", rounding: float) -> bool:
    """Return whether to refine in floats. For a small matrix, integers cost little."""
    return HAS_FAST_SUMPROD and len(rows) > _MAX_UNROLLED_LU_SIZE and not rounding


def try_solve(
    rows: "FloatRows", columns: "FloatRows", rounding: float
) -> "FloatLists | None":
    """Return the solution of A x = b for each b in `columns`, or None."""
    # The unrolled form repeats the factorization for each column.
    max_size = _MAX_UNROLLED_LU_SIZE if len(columns) == 1 else MAX_UNROLLED_SIZE
    kernel = None
    if len(rows) <= max_size:
        kernel = get_kernel("solve", len(rows))
    if kernel:
        solutions = _solve_unrolled(kernel, rows, columns)
    else:
        factors = linalg.lu.LUFactors(rows)
        if not factors.condition_below(MAX_CONDITION):
            if _suits_refinement(rows, rounding):
                return linalg.float_refinement.try_refine_solutions(factors, columns)
            return None
        if len(columns) < _MIN_BATCH_SIZE:
            solutions = list(map(factors.solve, columns))
        else:
            solutions = linalg.triangular.solve_factored(factors, columns)
    if solutions and isfinite(sum(map(sum, solutions))):
        return solutions
    return None


def _solve_unrolled(
    kernel: "Kernel", rows: "FloatRows", columns: "FloatRows"
) -> "FloatLists | None":
    solutions = []
    try:
        for column in columns:
            solution, condition_bound, matrix_norm = kernel(rows, column)
            solutions.append(solution)
    except ZeroDivisionError:
        return None
    if condition_bound <= MAX_CONDITION and matrix_norm > _MIN_MAGNITUDE:
        return solutions
    # The bound can be pessimistic; the inverse gives the condition number itself.
    return solutions if try_inverse(rows, 0.0) else None


def try_determinant(rows: "FloatRows", exponent: int = 0) -> "float | None":
    """Return det(A) * 2**exponent, or None if a pivot lost digits to cancellation."""
    kernel = None
    if len(rows) <= _MAX_UNROLLED_LU_SIZE and not exponent:
        kernel = get_kernel("determinant", len(rows))
    if not kernel:
        return _compute_lu_determinant(rows, exponent)
    try:
        value, condition_bound = kernel(rows)
    except ZeroDivisionError:
        return None
    if isfinite(value) and abs(value) > _MIN_MAGNITUDE:
        if condition_bound <= MAX_CONDITION or try_inverse(rows, 0.0):
            return float(value)
    return None


def _compute_lu_determinant(rows: "FloatRows", exponent: int) -> "float | None":
    factors = linalg.lu.LUFactors(rows)
    _, error_scale = factors.norms()
    if not min(map(abs, factors.pivots)) > error_scale / MAX_CONDITION:  # or is NaN
        return None
    value = float(factors.sign)
    for pivot in factors.pivots:
        value *= pivot
        if exponent or not TINY < abs(value) < _MAX_MAGNITUDE:
            return float(multiply_pivots(factors.pivots, exponent) * factors.sign)
    return value


def multiply_pivots(pivots: "Vector", exponent: int) -> "Entry":
    """Return the product of real or complex `pivots`, times 2**exponent.

    No partial product overflows. Raises MatrixError if the result overflows, or if it
    underflows, because a determinant of 0 would mean singular.
    """
    mantissa = 1.0
    for pivot in pivots:
        mantissa *= pivot
        if not mantissa:
            return mantissa
        power = frexp(abs(mantissa))[1]
        mantissa /= ldexp(1.0, power // 2)  # in two steps, as 2**power can overflow
        mantissa /= ldexp(1.0, power - power // 2)
        exponent += power
    if not 2 - MAX_EXPONENT < exponent <= MAX_EXPONENT:
        verb = "overflows" if exponent > 0 else "underflows"
        raise MatrixError(
            f"the determinant, about 2**{exponent}, {verb} the float range; "
            "rescale the input"
        )
    return 2 * mantissa * ldexp(1.0, exponent - 1)
