"""The operations in which real and complex arithmetic differ.

The factorizations are written once, in terms of a field. For the real field,
conjugation costs nothing, and the name `complex`, which some boards lack, is not used.
In all of them, A' denotes the conjugate transpose.
"""

from math import copysign, frexp, ldexp, sqrt

from ..kernels.tuned import norm
from ..numeric.dtypes import COMPLEX, FLOAT, get_dtype
from ..numeric.dyadic import scale_float
from ..runtime import HAS_COMPLEX, HAS_FAST_HYPOT, MAX_EXPONENT

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .._typing import Entry, Rows, Vector

    Lists = list[list[Entry]]  # mutable rows or columns

_MAX_FACTOR_EXPONENT = MAX_EXPONENT - 2  # of a power of two that is a normal float


class Field:
    """The real numbers, as floats. `ComplexField` overrides each operation."""

    dtype = FLOAT
    zero: "Entry" = 0.0

    def conjugate(self, x: "Entry") -> "Entry":
        """Return the complex conjugate of a number."""
        return x

    def conjugate_vector(self, vector: "Vector") -> "Vector":
        """Return the conjugates of the entries; possibly `vector` itself."""
        return vector

    def get_real_part(self, x: "Entry") -> float:
        """Return the real part of a number."""
        return float(x)

    def get_magnitudes(self, vector: "Vector") -> list[float]:
        """Return the magnitude of each entry's larger part, which cannot overflow."""
        return list(map(abs, vector))

    def compute_norm(self, vector: "Vector") -> float:
        """Return the Euclidean norm, without overflow or underflow in the squares."""
        return norm(vector)

    def compute_matrix_norm(self, rows: "Rows") -> float:
        """Return the Frobenius norm."""
        return norm(list(map(self.compute_norm, rows)))

    def compute_sqrt(self, x: "Entry") -> "Entry":
        """Return the principal square root. In the real field, x must be >= 0."""
        return sqrt(x)

    def scale_entry(self, x: "Entry", exponent: int) -> "Entry":
        """Return x * 2**exponent. Raises MatrixError on overflow."""
        return scale_float(x, exponent)

    def scale_vector(self, vector: "Vector", exponent: int) -> "list[Entry]":
        """Return vector * 2**exponent, where overflow gives inf or OverflowError."""
        if abs(exponent) > _MAX_FACTOR_EXPONENT:
            return [ldexp(x, exponent) for x in vector]
        factor = ldexp(1.0, exponent)
        return [x * factor for x in vector]

    def normalize_matrix(self, rows: "Rows") -> "tuple[Lists, int]":
        """Return A / 2**e and e. Its largest entry is near 1: no square overflows."""
        exponent = frexp(max([max(self.get_magnitudes(row)) for row in rows]))[1]
        return [self.scale_vector(row, -exponent) for row in rows], exponent

    def normalize_vectors(self, vectors: "Rows") -> "tuple[Lists, list[int]]":
        """Return the vectors, each divided by its own 2**e, and the exponents e."""
        exponents = [frexp(max(self.get_magnitudes(v)))[1] for v in vectors]
        pairs = zip(vectors, exponents)
        return [self.scale_vector(vector, -e) for vector, e in pairs], exponents


class ComplexField(Field):
    """The complex numbers. The operations work on the parts, and accept floats too.

    MicroPython has no `conjugate`, its floats have no `real`, and its `abs` squares the
    parts without scaling.
    """

    dtype = COMPLEX
    zero = complex(0.0) if HAS_COMPLEX else None

    def conjugate(self, x: "Entry") -> complex:
        z = complex(x)
        return complex(z.real, 0.0 - z.imag)  # -z.imag can be -0.0

    def conjugate_vector(self, vector: "Vector") -> "Vector":
        return [complex(z.real, 0.0 - z.imag) for z in map(complex, vector)]

    def get_real_part(self, x: "Entry") -> float:
        return complex(x).real

    def get_magnitudes(self, vector: "Vector") -> list[float]:
        return [max(abs(z.real), abs(z.imag)) for z in map(complex, vector)]

    def compute_norm(self, vector: "Vector") -> float:
        if HAS_FAST_HYPOT:  # then `abs` uses it too
            try:
                return norm(list(map(abs, vector)))
            except OverflowError:
                return float("inf")
        entries = list(map(complex, vector))
        return norm([z.real for z in entries] + [z.imag for z in entries])

    def compute_sqrt(self, x: "Entry") -> complex:
        z = complex(x)
        if not z:
            return z
        larger_part = sqrt((norm((z.real, z.imag)) + abs(z.real)) / 2)
        smaller_part = abs(z.imag) / larger_part / 2
        if z.real >= 0:
            return complex(larger_part, copysign(smaller_part, z.imag))
        return complex(smaller_part, copysign(larger_part, z.imag))

    def scale_entry(self, x: "Entry", exponent: int) -> complex:
        z = complex(x)
        return complex(scale_float(z.real, exponent), scale_float(z.imag, exponent))

    def scale_vector(self, vector: "Vector", exponent: int) -> "list[Entry]":
        return [
            complex(ldexp(z.real, exponent), ldexp(z.imag, exponent))
            for z in map(complex, vector)
        ]


REAL_FIELD = Field()
COMPLEX_FIELD = ComplexField()


def get_field(rows: "Rows") -> Field:
    """Return the field of a nonempty matrix, whose entries have one dtype."""
    if get_dtype(rows[0][0]) == COMPLEX:
        return COMPLEX_FIELD
    return REAL_FIELD
