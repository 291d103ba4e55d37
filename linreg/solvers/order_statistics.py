"""Quantiles of weighted values, in which a weight of 2 is the same as two values."""

from purematrix.runtime import EPS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .._typing import Vector

# Two sums of weights that differ by less than this fraction are equal but for rounding.
_SUM_TOLERANCE = 4 * EPS


def compute_median(values: "Vector", weights: "Vector | None" = None) -> float:
    """Return the median; the midpoint of two values if they split the weight equally.

    >>> compute_median([1, 2, 10]), compute_median([1, 2, 10], [1, 1, 2])
    (2, 6.0)
    """
    if weights is None:
        ordered = sorted(values)
        middle, remainder = divmod(len(ordered), 2)
        if remainder:
            return ordered[middle]
        return ordered[middle - 1] / 2 + ordered[middle] / 2
    pairs = sorted(zip(values, weights))
    # The ends move inward with separate sums, so equal weights round alike.
    low = 0
    high = len(pairs) - 1
    low_weight = pairs[low][1]
    high_weight = pairs[high][1]
    while low < high:
        if low + 1 == high and _are_equal(low_weight, high_weight):
            return pairs[low][0] / 2 + pairs[high][0] / 2
        if low_weight < high_weight:
            low += 1
            low_weight += pairs[low][1]
        else:
            high -= 1
            high_weight += pairs[high][1]
    return pairs[low][0]


def compute_typical_magnitude(values: "Vector") -> float:
    """Return the lower median of the nonzero magnitudes, or 1 if there are none."""
    magnitudes = sorted([abs(x) for x in values if x]) or [1.0]
    return magnitudes[(len(magnitudes) - 1) // 2]


def compute_quantiles(
    values: "Vector", weights: "Vector", fractions: "Vector"
) -> list[float]:
    """Return the quantile for each of `fractions`, by linear interpolation.

    This is NumPy's default definition, applied to values that are repeated by weight.

    >>> compute_quantiles([1, 2, 10], [1, 1, 3], [0.25, 0.375])
    [2.0, 6.0]
    """
    pairs = sorted(zip(values, weights))
    last_position = sum(weights) - 1
    return [_average_unit_interval(pairs, x * last_position) for x in fractions]


def _average_unit_interval(pairs: list[tuple[float, float]], start: float) -> float:
    """Return the mean value over the cumulative weights from `start` to `start` + 1."""
    total = 0.0
    lower = -start
    for value, weight in pairs:
        upper = lower + weight
        if upper > 0:
            total += value * (min(upper, 1) - max(lower, 0))
        if upper >= 1:
            break
        lower = upper
    return total


def _are_equal(first: float, second: float) -> bool:
    return abs(first - second) <= _SUM_TOLERANCE * first
