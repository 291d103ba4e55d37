"""The eliminations for a complex matrix: its LU factors, determinant and tableau.

The real form would lose the phase of the determinant, and its pivots need not come in
pairs. So these run the real eliminations on complex floats or on Gaussian integers. The
error of each entry is relative to its larger part.
"""

from ..errors import SingularMatrixError
from ..numeric.dtypes import COMPLEX, convert_rows
from ..numeric.dyadic import bit_length, fixed, quotient
from ..numeric.gaussian import GaussianInteger
from ..runtime import MANTISSA
from .equilibration import Equilibration
from .fields import COMPLEX_FIELD
from .float_solve import MAX_CONDITION, multiply_pivots
from .lu import LUFactors
from .real_form import embed_complex
from .singularity import FixedPointInverse
from .tableau import Tableau

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .._typing import Entry, FloatRows, IntLists, Rows
    from .fields import Lists


# Results in fixed point have 2 * MANTISSA bits, so a part that is this many bits below
# the other is a rounding error in place of a zero.
_NEGLIGIBLE_PART_BITS = 3 * MANTISSA // 2


def _to_gaussian(x: "GaussianInteger | int") -> GaussianInteger:
    return GaussianInteger(x) if isinstance(x, int) else x


def _divide_entry(z: GaussianInteger, denominator: int) -> complex:
    """Return z / denominator, with 0 for a negligible part."""
    threshold = abs(z) >> _NEGLIGIBLE_PART_BITS
    real, imag = [x if abs(x) > threshold else 0 for x in (z.real, z.imag)]
    return complex(quotient(real, denominator), quotient(imag, denominator))


class ComplexEquilibration(Equilibration):
    """The scaling of a complex matrix. `matrix` holds the magnitudes of its entries."""

    def __init__(self, rows: "Rows") -> None:
        self._entries = rows
        super().__init__(list(map(COMPLEX_FIELD.get_magnitudes, rows)))

    def get_real_form(self) -> "FloatRows":
        return embed_complex(self._entries)

    def to_floats(self) -> "Lists":
        return self._map_entries(COMPLEX_FIELD.scale_entry, self._entries)

    def to_fixed_point(self, bits: int) -> "Lists":
        def convert_entry(z: "Entry", exponent: int) -> GaussianInteger:
            real = fixed(z.real, exponent + bits)
            return GaussianInteger(real, fixed(z.imag, exponent + bits))

        return self._map_entries(convert_entry, self._entries)


class ComplexTableau(Tableau):
    """The tableau of a `ComplexEquilibration`, whose entries are Gaussian integers."""

    def extract_rows(self) -> "dict[int, list[Entry]]":
        columns, denominator = self.extract_coefficients()
        return {
            j: [_divide_entry(_to_gaussian(x), denominator) for x in row]
            for j, row in zip(self.pivot_columns, zip(*columns))
        }


class RealFormTableau:
    """The pivot columns and the coefficients of the real form, from those of A."""

    def __init__(self, tableau: Tableau, column_count: int) -> None:
        self._tableau = tableau
        indices = tableau.pivot_columns
        self.pivot_columns = indices + [j + column_count for j in indices]

    def extract_coefficients(self) -> "tuple[IntLists, int]":
        """See `Tableau.extract_coefficients`."""
        columns, denominator = self._tableau.extract_coefficients()
        rows = [list(map(_to_gaussian, row)) for row in zip(*columns)]
        return list(map(list, zip(*embed_complex(rows)))), denominator


def compute_lu(rows: "Rows") -> "tuple[list[int], Rows, Rows]":
    """Return the row order, L and U. Scaled columns keep each modulus in range."""
    columns, exponents = COMPLEX_FIELD.normalize_vectors(list(zip(*rows)))
    factors = LUFactors(list(zip(*columns)))
    lower, upper = factors.unpack_triangles()
    upper = [list(map(COMPLEX_FIELD.scale_entry, row, exponents)) for row in upper]
    return factors.order, convert_rows(lower, COMPLEX), upper


def compute_determinant(rows: "Rows") -> "Entry":
    """Return the determinant, which is 0 only if the matrix is exactly singular."""
    equilibration = ComplexEquilibration(rows)
    exponent = -sum(equilibration.row_exponents) - sum(equilibration.column_exponents)
    factors = LUFactors(equilibration.to_floats())
    # The relative error is trace(inverse(A) E) for the backward error E. Its n^2 terms
    # have random signs, so it is about |inverse(A)| |E| / n.
    if factors.condition_below(len(rows) * MAX_CONDITION):
        return multiply_pivots(factors.pivots + [factors.sign], exponent)
    try:
        inverse = FixedPointInverse(equilibration)
    except SingularMatrixError:
        return COMPLEX_FIELD.zero
    product = GaussianInteger(1)
    for pivot in inverse.pivots:
        product *= pivot
    length = bit_length(abs(product))
    exponent += length - inverse.bits * len(rows)
    return multiply_pivots([_divide_entry(product, 1 << length)], exponent)
