"""Functions that combine matrices or vectors: stacking, and vector products."""

from .errors import ShapeError
from .matrix import Matrix

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any, overload

    from ._typing import MatrixLike, Operand, Scalar, VectorLike


if TYPE_CHECKING:

    @overload
    def cross(u: Matrix, v: "Operand") -> Matrix: ...
    @overload
    def cross(u: "VectorLike", v: "Operand") -> "list[Scalar]": ...


def cross(u: "Operand", v: "Operand") -> "Matrix | list[Scalar]":
    """Return the cross product of two vectors of length 3, in the form of `u`.

    A vector is a flat list, or a Matrix with one row or one column.

    >>> cross([1, 0, 0], [0, 1, 0])
    [0, 0, 1]
    """
    left = _read_column("u", u)
    right = _read_column("v", v)
    if left.rows != 3 or right.rows != 3:
        raise ShapeError(
            f"cross requires vectors of length 3, got {left.rows} and {right.rows}"
        )
    x, y, z = left.flatten()
    result = left._read_derived([[0, -z, y], [z, 0, -x], [-y, x, 0]]) @ right
    if not isinstance(u, Matrix):
        return result.flatten()
    return result if u.cols == 1 else result.transpose()


def outer(u: "Operand", v: "Operand") -> Matrix:
    """Return the matrix whose entry (i, j) is u[i] * v[j], for vectors as in `cross`.

    >>> outer([1, 2], [3, 4, 5])
    Matrix([[3, 4, 5], [6, 8, 10]])
    """
    return _read_column("u", u).kron(_read_column("v", v).transpose())


def _read_column(name: str, vector: "Any") -> Matrix:
    if not isinstance(vector, Matrix):
        return Matrix.column(vector)
    if 1 not in vector.shape:
        raise ShapeError(
            f"{name} must have one row or one column, got {vector._format_shape()}"
        )
    return vector if vector.cols == 1 else vector.transpose()


def vstack(*matrices: "MatrixLike | Sequence[MatrixLike]") -> Matrix:
    """Concatenate matrices vertically: `vstack(A, B)` or `vstack([A, B])`.

    Raises ShapeError if their column counts differ.
    """
    return _concatenate_rows(_read_matrices(matrices), "columns")


def hstack(*matrices: "MatrixLike | Sequence[MatrixLike]") -> Matrix:
    """Concatenate matrices horizontally: `hstack(A, B)` or `hstack([A, B])`.

    Raises ShapeError if their row counts differ.
    """
    transposes = [A.transpose() for A in _read_matrices(matrices)]
    return _concatenate_rows(transposes, "rows").transpose()


def _read_matrices(arguments: "Sequence[Any]") -> list[Matrix]:
    if len(arguments) == 1 and isinstance(arguments[0], (list, tuple)):
        arguments = arguments[0]
    if not arguments:
        raise ShapeError("cannot stack: at least one matrix is required")
    return [A if isinstance(A, Matrix) else Matrix(A) for A in arguments]


def _concatenate_rows(matrices: list[Matrix], axis_name: str) -> Matrix:
    width = matrices[0].cols
    for i, A in enumerate(matrices):
        if A.cols != width:
            raise ShapeError(
                f"cannot stack: matrix {i} has {A.cols} {axis_name}, "
                f"but matrix 0 has {width}"
            )
    dtype = max([A._dtype for A in matrices])
    rows = [row for A in matrices for row in A._convert_data(dtype)]
    rounding = max([A._rounding for A in matrices])
    return Matrix._from_data(tuple(rows), dtype, width, rounding)
