"""The eigenvectors of an irrational eigenvalue. Domain: fixed-point integers.

They are the null space of B - value I. Its dimension is known exactly, so Gauss-Jordan
elimination with complete pivoting stops after a known number of pivots, and no
tolerance decides the rank.

Cost: n^3 multiplications per eigenvalue.
"""

from ..kernels.portable import norm
from ..numeric.dyadic import quotient
from ..numeric.rational import clear_denominators
from ..runtime import MANTISSA
from .fixed_point import eliminate_column

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .._typing import Entry, IntRows, Rows, Vector
    from .spectrum import Eigenvalue

# The relative error of a vector is about that of the matrix over the smallest pivot.
_PIVOT_MARGIN_BITS = 2 * MANTISSA
_SIGNIFICANT_BITS = 3 * MANTISSA // 2  # the rest of that margin is left for growth


def approximate_eigenvectors(
    rows: "IntRows", eigenvalue: "Eigenvalue", dimension: int, accuracy: int
) -> "Rows | None":
    """Return `dimension` independent unit eigenvectors of the integer matrix `rows`.

    Returns None if the eigenvalue needs more than its `accuracy` bits for that.
    """
    bits = eigenvalue.bits
    root: Entry = eigenvalue.root if eigenvalue.root.imag else eigenvalue.root.real
    matrix = [[x << bits for x in row] for row in rows]
    for i, row in enumerate(matrix):
        row[i] -= root
    # The error of the root, and that of a rounded pivot row times the largest entry.
    error = (abs(root) >> accuracy) + max([max(map(abs, row)) for row in rows])

    free_columns = list(range(len(rows)))
    pivot_columns = []
    for k in range(len(rows) - dimension):
        magnitude, i, j = max(
            (abs(matrix[i][j]), i, j) for i in range(k, len(rows)) for j in free_columns
        )
        if magnitude <= error << _PIVOT_MARGIN_BITS:
            return None
        matrix[k], matrix[i] = matrix[i], matrix[k]
        eliminate_column(matrix, k, j, bits)
        free_columns.remove(j)
        pivot_columns.append(j)

    vectors = []
    for j in free_columns:
        vector = [0] * len(rows)
        vector[j] = 1 << bits
        for row, pivot_column in zip(matrix, pivot_columns):
            if abs(row[j]) >> (bits - _SIGNIFICANT_BITS):
                vector[pivot_column] = -row[j]
        vectors.append(_normalize_integers(vector))
    return vectors


def normalize_fractions(vector: "Vector") -> "Vector":
    """Return a real vector as floats of norm 1, with its largest entry positive."""
    return _normalize_integers(clear_denominators(vector)[0])


def _normalize_integers(vector: "Vector") -> "Vector":
    """Scale ints or GaussianIntegers to norm 1, with the largest real and positive."""
    pairs = [(x, 0) if isinstance(x, int) else (x.real, x.imag) for x in vector]
    a, b = max(pairs, key=lambda pair: pair[0] ** 2 + pair[1] ** 2)
    divisor = a * a + b * b
    ratios: list[Entry] = [quotient(x * a + y * b, divisor) for x, y in pairs]
    imaginary_parts = [quotient(y * a - x * b, divisor) for x, y in pairs]
    if any(imaginary_parts):
        ratios = list(map(complex, ratios, imaginary_parts))
    length = norm(ratios)
    return [x / length for x in ratios]
