"""Givens rotations and the other steps that the SVD and the eigenvalues share.

Rotations are orthogonal, so they do not amplify rounding errors.

Source: Golub and Van Loan, Matrix Computations, ch. 5.
"""

from math import sqrt

from ..kernels.tuned import dot
from ..runtime import EPS, TINY

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .._typing import FloatLists, Rows
    from .fields import Lists

    # The rotations (k, cosine, sine) of the axes k and k + 1, for consecutive k.
    Sweep = list[tuple[int, float, float]]

# In a normalized matrix, smaller entries count as zero: their squares lose digits.
ZERO_THRESHOLD: float = TINY**0.5 / EPS
# A shorter vector has subnormal significant digits, so its direction is inaccurate.
MIN_NORM = TINY / EPS


def transpose_rows(rows: "Rows") -> "Lists":
    """Return the transpose, as mutable lists."""
    return list(map(list, zip(*rows)))


def multiply_vectors(rows: "Rows", vectors: "Rows") -> "Lists":
    """Return A v for each v in `vectors`."""
    return [[dot(row, vector) for row in rows] for vector in vectors]


def compute_givens(a: float, b: float) -> tuple[float, float, float]:
    """Return the cosine and the sine that rotate (a, b) to (r, 0), and r.

    a and b come from a normalized matrix, so their squares do not overflow.
    """
    r = sqrt(a * a + b * b)
    if r > ZERO_THRESHOLD:
        return a / r, b / r, r
    return 1.0, 0.0, a


def accumulate_sweeps(sweeps: "list[Sweep]", size: int) -> "FloatLists":
    """Return the columns of the product of all rotations.

    The blocks of a QR iteration only split. Starting from the last sweep, each one
    therefore changes only the rows and columns of its own block.
    """
    columns = [[0.0] * size for _ in range(size)]
    for j, column in enumerate(columns):
        column[j] = 1.0
    for sweep in reversed(sweeps):
        first = sweep[0][0]
        last = first + len(sweep)
        rotations = [(k, k + 1, cosine, sine) for k, cosine, sine in reversed(sweep)]
        for column in columns[first : last + 1]:
            y = column[last]  # the entry that one rotation passes to the next
            for i, j, cosine, sine in rotations:
                x = column[i]
                column[j] = sine * x + cosine * y
                y = cosine * x - sine * y
            column[first] = y
    return columns


def find_block_start(off_diagonal: list[float], last: int, tolerance: float) -> int:
    """Return the first row of the unreduced block that ends at row `last`.

    The off-diagonal entry that separates the block from the rows above is set to zero.
    """
    first = last
    while first > 0 and abs(off_diagonal[first - 1]) > tolerance:
        first -= 1
    if first:
        off_diagonal[first - 1] = 0.0
    return first
