"""The norms that need no factorization, and approximate equality."""

from ..errors import MatrixError, make_overflow_error
from ..kernels.tuned import apply_entrywise, apply_scalar, compute_frobenius_norm
from ..numeric.dtypes import COMPLEX, FLOAT, convert_rows
from ..validation import check_overflow

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .._typing import Rows, Scalar


def compute_infinity_norm(rows: "Rows") -> "Scalar":
    """Return the largest sum of the magnitudes in a row."""
    return max([sum(map(abs, row)) for row in rows], default=0)


def compute_norm(rows: "Rows", dtype: int, order: "float | str") -> "Scalar":
    """Return the norm of `order` "fro", 1 or "inf". Raises MatrixError for others."""
    if dtype == COMPLEX:
        try:
            rows = [list(map(abs, row)) for row in rows]
        except OverflowError:  # every norm is at least the modulus of an entry
            raise make_overflow_error("the norm") from None
    if order == "fro":
        if dtype < FLOAT:
            rows = convert_rows(rows, FLOAT)
        value = compute_frobenius_norm(rows)
    elif order == 1:
        value = compute_infinity_norm(list(zip(*rows)))
    elif order in ("inf", float("inf")):
        value = compute_infinity_norm(rows)
    else:
        raise MatrixError(f"order must be 'fro', 1, 2 or 'inf', got {order!r}")
    check_overflow(((value,),))
    return value


def _find_max_magnitude(rows: "Rows") -> "Scalar":
    return max([max(map(abs, row)) for row in rows if row], default=0)


def are_close(
    left: "Rows", right: "Rows", dtype: int, rel_tol: float, abs_tol: float
) -> bool:
    """Compare matrices of one shape and dtype; see `Matrix.is_close`."""
    if dtype == COMPLEX:  # so that no difference has a modulus that overflows
        left = apply_scalar("*", left, 0.25)
        right = apply_scalar("*", right, 0.25)
        abs_tol *= 0.25
    difference = _find_max_magnitude(apply_entrywise("-", left, right))
    if difference <= abs_tol:
        return True
    largest = max(_find_max_magnitude(left), _find_max_magnitude(right))
    return bool(largest and difference / largest <= rel_tol)
