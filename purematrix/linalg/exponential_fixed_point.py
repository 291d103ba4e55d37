"""exp(A) = exp(A / 2^s) ^ (2^s) with a proven error. Domain: fixed-point integers.

The Taylor series gives exp(A / 2^s). Each entry of X carries a bound E on its error,
and a squaring turns that into E (|X| + E) + |X| E. A change of units scales the bounds
as it scales the entries. The precision doubles until E is below a float's rounding.

Cost: about 16 + 3 s products of integers.
"""

from ..errors import MatrixError, make_overflow_error
from ..kernels.tuned import apply_entrywise, product
from ..numeric.dyadic import bit_length, fixed, quotient, shift
from ..runtime import MANTISSA, MAX_EXPONENT

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .._typing import Entry, FloatRows, IntRows, Rows

# The series is evaluated at a norm below 2**-this, so each term gains that many bits.
_SCALING_BITS = 8
# The limit on multiplications, in units of _COST_UNIT_BITS squared: about a minute.
MAX_COST = 1_000_000_000
_COST_UNIT_BITS = 256


def compute_exponential(rows: "Rows", norm_exponent: int) -> "FloatRows":
    """Return exp(A), for a real A whose infinity norm is below 2**norm_exponent.

    Raises MatrixError on overflow, or if the work would exceed MAX_COST.
    """
    squaring_count = max(norm_exponent + _SCALING_BITS, 0)
    bits = squaring_count + 2 * MANTISSA + _SCALING_BITS
    while True:
        _check_cost(len(rows), squaring_count, bits)
        result = _try_precision(rows, squaring_count, bits)
        if result:
            return result
        bits *= 2


def _check_cost(size: int, squaring_count: int, bits: int) -> None:
    product_count = bits // _SCALING_BITS + 3 * squaring_count
    length = bits // _COST_UNIT_BITS + 1
    if product_count * size**3 * length**2 > MAX_COST:
        raise MatrixError(
            f"expm of this {size} x {size} matrix requires {product_count} products of "
            f"{bits}-bit integers, which exceeds the limit; reduce its size or its norm"
        )


def _convert_entry(x: "Entry", bits: int) -> int:
    """Return an int, float or Fraction in fixed point, rounded down."""
    if isinstance(x, (int, float)):
        return fixed(x, bits)
    return int(shift(x.numerator, bits) // x.denominator)


def _sum_series(matrix: "IntRows", bits: int) -> "IntRows":
    """Return I + B (I + B / 2 (I + ...)), until the terms are below the last bit."""
    degree = 0
    term_bound = 1 << bits
    while term_bound:
        degree += 1
        term_bound = (term_bound >> _SCALING_BITS) // degree
    result = [[0] * len(matrix)] * len(matrix)
    for k in range(degree + 1, 0, -1):
        result = [[(x >> bits) // k for x in row] for row in product(matrix, result)]
        for i, row in enumerate(result):
            row[i] += 1 << bits
    return result


def _find_largest(rows: "IntRows") -> int:
    return max([max(map(abs, row)) for row in rows])


def _try_precision(rows: "Rows", squaring_count: int, bits: int) -> "FloatRows | None":
    """Return exp(A), or None if `bits` fractional bits are too few."""
    scaled = [[_convert_entry(x, bits - squaring_count) for x in row] for row in rows]
    result = _sum_series(scaled, bits)
    # In units of the last bit: up to n from the conversion, and a few from the series.
    errors: IntRows = [[len(rows) + 4] * len(rows)] * len(rows)
    for _ in range(squaring_count):
        magnitudes = [list(map(abs, row)) for row in result]
        left_terms = product(errors, apply_entrywise("+", magnitudes, errors))
        terms = apply_entrywise("+", left_terms, product(magnitudes, errors))
        errors = [[(x >> bits) + 2 for x in row] for row in terms]  # two roundings
        result = [[x >> bits for x in row] for row in product(result, result)]
        largest = _find_largest(result)
        if _find_largest(errors) > max(largest, 1 << bits) >> MANTISSA:
            return None
        # A power can exceed the result, so only twice the float range is conclusive.
        if bit_length(largest) - bits > 2 * MAX_EXPONENT:
            raise make_overflow_error()

    underflow_threshold = shift(1, bits - MAX_EXPONENT - MANTISSA)
    tolerance = max(_find_largest(result) >> MANTISSA, underflow_threshold)
    if _find_largest(errors) > tolerance:
        return None
    return [
        [quotient(x, 1, -bits) if abs(x) > e else 0.0 for x, e in zip(row, row_errors)]
        for row, row_errors in zip(result, errors)
    ]
