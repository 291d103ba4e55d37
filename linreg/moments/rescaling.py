"""The moments after an affine change of each feature, for a scaler that is updated.

The factors are not powers of two, so an exact product would lengthen the integers with
every update. They are truncated instead, at three times the precision of a float.
"""

from purematrix.kernels import bit_length, split
from purematrix.runtime import MANTISSA

from .moments import CONSTANT, Moments

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from .._typing import Terms, Vector

    Monomial = tuple[int, ...]

_PRECISION = 3 * MANTISSA


class AffineChange:
    """Replaces feature j by (z - shifts[j]) * numerators[j] / denominators[j].

    `rounding` has the relative rounding of each new feature.
    """

    def __init__(
        self,
        shifts: "Vector",
        numerators: "Vector",
        denominators: "Vector",
        rounding: "Vector",
    ) -> None:
        self._shifts = shifts
        self._factors = list(map(_divide_fixed_point, numerators, denominators))
        self._rounding = list(rounding)

    def transform_moments(
        self, moments: Moments, monomials: "Sequence[Monomial]"
    ) -> Moments:
        """Return the moments of `monomials` in the new features, from those in the old.

        A monomial lists its features in order, as (0, 0, 2) for x0^2 x2. With each
        monomial, `monomials` must have its divisors.
        """
        columns = {monomial: j for j, monomial in enumerate(monomials, 1)}
        columns[()] = CONSTANT
        changes = []
        for feature, offset in enumerate(self._shifts):
            changes += _list_shift_changes(columns, feature, offset)
        factors = []
        rounding = []
        for monomial in monomials:
            mantissa = 1
            for feature in monomial:
                mantissa *= self._factors[feature][0]
            factors.append((mantissa, sum([self._factors[j][1] for j in monomial])))
            rounding.append(max([self._rounding[j] for j in monomial]))
        return _scale_features(moments.subtract_terms(changes), factors, rounding)


def _list_shift_changes(
    columns: "dict[Monomial, int]", feature: int, offset: float
) -> "list[tuple[int, Terms]]":
    """Return the changes of columns that replace `feature` x by x - offset.

    This is the Taylor shift by repeated synthetic division. Pass k subtracts from each
    monomial with at least k factors x the offset times the one with a factor fewer.
    """
    multiples = [monomial for monomial in columns if feature in monomial]
    multiples.sort(key=len, reverse=True)  # each needs the old value of a shorter one
    changes: list[tuple[int, Terms]] = []
    for pass_number in range(1, len(multiples[0]) + 1):
        for monomial in multiples:
            if monomial.count(feature) >= pass_number:
                k = monomial.index(feature)
                divisor = columns[monomial[:k] + monomial[k + 1 :]]
                changes.append((columns[monomial], [(divisor,) + split(offset)]))
    return changes


def _divide_fixed_point(numerator: float, denominator: float) -> tuple[int, int]:
    """Return (m, e) such that the quotient is m * 2**e, to _PRECISION bits."""
    numerator_mantissa, numerator_exponent = split(numerator)
    denominator_mantissa, denominator_exponent = split(denominator)
    mantissa = (numerator_mantissa << _PRECISION) // denominator_mantissa
    return mantissa, numerator_exponent - denominator_exponent - _PRECISION


def _scale_features(
    moments: Moments, factors: list[tuple[int, int]], feature_rounding: list[float]
) -> Moments:
    """Multiply each feature by its factor m * 2**e, and truncate the longer sums."""
    size = len(moments.sums)
    mantissas = [1] * size
    dropped_bits = [0] * size
    exponents = list(moments.exponents)
    for j, (mantissa, exponent) in enumerate(factors, 1):
        square = moments.sums[j][j] * mantissa * mantissa
        if square:
            mantissas[j] = mantissa
            dropped_bits[j] = max(bit_length(square) // 2 - _PRECISION, 0)
            exponents[j] += exponent + dropped_bits[j]
    sums = [
        [
            (total * mantissas[i] * mantissas[j]) >> (dropped_bits[i] + dropped_bits[j])
            for j, total in enumerate(row)
        ]
        for i, row in enumerate(moments.sums)
    ]
    target_rounding = moments.rounding[len(feature_rounding) + 1 :]
    rounding = moments.rounding[:1] + feature_rounding + target_rounding
    return Moments(sums, exponents, rounding, moments.row_count, moments.log_weight_sum)
