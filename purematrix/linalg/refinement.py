"""The inverse, solutions and determinant of a float matrix that `float_solve` rejects.

Often only the units cause the large condition number, and equilibration suffices.
Otherwise a fixed-point inverse decides whether the matrix is singular. Solutions come
from iterative refinement: x <- x + solve(A, b - A x), with an exact residual.

Cost: n^3 operations, on integers if necessary, then n^2 per step of refinement.
"""

from math import frexp

from ..errors import SingularMatrixError
from ..kernels.portable import dot, make_identity
from ..numeric.dtypes import FLOAT, convert_rows
from ..numeric.dyadic import bit_length, fixed, quotient, scale_float
from ..runtime import EPS, MANTISSA, MAX_EXPONENT
from .equilibration import Equilibration
from .float_solve import multiply_pivots, try_determinant, try_inverse
from .lu import LUFactors
from .singularity import (
    FixedPointInverse,
    check_null_vector,
    get_regular_condition_limit,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from .._typing import Data, Entry, FloatLists, FloatRows, FloatVector, Rows

    # Maps integers r and an exponent e to an approximate x with A x = r * 2**e.
    ApproximateSolver = Callable[[list[int], int], list[int]]

# Fixed-point values up to these magnitudes are rounding errors in place of a zero.
_INVERSE_ZERO_THRESHOLD = 1 << 16
_SOLUTION_ZERO_THRESHOLD = 1 << MANTISSA
# A float factorization is used if each step of refinement divides the error by this.
_MIN_ERROR_REDUCTION = 256
# If units put equilibrated entries more bits below 1, the scaling may not be unique.
_MAX_RANGE_BITS = MANTISSA // 4


def compute_inverse(matrix: "FloatRows", rounding: float) -> "Data":
    """Return the inverse, or raise SingularMatrixError."""
    equilibration = Equilibration(matrix)
    has_zeros = not all(map(all, matrix))
    if has_zeros and equilibration.count_range_bits() > _MAX_RANGE_BITS:
        # Such a matrix has other, equally valid equilibrations, in which a small entry
        # of the inverse is significant. Refinement is accurate in every entry.
        identity = convert_rows(make_identity(len(matrix)), FLOAT)
        return tuple(zip(*solve_columns(matrix, identity, rounding)))
    scaled_matrix = equilibration.to_floats()
    float_inverse = try_inverse(scaled_matrix, rounding)
    if float_inverse:
        return _unscale_inverse(float_inverse, equilibration, scale_float)
    inverse = _invert_regular(equilibration, LUFactors(scaled_matrix), rounding)

    def scale_fixed_point(x: int, exponent: int) -> float:
        if abs(x) <= _INVERSE_ZERO_THRESHOLD:
            return 0.0
        return quotient(x, 1, exponent - inverse.bits)

    return _unscale_inverse(inverse.rows, equilibration, scale_fixed_point)


def _invert_regular(
    equilibration: Equilibration, factors: LUFactors, rounding: float
) -> FixedPointInverse:
    """Return the fixed-point inverse, or raise SingularMatrixError."""
    check_null_vector(factors, rounding)
    inverse = FixedPointInverse(equilibration)
    inverse.check_regular(rounding)
    return inverse


def _unscale_inverse(
    rows: "Rows",
    equilibration: Equilibration,
    scale_entry: "Callable[[Entry, int], float]",
) -> "Data":
    """Return inverse(A) = C inverse(R A C) R."""
    result = []
    for row, c in zip(rows, equilibration.column_exponents):
        pairs = zip(row, equilibration.row_exponents)
        result.append(tuple([scale_entry(x, c + r) for x, r in pairs]))
    return tuple(result)


def make_approximate_solver(
    equilibration: Equilibration, rounding: float
) -> "ApproximateSolver":
    """Return a solver for the equilibrated matrix, or raise SingularMatrixError."""
    factors = LUFactors(equilibration.to_floats())

    def solve_with_floats(right: list[int], exponent: int) -> list[int]:
        length = bit_length(max(map(abs, right)))
        solution = factors.solve([quotient(r, 1, -length) for r in right])
        return [fixed(x, length + exponent) for x in solution]

    size = len(factors.pivots)
    limit = 1 / (_MIN_ERROR_REDUCTION * size * EPS)
    if factors.condition_below(min(limit, get_regular_condition_limit(rounding))):
        return solve_with_floats
    inverse = _invert_regular(equilibration, factors, rounding)

    def solve_with_inverse(right: list[int], exponent: int) -> list[int]:
        return [dot(row, right) >> (inverse.bits - exponent) for row in inverse.rows]

    return solve_with_inverse


def solve_columns(
    matrix: "FloatRows", columns: "FloatRows", rounding: float
) -> "FloatLists":
    """Return x with A x = b for each b in `columns`, or raise SingularMatrixError."""
    return list(map(_RefinementSolver(matrix, rounding).solve, columns))


class _RefinementSolver:
    """Iterative refinement on the equilibrated matrix, in fixed point."""

    def __init__(self, matrix: "FloatRows", rounding: float) -> None:
        equilibration = Equilibration(matrix)
        self._row_exponents = equilibration.row_exponents
        self._column_exponents = equilibration.column_exponents
        self._solve_approximately = make_approximate_solver(equilibration, rounding)
        self._min_exponent = equilibration.find_min_exponent()
        self._matrix_bits = MANTISSA - self._min_exponent  # makes the conversion exact
        self._rows = equilibration.to_fixed_point(self._matrix_bits)

    def solve(self, column: "FloatVector") -> list[float]:
        pairs = list(zip(column, self._row_exponents))
        exponents = [frexp(b)[1] + r for b, r in pairs if b] or [0]
        bits = self._choose_precision(exponents)
        residual = [fixed(b, r + bits + self._matrix_bits) for b, r in pairs]
        solution = [0] * len(column)
        for _ in range(bits + max(exponents)):  # each step gains at least one bit
            step = self._solve_approximately(residual, -self._matrix_bits)
            solution = [x + dx for x, dx in zip(solution, step)]
            if all(map(_is_negligible, step, solution)):
                break
            residual = [r - dot(row, step) for r, row in zip(residual, self._rows)]
        return [
            quotient(x, 1, c - bits) if abs(x) > _SOLUTION_ZERO_THRESHOLD else 0.0
            for x, c in zip(solution, self._column_exponents)
        ]

    def _choose_precision(self, exponents: list[int]) -> int:
        """Return the fractional bits of x, given the exponents of the scaled b."""
        # An unknown can be as small as an entry of b times n small entries of A, but
        # one below the smallest float need not be resolved.
        product_bits = -len(self._rows) * self._min_exponent - min(exponents)
        underflow_bits = max(self._column_exponents) + MAX_EXPONENT
        range_bits = max(min(product_bits, underflow_bits), -max(exponents))
        return range_bits + 3 * MANTISSA  # the zero threshold, the result, and a guard


def _is_negligible(step: int, value: int) -> bool:
    return abs(step) <= max(abs(value) >> MANTISSA, _SOLUTION_ZERO_THRESHOLD)


def compute_determinant(matrix: "FloatRows") -> float:
    """Return the determinant, which is 0 only if the matrix is exactly singular."""
    equilibration = Equilibration(matrix)
    exponent = -sum(equilibration.row_exponents) - sum(equilibration.column_exponents)
    value = try_determinant(equilibration.to_floats(), exponent)
    if value is not None:
        return value
    try:
        inverse = FixedPointInverse(equilibration)
    except SingularMatrixError:
        return 0.0
    pivot_product = 1
    for pivot in inverse.pivots:
        pivot_product *= pivot
    length = bit_length(pivot_product)
    mantissa = quotient(pivot_product, 1, -length)
    exponent += length - inverse.bits * len(matrix)
    return float(multiply_pivots([mantissa], exponent))
