"""The simplex method for the pinball loss: minimize sum of w rho(y - z . b), where
rho(r) is quantile * r for r > 0, and (quantile - 1) * r otherwise.

The objective is convex and piecewise linear, so it has a minimum at a *vertex*, where
the rows of a *basis* of p rows are fitted exactly. An *edge* releases one of them. Each
step follows a descending edge to its minimum, past any number of other vertices, as in
the method of Barrodale and Roberts. A vertex with no descending edge is optimal.

A vertex that fits more than p rows is *degenerate*. There, y is treated as y + e u for
a pseudorandom u and an infinitesimal e. That problem has no ties, so no basis repeats,
and its optimal basis is also optimal for y.

A step costs O(n p + n log n + p^3), and typical data need about p log n steps.
"""

from purematrix import ConvergenceError, Matrix, SingularMatrixError
from purematrix.kernels import dot, dots, subtract_dots
from purematrix.runtime import EPS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .._typing import Rows, Vector

# The rounding error of a sum, relative to the sum of the magnitudes of its terms.
_ROUNDING = 8 * EPS
# An ill-conditioned basis amplifies that error, and a basis can then repeat. Each
# repetition multiplies the tolerance by this factor, up to half of the digits.
_TOLERANCE_GROWTH = 4
_MAX_TOLERANCE: float = EPS**0.5
# Lehmer's generator, whose sequence is the same on every runtime.
_MULTIPLIER = 48271
_MODULUS = (1 << 31) - 1


