"""A nonlinear least-squares problem, and its linear model at one point.

The Jacobian is J = Q R N, where the diagonal N holds the norms of its columns, so R
does not depend on the units of the parameters. For residuals r, a Gauss-Newton step
lowers the residual sum of squares by |Q'r|^2. The *offset* |Q'r| is 0 at a minimum.

Cost: about 2 n p^2 multiplications for n rows and p parameters.
"""

from math import sqrt

from purematrix import Matrix
from purematrix.kernels import dot, norm
from purematrix.runtime import EPS, TINY

from .jacobian import DifferenceStencil

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .._typing import Vector
    from .jacobian import PartialDerivative, Predict

# Below this noise, differences would be subnormal.
_MIN_NOISE = TINY / EPS


class Point:
    """`parameters`, with the `predictions` and the `residuals` that they give."""

    def __init__(
        self, parameters: "Vector", predictions: "Vector", targets: "Vector"
    ) -> None:
        self.parameters = parameters
        self.predictions = predictions
        self.residuals = [y - f for y, f in zip(targets, predictions)]
        self.residual_norm = norm(self.residuals)


class Problem:
    """The minimization of |targets - predict(parameters)|.

    `precision` is the machine epsilon of the type that `predict` computes in.
    """

    def __init__(self, predict: "Predict", targets: "Vector", precision: float) -> None:
        self.predict = predict
        self.targets = targets
        self.precision = precision

    def evaluate_step(
        self, origin: Point, step: "Vector", factor: float = 1.0
    ) -> "Point | None":
        """Return the point origin + factor * step, or None if f is undefined there."""
        parameters = [p + factor * s for p, s in zip(origin.parameters, step)]
        predictions = self.predict(parameters)
        if predictions is None:
            return None
        return Point(parameters, predictions, self.targets)


class Linearization:
    """The factored Jacobian at `point`. `previous` is the one at a nearby point.

    `noise` estimates the norm of the rounding errors in the residuals. A decrease of
    the sum of squares by less than the square of `resolution` is not measurable.
    """

    derivatives: "list[PartialDerivative]"
    column_norms: list[float]

    def __init__(
        self, problem: Problem, point: Point, previous: "Linearization | None" = None
    ) -> None:
        self.problem = problem
        self.point = point
        steps = [0.0] * len(point.parameters)
        self.noise = self._estimate_noise(column_norms=[0.0] * len(steps))
        if previous:
            steps = [derivative.step for derivative in previous.derivatives]
            self.noise = self._estimate_noise(previous.column_norms)
        stencil = DifferenceStencil(
            problem.predict,
            point.parameters,
            point.predictions,
            self.noise,
            problem.precision,
        )
        self.derivatives = [
            stencil.compute_derivative(j, h) for j, h in enumerate(steps)
        ]
        self.column_norms = [derivative.norm for derivative in self.derivatives]
        self.noise = self._estimate_noise(self.column_norms)

        unit_columns = [derivative.direction for derivative in self.derivatives]
        q, self.r_factor = Matrix(unit_columns).transpose().qr()
        self.q_transposed = q.transpose()
        self.projection = self.q_transposed @ point.residuals
        self.offset = norm(self.projection)
        # The sum of squares has an error of noise * (2 |r| + noise).
        self.resolution = sqrt(self.noise) * sqrt(2 * point.residual_norm + self.noise)

    def compute_inverse_factor(self, scale: float) -> Matrix:
        """Return the F with J F = scale Q, so that F F' = scale^2 inverse(J'J)."""
        scales = [scale / column_norm for column_norm in self.column_norms]
        return Matrix.diagonal(scales) @ self.r_factor.inverse()

    def _estimate_noise(self, column_norms: "Vector") -> float:
        # The terms of f can be much larger than their sum, as in a + b * timestamp.
        term_sizes = dot(list(map(abs, self.point.parameters)), column_norms)
        magnitude = max(norm(self.point.predictions), norm(self.problem.targets))
        return max(self.problem.precision * max(magnitude, term_sizes), _MIN_NOISE)
