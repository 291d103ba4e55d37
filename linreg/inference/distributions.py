"""Tails of the t, F, normal and chi-squared distributions, with relative accuracy."""

import math
from math import exp, isfinite, log, sqrt

from purematrix import ConvergenceError
from purematrix.runtime import EPS, log1p

from ..errors import ParameterError
from ..validation.parameters import check_real
from .special_functions import compute_stirling_remainder, erfc, lgamma

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

# From here, four terms of Stirling's series are accurate to a double's precision.
_MIN_STIRLING_ARGUMENT = 20
_MAX_FRACTION_TERMS = 100_000  # the count grows with the square root of the parameters


def compute_t_p_value(t: float, df: int) -> float:
    """Return the two-sided p-value of `t`, for `df` degrees of freedom.

    >>> round(compute_t_p_value(1.0, 1), 12)
    0.5
    """
    return _compute_f_tail(abs(t), 2, 1, df)  # t^2 has the F(1, df) distribution


def compute_f_p_value(f: float, model_df: int, residual_df: int) -> float:
    """Return the probability of an F statistic above `f`."""
    return _compute_f_tail(f, 1, model_df, residual_df)


def compute_normal_p_value(z: float) -> float:
    """Return the two-sided p-value of a standard normal statistic."""
    return erfc(abs(z) / sqrt(2))


def compute_chi2_p_value(chi2: float, df: int) -> float:
    """Return the probability of a chi-squared statistic above `chi2`.

    With x = chi2 / 2, it is the sum of exp(-x) x^k / k! over k = df/2 - 1, df/2 - 2,
    ... >= 0, plus erfc(sqrt(x)) for an odd `df`.

    >>> round(compute_chi2_p_value(2 * log(4), 2), 12)
    0.25
    """
    x = chi2 / 2
    if math.isnan(x):
        return x
    if not isfinite(x):
        return 0.0
    if not x:
        return 1.0
    total = erfc(sqrt(x)) if df % 2 else 0.0
    for index in range(1, df // 2 + 1):
        k = df / 2 - index
        total += exp(k * log(x) - x - lgamma(k + 1))
    return min(total, 1.0)


def check_level(level: object) -> float:
    """Return the coverage probability `level`, or raise ParameterError."""
    number = check_real("level", level)
    if not 0 < number < 1:
        raise ParameterError(
            "level", f"must be between 0 and 1, such as 0.95, got {number}"
        )
    return number


def compute_t_critical_value(level: float, df: int) -> float:
    """Return the t for which the interval (-t, t) has probability `level`."""
    return _invert_p_value(lambda t: compute_t_p_value(t, df), 1 - level)


def compute_normal_critical_value(level: float) -> float:
    """Return the z for which the interval (-z, z) has probability `level`."""
    return _invert_p_value(compute_normal_p_value, 1 - level)


def _invert_p_value(compute_p_value: "Callable[[float], float]", p: float) -> float:
    """Return the positive statistic whose p-value is `p`.

    This is the Illinois variant of false position, on the logarithm of the p-value. It
    keeps the result bracketed, in about a fifth of the evaluations of bisection.
    """
    if p >= 1:  # 1 - level was rounded to 1
        return 0.0

    def compute_error(statistic: float) -> float:
        return log(max(compute_p_value(statistic) / p, EPS))

    low, low_error = 0.0, -log(p)
    high, high_error = 1.0, compute_error(1.0)
    while high_error > 0:
        low, low_error = high, high_error
        high *= 2
        high_error = compute_error(high)
    previous_error = 0.0
    while high_error < 0 and high - low > 4 * EPS * high:
        estimate = low + (high - low) * (low_error / (low_error - high_error))
        if not low < estimate < high:
            estimate = (low + high) / 2
        error = compute_error(estimate)
        # A bound that is retained twice gets half of its weight.
        if error > 0:
            low, low_error = estimate, error
            if previous_error > 0:
                high_error /= 2
        else:
            high, high_error = estimate, error
            if previous_error < 0:
                low_error /= 2
        previous_error = error
    return high


def _compute_f_tail(base: float, power: int, model_df: int, residual_df: int) -> float:
    """Return P(F > base**power). Logarithms keep the power from overflowing."""
    if math.isnan(base):
        return base
    if not isfinite(base):
        return 0.0
    if not base:
        return 1.0
    log_odds = log(residual_df / model_df) - power * log(base)
    return _compute_incomplete_beta(residual_df / 2, model_df / 2, log_odds)


def _compute_incomplete_beta(a: float, b: float, log_odds: float) -> float:
    """Return the regularized incomplete beta function I_x(a, b).

    `log_odds` is log(x / (1 - x)), which gives both x and 1 - x without cancellation.
    """
    log_normalizer = log1p(exp(-abs(log_odds)))
    log_x = min(log_odds, 0.0) - log_normalizer
    log_y = -max(log_odds, 0.0) - log_normalizer
    if a * exp(log_y) < b * exp(log_x):  # the fraction converges only below the mean
        return 1 - _evaluate_beta_fraction(b, a, log_y, log_x)
    return _evaluate_beta_fraction(a, b, log_x, log_y)


def _evaluate_beta_fraction(a: float, b: float, log_x: float, log_y: float) -> float:
    """Return I_x(a, b), for y = 1 - x, from a continued fraction by Lentz's method."""
    x = exp(log_x)
    y = exp(log_y)
    value = a * (a * y - b * x + 1) / (a + 1)
    numerator_ratio = value
    denominator_ratio = 0.0
    for m in range(1, _MAX_FRACTION_TERMS):
        span = a + 2 * m - 1
        numerator = (a + m - 1) / span * (a + b + m - 1) / span * m * (b - m) * x * x
        denominator = m + m * (b - m) * x / span
        denominator += (a + m) * (a * y - b * x + 1 + m * (1 + y)) / (span + 2)
        numerator_ratio = denominator + numerator / numerator_ratio
        denominator_ratio = 1 / (denominator + numerator * denominator_ratio)
        change = numerator_ratio * denominator_ratio
        value *= change
        if abs(change - 1) <= 2 * EPS:
            return exp(a * log_x + b * log_y - _compute_log_beta(a, b)) / value
    raise ConvergenceError("the incomplete beta function has not converged")


def _compute_log_beta(a: float, b: float) -> float:
    large = max(a, b)
    small = min(a, b)
    total = large + small
    if large < _MIN_STIRLING_ARGUMENT:
        return lgamma(large) + lgamma(small) - lgamma(total)
    # lgamma(large) and lgamma(total) would cancel, so their difference is expanded.
    remainder = compute_stirling_remainder(large) - compute_stirling_remainder(total)
    leading = lgamma(small) + small - small * log(total)
    return leading - (large - 0.5) * log1p(small / large) + remainder
