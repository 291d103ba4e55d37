"""Nonlinear least squares by Levenberg-Marquardt steps with geodesic acceleration.

The velocity v minimizes |J v - r|^2 + damping |D v|^2, for the Jacobian J, the
residuals r and a diagonal scaling D. The acceleration a solves the same system for
minus the second derivative of f along v. The step v + a / 2 is of second order,
and is rejected if a is not small beside v.

D_j is the larger of |J_j| and |r| / L_j, where f is nearly linear in parameter j over
the distance L_j. Without the second term, a parameter of little effect takes huge steps
into a region where it has none. Neither term depends on its unit or its origin.

The iteration ends where no step lowers the residual by more than its rounding error.
That fixes half of the digits; Gauss-Newton steps that lower the offset give the rest.

Cost: 2 p + 2 evaluations of f and one QR factorization per iteration. Sources:
Marquardt (1963); Transtrum and Sethna (2012) for the acceleration.
"""

from math import sqrt

from purematrix import ConvergenceError, Matrix
from purematrix.kernels import norm
from purematrix.runtime import EPS, MANTISSA

from .linearization import Linearization
from .optimality import check_identifiable, check_stationary, escape_saddle_point

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .._typing import Vector
    from .linearization import Point, Problem

# The scaled Jacobian has columns of norm 1 at most, and the damping is relative to it.
_INITIAL_DAMPING = 1.0
_MIN_DAMPING = EPS * EPS  # the square of the smallest resolvable singular value
_DAMPING_DECREASE = 3
_DAMPING_INCREASE = 2
# A step overshoots if it gains less than this fraction, squared, of the predicted gain.
_MIN_GAIN_RATIO = 0.5
# The second derivative along v is a difference over this fraction of v.
_PROBE_FRACTION = 0.1
# The limit of |D a| / |D v|.
_MAX_ACCELERATION_RATIO = 0.75
# A second difference below this multiple of the noise is a rounding error.
_MIN_SECOND_DIFFERENCE = 4
# The first trial of an iteration predicts this multiple of the resolution or more.
_MIN_INITIAL_REDUCTION = 4
# At a linear rate of 1/2, this many steps gain the second half of the digits.
_MAX_REFINEMENT_STEPS = MANTISSA // 2


class DampedSystem:
    """Solves the damped system for any damping, from one SVD of J / D."""

    def __init__(self, model: Linearization) -> None:
        self._model = model
        self.scales = []
        for derivative in model.derivatives:
            nonlinear_scale = model.point.residual_norm * derivative.nonlinearity
            self.scales.append(max(derivative.norm, nonlinear_scale) or 1.0)
        ratios = [n / scale for n, scale in zip(model.column_norms, self.scales)]
        self._jacobian = model.r_factor @ Matrix.diagonal(ratios)
        u, self._singular_values, vt = self._jacobian.svd()
        self._ut = u.transpose()
        self._v = vt.transpose()
        self._components = self._ut @ model.projection

    def predict_reduction(self, damping: float) -> float:
        """Return the square root of the predicted decrease of the sum of squares."""
        terms = []
        for component, s in zip(self._components, self._singular_values):
            fraction = s * s / (s * s + damping)
            terms.append(component * sqrt(fraction * (2 - fraction)))
        return norm(terms)

    def take_step(self, damping: float) -> "Point | None":
        """Return the point after one accelerated step, or None if it is rejected."""
        model = self._model
        velocity = self._solve(model.projection, damping)
        step = self._unscale_step(velocity)
        probe = model.problem.evaluate_step(model.point, step, _PROBE_FRACTION)
        if probe is None:
            return None
        # f(p + h v) - f(p) - h J v is h^2 / 2 times the second derivative along v.
        changes = [a - b for a, b in zip(probe.predictions, model.point.predictions)]
        actual = model.q_transposed @ changes
        linear = self._jacobian @ velocity
        remainder = [_PROBE_FRACTION * b - a for a, b in zip(actual, linear)]
        if norm(remainder) <= _MIN_SECOND_DIFFERENCE * model.noise:
            return model.problem.evaluate_step(model.point, step)
        factor = 2 / _PROBE_FRACTION**2
        acceleration = [factor * a for a in self._solve(remainder, damping)]
        if norm(acceleration) > _MAX_ACCELERATION_RATIO * norm(velocity):
            return None
        step = self._unscale_step([v + a / 2 for v, a in zip(velocity, acceleration)])
        return model.problem.evaluate_step(model.point, step)

    def compute_gauss_newton_step(self) -> "Vector":
        """Return the step without damping."""
        return self._unscale_step(self._solve(self._model.projection, _MIN_DAMPING))

    def _solve(self, projection: "Vector", damping: float) -> "Vector":
        pairs = zip(self._ut @ list(projection), self._singular_values)
        return self._v @ [c * (s / (s * s + damping)) for c, s in pairs]

    def _unscale_step(self, scaled_step: "Vector") -> "Vector":
        return [value / scale for value, scale in zip(scaled_step, self.scales)]


def solve_levenberg_marquardt(
    problem: "Problem", start: "Point", max_iter: int
) -> Linearization:
    """Return the linearization at a local minimum, reached from `start`.

    Raises ConvergenceError if no minimum is found in `max_iter` iterations, or if a
    parameter is not identifiable.
    """
    model = Linearization(problem, start)
    damping = _INITIAL_DAMPING
    for _ in range(max_iter):
        point, damping = _search_damping(model, damping)
        if point is None:
            model = _refine_minimum(model)
            check_identifiable(model)
            point = escape_saddle_point(model)
            damping = _INITIAL_DAMPING
        if point is None:
            check_stationary(model)
            return model
        model = Linearization(problem, point, model)
    raise ConvergenceError(
        f"curve_fit did not converge in max_iter={max_iter} iterations",
        "max_iter",
        "increase max_iter, or pass a p0 nearer to the solution",
    )


def _search_damping(
    model: Linearization, damping: float
) -> "tuple[Point | None, float]":
    """Return a point with a smaller residual, or None, and the next damping."""
    resolution = model.resolution
    residual_norm = model.point.residual_norm
    if model.offset <= resolution:
        return None, damping
    system = DampedSystem(model)
    min_reduction = _MIN_INITIAL_REDUCTION * resolution
    while damping > _MIN_DAMPING and system.predict_reduction(damping) < min_reduction:
        damping /= _DAMPING_DECREASE
    while system.predict_reduction(damping) > resolution:
        point = system.take_step(damping)
        if point and point.residual_norm < residual_norm:
            decrease = residual_norm - point.residual_norm
            reduction = sqrt(decrease) * sqrt(residual_norm + point.residual_norm)
            if reduction < _MIN_GAIN_RATIO * system.predict_reduction(damping):
                return point, damping * _DAMPING_INCREASE
            return point, max(damping / _DAMPING_DECREASE, _MIN_DAMPING)
        damping *= _DAMPING_INCREASE
    return None, damping


def _refine_minimum(model: Linearization) -> Linearization:
    """Take Gauss-Newton steps while they lower the offset and keep the residual."""
    for _ in range(_MAX_REFINEMENT_STEPS):
        step = DampedSystem(model).compute_gauss_newton_step()
        point = model.problem.evaluate_step(model.point, step)
        if not point or point.residual_norm > model.point.residual_norm + model.noise:
            break
        refined = Linearization(model.problem, point, model)
        if refined.offset >= model.offset:
            break
        model = refined
        # The error of the Jacobian alone gives an offset of this size.
        offset_error = model.problem.precision ** (2 / 3) * point.residual_norm
        if model.offset <= model.noise + offset_error:
            break
    return model
