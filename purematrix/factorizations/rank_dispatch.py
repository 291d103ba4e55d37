"""Select the algorithm for the results that depend on the rank of a Matrix.

Without `rtol`, an elimination reveals the rank; with it, the SVD does. The methods of
Matrix that call these functions document them.
"""

from .. import linalg
from ..numeric.dtypes import FLOAT, QUOTIENT_DTYPES

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..matrix import Matrix


def compute_pseudoinverse(A: "Matrix", rtol: "float | None") -> "Matrix":
    """Return `A.pinv(rtol)`."""
    if A._is_empty():
        return A.transpose()
    if rtol is not None:
        svd = linalg.truncated_svd.TruncatedSVD(rtol)
        return A._wrap_rows(svd.compute_pseudoinverse(A._require_floats("pinv")))
    rows = linalg.least_squares.compute_pseudoinverse(A.data, A._dtype, A.rounding)
    return A._wrap_rows(rows, QUOTIENT_DTYPES[A._dtype])


def compute_null_space(A: "Matrix", rtol: "float | None") -> "Matrix":
    """Return `A.null_space(rtol)`."""
    if A._is_empty():
        return A.identity(A.cols)._promote_dtype(QUOTIENT_DTYPES[A._dtype])
    if rtol is not None:
        svd = linalg.truncated_svd.TruncatedSVD(rtol)
        return A._wrap_rows(svd.compute_null_space(A._require_floats("null_space")))
    rows = linalg.echelon.compute_null_space(A.data, A._dtype, A.rounding)
    return A._wrap_rows(rows, QUOTIENT_DTYPES[A._dtype])


def compute_column_space(A: "Matrix", rtol: "float | None") -> "Matrix":
    """Return `A.column_space(rtol)`.

    Row operations preserve the dependencies between columns, so the columns in which
    the echelon form has a pivot are a basis.
    """
    if rtol is not None or A._is_empty():
        return A.svd().U[:, : A.rank(rtol)]
    if A._dtype < FLOAT:
        pivot_columns = linalg.bareiss.find_pivot_columns(A.data, A._dtype)
    else:
        pivot_rows = filter(any, A.rref())
        pivot_columns = [list(map(bool, row)).index(True) for row in pivot_rows]
    return A[:, pivot_columns]


def compute_condition(A: "Matrix") -> float:
    """Return `A.cond()`."""
    A._require_nonempty("cond")
    if A.rank() < min(A.shape):
        return float("inf")
    # An SVD has a large relative error in small singular values, so the smallest is
    # computed from the norm of the inverse.
    if A.rows == A.cols:
        return A.norm(2) * A.inverse().norm(2)
    tall = A if A.rows > A.cols else A.H
    rows = linalg.least_squares.compute_pseudoinverse(
        tall.data, A._dtype, A.rounding, has_full_rank=True
    )
    return A.norm(2) * A._wrap_rows(rows, QUOTIENT_DTYPES[A._dtype]).norm(2)
