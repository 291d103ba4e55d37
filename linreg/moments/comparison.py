"""Whether two sets of moments can come from the same rows."""

from purematrix.kernels import bit_length, shift
from purematrix.runtime import MANTISSA

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .moments import Moments

# Float moments and updated scalers change a correlation by a few eps, depending on how
# the rows were split into batches. Equal rows agree to far more than this many bits.
AGREEMENT_BITS = 2 * MANTISSA // 3


def find_different_column(expected: "Moments", actual: "Moments") -> "int | None":
    """Return the first column whose sums differ by more than rounding, or None.

    Both moments have the same columns. The sums are compared about the means, relative
    to the norms of their two columns.
    """
    if expected.exponents == actual.exponents and expected.sums == actual.sums:
        return None
    center = [expected.compute_center(j) for j in range(1, len(expected.sums))]
    expected = expected.subtract_center(center)
    actual = actual.subtract_center(center)
    exponents = list(map(min, expected.exponents, actual.exponents))
    expected_sums = expected.rescale_sums(exponents)
    actual_sums = actual.rescale_sums(exponents)
    norm_bits = [bit_length(row[j]) // 2 for j, row in enumerate(expected_sums)]
    for j, column_bits in enumerate(norm_bits):
        for i in range(j + 1):
            tolerance = shift(1, column_bits + norm_bits[i] - AGREEMENT_BITS)
            if abs(expected_sums[i][j] - actual_sums[i][j]) > tolerance:
                return j
    return None
