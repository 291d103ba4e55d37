"""The fast path for complex matrices: `float_solve`, in complex arithmetic.

It takes about a third of the time of the real form. Each `try_` function returns None
if it cannot guarantee the accuracy of its result.
"""

from .. import linalg
from ..numeric.dtypes import COMPLEX, convert_rows
from ..runtime import TINY
from .fields import COMPLEX_FIELD
from .float_solve import MAX_CONDITION, MAX_FAST_ROUNDING, multiply_pivots
from .gauss_jordan import invert
from .lu import LUFactors
from .triangular import solve_factored

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .._typing import Data, Entry, Rows, Vector

# A complex product has up to twice the rounding error of a real one.
_MAX_CONDITION = MAX_CONDITION / 2
# Complex division and `abs` can square their operands. Between this norm and its
# reciprocal, the squares of a well-conditioned system stay in the float range.
_MIN_NORM: float = TINY**0.125
_MIN_SIZE = 6  # below it, the unrolled elimination of the real form is faster


def _is_in_range(vector: "Vector") -> bool:
    return _MIN_NORM < COMPLEX_FIELD.compute_norm(vector) < 1 / _MIN_NORM


def _is_suitable(rows: "Rows", rounding: float) -> bool:
    return len(rows) >= _MIN_SIZE and rounding <= MAX_FAST_ROUNDING


def try_factor(rows: "Rows", limit: float) -> "LUFactors | None":
    """Return the factors of a square or tall matrix within this condition `limit`."""
    if not all(map(_is_in_range, rows)):
        return None
    factors = LUFactors(rows)
    return factors if factors.condition_below(limit) else None


def try_inverse(rows: "Rows", rounding: float) -> "Data | None":
    """Return the inverse of a well-conditioned square matrix, or None."""
    if not (_is_suitable(rows, rounding) and all(map(_is_in_range, rows))):
        return None
    try:
        inverse, condition = invert(rows, COMPLEX_FIELD.compute_norm)
    except (ZeroDivisionError, OverflowError):
        return None
    return inverse if condition <= _MAX_CONDITION else None


def try_solve(rows: "Rows", columns: "Rows", rounding: float) -> "Rows | None":
    """Return the solution of A x = b for each b in `columns`, or None."""
    if not _is_suitable(rows, rounding):
        return None
    columns = convert_rows(columns, COMPLEX)
    if not all(map(_is_in_range, columns)):
        return None
    factors = try_factor(rows, _MAX_CONDITION)
    return solve_factored(factors, columns) if factors else None


def compute_determinant(rows: "Rows") -> "Entry":
    """Return the determinant; from `complex_elimination` if A needs scaling or bits."""
    factors = try_factor(rows, len(rows) * _MAX_CONDITION)  # as derived there
    if factors:
        return multiply_pivots(factors.pivots + [factors.sign], 0)
    return linalg.complex_elimination.compute_determinant(rows)
