"""Decide whether a float matrix is singular to within the errors of its entries.

It is if t * rho >= 1, where t is the relative error of an entry, and rho is the
spectral radius of |inverse(A)| |A|. A relative change of about 1 / rho in every entry
can make A singular. No scaling of rows or columns changes rho, so the decision does not
depend on units.

Cost: n^2 float multiplications if a null vector proves it; otherwise n^3
multiplications of integers, for the inverse in fixed point.
"""

from math import frexp, ldexp, sin

from ..errors import make_singular_error
from ..kernels.portable import dot
from ..numeric.dyadic import bit_length, to_integers
from ..runtime import EPS, MANTISSA, TINY
from .fixed_point import invert_fixed_point

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .._typing import FloatRows, Vector
    from .equilibration import Equilibration
    from .lu import LUFactors

# The factor by which a condition estimate can be below rho, with a margin.
_ESTIMATE_MARGIN = 64
_RESIDUAL_ROUNDING = 8 * EPS  # of a float dot product, relative to its terms
_RESULT_BITS = 2 * MANTISSA
# The entries of the inverse of a regular matrix reach about 2**MANTISSA, which costs
# twice as many bits. The remaining 28 bits cover the growth of the pivots.
_INITIAL_BITS = _RESULT_BITS + 2 * MANTISSA + 28
_EXTRA_POWER_ITERATIONS = 30  # after the n that propagate every entry through A
_PRIME = 48965697300015686351278882987  # 96 bits, and of no special form


def get_significant_bits(rounding: float) -> int:
    """Return -log2(t), for data with this `rounding`, or else that of a Python float.

    A computed entry carries many roundings, which cancellation amplifies, so the last
    fifth of its bits count as error. That leaves 42 bits of a float64, which is the
    least that keeps the 10 x 10 Hilbert matrix regular. It leaves 19 bits of a float32,
    which separate the timestamps of one day from a constant.

    >>> get_significant_bits(2**-23)
    19
    """
    fraction_bits = 1 - frexp(max(rounding, EPS))[1]
    return fraction_bits - fraction_bits // 5


def get_regular_condition_limit(rounding: float) -> float:
    """Return the estimated condition number up to which a matrix has full rank."""
    return ldexp(1.0, get_significant_bits(rounding)) / _ESTIMATE_MARGIN


def check_null_vector(factors: "LUFactors", rounding: float) -> None:
    """Raise SingularMatrixError if inverse iteration finds x with |A x| < t |A||x|.

    Then |x| <= |inverse(A)| |A x| < t |inverse(A)| |A| |x|, and so t * rho > 1.
    """
    if not all(factors.pivots):
        return
    x = factors.solve([sin(k * k + 1) for k in range(len(factors.pivots))])
    magnitudes = list(map(abs, x))
    largest = max(magnitudes)
    tolerance = ldexp(1.0, -get_significant_bits(rounding)) - _RESIDUAL_ROUNDING
    for row in factors.matrix:
        residual = abs(dot(row, x)) + TINY * largest  # an entry can have underflowed
        if not residual < tolerance * dot(list(map(abs, row)), magnitudes):  # or is NaN
            return
    raise make_singular_error(_find_smallest(factors.pivots), is_exact=False)


def _find_smallest(pivots: "Vector") -> int:
    """Return the index of the pivot of smallest magnitude."""
    magnitudes = list(map(abs, pivots))
    return magnitudes.index(min(magnitudes))


class FixedPointInverse:
    """The inverse of an equilibrated matrix, to twice the precision of a float.

    `rows` and `pivots` have `bits` fractional bits. The constructor raises
    SingularMatrixError only if the matrix, as stored, is exactly singular.
    """

    def __init__(self, equilibration: "Equilibration") -> None:
        self._equilibration = equilibration
        self.bits = _INITIAL_BITS
        while not self._try_inverse():
            if self.bits == _INITIAL_BITS:  # no precision suffices if A is singular
                _check_rank_modulo_prime(equilibration.get_real_form())
            self.bits *= 2

    def _try_inverse(self) -> bool:
        """Set `rows` and `pivots`. Return whether the precision is sufficient."""
        matrix = self._equilibration.to_fixed_point(self.bits)
        rows, self.pivots = invert_fixed_point(matrix, self.bits)
        if rows is None:
            return False
        self.rows = rows
        inverse_bits = bit_length(max([max(map(abs, row)) for row in rows])) - self.bits
        pivot_bits = bit_length(max(map(abs, self.pivots))) - self.bits
        return 2 * inverse_bits + pivot_bits + _RESULT_BITS <= self.bits

    def check_regular(self, rounding: float) -> None:
        """Raise SingularMatrixError if t * rho >= 1.

        For M = |inverse(A)| |A| and any positive v, rho is between the minimum and the
        maximum of (M v)_i / v_i (Collatz-Wielandt). Iterating v <- M v narrows the gap.
        """
        n = len(self.rows)
        matrix = self._equilibration.magnitudes_to_fixed_point(self.bits)
        inverse = [list(map(abs, row)) for row in self.rows]
        limit_bits = 2 * self.bits + get_significant_bits(rounding)  # 1 / t, as in M
        vector = [1] * n
        for _ in range(n + _EXTRA_POWER_ITERATIONS):
            intermediate = [dot(row, vector) for row in matrix]
            image = [dot(row, intermediate) for row in inverse]
            is_below_limit = [y < (x << limit_bits) for x, y in zip(vector, image)]
            if all(is_below_limit):
                return
            if not any(is_below_limit):
                break
            excess_bits = max(bit_length(min(image)) - MANTISSA, 0)
            vector = [y >> excess_bits for y in image]
        raise make_singular_error(_find_smallest(self.pivots), is_exact=False)


def _check_rank_modulo_prime(matrix: "FloatRows") -> None:
    """Raise SingularMatrixError if the determinant is zero.

    Gaussian elimination. Domain: integers modulo _PRIME, which do not grow. It rejects
    about one regular matrix in 2**96, whose determinant is a multiple of the prime.
    """
    rows = [[x % _PRIME for x in to_integers(row)[0]] for row in matrix]
    for column_index in range(len(matrix)):
        rows.sort(key=lambda row: row[0])
        pivot_row = rows.pop()
        if not pivot_row[0]:
            raise make_singular_error(column_index, is_exact=True)
        reciprocal = pow(pivot_row[0], _PRIME - 2, _PRIME)  # Fermat's little theorem
        tail = [x * reciprocal % _PRIME for x in pivot_row[1:]]
        rows = [
            [(x - row[0] * y) % _PRIME for x, y in zip(row[1:], tail)] for row in rows
        ]
