"""The test that a matrix is symmetric or, if complex, Hermitian, up to its rounding."""

from ..errors import MatrixError
from ..numeric.dtypes import COMPLEX
from ..runtime import ACCURACY_EXPONENT, EPS
from .fields import get_field

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .._typing import Rows
    from .fields import Lists


def _compute_adjoint(rows: "Rows") -> "Lists":
    conjugate_vector = get_field(rows).conjugate_vector
    return [list(conjugate_vector(column)) for column in zip(*rows)]


def is_hermitian(rows: "Rows") -> bool:
    """Return whether A equals its conjugate transpose exactly."""
    return _compute_adjoint(rows) == list(map(list, rows))


def symmetrize_matrix(
    rows: "Rows", operation: str, rounding: float, row_rounding_count: int = 0
) -> "Rows":
    """Return (A + A') / 2. Raises MatrixError unless A is nearly A'.

    Entry (i, j) of A - A' is compared with a_ij and with sqrt(a_ii a_jj), which have
    its units. It can also be `row_rounding_count` roundings of the largest entry in
    rows i and j.
    """
    if is_hermitian(rows):
        return rows
    field = get_field(rows)
    rounding = max(rounding, EPS)
    relative_error = rounding**ACCURACY_EXPONENT  # accepts a computed inverse
    magnitudes = list(map(field.get_magnitudes, rows))
    roots = [row[i] ** 0.5 for i, row in enumerate(magnitudes)]
    row_errors = [row_rounding_count * rounding * max(row) for row in magnitudes]
    result = []
    for i, adjoint_row in enumerate(_compute_adjoint(rows)):
        differences = [y - x for x, y in zip(rows[i], adjoint_row)]
        for j, error in enumerate(field.get_magnitudes(differences[: i + 1])):
            entry_error = relative_error * max(magnitudes[i][j], roots[i] * roots[j])
            if error > max(entry_error, row_errors[i], row_errors[j]):
                raise _make_asymmetry_error(rows, operation, i, j)
        result.append([x + d / 2 for x, d in zip(rows[i], differences)])
    return result


def _make_asymmetry_error(rows: "Rows", operation: str, i: int, j: int) -> MatrixError:
    kind = "Hermitian" if get_field(rows).dtype == COMPLEX else "symmetric"
    message = f"{operation} requires a {kind} matrix, but [{i}, {j}] is {rows[i][j]}"
    if i == j:
        error = MatrixError(f"{message}, which is not real")
    else:
        error = MatrixError(f"{message} and [{j}, {i}] is {rows[j][i]}")
    error.position = (i, j)
    return error
