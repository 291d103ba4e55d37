"""Restate the library's errors with rows and columns numbered from 1."""

from ..errors import MatrixError, NotPositiveDefiniteError, SingularMatrixError
from ..formats.formatting import format_number
from ..matrix import Matrix


def describe_error(error: MatrixError, operation: str, A: Matrix) -> str:
    """Return the message for an error that `operation` raised on the matrix A."""
    if isinstance(error, SingularMatrixError):
        qualifier = ""
        if isinstance(A[0, 0], (float, complex)):
            qualifier = " to within the rounding error of its entries"
        cause = "a linear combination of the other columns"
        if not any(row[error.index] for row in A):
            cause = "zero"
        return f"the matrix is singular{qualifier}: column {error.index + 1} is {cause}"
    if isinstance(error, NotPositiveDefiniteError):
        return (
            "the matrix is not positive definite: "
            f"the pivot in row {error.index + 1} is not positive"
        )
    if error.position is None:
        return str(error)
    i, j = error.position
    if operation in ("cholesky", "eigh"):
        return _describe_asymmetry(operation, A, i, j)
    return (
        f"the result at {_format_position(i, j)} overflows the float range; "
        "rescale the input"
    )


def _describe_asymmetry(operation: str, A: Matrix, i: int, j: int) -> str:
    kind = "Hermitian" if isinstance(A[0, 0], complex) else "symmetric"
    message = (
        f"{operation} requires a {kind} matrix, "
        f"but {_format_position(i, j)} is {format_number(A[i, j])}"
    )
    if i == j:
        return f"{message}, which is not real"
    return f"{message} and {_format_position(j, i)} is {format_number(A[j, i])}"


def _format_position(i: int, j: int) -> str:
    return f"row {i + 1}, column {j + 1}"
