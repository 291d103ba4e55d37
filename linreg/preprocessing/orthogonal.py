"""The three-term recurrence of the polynomials that are orthonormal on a column.

Write the Gram matrix of 1, x, x^2, ... as L U, with a unit diagonal in L. The squared
norm of the monic orthogonal polynomial k is U[k][k], and its shift in the recurrence is
L[k + 1][k] - L[k][k - 1]. The Gram matrix is very ill conditioned, so it is factored in
fractions. The polynomials are those of R's `poly`.
"""

from purematrix.kernels import quotient, root_quotient, split

from ..data.batches import Batch
from ..moments.accumulator import MomentAccumulator

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from .._typing import Unchecked, Vector


def compute_recurrence(
    slices: "Iterable[Vector]", degree: int, label: str
) -> tuple[float, list[float], list[float]]:
    """Return the `origin`, `shifts` and `norms` of a PolynomialFactor, in one pass.

    Raises ValueError, naming `label`, unless the values determine that `degree`.
    """
    batches = (Batch.from_columns([values, [0] * len(values)]) for values in slices)
    moments = MomentAccumulator(degree=degree).add_batches(batches).sum_folds()
    origin = moments.compute_center(1)
    exponents = moments.exponents

    gram = moments.get_gram(range(degree + 1))
    if gram.rank() <= degree:
        raise ValueError(f"{label} needs more than {degree} distinct values")
    lower: Unchecked
    upper: Unchecked
    _, lower, upper = gram.exact().lu()

    # The Gram matrix is that of the integers x / 2**unit_exponent.
    unit_exponent = exponents[1]
    origin_mantissa, origin_exponent = split(origin)
    common_exponent = min(unit_exponent, origin_exponent)
    shifts = []
    norms = [root_quotient(moments.row_count)]
    for k in range(degree):
        shift = lower[k + 1, k] - lower[k, k - 1] if k else lower[1, 0]
        shift *= 1 << (unit_exponent - common_exponent)
        shift -= origin_mantissa << (origin_exponent - common_exponent)
        shifts.append(quotient(shift.numerator, shift.denominator, common_exponent))
        ratio = upper[k + 1, k + 1] / upper[k, k]
        norms.append(
            root_quotient(ratio.numerator, ratio.denominator, 2 * unit_exponent)
        )
    return origin, shifts, norms
