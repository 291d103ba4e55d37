"""A = L L' for a Hermitian positive definite A. Domain: real or complex.

L is lower triangular, and a_ij = (row i of L) . conj(row j of L). Taken row by row,
each of these equations has one new unknown. No pivoting is needed. The method fails if
and only if A is not positive definite, which makes it the cheapest test of that.

Cost: n^3 / 6 multiplications. Source: Golub and Van Loan, Matrix Computations, ch. 4.
"""

from math import sqrt

from ..errors import make_indefinite_error
from ..kernels.tuned import dot
from ..runtime import EPS
from .fields import get_field
from .symmetry import symmetrize_matrix

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .._typing import Entry, Rows, Vector
    from .fields import Lists


def compute_cholesky(rows: "Rows", rounding: float) -> "Lists":
    """Return the rows of L, or raise NotPositiveDefiniteError."""
    field = get_field(rows)
    lower = []
    conjugate_rows: list[Vector] = []  # of L, without the diagonal
    diagonal: list[float] = []
    for i, row in enumerate(symmetrize_matrix(rows, "cholesky", rounding)):
        lower_row: list[Entry] = []
        for x, conjugate_row, divisor in zip(row, conjugate_rows, diagonal):
            lower_row.append((x - dot(lower_row, conjugate_row)) / divisor)
        conjugate_rows.append(field.conjugate_vector(lower_row))
        pivot = field.get_real_part(row[i] - dot(lower_row, conjugate_rows[i]))
        # The rounding error of a sum of i + 1 terms.
        rounding_error = (i + 1) * EPS * abs(field.get_real_part(row[i]))
        if not pivot > rounding_error:  # also true for NaN
            raise make_indefinite_error(i, f"the pivot in row {i} is {pivot:.3g}")
        diagonal.append(sqrt(pivot))
        zeros = [field.zero] * (len(rows) - i - 1)
        lower.append(lower_row + [field.zero + diagonal[i]] + zeros)
    return lower
