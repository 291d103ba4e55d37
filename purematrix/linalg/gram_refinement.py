"""G w = b for a large, well-conditioned integer Gram matrix, by iterative refinement.

The first column is eliminated exactly, which centers the others if it is a constant:

    S = G[0][0] G[1:, 1:] - G[1:, 0] G[0, 1:]

S is then factored in floats, as L L'. A solution in floats has a residual that is
computed in integers and solved for again, and each round adds most of a float's bits.
The results are those of `gram.SymmetricSolver`, which handles all other matrices.

Cost: n^3 / 6 float multiplications, and a few n^2 of integers per right-hand side.
"""

from math import ldexp, sin, sqrt

from ..errors import NotPositiveDefiniteError
from ..kernels import portable
from ..kernels.gram_products import complete_symmetric_matrix
from ..kernels.tuned import dot, norm
from ..numeric.dyadic import bit_length, fixed, shift, split
from ..runtime import EPS, MANTISSA
from .cholesky import compute_cholesky
from .gram import NOISE_FLOOR_BITS, SymmetricSolver

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .._typing import (
        FloatLists,
        FloatRows,
        FloatVector,
        IntLists,
        IntRows,
        IntVector,
    )

# Limits on the 2-norm of inverse(S), for S with a diagonal near 1. Below the first, a
# round gains a third of a float's bits. Below the second, a float result has 12 digits.
_MAX_REFINED_INVERSE_NORM: float = EPS**-0.55
_MAX_FLOAT_INVERSE_NORM = EPS**-0.2
_POWER_ITERATIONS = 3
_ESTIMATE_MARGIN = 64  # by which those iterations can underestimate the norm
_RESIDUAL_BITS = 16  # what truncating w to fixed point leaves in the residual
_GUARD_BITS = 40  # for the factor inverse(S) between the residual and the error


