"""The elastic net by coordinate descent. In standardized units it minimizes

    v'C v / 2 - t'v + sum(l1[j] |v[j]| + l2[j] v[j]^2 / 2).

With the other coefficients fixed, the best v[j] is its least-squares value, soft-
thresholded by l1[j]. Sweeps of these updates find the nonzero coefficients, but
converge slowly on correlated features. So each sweep is followed by active-set steps:
with the signs fixed the problem is a linear system, and the coefficients move toward
its solution until one reaches zero. With k nonzero coefficients, a sweep costs
k p operations, and an active-set step k^3 / 3.
"""

from math import copysign

from purematrix import ConvergenceError, Matrix
from purematrix.kernels import dots
from purematrix.runtime import EPS

from ..predictors import FitResult
from .normal_equations import solve_normal_equations
from .standardized import StandardizedProblem

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from ..moments.moments import Moments

# The rounding of a correlation and of its product with a coefficient, with a margin.
_ROUNDING = 16 * EPS
_MIN_ENTERING_COUNT = 16  # beyond it, a sweep at most doubles the nonzero coefficients


def make_elastic_net_path(
    moments: "Moments",
    l1_ratio: float,
    *,
    fit_intercept: bool,
    max_iter: int,
    tol: float,
) -> "Callable[[float], FitResult]":
    """Return the function from alpha to its fit. Each call starts from the last fit."""
    problem = StandardizedProblem(moments, fit_intercept=fit_intercept)
    previous = None

    def solve_elastic_net(alpha: float) -> FitResult:
        nonlocal previous
        if alpha and l1_ratio:
            previous = solve_coordinate_descent(
                problem,
                alpha,
                l1_ratio,
                max_iter=max_iter,
                tol=tol,
                warm_start=previous,
            )
            return previous
        # Without an L1 term this is ridge regression, whose objective is not a mean.
        ridge_alpha = alpha * moments.compute_total_weight()
        ridge = solve_normal_equations(
            moments, fit_intercept=fit_intercept, alpha=ridge_alpha
        )
        return FitResult(
            ridge.predictor,
            has_intercept=fit_intercept,
            alpha=alpha,
            dropped=ridge.dropped,
        )

    return solve_elastic_net


def solve_coordinate_descent(
    problem: StandardizedProblem,
    alpha: float,
    l1_ratio: float,
    *,
    max_iter: int,
    tol: float,
    warm_start: "FitResult | None" = None,
) -> FitResult:
    """Minimize the elastic-net objective, from the coefficients of `warm_start`.

    Stops when no standardized slope exceeds `tol` or its own rounding. Raises
    ConvergenceError if that takes more than `max_iter` sweeps.
    """
    state = _CoordinateState(problem, alpha, l1_ratio, warm_start)
    sweep_count = 0
    while state.compute_largest_slope() > max(tol, state.estimate_rounding()):
        if sweep_count == max_iter:
            raise ConvergenceError(
                f"coordinate descent has not converged in {max_iter} sweeps",
                "max_iter",
                "raise max_iter or alpha",
            )
        state.sweep_coordinates()
        while state.take_active_set_step(exact=False):
            pass
        sweep_count += 1
    state.take_active_set_step(exact=True)  # corrects the rounding of the correlations
    return FitResult(
        problem.make_predictor(state.coefficients),
        has_intercept=problem.fit_intercept,
        alpha=alpha,
        iteration_count=sweep_count,
    )


