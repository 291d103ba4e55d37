"""Symmetric Gauss-Jordan elimination. Domain: integer Gram matrices, in fixed point.

G = X'X needs no pivoting, so its columns are eliminated in order. After the preceding
steps, column j holds g, the coefficients of the regression of x_j on the preceding
columns of X, and its pivot is the squared norm of the residual. If that is within the
rounding error of the data, the column is redundant and is skipped. A right-hand side is
one more column.

The normal equations square the condition number, which floats cannot absorb. Here the
precision is increased until it suffices for the condition number.

Cost: n^3 / 3 multiplications of integers of that precision.
"""

from ..errors import make_indefinite_error
from ..kernels.portable import dot
from ..numeric.dyadic import (
    bit_length,
    fixed,
    quotient,
    root_quotient,
    scale_float,
    shift,
)
from ..runtime import MANTISSA

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .._typing import FloatLists, FloatVector, IntLists, IntRows, IntVector

# Added to `accuracy` for the first attempt: enough for an error growth of 2**22.
_GUARD_BITS = 44
# The determinant of a positive definite integer matrix is >= 1, so the growth is
# bounded by the product of the diagonal. This multiple of its bits exceeds the bound.
_MAX_PRECISION_FACTOR = 8
# Integer data has no rounding error, but a residual below 2**-32 units counts as zero.
NOISE_FLOOR_BITS = 32
# The bits by which the threshold of redundancy must exceed the error of a pivot.
_THRESHOLD_MARGIN_BITS = 16


