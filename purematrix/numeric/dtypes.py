"""The four entry types of a matrix, and promotion between them."""

from ..runtime import HAS_COMPLEX, HAS_EXACT_INT_DIVISION
from .dyadic import to_float

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from .._typing import Data, Entry, Rows

# In order of promotion: the dtype of a sum or product is the max of its operands'.
INT, FRACTION, FLOAT, COMPLEX = range(4)

# The dtype of a result that involves division, indexed by the dtype of the operands.
QUOTIENT_DTYPES = (FLOAT, FRACTION, FLOAT, COMPLEX)

BUILTIN_DTYPES: dict[type, int] = {int: INT, float: FLOAT}
if HAS_COMPLEX:
    BUILTIN_DTYPES[complex] = COMPLEX


def get_dtype(value: "Entry") -> int:
    """Return the dtype of a validated number."""
    return BUILTIN_DTYPES.get(type(value), FRACTION)


def _to_complex(value: "Entry") -> complex:
    if isinstance(value, complex):
        return value
    return complex(to_float(value))


def get_converter(dtype: int) -> "Callable[[Entry], Entry]":
    """Return the function that converts a number to `dtype`."""
    if dtype == INT:
        return int
    if dtype == FLOAT:
        return to_float
    if dtype == COMPLEX:
        return _to_complex
    from .rational import to_fraction  # importing `fractions` takes milliseconds

    return to_fraction


def convert_rows(rows: "Rows", dtype: int) -> "Data":
    """Return `rows` as tuples of `dtype`. Raises MatrixError on overflow."""
    if dtype == FLOAT and HAS_EXACT_INT_DIVISION:
        try:
            return tuple([tuple(map(float, row)) for row in rows])
        except (OverflowError, TypeError):
            pass  # `to_float` reports the overflow, and accepts a Rational
    convert = get_converter(dtype)
    return tuple([tuple(map(convert, row)) for row in rows])
