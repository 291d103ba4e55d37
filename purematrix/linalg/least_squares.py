"""Select the algorithm for a least-squares solution or a pseudoinverse.

    tall, on a small heap        `blocked_least_squares`
    large and well-conditioned   `float_least_squares`
    square and regular           as for `solve` and `inverse`
    any other                    `rank_factorization`, in integers

A complex matrix is replaced by its real form, except in the fast pseudoinverses.
"""

from .. import linalg
from ..numeric.dtypes import COMPLEX, FLOAT, FRACTION, INT, convert_rows
from ..numeric.dyadic import bit_length
from ..runtime import HAS_LARGE_HEAP, MANTISSA

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .._typing import Rows
    from .rank_factorization import Dependencies

_SIZE_PER_RIGHT_SIDE = 8
# Up to this size, a rectangular pseudoinverse is computed in integers and rounded once.
_MAX_EXACT_PSEUDOINVERSE_SIZE = 10


def solve_least_squares(
    rows: "Rows", dtype: int, columns: "Rows", columns_dtype: int, rounding: float
) -> "Rows":
    """Return the least-squares solution of minimum norm for each b in `columns`."""
    if max(dtype, columns_dtype) == FRACTION:
        linalg.exact_cost.check_least_squares_cost(rows, len(columns))
    is_tall = len(rows) > 2 * len(rows[0])
    if not HAS_LARGE_HEAP and is_tall and {dtype, columns_dtype} <= {INT, FLOAT}:
        blocked = linalg.blocked_least_squares
        solutions = blocked.try_solve_columns(rows, columns, rounding)
        if solutions:
            return solutions

    def solve_real(
        a: "Rows", a_dtype: int, b: "Rows", b_dtype: int, rounding: float
    ) -> "Rows":
        """Solve with A itself or, if it is complex, with its real form."""
        if _suits_refinement(a, a_dtype, b, b_dtype):
            float_rows = convert_rows(a, FLOAT) if a_dtype == INT else a
            solutions = linalg.float_least_squares.try_solve(float_rows, b, rounding)
            if solutions:
                return solutions
        if max(a_dtype, b_dtype) == FRACTION and _is_regular_exact(a, a_dtype):
            return linalg.solve.solve_columns(a, a_dtype, b, b_dtype, rounding)
        tableau = _find_dependencies(rows, dtype, rounding)
        if a_dtype == FLOAT and not tableau and len(a) == len(a[0]):
            return linalg.refinement.solve_columns(a, convert_rows(b, FLOAT), rounding)
        return linalg.rank_factorization.solve_columns(a, a_dtype, b, b_dtype, tableau)

    if COMPLEX in (dtype, columns_dtype):
        return linalg.real_form.solve_complex(
            solve_real, rows, dtype, columns, rounding
        )
    return solve_real(rows, dtype, columns, columns_dtype, rounding)


def _suits_refinement(
    rows: "Rows", dtype: int, columns: "Rows", columns_dtype: int
) -> bool:
    """Return whether the right-hand sides are few, and A and b are exact as floats.

    With many, the integer Gram matrix costs less. A square A needs neither.
    """
    min_size = _SIZE_PER_RIGHT_SIDE * (len(columns) + 1)
    if len(rows) == len(rows[0]) or min(len(rows), len(rows[0])) < min_size:
        return False
    return _fits_floats(rows, dtype) and _fits_floats(columns, columns_dtype)


def _fits_floats(vectors: "Rows", dtype: int) -> bool:
    if dtype == INT:
        return all([bit_length(max(map(abs, v))) <= MANTISSA for v in vectors])
    return dtype == FLOAT


def _is_regular_exact(rows: "Rows", dtype: int) -> bool:
    """Return whether a matrix of ints or Fractions is large, square and regular."""
    is_square = len(rows) == len(rows[0])
    return (
        dtype < FLOAT and is_square and linalg.rank.has_clearly_full_rank(rows, dtype)
    )


def compute_pseudoinverse(
    rows: "Rows", dtype: int, rounding: float, *, has_full_rank: bool = False
) -> "Rows":
    """Return the pseudoinverse. `has_full_rank` omits the rank test of floats."""
    m = len(rows)
    n = len(rows[0])
    if dtype == FRACTION:
        linalg.exact_cost.check_least_squares_cost(rows, m)
    if dtype >= FLOAT and m != n and min(m, n) > _MAX_EXACT_PSEUDOINVERSE_SIZE:
        inverse = linalg.float_least_squares.try_pseudoinverse(rows, rounding)
        if inverse:
            return inverse
    if _is_regular_exact(rows, dtype):
        return linalg.solve.compute_inverse(rows, dtype, rounding)
    tableau = None
    if dtype >= FLOAT and not has_full_rank:
        tableau = _find_dependencies(rows, dtype, rounding)
        if not tableau and m == n:
            return linalg.solve.compute_inverse(rows, dtype, rounding)
    solve_columns = linalg.rank_factorization.solve_columns
    if dtype != COMPLEX:
        return list(zip(*solve_columns(rows, dtype, None, INT, tableau)))
    real_rows = linalg.real_form.embed_complex(rows)
    columns = solve_columns(real_rows, FLOAT, None, INT, tableau)
    return linalg.real_form.extract_complex(list(zip(*columns)))


def _find_dependencies(
    rows: "Rows", dtype: int, rounding: float
) -> "Dependencies | None":
    """Return the tableau of a float matrix, or of the real form of a complex one."""
    if dtype < FLOAT:
        return None
    tableau = linalg.rank.find_dependencies(rows, rounding)
    if tableau and dtype == COMPLEX:
        return linalg.complex_elimination.RealFormTableau(tableau, len(rows[0]))
    return tableau