class _CoordinateState:
    """The standardized penalties, and the `coefficients` that the steps update."""

    def __init__(
        self,
        problem: StandardizedProblem,
        alpha: float,
        l1_ratio: float,
        warm_start: "FitResult | None",
    ) -> None:
        self._problem = problem
        target_scale = problem.target_scale
        self._l1 = [alpha * l1_ratio / scale / target_scale for scale in problem.scales]
        self._l2 = problem.standardize_ridge(alpha * (1 - l1_ratio))
        self.coefficients = [0.0] * len(problem.columns)
        if warm_start:
            raw_coefficients = warm_start.predictor.coefficients
            self.coefficients = problem.standardize_coefficients(raw_coefficients)

    def estimate_rounding(self) -> float:
        """Return the rounding error of a slope."""
        return _ROUNDING * (1 + sum(map(abs, self.coefficients)))

    def compute_largest_slope(self) -> float:
        """Return the steepest rate at which one coefficient can lower the objective."""
        largest = 0.0
        slopes = self._compute_slopes(exact=False)
        for slope, coefficient, l1 in zip(slopes, self.coefficients, self._l1):
            largest = max(largest, abs(slope) if coefficient else abs(slope) - l1)
        return largest

    def sweep_coordinates(self) -> None:
        """Minimize over each coefficient of the working set in turn."""
        coefficients = self.coefficients
        zero_threshold = self.estimate_rounding() / 2
        residuals = self._compute_residuals()
        for j in self._select_working_set(residuals):
            old = coefficients[j]
            residual = residuals[j] + old  # without feature j, since C[j][j] is 1
            excess = abs(residual) - self._l1[j]
            new = 0.0
            if excess > zero_threshold:
                new = copysign(excess, residual) / (1 + self._l2[j])
            if new != old:
                coefficients[j] = new
                row = self._problem.get_correlation_row(j)
                residuals = [r - (new - old) * c for r, c in zip(residuals, row)]

    def _select_working_set(self, residuals: list[float]) -> list[int]:
        """Return the nonzero coefficients, and the zero ones with the largest slopes.

        Each coefficient that enters needlessly costs an active-set step to remove.
        """
        active = [j for j, coefficient in enumerate(self.coefficients) if coefficient]
        candidates = [
            (self._l1[j] - abs(residuals[j]), j)
            for j, coefficient in enumerate(self.coefficients)
            if not coefficient
        ]
        candidates.sort()
        entering = [j for _, j in candidates[: max(len(active), _MIN_ENTERING_COUNT)]]
        return sorted(active + entering)

    def take_active_set_step(self, *, exact: bool) -> bool:
        """Move toward the minimum for the current signs.

        Returns True if a coefficient reached zero first, which ends the step.
        """
        coefficients = self.coefficients
        active = [j for j, coefficient in enumerate(coefficients) if coefficient]
        if not active:
            return False
        full_rows = map(self._problem.get_correlation_row, active)
        rows = [[row[j] for j in active] for row in full_rows]
        for k, j in enumerate(active):
            # The second term keeps the system regular for duplicate columns.
            rows[k][k] += self._l2[j] + _ROUNDING * len(active)
        slopes = self._compute_slopes(exact=exact)
        moves = Matrix(rows).lu().solve_unchecked([slopes[j] for j in active])

        step_fraction = 1.0
        blocking_index = None
        for j, move in zip(active, moves):
            if move * coefficients[j] < 0 and -coefficients[j] / move < step_fraction:
                step_fraction = -coefficients[j] / move
                blocking_index = j
        for j, move in zip(active, moves):
            coefficients[j] += step_fraction * move
        if blocking_index is None:
            return False
        coefficients[blocking_index] = 0.0
        return True

    def _compute_residuals(self) -> list[float]:
        """Return t - C v, from the rows of C for the nonzero coefficients."""
        problem = self._problem
        active = [j for j, coefficient in enumerate(self.coefficients) if coefficient]
        if not active:
            return list(problem.target_correlations)
        columns = list(zip(*map(problem.get_correlation_row, active)))
        fitted = dots(columns, [self.coefficients[j] for j in active])
        return [t - f for t, f in zip(problem.target_correlations, fitted)]

    def _compute_slopes(self, *, exact: bool) -> list[float]:
        """Return the negative gradient, without the penalty of zero coefficients."""
        problem = self._problem
        coefficients = self.coefficients
        if exact:
            slopes, _ = problem.compute_exact_residuals(coefficients)
        else:
            slopes = self._compute_residuals()
        for j, coefficient in enumerate(coefficients):
            if coefficient:
                l1_slope = copysign(self._l1[j], coefficient)
                slopes[j] -= self._l2[j] * coefficient + l1_slope
        return slopes
