"""Full-batch gradient descent on the mean squared error, with a fixed learning rate:

    w <- w - learning_rate * 2/m X'(X w - y)

X'(X w - y) equals X'X w - X'y, so the Gram matrix gives the textbook's iterates at p^2
operations per step, not m p. The number of steps grows with the condition number.
"""

from math import isfinite

from purematrix import ConvergenceError, Matrix, MatrixError
from purematrix.kernels import dot
from purematrix.runtime import EPS

from ..moments.moments import TARGET
from .descent import make_iteration_limit_error

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import MutableSequence

    from .._typing import Vector
    from .descent import DescentProblem, DescentResult

# The standardized loss is a sum of terms of size (1 + |w|)^2. A rise by more than this
# fraction of that size is not rounding.
_LOSS_TOLERANCE = 64 * EPS
_CHECK_INTERVAL = 10  # in steps; the stopping rule costs as much as two of them


def solve_gradient_descent(
    problem: "DescentProblem",
    learning_rate: float,
    *,
    max_iter: int,
    tol: "float | None",
    loss_history: "MutableSequence[float] | None" = None,
) -> "DescentResult":
    """Descend from zeros until within `tol` of the minimum.

    If `tol` is None, takes exactly `max_iter` steps. Appends the loss before each step
    to `loss_history`. Raises ConvergenceError if the loss rises, or if `tol` is not
    reached.
    """
    objective = _Objective(problem)
    monitor = _LossMonitor(problem, objective, learning_rate, loss_history)
    stopping_rule = None
    if tol is not None:
        from .stopping_rule import StoppingRule

        stopping_rule = StoppingRule(problem, objective.column_norms, tol)
    gram = objective.gram
    cross_products = objective.cross_products
    step_size = 2 * learning_rate
    parameters = objective.initial_parameters

    for step_count in range(max_iter + 1):
        try:
            gradient = [a - b for a, b in zip(gram @ parameters, cross_products)]
        except MatrixError:  # overflow
            raise monitor.make_divergence_error() from None
        updated = [w - step_size * g for w, g in zip(parameters, gradient)]

        monitor.check_loss(parameters, gradient)
        is_last = step_count == max_iter
        if stopping_rule and (is_last or step_count % _CHECK_INTERVAL == 0):
            if stopping_rule.is_met(parameters, gradient, updated):
                break
            if is_last:
                raise make_iteration_limit_error(max_iter)
        if not is_last:
            parameters = updated

    coefficients: Vector = [w * scale for w, scale in zip(parameters, objective.scales)]
    offset = parameters[-1] + dot(parameters[:-1], objective.means)
    offset *= problem.target_scale
    if stopping_rule:
        coefficients = problem.select_minimum_norm(coefficients)
    return problem.make_result(coefficients, step_count, offset, learning_rate)


class _Objective:
    """The loss `target_square` - 2 `cross_products` . w + w' `gram` w.

    `gram` is X'X / m and `cross_products` is X'y / m, for standardized y. X has the
    features, which have the given `scales` and `means`, and then a column of ones. So
    the last parameter is the bias minus the mean of y.
    """

    def __init__(self, problem: "DescentProblem") -> None:
        moments = problem.moments
        feature_count = len(problem.columns)
        self.scales = [1.0] * feature_count if problem.standardize else problem.scales
        self.means = [0.0] * feature_count
        self.initial_parameters = [0.0] * (feature_count + 1)
        if problem.fit_intercept:
            target_mean = moments.compute_mean(TARGET)
            self.initial_parameters[-1] = -target_mean / problem.target_scale
            if not problem.standardize:
                self.means = [moments.compute_mean(j) for j in problem.columns]

        rows = [self._make_gram_row(problem, i) for i in range(feature_count)]
        rows.append(self.means + [1.0])
        self.gram = Matrix(rows)
        self.column_norms = [float(row[i] ** 0.5) for i, row in enumerate(rows)]
        self.cross_products = [
            t * scale for t, scale in zip(problem.target_correlations, self.scales)
        ] + [0.0]
        _, self.target_square = problem.compute_exact_residuals([])

    def _make_gram_row(self, problem: "DescentProblem", i: int) -> list[float]:
        entries = zip(problem.get_correlation_row(i), self.scales, self.means)
        row = [
            correlation * self.scales[i] * scale + self.means[i] * mean
            for correlation, scale, mean in entries
        ]
        row[i] += problem.ridge[i] * self.scales[i] * self.scales[i]
        if not (row[i] and all(map(isfinite, row))):
            raise problem.make_range_error(i)
        return row + [self.means[i]]


class _LossMonitor:
    """Detects divergence, and appends the loss before each step to `history`."""

    def __init__(
        self,
        problem: "DescentProblem",
        objective: _Objective,
        learning_rate: float,
        history: "MutableSequence[float] | None",
    ) -> None:
        self._problem = problem
        self._objective = objective
        self._learning_rate = learning_rate
        self._history = history
        self._lowest_loss = float("inf")
        self._previous_loss: float | None = None

    def check_loss(self, parameters: "Vector", gradient: "Vector") -> None:
        """Raise ConvergenceError if the loss has risen by more than its rounding."""
        objective = self._objective
        loss = objective.target_square + dot(parameters, gradient)
        loss -= dot(parameters, objective.cross_products)
        rise = loss - self._lowest_loss
        if rise < 0:
            self._lowest_loss = loss
        elif not rise < _LOSS_TOLERANCE:
            size = 1 + dot(list(map(abs, parameters)), objective.column_norms)
            if not rise < _LOSS_TOLERANCE * size * size:
                raise self.make_divergence_error()
        if self._history is not None and self._previous_loss is not None:
            self._history.append(self._problem.unscale_loss(self._previous_loss))
        self._previous_loss = loss

    def make_divergence_error(self) -> ConvergenceError:
        hint = "lower it, or set learning_rate=None"
        if not self._problem.standardize:
            hint = "lower it, set standardize=True, or set learning_rate=None"
        return ConvergenceError(
            f"gradient descent diverged with a learning rate of {self._learning_rate}",
            "learning_rate",
            hint,
        )
