"""P A = L U by Crout's method with partial pivoting. Domain: floats, real or complex.

P is a permutation, L is lower triangular with a unit diagonal, and U is upper
triangular. Step k reads the identity for column k of L and row k of U:

    l_ik u_kk = a_ik - (row i of L) . (column k of U)
         u_kj = a_kj - (row k of L) . (column j of U)

The dot products run over the k entries that are already known. After BLOCK_SIZE steps,
one matrix product subtracts them from the remaining submatrix and the method restarts
there, so they stay short enough to unroll. Blocking does not reorder the subtractions.
On a large heap, `unrolled_lu` runs the last steps, with the same result.

Cost: n^3 / 3 multiplications, then n^2 per right-hand side. Every matrix has these
factors, singular or not. Source: Press et al., Numerical Recipes, section 2.3.
"""

from math import isfinite, log, sin

from .. import linalg
from ..kernels.tuned import (
    compute_frobenius_norm,
    dot,
    get_crout_kernels,
    norm,
    subtract_product,
)
from ..numeric.dtypes import COMPLEX, get_dtype
from ..runtime import EPS, HAS_LARGE_HEAP, TINY

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .._typing import Entry, Rows, Vector

BLOCK_SIZE = 16


class LUFactors:
    """The factorization P A = L U of a matrix of any shape, given by its rows.

    `packed` holds U on and above its diagonal, and L below it. Its row i corresponds to
    row `order[i]` of A. `pivots` is the diagonal of U, and `sign` the determinant of P.
    """

    def __init__(self, matrix: "Rows") -> None:
        self.matrix = matrix
        self.packed: list[list[Entry]] = []
        self._pivot_indices: list[int] = []  # each among the rows that remained
        open_rows: list[list[Entry]] = [[] for _ in matrix]  # of `packed`, incomplete
        rows: Rows = matrix
        while rows and rows[0]:
            if HAS_LARGE_HEAP:
                rows = linalg.unrolled_lu.factor_narrow(
                    rows, open_rows, self.packed, self._pivot_indices
                )
            if rows:
                rows = self._factor_block(list(rows), open_rows)
        self.pivots = [row[k] for k, row in enumerate(self.packed)]
        self.packed += open_rows

        remaining = list(range(len(matrix)))
        self.order = list(map(remaining.pop, self._pivot_indices))
        self.order += remaining
        # Moving the row at index i to the top equals i swaps of adjacent rows.
        self.sign = -1 if sum(self._pivot_indices) % 2 else 1

    def _factor_block(
        self, rows: "list[Vector]", open_rows: "list[list[Entry]]"
    ) -> "Rows":
        """Run up to BLOCK_SIZE steps on `rows`, and return the remaining submatrix."""
        lower_rows: list[list[Entry]] = [[] for _ in rows]
        upper_columns: list[list[Entry]] = [[] for _ in rows[0]]
        for k in range(min(BLOCK_SIZE, len(rows), len(rows[0]))):
            compute_column, compute_row = get_crout_kernels(k)
            column = compute_column(rows, lower_rows, upper_columns.pop(0))
            magnitudes = list(map(abs, column))
            index = magnitudes.index(max(magnitudes))
            self._pivot_indices.append(index)
            pivot = column.pop(index)
            lower_row = lower_rows.pop(index)

            upper_row = compute_row(rows.pop(index)[k + 1 :], lower_row, upper_columns)
            self.packed.append(open_rows.pop(index) + lower_row + [pivot] + upper_row)

            divisor = pivot or 1.0  # if the pivot is zero, so is the entire column
            for row, x in zip(lower_rows, column):
                row.append(x / divisor)

        for open_row, row in zip(open_rows, lower_rows):
            open_row += row
        if not (rows and upper_columns):
            return []
        submatrix = [row[BLOCK_SIZE:] for row in rows]
        return subtract_product(submatrix, lower_rows, upper_columns)

    def solve(self, right: "Vector") -> "list[Entry]":
        """Return x with A x = `right`, for a square A with nonzero pivots."""
        return self._solve_triangular([right[i] for i in self.order])

    def _solve_triangular(self, right: "Vector") -> "list[Entry]":
        """Solve L y = `right` by forward, and U x = y by back substitution."""
        y: list[Entry] = []
        for i, b in enumerate(right):
            y.append(b - dot(y, self.packed[i][:i]))
        x: list[Entry] = []
        for i in reversed(range(len(y))):
            x.insert(0, (y[i] - dot(x, self.packed[i][i + 1 :])) / self.pivots[i])
        return x

    def _is_complex(self) -> bool:
        return get_dtype(self.matrix[0][0]) == COMPLEX

    def norms(self) -> tuple[float, float]:
        """Return the Frobenius norms of A, and of A and U together.

        The rounding error of the factorization is proportional to the second.
        """
        compute_norm = compute_frobenius_norm
        if self._is_complex():
            compute_norm = linalg.fields.COMPLEX_FIELD.compute_matrix_norm
        matrix_norm = compute_norm(self.matrix)
        upper_rows = [self.packed[k][k:] for k in range(len(self.pivots))]
        return matrix_norm, norm((matrix_norm, compute_norm(upper_rows)))

    def condition_below(self, limit: float) -> bool:
        """Return whether the condition number of the pivot rows is at most `limit`.

        The product of the singular values is |det A|, and the product of all but the
        smallest is at most s^(n-1), where s^2 = |A|^2 / (n-1). The resulting bound on
        the smallest decides most cases; the others use an estimate in 2 n^2 operations.
        """
        if not all(self.pivots):
            return False
        matrix_norm, error_scale = self.norms()
        other_count = len(self.pivots) - 1
        # The bound requires norms that neither underflow nor overflow.
        if other_count and EPS * matrix_norm > TINY and isfinite(error_scale):
            log_determinant = sum(map(log, map(abs, self.pivots)))
            log_s = log(matrix_norm) - log(other_count) / 2
            log_smallest = log_determinant - other_count * log_s
            if log(error_scale) - log_smallest <= log(limit):
                return True
        return error_scale * self._estimate_inverse_norm() <= limit

    def estimate_condition(self) -> float:
        """Return the estimate that `condition_below` uses; inf for a zero pivot."""
        if not all(self.pivots):
            return float("inf")
        return self.norms()[1] * self._estimate_inverse_norm()

    def _estimate_inverse_norm(self) -> float:
        """Estimate the 2-norm of the inverse by one step of power iteration.

        A solve with the transpose turns a pseudorandom vector toward the dominant
        singular vector of the inverse, and a second solve measures its amplification.
        """
        size = len(self.pivots)
        columns = list(zip(*self.packed[:size]))
        y: list[float] = []
        for k in range(size):
            y.append((sin(k * k + 1) - dot(y, columns[k][:k])) / self.pivots[k])
        z: list[float] = []
        for k in reversed(range(size)):
            z.insert(0, y[k] - dot(z, columns[k][k + 1 :]))
        compute_norm = norm
        if self._is_complex():  # the iteration needs the conjugate transpose
            compute_norm = linalg.fields.COMPLEX_FIELD.compute_norm
            z = list(linalg.fields.COMPLEX_FIELD.conjugate_vector(z))
        z_norm = compute_norm(z) or 1.0
        return compute_norm(self._solve_triangular([x / z_norm for x in z]))

    def unpack_triangles(self) -> "tuple[Rows, Rows]":
        """Return the rows of L and of U."""
        size = len(self.pivots)
        lower = [
            (row[:i] + [1.0] + [0.0] * size)[:size] for i, row in enumerate(self.packed)
        ]
        upper = [[0.0] * i + row[i:] for i, row in enumerate(self.packed[:size])]
        return lower, upper
