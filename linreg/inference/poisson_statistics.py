"""The sums over the rows that a Poisson summary needs, computed during the fit."""

from math import exp, isfinite, log, pi

from purematrix.kernels import dot
from purematrix.runtime import EPS

from ..metrics.deviance import compute_null_deviance
from ..predictors import Immutable
from .special_functions import lgamma

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..predictors import LinearPredictor
    from ..solvers.training_rows import TrainingRows

# Two terms of Stirling's series err by y^-3 / 360, and lgamma's cancellation by about
# eps y. The former is the smaller from here on.
_MIN_STIRLING_COUNT: float = EPS**-0.25


class PoissonStatistics(Immutable):
    """Weighted sums over the training rows.

    `saturated_likelihood` is the log likelihood of means that equal the counts.
    `pearson_chi2` is None if it overflows. `observation_count` is the number of counts
    that the rows stand for.
    """

    def __init__(
        self,
        null_deviance: float,
        saturated_likelihood: float,
        pearson_chi2: "float | None",
        observation_count: float,
    ) -> None:
        self.null_deviance = null_deviance
        self.saturated_likelihood = saturated_likelihood
        self.pearson_chi2 = pearson_chi2
        self.observation_count = observation_count


def compute_poisson_statistics(
    rows: "TrainingRows", predictor: "LinearPredictor"
) -> PoissonStatistics:
    """Return the statistics of the fit `predictor` to `rows`."""
    means = map(exp, predictor.predict(rows.features))
    chi2 = dot(rows.weights, list(map(_compute_pearson_term, rows.targets, means)))
    likelihoods = list(map(_compute_saturated_likelihood, rows.targets))
    return PoissonStatistics(
        sum(rows.weights) * compute_null_deviance(rows.targets, rows.weights),
        dot(rows.weights, likelihoods),
        chi2 if isfinite(chi2) else None,
        _count_observations(rows),
    )


def _count_observations(rows: "TrainingRows") -> float:
    """Return the total weight of a frequency table, and otherwise the row count.

    A frequency table has only integers. Rates over exposures are one count per row.
    """
    for target, weight in zip(rows.targets, rows.weights):
        if target % 1 or weight % 1:
            return len(rows.targets)
    return sum(rows.weights)


def _compute_pearson_term(count: float, mean: float) -> float:
    if not count:
        return mean
    if not mean:
        return float("inf")
    return (count - mean) / mean * (count - mean)


def _compute_saturated_likelihood(count: float) -> float:
    """Return the log of the Poisson probability of `count`, for a mean of `count`."""
    if not count:
        return 0.0
    if count >= _MIN_STIRLING_COUNT:
        return -(log(2 * pi) + log(count)) / 2 - 1 / 12 / count
    return count * log(count) - count - lgamma(count + 1)