class PinballSimplex:
    """The problem for `rows` of full column rank, whose largest magnitudes are 1.

    `target_scale` is the typical magnitude of the targets.
    """

    def __init__(
        self,
        rows: "Rows",
        targets: "Vector",
        weights: "Vector",
        quantile: float,
        target_scale: float,
    ) -> None:
        size = len(rows[0])
        # The first basis has artificial rows of weight 0, which state that b[j] = 0.
        self._size = size
        self._rows = list(Matrix.identity(size).map(float)) + list(rows)
        self._columns = list(zip(*self._rows))
        self._targets = [0.0] * size + list(targets)
        self._weights = [0.0] * size + list(weights)
        self._perturbations = _generate_perturbations(len(self._rows))
        self._quantile = quantile
        self._target_scale = target_scale
        self._tolerance = _ROUNDING
        self._basis = list(range(size))

    def solve(self) -> tuple[list[int], list[int], int]:
        """Return the optimal basis, all rows that it fits exactly, and the step count.

        Raises ConvergenceError if rounding errors prevent convergence.
        """
        visited: set[tuple[int, ...]] = set()
        step_count = 0
        try:
            while self._take_step():
                step_count += 1
                key = tuple(sorted(self._basis))
                if key in visited:
                    self._tolerance *= _TOLERANCE_GROWTH
                    visited.clear()
                if self._tolerance > _MAX_TOLERANCE:
                    raise _make_rounding_error()
                visited.add(key)
        except SingularMatrixError:
            raise _make_rounding_error() from None
        size = self._size
        exact_rows = [i - size for i in self._ties if i >= size]
        return [i - size for i in self._basis], exact_rows, step_count

    def _take_step(self) -> bool:
        """Replace one row of the basis, or return False if it is optimal."""
        self._evaluate_vertex()
        for position, sign in self._list_edges():
            entering_row = self._search_edge(position, sign)
            if entering_row is not None:
                self._basis[position] = entering_row
                return True
        if min(self._basis) < self._size:
            raise _make_rounding_error()
        return False

    def _evaluate_vertex(self) -> None:
        """Set the residuals, the ties, and each row's derivative of the loss."""
        self._matrix = Matrix([self._rows[i] for i in self._basis])
        self._factors = self._matrix.lu()
        coefficients = self._solve_basis([self._targets[i] for i in self._basis])
        residuals = subtract_dots(self._targets, coefficients, self._rows)
        self._ties = set(self._basis + self._find_ties(residuals, coefficients))

        # A tied row gets the coefficient of e in its residual, which gives its sign.
        offsets = self._solve_basis([self._perturbations[i] for i in self._basis])
        for i in self._ties:
            residuals[i] = self._perturbations[i] - dot(self._rows[i], offsets)
        above = self._quantile
        below = self._quantile - 1
        pairs = zip(self._weights, residuals)
        self._derivatives = [w * above if r > 0 else w * below for w, r in pairs]
        for i in self._basis:
            self._derivatives[i] = 0.0
            residuals[i] = 0.0
        self._residuals = residuals

    def _solve_basis(self, values: "Vector") -> list[float]:
        """Solve B x = values. One refinement makes each equation accurate by itself."""
        solution = self._factors.solve_unchecked(values)
        errors = subtract_dots(values, solution, self._matrix.data)
        corrections = self._factors.solve_unchecked(errors)
        return [x + correction for x, correction in zip(solution, corrections)]

    def _find_ties(self, residuals: "Vector", coefficients: "Vector") -> list[int]:
        """Return the rows whose residuals are 0 to within rounding."""
        errors = [self._tolerance * (abs(b) + self._target_scale) for b in coefficients]
        max_error = sum(errors)
        candidates = [i for i, r in enumerate(residuals) if abs(r) <= max_error]
        return [
            i
            for i in candidates
            if abs(residuals[i]) <= dot(list(map(abs, self._rows[i])), errors)
        ]

    def _list_edges(self) -> list[tuple[int, int]]:
        """Return (position in the basis, sign) for each edge to try, steepest first.

        Along an edge, the score of the released row changes by `sign` per unit.
        """
        gradient = dots(self._columns, self._derivatives)
        multipliers = self._matrix.transpose().lu().solve_unchecked(gradient)
        edges = []
        for position, multiplier in enumerate(multipliers):
            sign = 1 if multiplier > 0 else -1
            slope = self._compute_release_slope(position, sign) - abs(multiplier)
            is_artificial = self._basis[position] < self._size
            if slope < 0 or is_artificial:
                edges.append((not is_artificial, slope, position, sign))
        return [(position, sign) for _, _, position, sign in sorted(edges)]

    def _compute_release_slope(self, position: int, sign: int) -> float:
        """Return the slope of the loss of the released row."""
        weight = self._weights[self._basis[position]]
        return weight * (1 - self._quantile if sign > 0 else self._quantile)

    def _search_edge(self, position: int, sign: int) -> "int | None":
        """Return the row at the minimum along an edge, or None if the edge is flat."""
        unit_vector = [0.0] * self._size
        unit_vector[position] = sign
        direction = self._solve_basis(unit_vector)
        rates = dots(self._rows, direction)
        magnitudes = list(map(abs, rates))
        slope = self._compute_release_slope(position, sign)
        slope -= dot(self._derivatives, rates)
        slope_error = dot(list(map(abs, self._derivatives)), magnitudes)
        slope_error *= self._tolerance
        if slope >= -slope_error and self._basis[position] >= self._size:
            return None

        # The slope rises wherever a residual changes its sign.
        min_rate = self._tolerance * max(map(abs, direction))
        entering_row = None
        for i in self._sort_crossings(rates):
            slope += self._weights[i] * magnitudes[i]
            if magnitudes[i] > min_rate:  # otherwise the basis would be singular
                entering_row = i
                if slope >= -slope_error:
                    break
        return entering_row

    def _sort_crossings(self, rates: "Vector") -> list[int]:
        """Return the rows whose residuals reach 0 along an edge, nearest first."""
        pairs = zip(self._residuals, rates)
        distances = [r / rate if rate else 0.0 for r, rate in pairs]
        rows = [i for i in range(self._size, len(rates)) if distances[i] > 0]
        rows.sort(key=lambda i: distances[i])
        tied_rows = [i for i in rows if i in self._ties]  # at infinitesimal distances
        if not tied_rows:
            return rows
        return tied_rows + [i for i in rows if i not in self._ties]


def _generate_perturbations(count: int) -> list[float]:
    perturbations = []
    state = 1
    for _ in range(count):
        state = state * _MULTIPLIER % _MODULUS
        perturbations.append(state / _MODULUS)
    return perturbations


def _make_rounding_error() -> ConvergenceError:
    return ConvergenceError(
        "the simplex method cannot resolve the optimum in floats, because features "
        "are nearly collinear; remove one of them"
    )
