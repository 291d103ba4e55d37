"""Integer powers by repeated squaring: A^13 = ((A^2 A)^2)^2 A.

Cost: at most 2 log2(exponent) matrix products.
"""

from math import sqrt

from .. import linalg
from ..kernels.portable import make_identity
from ..kernels.tuned import multiply_integers, product
from ..numeric.dtypes import FLOAT, FRACTION, INT, convert_rows
from ..numeric.dyadic import bit_length
from ..validation import check_overflow

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from .._typing import Rows

MAX_BITS = 1 << 20  # of an exact entry; about 300,000 digits
# The last squaring dominates. For a result with entries of b bits, it takes tens of
# seconds when n^3 b^2 has this value. Fractions must also be reduced.
_MAX_COSTS = {INT: 16 * 10**13, FRACTION: 10**13}
_MAX_UNCHECKED_BITS = 256  # up to this length, the interpreter dominates the time


def compute_power(rows: "Rows", dtype: int, exponent: int) -> "Rows":
    """Return A^exponent for exponent >= 0.

    Raises MatrixError if floats overflow, and CostLimitError if exact entries would be
    too long for the size of A.
    """
    if exponent == 0:
        return convert_rows(make_identity(len(rows)), dtype)
    multiply: Callable[[Rows, Rows], Rows] = product
    if dtype == INT:
        multiply = multiply_integers
    elif dtype == FRACTION:
        multiply = linalg.products.multiply_fractions
    result = rows
    for bit_index in reversed(range(bit_length(exponent) - 1)):
        if dtype >= FLOAT:
            check_overflow(result)
        else:
            current_exponent = exponent >> (bit_index + 1)
            _check_growth(result, dtype, exponent // current_exponent)
        result = multiply(result, result)
        if (exponent >> bit_index) & 1:
            result = multiply(result, rows)
    return result


def _check_growth(rows: "Rows", dtype: int, exponent: int) -> None:
    """Raise CostLimitError if the entries of B^2 or of B^exponent exceed the limit.

    Long entries need not grow, as in a shear. The trace gives a lower bound instead:
    B has an eigenvalue of at least |trace| / n, and the powers of B grow like those of
    that eigenvalue. The denominator of the trace bounds theirs in the same way.
    """
    if dtype == INT:
        largest = max([abs(x) for row in rows for x in row])
    else:
        largest = max([abs(x.numerator) + x.denominator for row in rows for x in row])
    entry_bits = bit_length(largest)
    if exponent * entry_bits <= _MAX_UNCHECKED_BITS:
        return
    size = len(rows)
    trace = sum([row[i] for i, row in enumerate(rows)])
    if dtype == INT:
        growth_factor = abs(trace) // size
    else:
        growth_factor = max(abs(trace.numerator) // size, trace.denominator)
    power_bits = exponent * (bit_length(growth_factor) - 1)
    max_bits = min(MAX_BITS, int(sqrt(_MAX_COSTS[dtype] // size**3)))
    if max(2 * entry_bits, power_bits) > max_bits:
        raise linalg.exact_cost.CostLimitError(
            "the power exceeds the limit for exact arithmetic, which at "
            f"{size} x {size} is a result with entries of {max_bits} bits"
        )
