"""Gram matrices X'X of float or integer columns, in m n^2 / 2 multiplications."""

import math

from ..runtime import HAS_FAST_HYPOT, HAS_FSUM, HAS_LARGE_HEAP
from .portable import OPERATORS
from .tuned import dot

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from .._typing import Entry, FloatLists, FloatRows, IntLists, IntRows, IntVector

_MIN_PACKED_COLUMNS = 28  # with fewer, packing a row costs more than it saves


def _build_symmetric(
    size: int, compute_entry: "Callable[[int, int], Entry]"
) -> "list[list[Entry]]":
    """Return a symmetric matrix, calling `compute_entry` on its lower triangle."""
    rows = [[compute_entry(i, j) for j in range(i + 1)] for i in range(size)]
    return complete_symmetric_matrix(rows)


def complete_symmetric_matrix(rows: "list[list[Entry]]") -> "list[list[Entry]]":
    """Extend the rows of a lower triangle to a symmetric matrix, and return them."""
    for i, row in enumerate(rows):
        row += [later_row[i] for later_row in rows[i + 1 :]]
    return rows


def exact_gram(columns: "IntRows", weights: "IntVector | None" = None) -> "IntLists":
    """Return X'WX for the integer `columns` of X and optional integer row `weights`.

    >>> exact_gram([[1, 1], [2, 3]], [10, 1])
    [[11, 23], [23, 49]]
    """
    weighted = columns
    if weights is not None:
        weighted = [[w * x for w, x in zip(weights, column)] for column in columns]
    if HAS_LARGE_HEAP and len(columns) >= _MIN_PACKED_COLUMNS and columns[0]:
        from .packed_gram import try_packed_triangle

        triangle = try_packed_triangle(weighted, columns)
        if triangle:
            return complete_symmetric_matrix(triangle)
    return _build_symmetric(len(columns), lambda i, j: dot(weighted[i], columns[j]))


def gram(columns: "FloatRows") -> "FloatLists":
    """Return X'X for the float `columns` of X.

    The error of the entry a . b is a few EPS times |a| |b|, not times a . b. That is
    sufficient for correlations, but not for a general matrix product.
    """
    if HAS_FAST_HYPOT:
        return _compute_gram_by_distances(columns)
    multiply = OPERATORS["*"]

    def compute_entry(i: int, j: int) -> float:
        products = map(multiply, columns[i], columns[j])
        return math.fsum(products) if HAS_FSUM else sum(products)

    return _build_symmetric(len(columns), compute_entry)


def _compute_gram_by_distances(columns: "FloatRows") -> "FloatLists":
    """Use 2 a . b = |a|^2 + |b|^2 - |a - b|^2; `math.dist` is 3x faster than a loop."""
    scaled = list(map(tuple, columns))
    norms = [math.hypot(*column) for column in scaled]
    median_norm = sorted(norms)[len(norms) // 2] or 1.0
    # The identity is accurate only for similar norms, so rescale by powers of two.
    scales = [1.0] * len(scaled)
    for j, norm in enumerate(norms):
        ratio = norm / median_norm
        if not 0.5 < ratio < 2:
            nearest_exponent = math.frexp(ratio * math.sqrt(0.5))[1]
            scales[j] = math.ldexp(1.0, nearest_exponent)
            factor = 1 / scales[j]
            scaled[j] = tuple([x * factor for x in scaled[j]])
    squares = [(norm / scale) ** 2 for norm, scale in zip(norms, scales)]

    def compute_entry(i: int, j: int) -> float:
        distance = math.dist(scaled[i], scaled[j]) if i != j else 0.0
        scaled_product = (squares[i] + squares[j] - distance * distance) / 2
        return scaled_product * scales[i] * scales[j]

    return _build_symmetric(len(columns), compute_entry)
