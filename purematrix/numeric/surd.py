"""Quadratic surds: the exact numbers a + b sqrt(d), with rational a and b."""

from .dyadic import bit_length, root_quotient, to_float
from .rational import clear_denominators, to_fraction

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .._typing import Entry

# Removes every square factor from a radicand below 10^6. One that remains in a larger
# radicand only lengthens the printed form.
_MAX_TRIAL_DIVISOR = 1000


class Surd:
    """The irrational number `rational` + `coefficient` sqrt(`radicand`).

    `radicand` is an integer other than a square; if it is negative, the number is not
    real. The other operand of an operator is an int, a Fraction or a Surd with the
    same radicand. A rational result is a Fraction, so a Surd is never zero.
    """

    __slots__ = ("coefficient", "radicand", "rational")

    def __init__(self, rational: "Entry", coefficient: "Entry", radicand: int) -> None:
        self.rational = to_fraction(rational)
        self.coefficient = to_fraction(coefficient)
        self.radicand = radicand

    def conjugate(self) -> "Surd":
        """Return a - b sqrt(d), the other root of the same quadratic equation."""
        return Surd(self.rational, -self.coefficient, self.radicand)

    def to_integers(self) -> tuple[int, int, int]:
        """Return a, b and c > 0, in lowest terms, for (a + b sqrt(d)) / c."""
        (a, b), denominator = clear_denominators([self.rational, self.coefficient])
        return a, b, denominator

    def compute_approximation(self) -> "Entry":
        """Return the value as a float or a complex number. Raises on overflow."""
        square = self.coefficient * self.coefficient * abs(self.radicand)
        root = root_quotient(square.numerator, square.denominator)
        if self.coefficient < 0:
            root = -root
        if self.radicand < 0:
            return complex(to_float(self.rational), root)
        if self.rational * self.coefficient >= 0:
            return to_float(self.rational + to_fraction(root))
        # The terms would cancel. Those of the conjugate have the same sign.
        conjugate = self.rational - to_fraction(root)
        return to_float(self * self.conjugate() / conjugate)

    def _combine_parts(self, rational: "Entry", coefficient: "Entry") -> "Entry":
        return Surd(rational, coefficient, self.radicand) if coefficient else rational

    def _invert(self) -> "Entry":
        conjugate = self.conjugate()
        return conjugate * (1 / (self * conjugate))

    def __neg__(self) -> "Surd":
        return Surd(-self.rational, -self.coefficient, self.radicand)

    def __add__(self, other: "Entry") -> "Entry":
        a, b = split_surd(other)
        return self._combine_parts(self.rational + a, self.coefficient + b)

    __radd__ = __add__

    def __sub__(self, other: "Entry") -> "Entry":
        return self + -other

    def __rsub__(self, other: "Entry") -> "Entry":
        return -self + other

    def __mul__(self, other: "Entry") -> "Entry":
        a, b = split_surd(other)
        return self._combine_parts(
            self.rational * a + self.coefficient * b * self.radicand,
            self.rational * b + self.coefficient * a,
        )

    __rmul__ = __mul__

    def __truediv__(self, other: "Entry") -> "Entry":
        return self * (1 / to_fraction(other))

    def __rtruediv__(self, other: "Entry") -> "Entry":
        return self._invert() * other


def split_surd(x: "Entry") -> "tuple[Entry, Entry]":
    """Return a and b with x = a + b sqrt(d). For an int or a Fraction, b is 0."""
    if isinstance(x, Surd):
        return x.rational, x.coefficient
    return x, 0


def approximate_surd(x: "Entry") -> "Entry":
    """Return a Surd as a float or a complex number, and any other number as it is."""
    return x.compute_approximation() if isinstance(x, Surd) else x


def compute_exact_root(square: "Entry") -> "Entry":
    """Return the square root of a nonzero int or Fraction, as a Fraction or a Surd.

    >>> root = compute_exact_root(12)
    >>> root.coefficient == 2, root.radicand
    (True, 3)
    """
    square = to_fraction(square)
    numerator_root, numerator_rest = _extract_square(abs(square.numerator))
    denominator_root, denominator_rest = _extract_square(square.denominator)
    coefficient = to_fraction(numerator_root) / (denominator_root * denominator_rest)
    radicand = numerator_rest * denominator_rest
    if square < 0:
        radicand = -radicand
    return coefficient if radicand == 1 else Surd(0, coefficient, radicand)


def _extract_square(n: int) -> tuple[int, int]:
    """Return r and d with n = r^2 d, where d is 1 or is not a square."""
    root = 1
    divisor = 2
    while divisor <= _MAX_TRIAL_DIVISOR and divisor * divisor <= n:
        if n % (divisor * divisor):
            divisor += 1
        else:
            n //= divisor * divisor
            root *= divisor
    remaining_root = _compute_integer_root(n)
    if remaining_root * remaining_root == n:
        return root * remaining_root, 1
    return root, n


def _compute_integer_root(n: int) -> int:
    """Return floor(sqrt(n)) for n >= 1, by Newton's method from above."""
    root = 1 << (bit_length(n) + 1) // 2
    while root * root > n:
        root = (root + n // root) // 2
    return root
