"""The losses of M-estimation, as functions rho(u) of u = residual / scale.

IRLS needs only the weight rho'(u) / u. Standard errors also need the curvature
rho''(u). Each threshold gives 95% of the efficiency of least squares for normal errors.
"""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .._typing import Vector


class RobustLoss:
    """A loss that is quadratic near 0, and grows more slowly past a `threshold`."""

    threshold: float

    def compute_weights(self, residuals: "Vector", scale: float) -> list[float]:
        """Return rho'(u) / u for each residual, from 0 to 1. `scale` is positive."""
        raise NotImplementedError

    def compute_curvatures(self, residuals: "Vector", scale: float) -> list[float]:
        """Return rho''(u) for each residual. `scale` is positive."""
        raise NotImplementedError


class HuberLoss(RobustLoss):
    """Quadratic up to the threshold, and linear past it.

    >>> HuberLoss().compute_weights([1.0, -2.69], 1.0)
    [1.0, 0.5]
    """

    threshold = 1.345

    def compute_weights(self, residuals: "Vector", scale: float) -> list[float]:
        limit = self.threshold * scale
        return [limit / size if size > limit else 1.0 for size in map(abs, residuals)]

    def compute_curvatures(self, residuals: "Vector", scale: float) -> list[float]:
        limit = self.threshold * scale
        return [0.0 if size > limit else 1.0 for size in map(abs, residuals)]


class BisquareLoss(RobustLoss):
    """Tukey's loss: the weight is (1 - (u / threshold)^2)^2, and 0 past the threshold.

    >>> BisquareLoss().compute_weights([0.0, 5.0], 1.0)
    [1.0, 0.0]
    """

    threshold = 4.685

    def compute_weights(self, residuals: "Vector", scale: float) -> list[float]:
        return [(1 - x * x) ** 2 for x in self._clip_residuals(residuals, scale)]

    def compute_curvatures(self, residuals: "Vector", scale: float) -> list[float]:
        ratios = self._clip_residuals(residuals, scale)
        return [(1 - x * x) * (1 - 5 * x * x) for x in ratios]

    def _clip_residuals(self, residuals: "Vector", scale: float) -> list[float]:
        """Return min(|u| / threshold, 1) for each residual."""
        limit = self.threshold * scale
        return [size / limit if size < limit else 1.0 for size in map(abs, residuals)]
