"""The fast path of `least_squares`, for floats that clearly have full rank.

Each `try_` function returns None if it cannot guarantee the accuracy of its result.
Solutions come from iterative refinement on the normal equations:

    x <- x + inverse(A'A) A' (b - A x)    for more rows than columns
    x <- x + A' inverse(A A') (b - A x)   for more columns than rows

Only the Gram matrix and its factors are floats. The other products are exact, so x
converges to the exact solution. The pseudoinverse is inverse(R) Q', from A = Q R.

Cost: m n^2 / 2 float multiplications, then 2 m n on integers per step; 3 m n^2 / 2 for
the pseudoinverse. Source: Bjorck, Numerical Methods for Least Squares Problems.
"""

from math import frexp

from ..errors import make_overflow_error
from ..kernels.gram_products import gram
from ..kernels.tuned import dot
from ..numeric.dyadic import bit_length, fixed, quotient, to_integers
from ..runtime import EPS, MANTISSA
from .fields import REAL_FIELD, get_field
from .float_solve import MAX_CONDITION, MAX_FAST_ROUNDING
from .lu import LUFactors
from .qr import factor_columns
from .singularity import get_regular_condition_limit
from .transformations import transpose_rows
from .triangular import solve_upper

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .._typing import FloatLists, FloatRows, FloatVector, IntRows, Rows

# Of the Gram matrix. Each step of refinement then gains half of a mantissa.
_MAX_GRAM_CONDITION: float = EPS**-0.5
# The fractional bits of x, for a normalized A and b.
_SOLUTION_BITS = 4 * MANTISSA
# An unknown with fewer bits can be the rounding error of a zero.
_MIN_UNKNOWN_BITS = 3 * MANTISSA // 2
_MAX_STEPS = 8  # enough for _SOLUTION_BITS at half a mantissa per step


def try_solve(
    rows: "FloatRows", right_sides: "FloatRows", rounding: float
) -> "FloatLists | None":
    """Return the least-squares solution for each of `right_sides`, or None."""
    if rounding > MAX_FAST_ROUNDING:
        return None
    is_tall = len(rows) > len(rows[0])
    # Scaling the vectors of the Gram matrix changes only the units of x or of b.
    vectors, exponents = REAL_FIELD.normalize_vectors(
        list(zip(*rows)) if is_tall else rows
    )
    factors = LUFactors(gram(vectors))
    limit = min(_MAX_GRAM_CONDITION, get_regular_condition_limit(rounding) ** 2)
    if not factors.condition_below(limit):
        return None
    solver = _RefinementSolver(vectors, exponents, factors, is_tall=is_tall)
    solutions = [solver.solve(b) for b in right_sides]
    return solutions if all(solutions) else None


class _RefinementSolver:
    """Iterative refinement in fixed point, given the `factors` of the Gram matrix.

    `vectors` are the columns of a tall A or the rows of a wide A, over 2**`exponents`.
    """

    def __init__(
        self,
        vectors: "FloatRows",
        exponents: list[int],
        factors: LUFactors,
        *,
        is_tall: bool,
    ) -> None:
        self._factors = factors
        self._is_tall = is_tall
        entries, exponent = to_integers([x for vector in vectors for x in vector])
        self._matrix_bits = -exponent
        length = len(vectors[0])
        integers = [entries[i : i + length] for i in range(0, len(entries), length)]
        self._rows: IntRows = integers
        self._columns: IntRows = list(zip(*integers))
        self._row_exponents = exponents
        self._column_exponents = [0] * length
        if is_tall:
            self._rows, self._columns = self._columns, self._rows
            self._row_exponents = [0] * length
            self._column_exponents = exponents

    def solve(self, b: "FloatVector") -> list[float]:
        """Return x, or an empty list unless each unknown has converged."""
        pairs = list(zip(b, self._row_exponents))
        b_exponent = max([frexp(x)[1] - e for x, e in pairs if x], default=0)
        bits = _SOLUTION_BITS - b_exponent
        residual = [fixed(x, bits + self._matrix_bits - e) for x, e in pairs]
        solution = [0] * len(self._columns)
        for _ in range(_MAX_STEPS):
            step = self._compute_step(residual)
            solution = [x + dx for x, dx in zip(solution, step)]
            smallest = min(map(abs, solution))
            is_resolved = bit_length(smallest) > _MIN_UNKNOWN_BITS
            # The remaining error is half a mantissa below the step.
            if is_resolved and max(map(abs, step)) <= smallest >> MANTISSA:
                terms = zip(solution, self._column_exponents)
                return [quotient(x, 1, -bits - e) for x, e in terms]
            residual = [r - dot(row, step) for r, row in zip(residual, self._rows)]
        return []

    def _compute_step(self, residual: list[int]) -> list[int]:
        excess_bits = 2 * self._matrix_bits  # from the residual and from A'
        if self._is_tall:
            gradient = [dot(column, residual) for column in self._columns]
            return [x >> excess_bits for x in self._solve_gram(gradient)]
        multipliers = self._solve_gram(residual)
        return [dot(column, multipliers) >> excess_bits for column in self._columns]

    def _solve_gram(self, right: list[int]) -> list[int]:
        length = bit_length(max(map(abs, right)))
        solution = self._factors.solve([quotient(x, 1, -length) for x in right])
        return [fixed(x, length) for x in solution]


def try_pseudoinverse(rows: "Rows", rounding: float) -> "Rows | None":
    """Return the pseudoinverse of a real or complex matrix to 10 digits, or None."""
    if rounding > MAX_FAST_ROUNDING:
        return None
    if len(rows) < len(rows[0]):
        transposed = try_pseudoinverse(transpose_rows(rows), rounding)
        return transposed and transpose_rows(transposed)
    field = get_field(rows)
    columns, exponents = field.normalize_vectors(list(zip(*rows)))
    q, r = factor_columns(columns, field)
    # The error of least squares can grow with the square of the condition number.
    if not LUFactors(r).condition_below(MAX_CONDITION**0.5):
        return None
    solutions = solve_upper(r, list(map(field.conjugate_vector, q)))
    pairs = zip(zip(*solutions), exponents)
    try:
        return [field.scale_vector(row, -exponent) for row, exponent in pairs]
    except OverflowError:  # otherwise the caller finds the infinite entry
        raise make_overflow_error() from None
