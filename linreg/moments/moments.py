"""The Gram matrix Z'WZ of the columns Z = [1, X, y], with sample weights W.

It holds X'X, X'y and y'y, which is all that least squares needs of the rows. In floats,
raw sums of squares suffer catastrophic cancellation. Here they are integers times
powers of two, so adding rows and changing variables are exact, and means and centered
products are rounded only once. The size is (p + 2)^2 integers for any number of rows.
"""

from purematrix import Matrix
from purematrix.kernels import bit_length, quotient, root_quotient, split

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from .._typing import Terms, Vector

CONSTANT = 0  # the index of the column of ones; feature j is column j + 1
TARGET = -1  # the index of y

# From this magnitude, a center is an int: a 32-bit float has few fractional bits there.
_MIN_INTEGER_CENTER = 1 << 20


class Moments:
    """The sum of w z_i z_j is sums[i][j] * 2**(exponents[i] + exponents[j]).

    `rounding` has the relative rounding of each column, and `log_weight_sum` is the
    sum of log(w). An instance is never modified.
    """

    def __init__(
        self,
        sums: list[list[int]],
        exponents: list[int],
        rounding: list[float],
        row_count: int,
        log_weight_sum: float,
    ) -> None:
        self.sums = sums
        self.exponents = exponents
        self.rounding = rounding
        self.row_count = row_count
        self.log_weight_sum = log_weight_sum
        self.feature_count = len(sums) - 2

    def get_gram(self, columns: "Sequence[int]") -> Matrix:
        """Return the integer Gram matrix of the given columns."""
        return Matrix([[self.sums[i][j] for j in columns] for i in columns])

    def __add__(self, other: "Moments") -> "Moments":
        """Return the moments of the union of both sets of rows."""
        exponents = list(map(min, self.exponents, other.exponents))
        row_pairs = zip(self.rescale_sums(exponents), other.rescale_sums(exponents))
        return Moments(
            [[a + b for a, b in zip(left, right)] for left, right in row_pairs],
            exponents,
            list(map(max, self.rounding, other.rounding)),
            self.row_count + other.row_count,
            self.log_weight_sum + other.log_weight_sum,
        )

    def subtract_terms(self, changes: "Sequence[tuple[int, Terms]]") -> "Moments":
        """Return the moments after each change (column, terms): column -= terms.

        The changes apply in order, and a column must not occur in its own terms.
        """
        if not changes:
            return self
        sums = [list(row) for row in self.sums]
        exponents = list(self.exponents)
        for column, terms in changes:
            scaled_terms = [(j, m, e + exponents[j]) for j, m, e in terms if m]
            exponent = min([exponents[column]] + [e for _, _, e in scaled_terms])
            shift = exponents[column] - exponent
            factors = [(j, m << (e - exponent)) for j, m, e in scaled_terms]

            new_row = [total << shift for total in sums[column]]
            for j, factor in factors:
                new_row = [a - factor * b for a, b in zip(new_row, sums[j])]
            # The diagonal entry has the changed column on both sides of the product.
            correction = sum([factor * new_row[j] for j, factor in factors])
            new_row[column] = (new_row[column] << shift) - correction

            for row, total in zip(sums, new_row):
                row[column] = total
            sums[column] = new_row
            exponents[column] = exponent
        return self.replace_sums(sums, exponents)

    def subtract_center(self, center: "Vector") -> "Moments":
        """Return the moments with center[j] subtracted from column j + 1."""
        return self.subtract_terms(
            [(j + 1, [(CONSTANT,) + split(c)]) for j, c in enumerate(center) if c]
        )

    def reorder_features(self, order: "Sequence[int]") -> "Moments":
        """Return the moments whose feature j is the current feature order[j].

        `order` is a permutation of the first features. Later columns keep their index.
        """
        later_columns = list(range(len(order) + 1, len(self.sums)))
        return self.select_columns([CONSTANT] + [j + 1 for j in order] + later_columns)

    def select_columns(self, columns: "Sequence[int]") -> "Moments":
        """Return the moments of `columns`, from the constant to the new target."""
        return Moments(
            [[self.sums[i][j] for j in columns] for i in columns],
            [self.exponents[j] for j in columns],
            [self.rounding[j] for j in columns],
            self.row_count,
            self.log_weight_sum,
        )

    def add_ridge(self, alpha: float) -> "Moments":
        """Return the moments with X'X + alpha I in place of X'X."""
        mantissa, exponent = split(alpha)
        feature_columns = range(1, self.feature_count + 1)
        exponents = list(self.exponents)
        for j in feature_columns:
            exponents[j] = min(exponents[j], exponent // 2)
        sums = [list(row) for row in self.rescale_sums(exponents)]
        for j in feature_columns:
            sums[j][j] += mantissa << (exponent - 2 * exponents[j])
        return self.replace_sums(sums, exponents)

    def compute_total_weight(self) -> float:
        """Return the sum of the sample weights."""
        return quotient(self.sums[CONSTANT][CONSTANT], 1, 2 * self.exponents[CONSTANT])

    def compute_mean(self, j: int, offset: float = 0) -> float:
        """Return the mean of column j minus `offset`, rounded once."""
        numerator = self.sums[CONSTANT][j]
        denominator = self.sums[CONSTANT][CONSTANT]
        exponent = self.exponents[j] - self.exponents[CONSTANT]
        if offset:
            offset_mantissa, offset_exponent = split(offset)
            common = min(offset_exponent, exponent)
            numerator <<= exponent - common
            numerator -= (offset_mantissa * denominator) << (offset_exponent - common)
            exponent = common
        return quotient(numerator, denominator, exponent)

    def compute_product(self, i: int, j: int, *, centered: bool = True) -> int:
        """Return the total weight times the sum of w z_i z_j, in integer units."""
        totals = self.sums[CONSTANT]
        product = totals[CONSTANT] * self.sums[i][j]
        if centered:
            product -= totals[i] * totals[j]
        return product

    def compute_std(self, j: int, *, centered: bool = True) -> float:
        """Return the population standard deviation of column j.

        If not `centered`, return its root mean square.
        """
        square = max(self.compute_product(j, j, centered=centered), 0)
        exponent = 2 * (self.exponents[j] - self.exponents[CONSTANT])
        return root_quotient(square, self.sums[CONSTANT][CONSTANT] ** 2, exponent)

    def compute_norm(self, j: int, *, centered: bool = False) -> float:
        """Return the square root of the weighted sum of squares of column j."""
        std = self.compute_std(j, centered=centered)
        return float(std * self.compute_total_weight() ** 0.5)

    def compute_center(self, j: int) -> float:
        """Return a number near the mean of column j.

        A large center is an int, so that timestamps cancel before they are rounded.
        """
        mean = self.compute_mean(j)
        if abs(mean) < _MIN_INTEGER_CENTER:
            return mean
        if not self.rounding[j]:
            return int(mean) + int(self.compute_mean(j, int(mean)))
        if self.compute_std(j) >= 1:
            return int(mean)
        return mean

    def compute_feature_centers(self) -> list[float]:
        """Return `compute_center` for each feature."""
        return [self.compute_center(j + 1) for j in range(self.feature_count)]

    def count_canceled_bits(self) -> int:
        """Return the largest number of bits that centering cancels in any column."""
        totals = self.sums[CONSTANT]
        bit_count = 0
        for j, row in enumerate(self.sums):
            raw = totals[CONSTANT] * row[j]
            centered = raw - totals[j] * totals[j]
            if centered:
                bit_count = max(bit_count, bit_length(raw) - bit_length(centered))
        return bit_count // 2

    def rescale_sums(self, exponents: list[int]) -> list[list[int]]:
        """Return the sums for `exponents`, none of which exceeds the current one."""
        if exponents == self.exponents:
            return self.sums
        shifts = [old - new for old, new in zip(self.exponents, exponents)]
        return [
            [total << (row_shift + shift) for total, shift in zip(row, shifts)]
            for row, row_shift in zip(self.sums, shifts)
        ]

    def replace_sums(self, sums: list[list[int]], exponents: list[int]) -> "Moments":
        """Return the moments of the same rows, with other `sums` and `exponents`."""
        return Moments(
            sums, exponents, self.rounding, self.row_count, self.log_weight_sum
        )


def sum_moments(parts: "Sequence[Moments]") -> Moments:
    """Return the moments of all rows of one or more `parts`."""
    total = parts[0]
    for part in parts[1:]:
        total += part
    return total
