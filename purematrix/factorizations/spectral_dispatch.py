"""Select the algorithm for the singular values or the eigenvalues of a Matrix.

The methods of Matrix that call these functions document them.
"""

from .. import linalg
from ..numeric.dtypes import FLOAT
from .spectral import SVD, Eigen

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .._typing import Scalar
    from ..matrix import Matrix


def factor_svd(A: "Matrix") -> SVD:
    """Return `A.svd()`."""
    if A._is_empty():
        return SVD((A[:, :0], [], A[:0]))
    left, values, right = linalg.svd.compute_svd(A._require_floats("svd"))
    return SVD((A._wrap_rows(left), values, A._wrap_rows(right)))


def factor_eigh(A: "Matrix") -> Eigen:
    """Return `A.eigh()`."""
    if not A._require_square("eigh"):
        return Eigen(([], A))
    rows = A._require_floats("eigh")
    values, vectors = linalg.eigen_symmetric.compute_eigh(rows, A.rounding)
    return Eigen((values, A._wrap_rows(vectors)))


def factor_eig(A: "Matrix") -> Eigen:
    """Return `A.eig()`, from exact eigenvalues if A is small and exact."""
    rows = A._require_square("eig")
    if not rows:
        return Eigen(([], A))
    result = None
    if A._dtype < FLOAT:
        result = linalg.eigenspaces.try_exact_eig(rows, A._dtype)
    if result is None:
        result = linalg.eigen_general.compute_eig(A._require_floats("eig"))
    values, vectors = result
    return Eigen((values, A._read_derived(vectors)))


def compute_eigenvalues(A: "Matrix") -> "list[Scalar]":
    """Return `A.eigvals()`, by the algorithm that `factor_eig` selects."""
    rows = A._require_square("eigvals")
    if not rows:
        return []
    if A._dtype < FLOAT:
        values = linalg.eigenspaces.try_exact_eigenvalues(rows, A._dtype)
        if values:
            return values
    return linalg.eigen_general.compute_eigenvalues(A._require_floats("eigvals"))


def compute_eigenspaces(A: "Matrix") -> "list[tuple[Scalar, int, Matrix]]":
    """Return `A.eigenspaces()`."""
    rows = A._require_square("eigenspaces")
    spaces = linalg.eigenspaces.compute_eigenspaces(rows, A._dtype)
    return [(value, count, A._read_derived(basis)) for value, count, basis in spaces]
