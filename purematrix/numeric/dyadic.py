"""Conversions between floats and integers of any size.

Every float is a dyadic rational: an integer times a power of two. Python's integers can
therefore continue a float computation exactly, or at any fixed precision.
"""

from math import frexp, isfinite, ldexp

from ..errors import make_overflow_error
from ..runtime import (
    HAS_BIT_LENGTH,
    HAS_EXACT_INT_DIVISION,
    HAS_HIDDEN_FLOAT_BITS,
    MANTISSA,
    MAX_EXPONENT,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .._typing import Entry, Vector


def _compute_bit_length(n: int) -> int:
    """Return the number of bits in abs(n), without `int.bit_length`."""
    if not n:
        return 0
    magnitude = abs(n)
    bit_count = 4 * len("%x" % magnitude)
    while not magnitude >> (bit_count - 1):  # the first digit can have leading zeros
        bit_count -= 1
    return bit_count


bit_length = int.bit_length if HAS_BIT_LENGTH else _compute_bit_length


def shift(n: int, bits: int) -> int:
    """Return floor(n * 2**bits); `bits` can be negative."""
    return n << bits if bits >= 0 else n >> -bits


def split(x: float) -> tuple[int, int]:
    """Return integers m and e such that x == m * 2**e, for an int or a float x."""
    if isinstance(x, int):
        return x, 0
    fraction, exponent = frexp(x)
    return int(ldexp(fraction, MANTISSA)), exponent - MANTISSA


def fixed(x: float, bits: int) -> int:
    """Return floor(x * 2**bits): x in fixed point, with `bits` fractional bits."""
    mantissa, exponent = split(x)
    return shift(mantissa, exponent + bits)


def scale_float(x: float, exponent: int) -> float:
    """Return x * 2**exponent. Raises MatrixError on overflow."""
    try:
        result = ldexp(x, exponent)
    except OverflowError:
        raise make_overflow_error() from None
    if not isfinite(result):
        raise make_overflow_error()
    return result


def quotient(numerator: int, denominator: int = 1, exponent: int = 0) -> float:
    """Return the float nearest to numerator / denominator * 2**exponent.

    The integers can have any size. Raises MatrixError if the result overflows.

    >>> quotient(10**400, 10**399)
    10.0
    """
    if not numerator:
        return 0.0
    if not HAS_EXACT_INT_DIVISION:
        return _divide_integers(numerator, denominator, exponent)
    try:
        if exponent >= 0:
            return (numerator << exponent) / denominator
        return numerator / (denominator << -exponent)
    except OverflowError:
        raise make_overflow_error() from None


def _divide_integers(numerator: int, denominator: int, exponent: int) -> float:
    """Compute `quotient` by integer division to exactly MANTISSA bits."""
    sign = 1 if (numerator < 0) == (denominator < 0) else -1
    bits = MANTISSA - bit_length(numerator) + bit_length(denominator)
    numerator = abs(numerator) << max(bits, 0)
    denominator = abs(denominator) << max(-bits, 0)
    if numerator >= denominator << MANTISSA:
        denominator *= 2
        bits -= 1
    mantissa, remainder = divmod(numerator, denominator)
    if 2 * remainder + mantissa % 2 > denominator:  # round half to even
        mantissa += 1
    return scale_float(float(sign * mantissa), exponent - bits)


def root_quotient(numerator: int, denominator: int = 1, exponent: int = 0) -> float:
    """Return the square root of `quotient`, even if the quotient would overflow."""
    root_exponent = (bit_length(numerator) - bit_length(denominator) + exponent) // 2
    square = quotient(numerator, denominator, exponent - 2 * root_exponent)
    return scale_float(square**0.5, root_exponent)


def to_integers(values: "Vector") -> tuple[list[int], int]:
    """Return integers and one exponent e such that values[i] == integers[i] * 2**e.

    `values` contains ints and floats. The conversion is exact.

    >>> integers, exponent = to_integers([0.5, 3.0])
    >>> [n * 2.0**exponent for n in integers]
    [0.5, 3.0]
    """
    types = set(map(type, values))
    if float not in types:
        return list(values), 0
    magnitudes = list(map(abs, filter(None, values)))
    if not magnitudes:
        return [0] * len(values), 0
    if len(types) == 1 and not HAS_HIDDEN_FLOAT_BITS:
        # One float multiplication per value suffices unless it would overflow. It would
        # keep the hidden bits, which `split` drops.
        exponent = frexp(min(magnitudes))[1] - MANTISSA
        largest_exponent = max(frexp(max(magnitudes))[1], 1)
        if largest_exponent - exponent < MAX_EXPONENT:
            factor = ldexp(1.0, -exponent)
            return [int(x * factor) for x in values], exponent
    pairs = [split(x) for x in values]
    exponent = min([e for mantissa, e in pairs if mantissa])
    return [shift(mantissa, e - exponent) for mantissa, e in pairs], exponent


def to_float(x: "Entry") -> float:
    """Return the float nearest to an int, float or Fraction; see `quotient`."""
    if isinstance(x, float):
        return x
    if isinstance(x, int):
        return quotient(x)
    return quotient(x.numerator, x.denominator)
