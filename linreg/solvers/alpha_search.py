"""alpha="cv": the penalty with the least held-out error, from the moments of folds.

The search evaluates a geometric grid from the strongest penalty down, and then
repeatedly halves its step around the best point.
"""

from math import exp, isfinite, log

from purematrix import Matrix
from purematrix.kernels import norm
from purematrix.runtime import EPS, TINY

from ..errors import ParameterError
from ..moments.moments import TARGET, sum_moments
from ..predictors import FitResult
from .normal_equations import solve_normal_equations
from .standardized import StandardizedProblem

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from ..moments.moments import Moments

    # A regularization path: the function from alpha to the fit with that penalty.
    Path = Callable[[float], FitResult]

_MIN_FOLD_COUNT = 3
_GRID_STEP_COUNT = 16
_HALVING_COUNT = 4
# The search ends this far, as a logarithm, below the scale of the weakest feature.
_LOG_MARGIN = log(10_000)
# Up to this condition number, a float solve keeps 30% of its digits: enough to rank.
_MAX_FLOAT_CONDITION = EPS**-0.7


def search_alpha(
    folds: "list[Moments]",
    make_path: "Callable[[Moments], Path]",
    log_bounds: tuple[float, float],
) -> float:
    """Return the alpha with the least squared error over the held-out `folds`.

    `make_path` returns the path for training moments. `log_bounds` are the logarithms
    of the smallest and the largest alpha. Of equal errors, the larger alpha wins.
    """
    if len(folds) < _MIN_FOLD_COUNT:
        raise ParameterError(
            "alpha", f"'cv' needs at least {_MIN_FOLD_COUNT} rows, got {len(folds)}"
        )
    paths = [
        make_path(sum_moments(folds[:i] + folds[i + 1 :])) for i in range(len(folds))
    ]

    def rank_candidate(log_alpha: float) -> tuple[float, float]:
        errors = []
        for path, fold in zip(paths, folds):
            residuals = path(exp(log_alpha)).predictor.compute_residual_moments(fold)
            errors.append(residuals.compute_norm(TARGET))
        return norm(errors), -log_alpha

    low, high = log_bounds
    if not log(TINY) < high < -log(TINY):
        raise ValueError(
            "the penalties that alpha='cv' compares are outside the float range; "
            "rescale the data"
        )
    low = max(low, log(TINY))
    step = (high - low) / _GRID_STEP_COUNT
    best = min([rank_candidate(high - k * step) for k in range(_GRID_STEP_COUNT + 1)])
    for _ in range(_HALVING_COUNT):
        step /= 2
        center = -best[1]
        for candidate in (center + step, center - step):
            if low < candidate < high:
                best = min(best, rank_candidate(candidate))
    return exp(-best[1])


def search_ridge_alpha(
    moments: "Moments", folds: "list[Moments]", *, fit_intercept: bool
) -> float:
    """Return the best ridge penalty for the `folds`, whose sum is `moments`."""
    total_weight = moments.compute_total_weight()
    bounds = _compute_ridge_bounds(moments, total_weight, fit_intercept=fit_intercept)
    return search_alpha(
        folds, lambda part: _make_ridge_path(part, fit_intercept=fit_intercept), bounds
    )


def _make_ridge_path(moments: "Moments", *, fit_intercept: bool) -> "Path":
    """Return a ridge path that solves in floats where they are accurate enough.

    It is several times faster than the exact solve, which serves the other cases.
    """
    problem = StandardizedProblem(moments, fit_intercept=fit_intercept)
    total_weight = moments.compute_total_weight()

    def solve_ridge(alpha: float) -> FitResult:
        rows = [list(row) for row in problem.correlations]
        for j, penalty in enumerate(problem.standardize_ridge(alpha / total_weight)):
            rows[j][j] += penalty
        if rows and all([isfinite(row[j]) for j, row in enumerate(rows)]):
            factors = Matrix(rows).lu()
            if factors.has_condition_below(_MAX_FLOAT_CONDITION):
                coefficients = factors.solve_unchecked(problem.target_correlations)
                predictor = problem.make_predictor(coefficients)
                return FitResult(predictor, has_intercept=fit_intercept, alpha=alpha)
        return solve_normal_equations(moments, fit_intercept=fit_intercept, alpha=alpha)

    return solve_ridge


def _compute_ridge_bounds(
    moments: "Moments", total_weight: float, *, fit_intercept: bool
) -> tuple[float, float]:
    """Return the range of log(alpha) in which a ridge penalty has an effect.

    It competes with each feature's variance times `total_weight`.
    """
    log_squares = []
    for j in range(moments.feature_count):
        std = moments.compute_std(j + 1, centered=fit_intercept)
        if std:
            log_squares.append(2 * log(std) + log(total_weight))
    log_squares = log_squares or [0.0]
    return min(log_squares) - 2 * _LOG_MARGIN, max(log_squares) + _LOG_MARGIN / 2


def compute_elastic_net_bounds(
    moments: "Moments", l1_ratio: float, *, fit_intercept: bool
) -> tuple[float, float]:
    """Return the range of log(alpha) in which an elastic-net penalty has an effect.

    Above the largest covariance with y, every coefficient is zero.
    """
    ridge_low, ridge_high = _compute_ridge_bounds(
        moments, 1.0, fit_intercept=fit_intercept
    )
    problem = StandardizedProblem(moments, fit_intercept=fit_intercept)
    log_covariances = [
        log(abs(correlation)) + log(scale)
        for correlation, scale in zip(problem.target_correlations, problem.scales)
        if correlation
    ]
    if not (l1_ratio and log_covariances):
        return ridge_low, ridge_high
    log_unit = log(problem.target_scale / l1_ratio)
    low = min(max(log_covariances), log(min(problem.scales))) + log_unit - _LOG_MARGIN
    if l1_ratio < 1:
        low = min(low, ridge_low + _LOG_MARGIN)
    return low, max(log_covariances) + log_unit
