"""The probability that a row of data equals the sum of a run of rows by chance.

Suppose that the run's sum in one column is S, its largest magnitude is m, and its
values are multiples of r. Even with a tail as heavy as 1/x, a further value reaches the
size of S with a probability of about m/|S|. It then hits one of the |S|/r multiples of
that size, so the probability is m r / S^2. An error d from rounding widens r to r + 2d.

The probabilities of the columns are multiplied. A column is no evidence if it is
proportional to another, if one term makes up its sum, or if the row continues a
geometric or a Fibonacci series, as the rows of cumulative data do.
"""

from __future__ import annotations

from math import comb, floor, gcd, isclose, log10, prod, sqrt

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

# A larger relative error of a sum is not attributed to the rounding of its terms.
MAX_ROUNDING_ERROR = 0.005
# The ratios of consecutive Fibonacci numbers from 3 differ by less than this fraction.
GEOMETRIC_TOLERANCE = 0.05
# Float sums of a million terms retain about this many digits.
SIGNIFICANT_DIGITS = 11
# A word such as "total" rarely labels data. The factor makes any sum conclusive.
LABEL_PROBABILITY = 1e-7


class ColumnRun:
    """A run of values in one column, and the `candidate` for its total.

    `total` is its sum, and `last_values` its end.
    `is_series` is the result of `continues_series`.
    """

    def __init__(
        self,
        total: float,
        max_magnitude: float,
        last_values: Sequence[float],
        candidate: float,
        *,
        is_series: bool,
    ) -> None:
        self.total = total
        self.max_magnitude = max_magnitude
        self.last_values = list(map(float, last_values))
        self.candidate = float(candidate)
        self.is_series = is_series
        self.resolution = _compute_resolution([*last_values, candidate], max_magnitude)

    def matches_sum(self, row_count: int) -> bool:
        """Return whether the candidate is the sum of `row_count` rounded values."""
        # Each term has a rounding error with a standard deviation of 0.29 r, so this
        # limit is 3.5 standard deviations of their sum.
        limit = self.resolution * sqrt(row_count)
        error = abs(self.total - self.candidate)
        return error <= min(limit, MAX_ROUNDING_ERROR * abs(self.candidate))

    def matches_mean(self, row_count: int) -> bool:
        """Return whether the candidate is the rounded mean of `row_count` values."""
        return abs(self.total / row_count - self.candidate) <= self.resolution / 2

    def compute_probability(self) -> float:
        """Return the probability that `matches_sum` holds for a row of data."""
        size = abs(self.candidate)
        if isclose(size, self.max_magnitude) or self.is_series:
            return 1.0
        width = self.resolution + 2 * abs(self.total - self.candidate)
        return min(1.0, (self.max_magnitude / size) * (width / size))

    def is_proportional(self, other: ColumnRun) -> bool:
        """Return whether the last values are a multiple of those of `other`."""
        return all(
            isclose(a * other.candidate, b * self.candidate)
            for a, b in zip(self.last_values, other.last_values)
        )


def continues_series(values: Sequence[float], index: int) -> bool:
    """Return whether values[index] is part of a geometric or a Fibonacci series.

    >>> continues_series([2, 9, 11, 20], 2), continues_series([2, 9, 11, 4], 2)
    (True, False)
    """
    if index < 2:
        return False
    terms = list(map(float, values))
    first, second, third = terms[index - 2 : index + 1]
    if isclose(first * third, second * second, rel_tol=GEOMETRIC_TOLERANCE):
        return True
    is_sum = {
        i: terms[i - 2] != 0 and isclose(terms[i], terms[i - 1] + terms[i - 2])
        for i in range(2, len(terms))
    }
    return is_sum[index] and (is_sum.get(index - 1) or is_sum.get(index + 1, False))


def _compute_resolution(values: Sequence[float], max_magnitude: float) -> float:
    """Return the greatest common divisor of `values`, as decimal numbers."""
    magnitude = max(max_magnitude, *map(abs, values), 1e-200)
    unit = 10.0 ** (floor(log10(magnitude)) - SIGNIFICANT_DIGITS)
    return unit * max(1, gcd(*[round(value / unit) for value in values]))


def compute_total_probability(
    runs: Sequence[ColumnRun], row_count: int, *, has_label: bool
) -> float | None:
    """Return the probability that a row of data matches `runs`; None if it is no total.

    `runs` has the columns in which the row is neither empty nor 0. Columns of ratios or
    averages need not add up, but then two others must, or one beside a label.
    """
    sums = [run for run in runs if run.matches_sum(row_count)]
    others = [run for run in runs if run not in sums]
    mismatch_count = sum(not run.matches_mean(row_count) for run in others)
    evidence: list[ColumnRun] = []
    for run in sums:
        is_redundant = any(map(run.is_proportional, evidence))
        if run.compute_probability() < 1 and not is_redundant:
            evidence.append(run)

    if not sums:
        return None
    if mismatch_count and len(evidence) < 2:
        if not has_label or mismatch_count > len(sums):
            return None
    probability = prod(run.compute_probability() for run in evidence)
    # Any other subset of the columns could have matched as well.
    probability *= min(comb(len(runs), len(sums)), 2**1000)
    if has_label:
        probability *= LABEL_PROBABILITY
    return min(probability, 1.0)
