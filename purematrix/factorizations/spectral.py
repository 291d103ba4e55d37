"""The results of `Matrix.svd`, `Matrix.eig` and `Matrix.eigh`."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .._typing import (
        Scalar,
    )
    from ..matrix import Matrix

    _SVDTuple = tuple[Matrix, list[float], Matrix]
    _EigenTuple = tuple[list[Scalar], Matrix]
else:
    _SVDTuple = _EigenTuple = tuple  # MicroPython has no tuple[]


class SVD(_SVDTuple):
    """The tuple U, s, Vt with A = U diagonal(s) Vt, as `Matrix.svd` returns it."""

    @property
    def U(self) -> "Matrix":
        """The left singular vectors, as columns."""
        return self[0]

    @property
    def s(self) -> list[float]:
        """The singular values, in descending order."""
        return self[1]

    @property
    def Vt(self) -> "Matrix":
        """The right singular vectors, as rows."""
        return self[2]


class Eigen(_EigenTuple):
    """The tuple values, vectors, as `Matrix.eig` and `Matrix.eigh` return it."""

    @property
    def values(self) -> "list[Scalar]":
        """The eigenvalues."""
        return self[0]

    @property
    def vectors(self) -> "Matrix":
        """The corresponding eigenvectors, as columns."""
        return self[1]
