"""Gradient descent with the best step length and momentum: conjugate gradients.

On a quadratic loss both have closed forms (Hestenes and Stiefel, 1952). Without
rounding the method ends in p steps of p^2 operations. In floats it runs in *cycles*:
each starts from an exact gradient, and ends when that has shrunk to rounding level.

The distance from the start of a cycle to the minimum is at most the cycle's move, plus
its last gradient divided by the smallest eigenvalue of the Gram matrix. The descent
stops when both are within the tolerance.
"""

from purematrix import ConvergenceError, Matrix
from purematrix.kernels import dot
from purematrix.runtime import EPS

from .descent import HALF_PRECISION, MIN_TOLERANCE, make_iteration_limit_error

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import MutableSequence

    from .._typing import Vector
    from .descent import DescentProblem, DescentResult

# A cycle shrinks its gradient by eps^0.75, so its square by this factor. That stays
# above the rounding of the updates, which is eps times the first gradient.
_CYCLE_REDUCTION = EPS**1.5
# Rounding the Gram matrix moves each eigenvalue by a few eps. A smaller eigenvalue than
# this would be wrong by several percent, so products then use the exact moments.
_MIN_FLOAT_EIGENVALUE = 64 * EPS
# Near the minimum a cycle shrinks a gradient of about eps to eps^1.75. Divided by a
# smaller eigenvalue than this, that no longer confirms half of the digits.
_MIN_EIGENVALUE = EPS**1.25


def solve_conjugate_gradient(
    problem: "DescentProblem",
    *,
    max_iter: int,
    tol: "float | None",
    loss_history: "MutableSequence[float] | None" = None,
) -> "DescentResult":
    """Descend from zeros until within `tol` of the minimum.

    If `tol` is None, takes exactly `max_iter` steps. Appends the loss before each step
    to `loss_history`. The cycle that confirms convergence is not counted or recorded.
    Raises ConvergenceError if `max_iter` steps do not reach `tol`, or if the features
    are too collinear for floats.
    """
    hessian = _Hessian(problem)
    if tol is not None and hessian.min_eigenvalue < _MIN_EIGENVALUE:
        raise _make_collinearity_error(problem.alpha)
    coefficients: Vector = [0.0] * len(problem.columns)
    step_count = 0
    while tol is not None or step_count < max_iter:
        cycle = _Cycle(problem, hessian, coefficients)
        if tol is None:
            cycle.take_steps(max_iter - step_count)
        else:
            # Confirming takes about 2 p steps, even if max_iter is smaller.
            cycle.take_steps(max_iter + 2 * len(coefficients) + 2)
            if cycle.confirms_convergence(max(tol, MIN_TOLERANCE)):
                coefficients = problem.select_minimum_norm(cycle.coefficients)
                break
            if step_count + len(cycle.losses) > max_iter:
                raise make_iteration_limit_error(max_iter)
        coefficients = cycle.coefficients
        step_count += len(cycle.losses)
        if loss_history is not None:
            for loss in cycle.losses:
                loss_history.append(problem.unscale_loss(loss))
    return problem.make_result(coefficients, step_count)


class _Hessian:
    """The correlations plus the ridge, with a lower bound `min_eigenvalue`."""

    def __init__(self, problem: "DescentProblem") -> None:
        self._problem = problem
        self.min_eigenvalue = problem.bound_eigenvalues(centered=True)
        self._gram = None
        if problem.columns and self.min_eigenvalue >= _MIN_FLOAT_EIGENVALUE:
            self._gram = Matrix(problem.correlations)

    def multiply_vector(self, vector: list[float]) -> list[float]:
        if self._gram is None:
            product = self._problem.multiply_exactly(vector)
        else:
            product = self._gram @ vector
        return [p + r * x for p, r, x in zip(product, self._problem.ridge, vector)]

    def divide_by_diagonal(self, vector: "Vector") -> list[float]:
        """Apply the preconditioner, which evens out the penalty's curvature."""
        return [x / (1 + r) for x, r in zip(vector, self._problem.ridge)]


class _Cycle:
    """Steps from `coefficients`. `losses` gets the loss before each step."""

    def __init__(
        self, problem: "DescentProblem", hessian: _Hessian, coefficients: "Vector"
    ) -> None:
        self._problem = problem
        self._hessian = hessian
        self._initial_coefficients = coefficients
        self.coefficients = coefficients
        self.losses: list[float] = []
        self._slope = 0.0  # the squared norm of the preconditioned gradient

    def take_steps(self, max_step_count: int) -> None:
        hessian = self._hessian
        negative_gradient, loss = self._compute_exact_gradient()
        direction = hessian.divide_by_diagonal(negative_gradient)
        slope = dot(negative_gradient, direction)
        final_slope = slope * _CYCLE_REDUCTION

        for _ in range(max_step_count):
            self.losses.append(loss)
            hessian_product = hessian.multiply_vector(direction)
            curvature = dot(direction, hessian_product)
            if curvature <= 0:
                break

            step_length = slope / curvature
            self.coefficients = _add_multiple(self.coefficients, step_length, direction)
            negative_gradient = _add_multiple(
                negative_gradient, -step_length, hessian_product
            )
            loss -= step_length * slope

            steepest = hessian.divide_by_diagonal(negative_gradient)
            new_slope = dot(negative_gradient, steepest)
            direction = _add_multiple(steepest, new_slope / slope, direction)
            slope = new_slope
            if slope <= final_slope:
                break
        self._slope = slope

    def confirms_convergence(self, tol: float) -> bool:
        """Return whether the cycle started within `tol` of the minimum."""
        size = max([1.0] + list(map(abs, self.coefficients)))
        pairs = zip(self._initial_coefficients, self.coefficients)
        if not all([abs(new - old) <= tol * size for old, new in pairs]):
            return False
        remaining_distance = self._slope**0.5 / self._hessian.min_eigenvalue
        return bool(remaining_distance <= max(tol, HALF_PRECISION) * size)

    def _compute_exact_gradient(self) -> tuple[list[float], float]:
        """Return minus half the gradient, and the loss, both with the penalty."""
        residuals, loss = self._problem.compute_exact_residuals(self.coefficients)
        penalties = [r * v for r, v in zip(self._problem.ridge, self.coefficients)]
        loss += dot(penalties, self.coefficients)
        return _add_multiple(residuals, -1.0, penalties), loss


def _add_multiple(vector: "Vector", factor: float, other: "Vector") -> list[float]:
    return [x + factor * y for x, y in zip(vector, other)]


def _make_collinearity_error(alpha: float) -> ConvergenceError:
    return ConvergenceError(
        "the features are too nearly collinear for gradient descent",
        "alpha" if alpha else None,
        "use the normal equations, or raise alpha",
    )
