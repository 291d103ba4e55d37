"""The result of `Matrix.qr`."""

from .. import linalg

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import overload

    from .._typing import (
        MatrixLike,
        Operand,
        Scalar,
        VectorLike,
    )
    from ..matrix import Matrix

    _QRTuple = tuple[Matrix, Matrix]
else:
    _QRTuple = tuple  # MicroPython has no tuple[]


class QR(_QRTuple):
    """The tuple Q, R with A = Q R, as `Matrix.qr` returns it."""

    _matrix: "Matrix"
    _is_well_conditioned: "bool | None" = None

    @property
    def Q(self) -> "Matrix":
        """The factor with orthonormal columns."""
        return self[0]

    @property
    def R(self) -> "Matrix":
        """The upper triangular factor."""
        return self[1]

    if TYPE_CHECKING:

        @overload
        def solve(self, b: "MatrixLike") -> "Matrix": ...
        @overload
        def solve(self, b: "VectorLike") -> "list[Scalar]": ...

    def solve(self, b: "Operand") -> "Matrix | list[Scalar]":
        """Return `A.lstsq(b)`, from R x = Q'b if A is well conditioned."""
        if self._is_well_conditioned is None:
            self._is_well_conditioned = self._check_condition()
        if self._is_well_conditioned:
            return self.R.solve(self.Q.H @ b)
        return self._matrix.lstsq(b)

    def _check_condition(self) -> bool:
        if self.R.rows != self.R.cols:
            return False
        if self._matrix.rounding > linalg.float_solve.MAX_FAST_ROUNDING:
            return False
        # The error of least squares can grow with the square of the condition number.
        limit = linalg.float_solve.MAX_CONDITION**0.5
        return linalg.lu.LUFactors(self.R.data).condition_below(limit)


def factor_qr(matrix: "Matrix") -> QR:
    """Return the thin QR factorization of a nonempty matrix."""
    q, r = linalg.qr.compute_qr(matrix._require_floats("qr"))
    result = QR((matrix._wrap_rows(q), matrix._wrap_rows(r)))
    result._matrix = matrix
    return result
