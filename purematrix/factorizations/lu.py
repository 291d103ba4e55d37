"""The result of `Matrix.lu`."""

from .. import linalg
from ..errors import ShapeError, make_overflow_error, make_singular_error
from ..kernels.portable import make_identity
from ..numeric.dtypes import COMPLEX, FLOAT, FRACTION, INT, convert_rows
from ..validation import check_overflow

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import overload

    from .._typing import (
        FloatVector,
        MatrixLike,
        Operand,
        Rows,
        Scalar,
        VectorLike,
    )
    from ..linalg.lu import LUFactors
    from ..matrix import Matrix

    _LUTuple = tuple[Matrix, Matrix, Matrix]
else:
    _LUTuple = tuple  # MicroPython has no tuple[]


class LU(_LUTuple):
    """The tuple P, L, U with P A = L U, as `Matrix.lu` returns it."""

    _matrix: "Matrix"
    _float_factors: "LUFactors | None" = None
    _is_well_conditioned: "bool | None" = None

    @property
    def P(self) -> "Matrix":
        """The permutation matrix."""
        return self[0]

    @property
    def L(self) -> "Matrix":
        """The lower triangular factor, with a unit diagonal."""
        return self[1]

    @property
    def U(self) -> "Matrix":
        """The upper triangular factor."""
        return self[2]

    if TYPE_CHECKING:

        @overload
        def solve(self, b: "MatrixLike") -> "Matrix": ...
        @overload
        def solve(self, b: "VectorLike") -> "list[Scalar]": ...

    def solve(self, b: "Operand") -> "Matrix | list[Scalar]":
        """Return `A.solve(b)`, with the same accuracy guarantee and exceptions.

        For a well-conditioned float matrix, this takes n^2 operations per column.
        """
        self._matrix._require_square("solve (unlike lstsq)")
        return self._matrix._apply_solver(self._solve_columns, b)

    def _solve_columns(
        self,
        rows: "Rows",
        dtype: int,
        columns: "Rows",
        columns_dtype: int,
        rounding: float,
    ) -> "Rows":
        is_precise = rounding <= linalg.float_solve.MAX_FAST_ROUNDING
        if is_precise and dtype in (INT, FLOAT) and columns_dtype in (INT, FLOAT):
            if self._is_well_conditioned is None:
                limit = linalg.float_solve.MAX_CONDITION
                self._is_well_conditioned = self.has_condition_below(limit)
            if self._is_well_conditioned:
                factors = self._get_float_factors("solve")
                float_columns = convert_rows(columns, FLOAT)
                solutions = list(map(factors.solve, float_columns))
                check_overflow(solutions)
                return solutions
        return linalg.solve.solve_columns(rows, dtype, columns, columns_dtype, rounding)

    def solve_unchecked(self, b: "FloatVector") -> list[float]:
        """Solve A x = b by substitution in floats, with no accuracy guarantee.

        This is for callers that iterate and correct: the relative error is about EPS
        times the condition number, and x can overflow. Raises ShapeError unless A is
        square and `b` has n entries, and SingularMatrixError only for a zero pivot.
        """
        factors = self._get_float_factors("solve_unchecked")
        size = len(factors.pivots)
        if len(b) != size:
            raise ShapeError(f"b has {len(b)} rows, but the matrix has {size}")
        if not all(factors.pivots):
            raise make_singular_error(factors.pivots.index(0), is_exact=False)
        return factors.solve(b)

    def has_condition_below(self, limit: float) -> bool:
        """Return whether the estimated condition number of A is at most `limit`.

        The estimate includes the growth of entries during elimination, and takes at
        most a few n^2 operations. Raises ShapeError if A is not square.
        """
        factors = self._get_float_factors("has_condition_below")
        return limit > 0 and factors.condition_below(limit)

    def _get_float_factors(self, operation: str) -> "LUFactors":
        rows = self._matrix._require_square(operation)
        if self._float_factors is None:  # A has Fractions or complex entries
            dtype = max(self._matrix._dtype, FLOAT)
            try:
                self._float_factors = linalg.lu.LUFactors(convert_rows(rows, dtype))
            except OverflowError:
                raise make_overflow_error("the modulus of an entry") from None
        return self._float_factors


def factor_lu(matrix: "Matrix") -> LU:
    """Return the LU factorization of a nonempty matrix."""
    if matrix._dtype == FRACTION:
        order, lower, upper = linalg.row_reduction.compute_lu(matrix.data)
        return _wrap_lu(matrix, order, lower, upper, FRACTION)
    if matrix._dtype == COMPLEX:
        order, lower, upper = linalg.complex_elimination.compute_lu(matrix.data)
        return _wrap_lu(matrix, order, lower, upper, COMPLEX)
    factors = linalg.lu.LUFactors(matrix._convert_data(FLOAT))
    lower, upper = factors.unpack_triangles()
    result = _wrap_lu(matrix, factors.order, lower, upper, FLOAT)
    result._float_factors = factors
    return result


def _wrap_lu(
    matrix: "Matrix", order: list[int], lower: "Rows", upper: "Rows", dtype: int
) -> LU:
    identity = make_identity(len(order))
    P = matrix._from_data(tuple([identity[i] for i in order]), INT, len(order))
    result = LU((P, matrix._wrap_rows(lower, dtype), matrix._wrap_rows(upper, dtype)))
    result._matrix = matrix
    return result