class RefinementSolver:
    """Has the interface of SymmetricSolver, if `is_applicable` after construction.

    That requires a small condition number, so that no column is redundant.
    """

    _exponents: list[int]  # dividing by their powers of two brings diag(S) near 1
    _canceled_bits: int  # the most that a column loses to the first elimination
    _bits: int  # the fractional bits of `_complement`
    _complement: "IntLists"
    _inverse_norm: float

    def __init__(
        self, gram: "IntRows", noise: "FloatVector | None", accuracy: int
    ) -> None:
        self._gram = gram
        self._accuracy = accuracy
        self._exact_solver: SymmetricSolver | None = None
        self.kept = list(range(len(gram)))
        self.redundant: list[int] = []
        self.is_applicable = (
            self._select_scale()
            and self._factor_complement()
            and self._exceeds_noise(noise)
        )

    def _select_scale(self) -> bool:
        """Set the exponents and the precision. Return False unless diag(S) > 0."""
        gram = self._gram
        pivot = gram[0][0]
        raw_diagonal = [pivot * gram[j][j] for j in range(1, len(gram))]
        diagonal = [x - y * y for x, y in zip(raw_diagonal, gram[0][1:])]
        if pivot <= 0 or min(diagonal) <= 0:
            return False
        self._exponents = [bit_length(x) // 2 for x in diagonal]
        pairs = zip(raw_diagonal, self._exponents)
        self._canceled_bits = 1 + max([bit_length(x) // 2 - e for x, e in pairs])
        self._bits = self._accuracy + self._canceled_bits + _RESIDUAL_BITS + _GUARD_BITS
        return True

    def _compute_complement(self) -> "IntLists":
        """Return S, equilibrated and in fixed point."""
        first = self._gram[0]
        exponents = self._exponents
        triangle = []
        for i, row in enumerate(self._gram[1:], 1):
            row_bits = self._bits - exponents[i - 1]
            triangle.append(
                [
                    shift(first[0] * x - row[0] * y, row_bits - exponent)
                    for x, y, exponent in zip(row[1 : i + 1], first[1:], exponents)
                ]
            )
        return complete_symmetric_matrix(triangle)

    def _factor_complement(self) -> bool:
        """Compute S and L. Return whether S is well conditioned."""
        self._complement = self._compute_complement()
        if max([max(map(abs, row)) for row in self._complement]) >> (self._bits + 2):
            return False  # an entry exceeds the diagonal, so S is indefinite
        unit = ldexp(1.0, -MANTISSA)
        dropped_bits = self._bits - MANTISSA
        rows = [[(x >> dropped_bits) * unit for x in row] for row in self._complement]
        try:
            lower = compute_cholesky(rows, 0.0)
        except NotPositiveDefiniteError:
            return False
        self._lower = _Triangle(lower)
        # Reversing its rows and columns makes L' a lower triangle too.
        self._upper = _Triangle([column[::-1] for column in zip(*lower)][::-1])
        self._inverse_norm = self._estimate_inverse_norm()
        return self._inverse_norm < _MAX_REFINED_INVERSE_NORM

    def _solve_in_floats(self, vector: "FloatVector") -> list[float]:
        return self._upper.solve(self._lower.solve(vector)[::-1])[::-1]

    def _estimate_inverse_norm(self) -> float:
        vector = [sin(k * k + 1) for k in range(len(self._exponents))]
        for _ in range(_POWER_ITERATIONS):
            length = norm(vector)
            vector = self._solve_in_floats([x / length for x in vector])
        return norm(vector)

    def _exceeds_noise(self, noise: "FloatVector | None") -> bool:
        """Return whether no error of that size can make a column redundant.

        The relative errors grow by the canceled bits, and together must stay below the
        smallest singular value of the centered columns.
        """
        if noise is None:
            return True
        largest_error = max(noise) + ldexp(1.0, -NOISE_FLOOR_BITS)
        smallest_value = 1 / sqrt(_ESTIMATE_MARGIN * self._inverse_norm)
        total_error = 2 * sqrt(len(noise)) * largest_error
        return total_error < ldexp(smallest_value, -self._canceled_bits)

    def _reduce_vector(self, vector: "IntVector", bits: int) -> tuple[list[int], int]:
        """Return the right-hand side for S, in `bits` bits, and its exponent."""
        first = self._gram[0]
        reduced = [first[0] * x - y * vector[0] for x, y in zip(vector, first)][1:]
        pairs = list(zip(reduced, self._exponents))
        exponent = max([bit_length(x) - e for x, e in pairs if x] or [0]) - bits
        return [shift(x, -e - exponent) for x, e in pairs], exponent

    def solve(self, right: "IntVector") -> tuple[list[int], int]:
        """Return integers m and an exponent e such that G (m * 2**e) = `right`."""
        bits = self._bits
        residual, exponent = self._reduce_vector(right, 2 * bits)
        solution = [0] * len(residual)
        length = bit_length(max(map(abs, residual)))
        while length > bits + _RESIDUAL_BITS:
            dropped_bits = length - MANTISSA
            floats = self._solve_in_floats([float(x >> dropped_bits) for x in residual])
            correction = [fixed(x, dropped_bits - bits) for x in floats]
            solution = [x + change for x, change in zip(solution, correction)]
            residual = [
                x - portable.dot(row, correction)
                for x, row in zip(residual, self._complement)
            ]
            previous_length = length
            length = bit_length(max(map(abs, residual)))
            if length >= previous_length:  # the condition number was underestimated
                return self._get_exact_solver().solve(right)
        return self._complete_solution(solution, exponent + bits, right[0])

    def _complete_solution(
        self, solution: list[int], exponent: int, first_right: int
    ) -> tuple[list[int], int]:
        """Undo the equilibration, and compute w[0] from the first equation."""
        first = self._gram[0]
        # These further bits keep the division by G[0][0] accurate.
        common = min(exponent - max(self._exponents), -self._bits)
        common -= bit_length(first[0])
        mantissas = [
            x << (exponent - e - common) for x, e in zip(solution, self._exponents)
        ]
        remainder = (first_right << -common) - portable.dot(first[1:], mantissas)
        mantissas.insert(0, remainder // first[0])

        # An entry below the accuracy is an error on 0.
        lengths = [
            bit_length(m) + bit_length(self._gram[j][j]) // 2 if m else 0
            for j, m in enumerate(mantissas)
        ]
        min_length = max(lengths) - self._accuracy
        return [m if n > min_length else 0 for m, n in zip(mantissas, lengths)], common

    def inverse_form(self, vector: "IntVector") -> tuple[int, int]:
        """Return integers q and e with v' inverse(G) v = q * 2**e, to 12 digits."""
        if self._inverse_norm > _MAX_FLOAT_INVERSE_NORM:
            return self._get_exact_solver().inverse_form(vector)
        # The form is (v[0]^2 + |inverse(L) r|^2) / G[0][0], for the reduced vector r.
        reduced, exponent = self._reduce_vector(vector, MANTISSA)
        components = self._lower.solve(list(map(float, reduced)))
        square, square_exponent = split(dot(components, components))
        square_exponent += 2 * exponent
        pivot = self._gram[0][0]
        common = min(square_exponent, 0) - bit_length(pivot) - MANTISSA
        total = square << (square_exponent - common)
        total += (vector[0] * vector[0]) << -common
        return total // pivot, common

    def inverse_root(self, exponents: "IntVector") -> "FloatLists":
        """Return W with W'W = inverse(G), in integers: a leverage near 1 needs that."""
        return self._get_exact_solver().inverse_root(exponents)

    def _get_exact_solver(self) -> SymmetricSolver:
        if self._exact_solver is None:
            self._exact_solver = SymmetricSolver(self._gram, None, self._accuracy)
        return self._exact_solver


class _Triangle:
    """The lower triangle of the square matrix `rows`."""

    def __init__(self, rows: "FloatRows") -> None:
        self._rows = [row[:i] for i, row in enumerate(rows)]
        self._diagonal = [row[i] for i, row in enumerate(rows)]

    def solve(self, vector: "FloatVector") -> list[float]:
        """Return the solution by forward substitution."""
        solution: list[float] = []
        for x, row, divisor in zip(vector, self._rows, self._diagonal):
            solution.append((x - dot(row, solution)) / divisor)
        return solution
