"""The statistics of a quantile fit that need its residuals, as in statsmodels.

The covariance of the coefficients is q (1 - q) / f^2 times inverse(Z'WZ), where f is
the density of the residuals at 0. An Epanechnikov kernel estimates f, with the
bandwidth of Hall and Sheather.
"""

from math import exp, pi, sqrt

from purematrix.kernels import dot

from ..moments.moments import TARGET
from ..solvers.order_statistics import compute_quantiles
from .distributions import compute_normal_critical_value

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .._typing import Vector
    from ..moments.moments import Moments
    from ..solvers.training_rows import TrainingRows

_NORMAL_CRITICAL_VALUE = 1.959963984540054  # the bandwidth is optimal for 95% intervals
_NORMAL_INTERQUARTILE_RANGE = 1.34


def estimate_error_scale(
    residuals: "Vector", weights: "Vector", moments: "Moments", quantile: float
) -> "float | None":
    """Return sqrt(q (1 - q)) / f, or None if the rows do not determine f."""
    count = sum(weights)
    if count <= 1:
        return None
    z = _compute_normal_quantile(quantile)
    normal_density = exp(-z * z / 2) / sqrt(2 * pi)
    shape = 1.5 * normal_density * normal_density / (2 * z * z + 1)
    half_width = (_NORMAL_CRITICAL_VALUE**2 * shape / count) ** (1 / 3)
    if not half_width < quantile < 1 - half_width:
        return None
    lower_quartile, upper_quartile = compute_quantiles(residuals, weights, [0.25, 0.75])
    robust_std = (upper_quartile - lower_quartile) / _NORMAL_INTERQUARTILE_RANGE
    bandwidth = _compute_normal_quantile(quantile + half_width)
    bandwidth -= _compute_normal_quantile(quantile - half_width)
    bandwidth *= min(moments.compute_std(TARGET), robust_std)
    kernel_sum = 0.0
    for residual, weight in zip(residuals, weights):
        if abs(residual) < bandwidth:
            kernel_sum += weight * 0.75 * (1 - (residual / bandwidth) ** 2)
    if not kernel_sum:
        return None
    return sqrt(quantile * (1 - quantile)) * bandwidth * (count / kernel_sum)


def compute_pseudo_r2(
    residuals: "Vector", rows: "TrainingRows", quantile: float
) -> "float | None":
    """Return 1 - loss / (loss of the quantile of y), or None if y is constant."""
    if min(rows.targets) == max(rows.targets):
        return None
    offsets = [y - rows.targets[0] for y in rows.targets]
    # Weights below 1 have no meaning as repetitions, so they are scaled up to it.
    min_weight = min(min(rows.weights), 1)
    counts = [weight / min_weight for weight in rows.weights]
    (baseline,) = compute_quantiles(offsets, counts, [quantile])
    null_loss = _sum_losses([y - baseline for y in offsets], rows.weights, quantile)
    return 1 - _sum_losses(residuals, rows.weights, quantile) / null_loss


def _sum_losses(residuals: "Vector", weights: "Vector", quantile: float) -> float:
    losses = [max(quantile * r, (quantile - 1) * r) for r in residuals]
    return float(dot(weights, losses))


def _compute_normal_quantile(probability: float) -> float:
    magnitude = compute_normal_critical_value(abs(2 * probability - 1))
    return magnitude if probability > 0.5 else -magnitude
