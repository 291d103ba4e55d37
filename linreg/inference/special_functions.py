"""`lgamma` and `erfc`, which CircuitPython and small MicroPython ports lack."""

import math
from math import exp, log, pi, sqrt

from purematrix.runtime import EPS, HAS_SPECIAL_FUNCTIONS

# From here, the first omitted term of Stirling's series, 1 / (1188 x^9), is below EPS.
_MIN_SERIES_ARGUMENT = (1188 * EPS) ** (-1 / 9)
# After n terms, the error of erfc's continued fraction is about exp(-x sqrt(8 n)). This
# is twice the n that gives EPS at x = 1, where the fraction converges most slowly.
_FRACTION_TERM_COUNT = int(log(EPS) ** 2 / 4)


def compute_stirling_remainder(x: float) -> float:
    """Return lgamma(x) minus Stirling's formula, to four terms."""
    s = 1 / (x * x)
    return (1 / 12 - s * (1 / 360 - s * (1 / 1260 - s / 1680))) / x


def _compute_lgamma(x: float) -> float:
    """Return log(gamma(x)) for x > 0, by gamma(x) = gamma(x + 1) / x and Stirling."""
    x = float(x)
    divisor = 1.0
    while x < _MIN_SERIES_ARGUMENT:
        divisor *= x
        x += 1
    stirling = (x - 0.5) * log(x) - x + log(2 * pi) / 2
    return stirling + compute_stirling_remainder(x) - log(divisor)


def _compute_erfc(x: float) -> float:
    """Return 1 - erf(x) for x >= 0, with relative accuracy."""
    density = exp(-x * x) / sqrt(pi)
    if x < 1:
        # erf(x) = 2 density (x + 2 x^3 / 3 + 4 x^5 / 15 + ...)
        term = total = x
        divisor = 1
        while term > EPS * total:
            divisor += 2
            term *= 2 * x * x / divisor
            total += term
        return 1 - 2 * density * total
    # erfc(x) = density / (x + (1/2) / (x + (2/2) / (x + (3/2) / (x + ...))))
    denominator = x
    for k in range(_FRACTION_TERM_COUNT, 0, -1):
        denominator = x + k / 2 / denominator
    return density / denominator


lgamma = math.lgamma if HAS_SPECIAL_FUNCTIONS else _compute_lgamma
erfc = math.erfc if HAS_SPECIAL_FUNCTIONS else _compute_erfc