class SymmetricSolver:
    """Solves G w = b for an integer Gram matrix G = X'X, to `accuracy` bits.

    `noise[j]` is the rounding error of column j of X, relative to its norm. Column j is
    redundant if its residual is at most noise_j + sum |g_i| noise_i. The indices of the
    columns are listed in `kept` and `redundant`. Without `noise`, every column is kept,
    and NotPositiveDefiniteError is raised unless G is positive definite.

    >>> solver = SymmetricSolver([[2, 4], [4, 8]], noise=[0.0, 0.0])
    >>> solver.redundant
    [1]
    >>> mantissas, exponent = solver.solve([6, 12])
    >>> [quotient(m, 1, exponent) for m in mantissas]
    [3.0, 0.0]
    """

    def __init__(
        self,
        gram: "IntRows",
        noise: "FloatVector | None" = None,
        accuracy: int = 2 * MANTISSA,
    ) -> None:
        self.accuracy = accuracy
        # Dividing row and column j by 2**exponents[j] brings the diagonal near 1.
        self._exponents = []
        for j, row in enumerate(gram):
            if row[j] < 0:
                raise make_indefinite_error(j, f"the diagonal in row {j} is negative")
            self._exponents.append(bit_length(row[j]) // 2)
        self._bits = accuracy + _GUARD_BITS
        while not self._eliminate_columns(gram, noise):
            self._bits += self._bits // 2
            if self._bits > _MAX_PRECISION_FACTOR * (accuracy + sum(self._exponents)):
                j = len(self.kept) + len(self.redundant)
                raise make_indefinite_error(j, f"the pivot in row {j} is not positive")

    def _eliminate_columns(self, gram: "IntRows", noise: "FloatVector | None") -> bool:
        """Run the elimination. Return False if the precision is insufficient."""
        bits = self._bits
        one = 1 << bits
        self.kept: list[int] = []
        self.redundant: list[int] = []
        self._pivots: list[int] = []
        # The steps so far as a triangular matrix with rows (-g, 1), and its columns.
        self._step_rows: IntLists = []
        self._step_columns: IntLists = []
        kept_noise: list[int] = []
        growth_bits = 0  # by which those steps can amplify a rounding error
        for j, row in enumerate(gram):
            exponent = self._exponents[j]
            diagonal = shift(row[j], bits - 2 * exponent)
            g, explained_square = self._regress_column(
                self._equilibrate_vector(row, bits - exponent)
            )
            pivot = diagonal - explained_square
            magnitudes = list(map(abs, g))
            step_bits = 2 * (bit_length(one + sum(magnitudes)) - bits)

            if noise is not None:
                column_noise = fixed(noise[j] * root_quotient(diagonal, one), bits)
                tolerance = column_noise + (dot(magnitudes, kept_noise) >> bits)
                tolerance += shift(one, -NOISE_FLOOR_BITS - exponent)
                threshold = (tolerance * tolerance) >> bits
                if pivot <= threshold:
                    required_bits = growth_bits + step_bits + _THRESHOLD_MARGIN_BITS
                    if diagonal and bit_length(threshold) < required_bits:
                        return False
                    self.redundant.append(j)
                    continue
                kept_noise.append(column_noise)

            growth_bits = max(growth_bits, step_bits + bits - bit_length(pivot))
            if pivot <= 0 or 2 * growth_bits + self.accuracy > bits:
                return False
            self.kept.append(j)
            self._pivots.append(pivot)
            self._step_rows.append([-x for x in g] + [one])
            self._step_columns.append([])
            for column, x in zip(self._step_columns, self._step_rows[-1]):
                column.append(x)
        return True

    def _equilibrate_vector(self, vector: "IntVector", bits: int) -> list[int]:
        """Return the kept entries, equilibrated, with `bits` fractional bits."""
        exponents = self._exponents
        return [shift(vector[i], bits - exponents[i]) for i in self.kept]

    def _regress_column(self, column: list[int]) -> tuple[list[int], int]:
        """Apply the steps to `column`. Return g, and the explained sum of squares."""
        bits = self._bits
        reduced = [dot(row, column) for row in self._step_rows]
        quotients = [x // pivot for x, pivot in zip(reduced, self._pivots)]
        g = [
            dot(step_column, quotients[k:]) >> bits
            for k, step_column in enumerate(self._step_columns)
        ]
        return g, dot(reduced, quotients) >> (2 * bits)

    def _normalize_vector(self, vector: "IntVector") -> tuple[list[int], int]:
        """Equilibrate vector / 2**e, whose largest entry is near 1. Also return e."""
        lengths = [
            bit_length(vector[i]) - self._exponents[i] for i in self.kept if vector[i]
        ]
        exponent = max(lengths or [0])
        return self._equilibrate_vector(vector, self._bits - exponent), exponent

    def solve(self, right: "IntVector") -> tuple[list[int], int]:
        """Return integers m and an exponent e such that G (m * 2**e) = `right`.

        The entries of m at redundant columns are 0.
        """
        column, exponent = self._normalize_vector(right)
        g, _ = self._regress_column(column)
        zero_threshold = max(map(abs, g), default=0) >> self.accuracy
        max_exponent = max(self._exponents, default=0)
        solution = [0] * len(self._exponents)
        for j, x in zip(self.kept, g):
            if abs(x) > zero_threshold:
                solution[j] = x << (max_exponent - self._exponents[j])
        return solution, exponent - self._bits - max_exponent

    def inverse_form(self, vector: "IntVector") -> tuple[int, int]:
        """Return integers q and e with v' inverse(G) v = q * 2**e, on kept columns."""
        column, exponent = self._normalize_vector(vector)
        start = 0
        while start < len(column) and not column[start]:  # skip the leading zeros
            start += 1
        total = 0
        for row, pivot in zip(self._step_rows[start:], self._pivots[start:]):
            reduced = dot(row[start:], column[start : len(row)])
            total += reduced * reduced // pivot
        return total, 2 * exponent - 3 * self._bits

    def inverse_root(self, exponents: "IntVector") -> "FloatLists":
        """Return W with W'W = inverse(G), for column j of X times 2**exponents[j]."""
        rows = []
        for step_row, pivot in zip(self._step_rows, self._pivots):
            residual_norm = root_quotient(pivot, 1, -self._bits)
            row = [0.0] * len(exponents)
            for j, x in zip(self.kept, step_row):
                value = quotient(x, 1, -self._bits) / residual_norm
                row[j] = scale_float(value, -self._exponents[j] - exponents[j])
            rows.append(row)
        return rows
