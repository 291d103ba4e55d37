"""The stopping rule of gradient descent with a fixed learning rate.

A small gradient alone does not prove convergence, because nearly collinear features
make the loss almost flat in some direction. The stopping rule uses a bound instead:

    distance to the minimum <= |X'X w - X'y| / (smallest eigenvalue of X'X)
"""

from purematrix import ConvergenceError
from purematrix.kernels import norm
from purematrix.runtime import EPS

from .descent import HALF_PRECISION, MIN_TOLERANCE

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .._typing import Vector
    from .descent import DescentProblem


class StoppingRule:
    """Bounds the distance to the minimum, in units in which each column has norm 1."""

    def __init__(
        self, problem: "DescentProblem", column_norms: "Vector", tol: float
    ) -> None:
        self._norms = column_norms
        self._tolerance = max(tol, MIN_TOLERANCE)
        self._eigenvalue = problem.bound_eigenvalues(centered=problem.standardize)

    def is_met(
        self, parameters: "Vector", gradient: "Vector", updated: "Vector"
    ) -> bool:
        """Return whether `parameters` are close enough to the minimum.

        Raises ConvergenceError if they are not, and no step can change them.
        """
        size = max(1.0, max([abs(w) * x for w, x in zip(parameters, self._norms)]))
        relative_gradient = norm([g / x for g, x in zip(gradient, self._norms)]) / size
        error_bound = relative_gradient + EPS  # which includes its own rounding
        if error_bound <= self._tolerance * self._eigenvalue:
            return True
        is_stalled = updated == parameters
        if is_stalled or relative_gradient <= len(gradient) * EPS:
            if error_bound <= HALF_PRECISION * self._eigenvalue:
                return True
        if is_stalled:
            raise ConvergenceError(
                "gradient descent has stalled where the loss is too flat to confirm "
                "the minimum",
                "learning_rate",
                "set learning_rate=None, or pass tol=None to accept the last iterate",
            )
        return False
