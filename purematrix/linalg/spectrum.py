"""The eigenvalues of B / d, for an integer matrix B. Domain: integers.

The characteristic polynomial of B is monic, so each rational root is an integer, and
the two roots of a quadratic factor have an integer sum and product. Rounding accurate
roots yields the candidates, and exact division verifies them. Multiplicities come from
the square-free factorization, so no tolerance decides any of this.
"""

from ..errors import MatrixError
from ..numeric.dyadic import bit_length, quotient
from ..numeric.gaussian import GaussianInteger
from ..numeric.rational import make_fraction, to_fraction
from ..numeric.surd import compute_exact_root
from ..runtime import HAS_COMPLEX, MANTISSA
from .polynomial_roots import find_roots, verify_factor

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .._typing import Entry, IntRows
    from .polynomials import Polynomial


class Eigenvalue:
    """An eigenvalue of B / `denominator`; that of B is `root` / 2**`bits`.

    `exact` is its value as a Fraction or a Surd, or None. `factor` is a square-free
    factor of the characteristic polynomial of B that has this root.
    """

    def __init__(
        self,
        root: GaussianInteger,
        bits: int,
        denominator: int,
        factor: "Polynomial",
        exact: "Entry" = None,
    ) -> None:
        self.root = root
        self.bits = bits
        self.denominator = denominator
        self.factor = factor
        self.exact = exact

    def conjugate(self) -> "Eigenvalue":
        """Return the complex conjugate of an eigenvalue that is not real."""
        exact = None if self.exact is None else self.exact.conjugate()
        root = self.root.conjugate()
        return Eigenvalue(root, self.bits, self.denominator, self.factor, exact)

    def compute_approximation(self) -> "Entry":
        """Return the nearest float, or complex number if the value is not real."""
        real = quotient(self.root.real, self.denominator, -self.bits)
        if not self.root.imag:
            return real
        return complex(real, quotient(self.root.imag, self.denominator, -self.bits))

    def compute_sort_key(self) -> "tuple[Entry, ...]":
        """Order by real, then by imaginary part.

        The real part is first compared at float precision, where equal values that
        were approximated separately are equal again.
        """
        exponent = bit_length(self.root.real) - bit_length(self.denominator)
        mantissa = to_fraction(quotient(self.root.real, self.denominator, -exponent))
        unit = make_fraction(1, 1 << self.bits)
        power = make_fraction(1 << max(exponent, 0), 1 << max(-exponent, 0))
        return mantissa * power * unit, self.root.imag * unit, self.root.real * unit


def choose_accuracy(rows: "IntRows") -> int:
    """Return the relative accuracy, in bits, for the eigenvalues of an integer matrix.

    The largest row sum bounds them, so the product of two has 3 MANTISSA correct bits
    after the binary point.
    """
    bound = max([sum(map(abs, row)) for row in rows], default=0)
    return 3 * MANTISSA + 2 * bit_length(bound)


def find_eigenvalues(
    factor: "Polynomial", denominator: int, accuracy: int, *, use_surds: bool = False
) -> list[Eigenvalue]:
    """Return the roots of `factor`, without those of negative imaginary part.

    Rational values are exact, and with `use_surds` so are quadratic surds.
    """
    roots, bits = find_roots(factor, accuracy)
    if not HAS_COMPLEX and any([root.imag for root in roots]):
        raise MatrixError(
            "the matrix has complex eigenvalues, but this runtime has no complex type"
        )
    eigenvalues = []
    for root in roots:
        nearest = _round_fixed_point(root.real, bits)
        exact = None
        if verify_factor([1, -nearest], factor, root, roots, bits):
            root = GaussianInteger(nearest << bits)
            exact = make_fraction(nearest, denominator)
        elif use_surds:
            surd = _identify_surd(factor, root, roots, bits)
            exact = None if surd is None else surd / denominator
        eigenvalues.append(Eigenvalue(root, bits, denominator, factor, exact))
    return eigenvalues


def _round_fixed_point(x: int, bits: int) -> int:
    return (x + (1 << bits - 1)) >> bits


def _identify_surd(
    polynomial: "Polynomial",
    root: GaussianInteger,
    roots: list[GaussianInteger],
    bits: int,
) -> "Entry":
    """Return an irrational root as a Surd if a quadratic factor has it, or None."""
    partners = [root.conjugate()]
    if not root.imag:
        partners = [z for z in roots if z is not root and not z.imag]
    for partner in partners:
        total = _round_fixed_point(root.real + partner.real, bits)
        product = _round_fixed_point((root * partner).real, 2 * bits)
        if verify_factor([1, -total, product], polynomial, root, roots, bits):
            offset = compute_exact_root(total * total - 4 * product)
            if root.real < partner.real:
                offset = -offset
            return (total + offset) / 2
    return None
