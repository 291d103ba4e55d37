"""Limits on exact arithmetic, whose time also depends on the length of the entries.

Elimination of an m x n matrix of rank r takes m n r multiplications of minors. For
entries of b bits a minor has about r (b + 8) bits, and the time to multiply or to
reduce it is quadratic in that length.
"""

from math import sqrt

from ..errors import MatrixError
from ..numeric.dyadic import bit_length
from ..numeric.rational import clear_denominators, gcd, to_fraction

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .._typing import IntLists, Rows

MAX_COST = 10**13  # in squared bits; from 10 s on integers to 50 s on Fractions
FRACTION_WEIGHT = 4  # of work that reduces, and perhaps prints, many more Fractions
_GROWTH_BITS_PER_STEP = 8  # by which a minor can exceed the product of its entries
_OVERHEAD_BITS = 150  # a product of this length costs as much as its interpretation
# MAX_COST is measured on inverses. This many eliminations with no right-hand side take
# as long as one inverse.
_ELIMINATIONS_PER_INVERSE = 8
# `pinv` and `lstsq` are limited in the library too, so they get up to a minute.
_LEAST_SQUARES_MAX_COST = 5 * MAX_COST
_RANK_MODULUS = 2**30 - 35  # the largest prime that is one digit of a CPython int


class CostLimitError(MatrixError):
    """Exact arithmetic would take minutes. Floats can still give the result."""


def check_elimination_cost(rows: "Rows", weight: int = 1) -> None:
    """Raise CostLimitError if `weight` eliminations of A would take minutes."""
    max_bits = _compute_elimination_limit(rows, weight)
    for row in rows:  # each has its own denominator
        _require_short_entries([row], rows, max_bits)


def check_gram_cost(rows: "Rows", weight: int = 1) -> None:
    """Do the same for work on A'A, which has one denominator."""
    _require_short_entries(rows, rows, _compute_elimination_limit(rows, weight))


def check_least_squares_cost(rows: "Rows", right_side_count: int) -> None:
    """Do the same for the least-squares solution of minimum norm."""
    full_rank = min(len(rows), len(rows[0]))
    costliest_ranks = (full_rank, max(full_rank - 1, 1))
    max_bits = min(
        [_compute_solution_limit(rows, r, right_side_count) for r in costliest_ranks]
    )
    if scale_to_integers(rows, max_bits):
        return
    rank = max(_estimate_rank(rows), 1)
    max_bits = _compute_solution_limit(rows, rank, right_side_count)
    _require_short_entries(rows, rows, max_bits, _LEAST_SQUARES_MAX_COST)


def _compute_solution_limit(rows: "Rows", rank: int, right_side_count: int) -> int:
    """Return the length of the longest entry allowed in least squares at `rank`."""
    m = len(rows)
    n = len(rows[0])
    factor_count = 3  # the system is C' A R', for independent columns C and rows R
    if rank == n:
        factor_count = 1 if m == n else 2  # A itself, or A'A
    rank_steps = m * n * rank / _ELIMINATIONS_PER_INVERSE
    system_steps = rank**2 * (rank / _ELIMINATIONS_PER_INVERSE + right_side_count)
    step_count = rank_steps + factor_count**2 * system_steps
    minor_bits = sqrt(_LEAST_SQUARES_MAX_COST / step_count)
    return int(minor_bits / rank) - _GROWTH_BITS_PER_STEP


def _estimate_rank(rows: "Rows") -> int:
    """Return the rank modulo a prime, or the first that exceeds every limit.

    The entries do not grow, so this is fast. It is a lower bound, and almost always
    the rank itself.
    """
    pivot_rows: list[tuple[int, list[int]]] = []
    for fraction_row in rows:
        row = [x % _RANK_MODULUS for x in clear_denominators(fraction_row)[0]]
        for j, pivot_row in pivot_rows:
            pivot = pivot_row[j]
            factor = row[j]
            if factor:
                pairs = zip(row, pivot_row)
                row = [(pivot * x - factor * y) % _RANK_MODULUS for x, y in pairs]
        if any(row):
            pivot_rows.append((row.index(max(row)), row))
            rank = len(pivot_rows)
            if rank == len(row) or _exceeds_limit_from(rows, rank):
                break
    return len(pivot_rows)


def _exceeds_limit_from(rows: "Rows", rank: int) -> bool:
    """Return whether no entries are short enough at `rank`, or at any higher rank."""
    ranks = (rank, min(len(rows), len(rows[0])))  # full rank has a shorter system
    return all([_compute_solution_limit(rows, r, 1) < 1 for r in ranks])


def check_product_cost(left: "Rows", right: "Rows") -> None:
    """Raise CostLimitError if the product of two matrices would take minutes."""
    multiplication_count = len(left) * len(right) * len(right[0])
    max_bits = int(sqrt(MAX_COST / multiplication_count)) - _OVERHEAD_BITS
    for row in left:
        _require_short_entries([row], left, max_bits)
    for column in zip(*right):
        _require_short_entries([column], right, max_bits)


def _compute_elimination_limit(rows: "Rows", weight: int) -> int:
    """Return the length of the longest allowed entry, assuming full rank."""
    rank = min(len(rows), len(rows[0]))
    minor_bits = sqrt(MAX_COST / (weight * len(rows) * len(rows[0]) * rank))
    return int(minor_bits / rank) - _GROWTH_BITS_PER_STEP


def scale_to_integers(rows: "Rows", max_bits: int) -> "tuple[IntLists, int] | None":
    """Return the integer matrix d A and the common denominator d.

    Returns None, without building either, if one needs more than `max_bits` bits.
    """
    fraction_rows = [list(map(to_fraction, row)) for row in rows]
    denominator = 1
    for row in fraction_rows:
        for x in row:
            denominator *= x.denominator // gcd(denominator, x.denominator)
            if bit_length(denominator) > max_bits:
                return None
    integer_rows = []
    for row in fraction_rows:
        integers = [x.numerator * (denominator // x.denominator) for x in row]
        if max(map(bit_length, integers)) > max_bits:
            return None
        integer_rows.append(integers)
    return integer_rows, denominator


def _require_short_entries(
    part: "Rows", matrix: "Rows", max_bits: int, max_cost: int = MAX_COST
) -> None:
    """Raise CostLimitError unless `part` of `matrix` has entries within `max_bits`."""
    if scale_to_integers(part, max_bits):
        return
    size = f"{len(matrix)} x {len(matrix[0])}"
    limit = f"at {size} is entries of {max_bits} bits over a common denominator"
    if max_bits < 1:
        limit = f"is {max_cost:.0e} bit operations, too few for this {size} matrix"
    raise CostLimitError(
        f"the work exceeds the limit for exact arithmetic, which {limit}"
    )
