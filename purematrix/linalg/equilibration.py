"""Equilibration: scale rows, then columns, so that the largest entry of each is near 1.

The scaled matrix is R A C, for diagonal R and C. Their entries are powers of two, so
scaling adds no rounding error. It removes ill-conditioning that is due only to units.
"""

from math import frexp, ldexp

from ..kernels.portable import dot
from ..kernels.tuned import norm
from ..numeric.dyadic import fixed
from ..runtime import EPS, MANTISSA

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import TypeVar

    from .._typing import FloatLists, FloatRows, IntLists

    T = TypeVar("T")

# R mixes the units of rows and columns, so R and C can span less than the units do.
_UNIT_RANGE_FACTOR = 2
# 128 roundings of a float32: above the errors of a computed projector, and too small
# for another matrix to meet by chance.
_PROJECTOR_TOLERANCE = 2.0**-16
# Nearly every Gram matrix with one dominant column meets that tolerance after scaling.
# A multiple must meet this one, relative to p_ii (1 - p_ii) <= 1/4. That allows about
# the entry error t of `singularity`, so the matrix is singular to about that error.
_MULTIPLE_TOLERANCE = 8 * ldexp(EPS, (MANTISSA - 1) // 5)


def _is_projector(matrix: "FloatRows", scale: float, tolerance: float) -> bool:
    """Return whether P = A / `scale` is symmetric, and P P has the diagonal of P.

    A diagonal matrix does not count, because its entries can have any units.
    """
    has_off_diagonal = False
    for i, unscaled_row in enumerate(matrix):
        row = [x / scale for x in unscaled_row]
        if not abs(dot(row, row) - row[i]) <= tolerance:
            return False
        for j in range(i):
            if abs(row[j] - matrix[j][i] / scale) > tolerance:
                return False
            if abs(row[j]) > _PROJECTOR_TOLERANCE:
                has_off_diagonal = True
    return has_off_diagonal


def _find_projector_scale(matrix: "FloatRows") -> float:
    """Return |c| if A = c P for an orthogonal projector P, and otherwise 0.0."""
    if _is_projector(matrix, 1.0, _PROJECTOR_TOLERANCE):
        return 1.0
    diagonal = [row[i] for i, row in enumerate(matrix)]
    largest = max(diagonal, key=abs)
    if not largest:
        return 0.0
    row_norm = norm(matrix[diagonal.index(largest)])
    scale = row_norm / largest * row_norm  # from A A = c A
    # The squares of the other entries in row i of P sum to p_ii (1 - p_ii).
    off_diagonal = max([x / scale * (1 - x / scale) for x in diagonal])
    if _is_projector(matrix, scale, _MULTIPLE_TOLERANCE * off_diagonal):
        return abs(scale)
    return 0.0


def _compute_magnitudes(matrix: "FloatRows", real_form: "FloatRows") -> "FloatRows":
    """Return the magnitude to which the error of each entry is proportional.

    That is its absolute value, except where small entries come from cancellation:

    - An orthogonal projector P has no units, and all errors of c P are relative to c.
    - With more rows than columns, rows are observations. A value near 0, such as a
      deviation from the mean, is as uncertain as the median of its column. At least n
      values in each column are not raised, so that rows in very different units still
      suffice for rank n.
    """
    if len(matrix) == len(matrix[0]):
        scale = _find_projector_scale(real_form)
        if scale:
            return [[scale] * len(matrix)] * len(matrix)
    if len(matrix) <= len(matrix[0]):
        return matrix
    kept_count = max(len(matrix[0]), (len(matrix) + 1) // 2)
    columns = []
    for column in zip(*matrix):
        magnitudes = list(map(abs, column))
        floor = sorted(magnitudes)[-kept_count]
        columns.append([floor if 0 < x < floor else x for x in magnitudes])
    return list(zip(*columns))


class Equilibration:
    """The exponents of R and C for a float matrix."""

    def __init__(self, matrix: "FloatRows") -> None:
        self.matrix = matrix
        self._magnitudes = _compute_magnitudes(matrix, self.get_real_form())
        self.row_exponents = [-frexp(max(map(abs, row)))[1] for row in self._magnitudes]
        self.column_exponents = []
        for column in zip(*self._magnitudes):
            exponents = [
                frexp(x)[1] + r for x, r in zip(column, self.row_exponents) if x
            ]
            self.column_exponents.append(-max(exponents or [0]))

    def get_real_form(self) -> "FloatRows":
        """Return the unscaled matrix or, for a complex one, its real form."""
        return self.matrix

    def _map_entries(
        self, function: "Callable[[float, int], T]", rows: "FloatRows"
    ) -> "list[list[T]]":
        """Call `function` with each entry of `rows` and the exponent that scales it."""
        return [
            [function(x, r + c) for x, c in zip(row, self.column_exponents)]
            for row, r in zip(rows, self.row_exponents)
        ]

    def to_floats(self) -> "FloatLists":
        """Return the scaled matrix."""
        return self._map_entries(ldexp, self.matrix)

    def to_fixed_point(self, bits: int) -> "IntLists":
        """Return the scaled matrix in fixed point, with `bits` fractional bits."""
        return self._map_entries(
            lambda x, e: fixed(x, e + bits) if x else 0, self.matrix
        )

    def magnitudes_to_fixed_point(self, bits: int) -> "IntLists":
        """Return the scaled magnitudes in fixed point, with `bits` fractional bits."""
        return self._map_entries(lambda x, e: fixed(abs(x), e + bits), self._magnitudes)

    def find_min_exponent(self) -> int:
        """Return the exponent, at most 0, of the smallest nonzero scaled entry."""
        exponents = self._map_entries(
            lambda x, e: frexp(x)[1] + e if x else 0, self.matrix
        )
        return min(0, min(map(min, exponents)))

    def count_range_bits(self) -> int:
        """Return how many bits below 1 a scaled entry can be due to its units alone.

        A sparse matrix has many equilibrations, and an entry that is small in this one
        can be large in another. An entry that is smaller than the range of the units
        explains, as in the tail of a Gaussian kernel, must not set the precision.
        """
        unit_bits = 0
        for exponents in (self.row_exponents, self.column_exponents):
            unit_bits += max(exponents) - min(exponents)
        return min(-self.find_min_exponent(), _UNIT_RANGE_FACTOR * unit_bits)

    def drop_negligible(self, bits: int) -> "FloatLists":
        """Return the unscaled matrix, with 0 for entries `bits` below that range."""
        limit = -bits - self.count_range_bits()
        return self._map_entries(
            lambda x, e: x if frexp(x)[1] + e > limit else 0.0, self.matrix
        )
