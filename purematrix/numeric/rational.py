"""Exact rational numbers: `fractions.Fraction`, or `Rational` where that is missing."""

import math

from ..runtime import HAS_COMPLEX, HAS_GCD, can_import
from .dyadic import split, to_float

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from .._typing import Entry, Vector

    # Maps the operands a/b and c/d to the numerator and denominator of the result.
    Formula = Callable[[Entry, Entry, Entry, Entry], tuple[Entry, Entry]]

_INEXACT_TYPES = (float, complex) if HAS_COMPLEX else (float,)


def _compute_gcd(a: int, b: int) -> int:
    """Return the greatest common divisor, by Euclid's algorithm."""
    while b:
        a, b = b, a % b
    return abs(a)


gcd = math.gcd if HAS_GCD else _compute_gcd


def _make_operator(
    formula: "Formula", *, reflected: bool = False
) -> "Callable[[Rational, Entry], Entry]":
    """Return the method of a binary operator of Rational."""

    def apply_operator(self: "Rational", other: "Entry") -> "Entry":
        left: tuple[Entry, int] = (self.numerator, self.denominator)
        right: tuple[Entry, int] = (other, 1)
        is_inexact = isinstance(other, _INEXACT_TYPES)
        if is_inexact:
            left = (to_float(self), 1)
        elif isinstance(other, Rational):
            right = (other.numerator, other.denominator)
        elif not isinstance(other, int):
            return NotImplemented
        if reflected:
            left, right = right, left
        numerator, denominator = formula(*(left + right))
        if is_inexact:
            return numerator / denominator
        return Rational(numerator, denominator)

    return apply_operator


class Rational:
    """A fraction in lowest terms, with the subset of Fraction that matrices need.

    It has no `__float__`, because that method disables `__rmul__` on MicroPython.
    """

    def __init__(self, numerator: int, denominator: int = 1) -> None:
        if not denominator:
            raise ZeroDivisionError("denominator must be nonzero")
        divisor = gcd(numerator, denominator)
        if denominator < 0:
            divisor = -divisor
        self.numerator = numerator // divisor
        self.denominator = denominator // divisor

    __add__ = __radd__ = _make_operator(lambda a, b, c, d: (a * d + c * b, b * d))
    __mul__ = __rmul__ = _make_operator(lambda a, b, c, d: (a * c, b * d))
    __sub__ = _make_operator(lambda a, b, c, d: (a * d - c * b, b * d))
    __rsub__ = _make_operator(lambda a, b, c, d: (a * d - c * b, b * d), reflected=True)
    __truediv__ = _make_operator(lambda a, b, c, d: (a * d, b * c))
    __rtruediv__ = _make_operator(lambda a, b, c, d: (a * d, b * c), reflected=True)

    def __neg__(self) -> "Rational":
        return Rational(-self.numerator, self.denominator)

    def __abs__(self) -> "Rational":
        return Rational(abs(self.numerator), self.denominator)

    def __bool__(self) -> bool:
        return self.numerator != 0

    def _compare_to(self, other: "Entry") -> int:
        """Return an integer with the sign of self - other."""
        other = to_fraction(other)
        left = self.numerator * other.denominator
        right = other.numerator * self.denominator
        return int(left - right)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, (Rational, int, float)):
            return False
        return self._compare_to(other) == 0

    def __lt__(self, other: "Entry") -> bool:
        return self._compare_to(other) < 0

    def __le__(self, other: "Entry") -> bool:
        return self._compare_to(other) <= 0

    def __gt__(self, other: "Entry") -> bool:
        return self._compare_to(other) > 0

    def __ge__(self, other: "Entry") -> bool:
        return self._compare_to(other) >= 0

    def __hash__(self) -> int:
        if self.denominator == 1:
            return hash(self.numerator)
        return hash(to_float(self))

    def __str__(self) -> str:
        if self.denominator == 1:
            return str(self.numerator)
        return f"{self.numerator}/{self.denominator}"

    def __repr__(self) -> str:
        return f"Fraction({self.numerator}, {self.denominator})"


make_fraction: "Callable[[int, int], Entry]"
if can_import("fractions", "Fraction"):
    from fractions import Fraction

    make_fraction = Fraction
else:
    make_fraction = Rational


def to_fraction(x: "Entry") -> "Entry":
    """Return the exact value of an int, float or Fraction as a Fraction."""
    if not isinstance(x, (int, float)):
        return x
    mantissa, exponent = split(x)
    return make_fraction(mantissa << max(exponent, 0), 1 << max(-exponent, 0))


def clear_denominators(values: "Vector") -> tuple[list[int], int]:
    """Return integers and one denominator d such that values[i] == integers[i] / d."""
    fractions = [to_fraction(x) for x in values]
    denominator = 1
    for x in fractions:
        if denominator % x.denominator:
            denominator *= x.denominator // gcd(denominator, x.denominator)
    integers = [x.numerator * (denominator // x.denominator) for x in fractions]
    return integers, denominator
