"""Least squares with exponential forgetting, updated one row at a time.

For rows z = [x..., y] with weights w and the weighted mean m, the sum of
w (z - m) (z - m)' is kept as U' D U, with U unit upper triangular and D diagonal.
Forgetting scales D. Givens rotations without square roots add a row, and back
substitution in U gives the coefficients, each in O(p^2). No inverse is stored, so
nothing grows while the input is constant, and no prior is needed. Source: Gentleman,
"Least squares computations by Givens transformations without square roots" (1973).

Three additions keep the method accurate in 32-bit floats:

- Each column has an integer origin that follows its mean, so that a large offset
  cancels before an int is rounded.
- Each sum has a *correction*, its rounding error, as in Kahan's summation. After a
  million rows, an increment is no larger than that error.
- A residual within its rounding error does not update its row of U. Otherwise the
  coefficient of a constant or redundant feature would be noise divided by rounding.
"""

from math import isfinite

from purematrix.runtime import EPS, TINY

from ..validation.values import FLOAT_ROUNDING

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .._typing import Vector

    # The origin, the mean of z - origin, its correction, and the peak of
    # (z - origin)^2, which forgetting reduces.
    ColumnState = tuple[int, float, float, float]

# Squared relative errors. A residual is the difference between an input and a mean of
# inputs, so it has the rounding of both. Elimination adds a few roundings relative to
# the column's peak offset, which 8 EPS covers with a margin.
_INPUT_VARIANCE = (2 * FLOAT_ROUNDING) ** 2
_ARITHMETIC_VARIANCE = (8 * EPS) ** 2
# Above 1/2, so that a mean halfway between two integers does not move the origin often.
_MAX_MEAN_OFFSET = 0.75
# Below this, the old entry mostly cancels in entry + increment.
_MIN_INCREMENTAL_RETENTION = 0.5


class RecursiveFactor:
    """The means and the factorization of the rows so far. It is never modified.

    `total_weight` is the sum of the weights and its correction; it is None without an
    intercept, and the means then stay 0. `rows` has a row per feature, with D on the
    diagonal and U above it, and `corrections` has the same shape.
    """

    def __init__(
        self,
        total_weight: "tuple[float, float] | None",
        columns: "list[ColumnState]",
        rows: list[list[float]],
        corrections: list[list[float]],
    ) -> None:
        self.total_weight = total_weight
        self.columns = columns
        self.rows = rows
        self.corrections = corrections

    def add_row(
        self, values: "Vector", weight: float, forgetting: float
    ) -> "RecursiveFactor":
        """Return the factor with the row z = `values`, after forgetting earlier rows.

        Raises OverflowError if a value is not finite, or if the result overflows.
        """
        total_weight = self.total_weight
        gain = 0.0
        remaining_fraction = 1.0  # of `weight`, after the rotations so far
        checksum = 0.0  # not finite if any result is not
        if total_weight:
            old_total = forgetting * total_weight[0]
            increment = weight + forgetting * total_weight[1]
            new_total = old_total + increment
            total_weight = (new_total, increment - (new_total - old_total))
            checksum += new_total
            gain = weight / new_total
            remaining_fraction = old_total / new_total

        size = len(values)
        columns = self.columns.copy()
        residuals = [0.0] * size
        variances = [0.0] * size  # of the rounding error in each value
        for k in range(size):
            value = values[k]
            origin, mean, correction, peak = columns[k]
            offset = (value - origin) * 1.0
            peak *= forgetting
            square = offset * offset
            if square > peak:
                peak = square
            variance = _ARITHMETIC_VARIANCE * peak
            if type(value) is float:
                variance += _INPUT_VARIANCE * value * value
            variances[k] = variance
            residual = residuals[k] = offset - mean
            checksum += variance + residual
            increment = gain * residual + correction
            new_mean = mean + increment
            correction = increment - (new_mean - mean)
            if new_mean > _MAX_MEAN_OFFSET or new_mean < -_MAX_MEAN_OFFSET:
                shift = round(new_mean)
                origin += shift
                new_mean -= shift
            columns[k] = (origin, new_mean, correction, peak)

        rows = self.rows.copy()
        corrections = self.corrections.copy()
        thresholds = variances.copy()  # the variance of the error in each residual
        for i in range(size - 1):
            row = rows[i] = rows[i].copy()
            row_corrections = corrections[i] = corrections[i].copy()
            leading = residuals[i]
            pivot = new_pivot = forgetting * row[i]
            correction = forgetting * row_corrections[i]
            gain = 0.0
            retention = 1.0
            square = remaining_fraction * leading * leading
            if square > thresholds[i] and weight * square > TINY:
                increment = weight * square + correction
                new_pivot = pivot + increment
                correction = increment - (new_pivot - pivot)
                gain = weight * remaining_fraction * leading / new_pivot
                retention = pivot / new_pivot
                remaining_fraction *= retention
            row[i] = new_pivot
            row_corrections[i] = correction
            checksum += new_pivot
            variance = variances[i]
            is_incremental = retention > _MIN_INCREMENTAL_RETENTION
            for k in range(i + 1, size):
                entry = row[k]
                residual = residuals[k] - leading * entry
                thresholds[k] += variance * entry * entry
                if is_incremental:
                    increment = gain * residual + row_corrections[k]
                    new_entry = entry + increment
                    row_corrections[k] = increment - (new_entry - entry)
                else:
                    new_entry = retention * entry + gain * residuals[k]
                    row_corrections[k] = 0.0
                row[k] = new_entry
                residuals[k] = residual
                checksum += new_entry
        if not isfinite(checksum):
            raise OverflowError
        return RecursiveFactor(total_weight, columns, rows, corrections)

    def solve(self) -> tuple[list[int], list[float], float]:
        """Return the features' origins, the coefficients, and the value at those."""
        count = len(self.rows)
        center = [0] * count
        coefficients = [0.0] * count
        target_origin, level, _, _ = self.columns[count]
        for i in range(count - 1, -1, -1):
            row = self.rows[i]
            coefficient = row[count]
            for k in range(i + 1, count):
                coefficient -= row[k] * coefficients[k]
            coefficients[i] = coefficient
            center[i], mean, _, _ = self.columns[i]
            level -= coefficient * mean
        return center, coefficients, target_origin + level


def create_factor(first_values: "Vector", *, has_intercept: bool) -> RecursiveFactor:
    """Return the factor of no rows, for a stream that starts with `first_values`."""
    size = len(first_values)
    zero_rows = [[0.0] * size] * (size - 1)
    if not has_intercept:
        return RecursiveFactor(None, [(0, 0.0, 0.0, 0.0)] * size, zero_rows, zero_rows)
    columns = [(round(value), 0.0, 0.0, 0.0) for value in first_values]
    return RecursiveFactor((0.0, 0.0), columns, zero_rows, zero_rows)
