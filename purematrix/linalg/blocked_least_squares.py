"""Least squares in a small heap. Domain: tall matrices of ints or floats, full rank.

x = inverse(A'A) A'b. Each column is written as integers with one exponent, and A'A and
A'b are summed exactly, a block of rows at a time. So no copy of A is ever made. The
rank is checked on A'A too.

Cost: m n^2 multiplications of integers, and memory for n^2 of them.
"""

from math import ldexp

from ..kernels.portable import dot
from ..numeric.dyadic import bit_length, fixed, quotient, split
from ..runtime import MANTISSA
from .gram import SymmetricSolver
from .singularity import get_significant_bits

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from .._typing import FloatLists, FloatRows, IntLists

_BLOCK_ROW_COUNT = 16
# If n columns of norm 1 pass the check at this noise level, the smallest singular value
# is above noise / sqrt(n). Relative errors t in the entries move it by up to t sqrt(n).
# So the noise is n t, times this margin.
_RANK_MARGIN = 8


def try_solve_columns(
    rows: "FloatRows", right_sides: "FloatRows", rounding: float
) -> "FloatLists | None":
    """Return x for each b in `right_sides`, or None unless A clearly has full rank."""
    n = len(rows[0])
    ranges = [_find_exponent_range(row[j] for row in rows) for j in range(n)]
    ranges += map(_find_exponent_range, right_sides)
    exponents = [lowest for lowest, _ in ranges]
    products = _sum_products(rows, right_sides, exponents)

    noise = ldexp(_RANK_MARGIN * n, -get_significant_bits(rounding))
    # An unknown that only small rows determine is small beside the other ones.
    range_bits = max([highest - lowest for lowest, highest in ranges])
    solver = SymmetricSolver(products[:n], [noise] * n, 2 * MANTISSA + range_bits)
    if solver.redundant:
        return None

    solutions = []
    for projections, right_exponent in zip(products[n:], exponents[n:]):
        mantissas, exponent = solver.solve(projections)
        exponent += right_exponent
        pairs = zip(mantissas, exponents)
        solutions.append([quotient(m, 1, exponent - e) for m, e in pairs])
    return solutions


def _find_exponent_range(values: "Iterable[float]") -> tuple[int, int]:
    """Return (low, high): each value is a multiple of 2**low, and below 2**high."""
    lowest = highest = 0
    for value in values:
        if value:
            mantissa, exponent = split(value)
            lowest = min(lowest, exponent)
            highest = max(highest, exponent + bit_length(mantissa))
    return lowest, highest


def _sum_products(
    rows: "FloatRows", right_sides: "FloatRows", exponents: list[int]
) -> "IntLists":
    """Return the rows of A'A and then each A'b, for columns divided by 2**exponents."""
    n = len(rows[0])
    products = [[0] * n for _ in exponents]
    for start in range(0, len(rows), _BLOCK_ROW_COUNT):
        end = start + _BLOCK_ROW_COUNT
        columns = list(zip(*rows[start:end])) + [b[start:end] for b in right_sides]
        block = [[fixed(x, -e) for x in c] for c, e in zip(columns, exponents)]
        for totals, column in zip(products, block):
            for j in range(n):
                totals[j] += dot(column, block[j])
    return products
