"""Complex division at the ends of the float range.

Both parts of z can be finite while |z| overflows. Python's division then returns 0.
Scaling by powers of two avoids that.
"""

from math import frexp, ldexp

from ..kernels.tuned import apply_scalar
from ..runtime import MANTISSA
from ..validation import is_finite
from .fields import COMPLEX_FIELD

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .._typing import Data, Entry, Rows


def _divide_entry(z: complex, divisor: complex, divisor_exponent: int) -> "Entry":
    ((mantissa,),), exponent = COMPLEX_FIELD.normalize_matrix([[z]])
    return COMPLEX_FIELD.scale_entry(mantissa / divisor, exponent - divisor_exponent)


def divide_rows(rows: "Rows", divisor: complex) -> "Data":
    """Return the finite rows / divisor. Raises MatrixError if a quotient overflows."""
    _, exponent = frexp(max(abs(divisor.real), abs(divisor.imag)))
    if abs(exponent) < MANTISSA:  # so the division itself is far from both ends
        if exponent >= 0:
            quotients = apply_scalar("/", rows, divisor)
        else:  # scaling up first keeps the digits of a subnormal dividend
            factor = ldexp(1.0, -exponent)
            scaled_rows = apply_scalar("*", rows, factor)
            quotients = apply_scalar("/", scaled_rows, divisor * factor)
        if is_finite(sum(map(sum, quotients))):
            return quotients
    mantissa = COMPLEX_FIELD.scale_entry(divisor, -exponent)
    return tuple(
        [tuple([_divide_entry(z, mantissa, exponent) for z in row]) for row in rows]
    )
