"""The factors of a matrix without rows or without columns. The inner dimension is 0."""

from .lu import LU
from .qr import QR

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..matrix import Matrix


class _EmptyLU(LU):
    def has_condition_below(self, limit: float) -> bool:
        self._matrix._require_square("has_condition_below")
        return limit > 0


def factor_empty_lu(matrix: "Matrix") -> LU:
    """Return the LU factorization of an empty matrix."""
    result = _EmptyLU((matrix.identity(matrix.rows), matrix[:, :0], matrix[:0]))
    result._matrix = matrix
    return result


def factor_empty_qr(matrix: "Matrix") -> QR:
    """Return the thin QR factorization of an empty matrix."""
    result = QR((matrix[:, :0], matrix[:0]))
    result._matrix = matrix
    result._is_well_conditioned = False  # `solve` then calls `lstsq`
    return result
