"""The result of `Matrix.factor_gram`."""

from math import isfinite

from .. import linalg
from ..errors import MatrixError, ShapeError
from ..numeric.dtypes import COMPLEX, INT
from ..numeric.dyadic import quotient
from ..runtime import HAS_LARGE_HEAP, MANTISSA
from ..validation import is_integer

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import overload

    from .._typing import (
        FloatLists,
        IntVector,
        MatrixLike,
        Operand,
        Rows,
        VectorLike,
    )
    from ..linalg.gram import SymmetricSolver
    from ..linalg.gram_refinement import RefinementSolver
    from ..matrix import Matrix

_MIN_REFINEMENT_SIZE = 24  # below it, elimination in integers is faster


class GramFactorization:
    """The factorization of an integer Gram matrix G, from `Matrix.factor_gram`.

    `independent_columns` and `redundant_columns` partition the column indices. The
    methods use the independent rows and columns of G, and set other unknowns to 0.
    Only `solve` validates its argument.
    """

    def __init__(
        self, matrix: "Matrix", noise: "Sequence[float] | None", accuracy: int
    ) -> None:
        _check_gram_arguments(matrix, noise, accuracy)
        self._matrix = matrix
        self._solver = _create_solver(matrix._data, noise, int(accuracy))
        self.independent_columns = self._solver.kept
        self.redundant_columns = self._solver.redundant

    if TYPE_CHECKING:

        @overload
        def solve(self, b: "MatrixLike") -> "Matrix": ...
        @overload
        def solve(self, b: "VectorLike") -> list[float]: ...

    def solve(self, b: "Operand") -> "Matrix | list[float]":
        """Solve G x = b, and round x to floats.

        `b` is a real vector of length n, or a matrix with n rows; x has the same form.
        """
        return self._matrix._apply_solver(self._solve_columns, b)

    def _solve_columns(
        self,
        rows: "Rows",
        dtype: int,
        columns: "Rows",
        columns_dtype: int,
        rounding: float,
    ) -> "Rows":
        from ..numeric.rational import clear_denominators

        if columns_dtype == COMPLEX:
            raise MatrixError("b must have real entries, got complex entries")
        solutions = []
        for column in columns:
            integers, denominator = clear_denominators(column)
            mantissas, exponent = self._solver.solve(integers)
            solutions.append([quotient(m, denominator, exponent) for m in mantissas])
        return solutions

    def solve_fixed_point(self, b: "IntVector") -> tuple[list[int], int]:
        """Return integers m and an exponent e such that G (m * 2**e) = b."""
        return self._solver.solve(b)

    def evaluate_inverse_form(self, vector: "IntVector") -> tuple[int, int]:
        """Return integers q and e such that v' inverse(G) v = q * 2**e."""
        return self._solver.inverse_form(vector)

    def compute_inverse_root(self, exponents: "IntVector") -> "FloatLists":
        """Return W with W'W = inverse(G), for column j of X times 2**exponents[j]."""
        return self._solver.inverse_root(exponents)


def _create_solver(
    gram: "Rows", noise: "Sequence[float] | None", accuracy: int
) -> "SymmetricSolver | RefinementSolver":
    if HAS_LARGE_HEAP and len(gram) >= _MIN_REFINEMENT_SIZE:
        solver = linalg.gram_refinement.RefinementSolver(gram, noise, accuracy)
        if solver.is_applicable:
            return solver
    return linalg.gram.SymmetricSolver(gram, noise, accuracy)


def _check_gram_arguments(
    matrix: "Matrix", noise: "Sequence[float] | None", accuracy: int
) -> None:
    rows = matrix._require_square("factor_gram")
    if matrix._dtype != INT:
        raise MatrixError(
            f"factor_gram requires int entries, got {type(rows[0][0]).__name__}"
        )
    for i, column in enumerate(zip(*rows)):
        if column != rows[i]:
            raise MatrixError(
                f"factor_gram requires a symmetric matrix, but row {i} "
                f"differs from column {i}"
            )
    if not is_integer(accuracy) or accuracy < MANTISSA:
        raise MatrixError(
            f"accuracy must be an integer >= {MANTISSA}, got {accuracy!r}"
        )
    if noise is None:
        return
    if len(noise) != len(rows):
        raise ShapeError(f"noise must have {len(rows)} entries, got {len(noise)}")
    for j, value in enumerate(noise):
        if not isfinite(value) or value < 0:
            raise MatrixError(f"noise[{j}] must be finite and >= 0, got {value!r}")
