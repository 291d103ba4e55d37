"""Rank, null space and least squares for a given `rtol`. Domain: real or complex.

In A = U diagonal(s) V', the singular values up to rtol * max(s) count as zero. That
gives the nearest matrix of its rank, and suits noise of one size in all entries. Unlike
the decision of `rank`, it depends on the units of the rows and the columns.

Cost: one SVD. Source: Golub and Van Loan, Matrix Computations, ch. 5.
"""

from ..errors import MatrixError
from ..kernels.tuned import compute_dot_table
from ..numeric.dtypes import COMPLEX, FLOAT, convert_rows, get_dtype
from ..numeric.dyadic import to_float
from ..validation import check_overflow, read_scalar
from .fields import get_field
from .svd import compute_singular_values, compute_svd

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .._typing import FloatVector, Rows, ScalarLike


class TruncatedSVD:
    """The operations for one `rtol`. Raises MatrixError unless 0 <= rtol < 1."""

    def __init__(self, rtol: "ScalarLike") -> None:
        self._rtol = read_scalar("rtol", rtol)
        if get_dtype(self._rtol) == COMPLEX or not 0 <= self._rtol < 1:
            raise MatrixError(f"rtol must be real, >= 0 and < 1, got {rtol}")
        self._rtol = to_float(self._rtol)

    def _count_kept(self, values: "FloatVector") -> int:
        return len([s for s in values if s > self._rtol * values[0]])

    def compute_rank(self, rows: "Rows", dtype: int) -> int:
        """Return the number of singular values above the threshold."""
        float_rows = convert_rows(rows, max(dtype, FLOAT))
        return self._count_kept(compute_singular_values(float_rows))

    def compute_null_space(self, rows: "Rows") -> "Rows":
        """Return the rows of a matrix whose columns are an orthonormal basis."""
        field = get_field(rows)
        width = len(rows[0])
        zero_rows = [[field.zero] * width] * (width - len(rows))  # so that V is square
        _, values, right = compute_svd(list(rows) + zero_rows)
        rank = self._count_kept(values[: len(rows)])
        return [field.conjugate_vector(column[rank:]) for column in zip(*right)]

    def compute_pseudoinverse(self, rows: "Rows") -> "Rows":
        """Return V diagonal(1 / s) U'."""
        return list(zip(*self._solve(rows, None)))

    def solve_columns(
        self,
        rows: "Rows",
        dtype: int,
        columns: "Rows",
        columns_dtype: int,
        _rounding: float,
    ) -> "Rows":
        """Return the least-squares solution of minimum norm for each b in `columns`."""
        float_rows = convert_rows(rows, max(dtype, FLOAT))
        float_columns = convert_rows(columns, max(dtype, columns_dtype, FLOAT))
        solutions = self._solve(float_rows, float_columns)
        return convert_rows(solutions, max(dtype, columns_dtype, FLOAT))

    def _solve(self, rows: "Rows", columns: "Rows | None") -> "Rows":
        """Solve for each of `columns`, or if it is None for each column of I."""
        left, values, right = compute_svd(rows)
        rank = self._count_kept(values)
        conjugate_vector = get_field(rows).conjugate_vector
        projections: Rows = list(map(conjugate_vector, left))
        if columns is not None:
            projections = compute_dot_table(columns, list(zip(*projections)))
        zeros = [0.0] * (len(values) - rank)
        scaled = [
            [x / s for x, s in zip(row, values[:rank])] + zeros for row in projections
        ]
        solutions = compute_dot_table(scaled, list(map(conjugate_vector, zip(*right))))
        check_overflow(solutions)
        return solutions
