"""The characteristic polynomial det(x I - A). Domain: integers, exactly.

Let p be the polynomial of a leading block M, which a row r, a column c and a diagonal
entry a extend to the next leading block. The polynomial of that block is

    p(x) (x - a - r inverse(x I - M) c) = p(x) (x - a - r c / x - r M c / x^2 - ...)

and the negative powers of x cancel. There is no division, so integers stay integers.
Other entries are first multiplied by their common denominator.

Cost: n^4 / 4 multiplications. Source: Berkowitz, On computing the determinant in small
parallel time using a small number of processors, Inf. Process. Lett. 18 (1984).
"""

from ..errors import MatrixError
from ..kernels.portable import dot
from ..numeric.dtypes import COMPLEX, FRACTION, INT
from ..numeric.dyadic import quotient
from ..numeric.gaussian import GaussianInteger
from ..numeric.rational import make_fraction
from .exact_cost import scale_to_integers

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .._typing import Entry, IntLists, Rows

MAX_SIZE = 150


def compute_charpoly(rows: "Rows", dtype: int) -> "list[Entry]":
    """Return the coefficients of det(x I - A) in `dtype`, the highest power first.

    They are exact for ints and Fractions, and otherwise rounded once. Raises
    MatrixError if one is outside the float range, or if A exceeds the limits.

    >>> compute_charpoly([[2, 1], [7, 4]], INT)
    [1, -6, 1]
    """
    size = len(rows)
    if dtype == COMPLEX:
        rows = [[z.real for z in row] + [z.imag for z in row] for row in rows]
    matrix: Rows
    matrix, denominator = require_integers(
        rows, "charpoly", MAX_SIZE, _compute_max_bits(size)
    )
    if dtype == COMPLEX:
        matrix = [list(map(GaussianInteger, row[:size], row[size:])) for row in matrix]
    coefficients = expand_characteristic(matrix)
    if dtype == INT:
        return coefficients
    return [
        _divide_coefficient(x, denominator**k, dtype)
        for k, x in enumerate(coefficients)
    ]


def _compute_max_bits(size: int) -> int:
    """Return the entry length b that takes tens of seconds; 16 bits at MAX_SIZE.

    The time is proportional to n^5 (b + 30)^2.
    """
    return int(46 * (MAX_SIZE / max(size, 1)) ** 2.5) - 30


def expand_characteristic(rows: "Rows") -> "list[Entry]":
    """Return the coefficients of det(x I - A), using no division."""
    coefficients = [1]
    for k, row in enumerate(rows):
        block = rows[:k]  # `dot` stops at the end of the column, which has k entries
        column = [block_row[k] for block_row in block]
        series = [1, -row[k]]
        for power in range(k):
            if power:
                column = [dot(block_row, column) for block_row in block]
            series.append(-dot(row, column))
        coefficients = [dot(coefficients, series[i::-1]) for i in range(k + 2)]
    return coefficients


def _divide_coefficient(numerator: "Entry", denominator: int, dtype: int) -> "Entry":
    if dtype == FRACTION:
        return make_fraction(numerator, denominator)
    if isinstance(numerator, int):
        result: Entry = quotient(numerator, denominator)
    else:
        real = quotient(numerator.real, denominator)
        result = complex(real, quotient(numerator.imag, denominator))
    if numerator and not result:
        raise MatrixError("a coefficient underflows the float range; rescale the input")
    return complex(result) if dtype == COMPLEX else result


def require_integers(
    rows: "Rows", operation: str, max_size: int, max_bits: int
) -> "tuple[IntLists, int]":
    """Return `scale_to_integers`, or raise MatrixError with the exceeded limit."""
    size = len(rows)
    if size > max_size:
        raise MatrixError(
            f"{operation} is exact, and limited to {max_size} x {max_size}; "
            f"got {size} x {size}"
        )
    scaled = scale_to_integers(rows, max_bits)
    if scaled is None:
        raise MatrixError(
            f"{operation} is exact, and limited at {size} x {size} to entries of "
            f"{max_bits} bits, when written over their common denominator"
        )
    return scaled
