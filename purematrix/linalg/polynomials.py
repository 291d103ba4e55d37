"""Monic polynomials, as lists with the highest power first. Domain: integers, exactly.

A root of multiplicity m in p has multiplicity m - 1 in gcd(p, p'). Repeated gcds
therefore separate the roots by multiplicity without computing any of them.

A gcd of polynomials is read from the gcd of their values at one large integer, and is
verified by division. Source: Char, Geddes and Gonnet, GCDHEU: heuristic polynomial GCD
algorithm based on integer GCD computation, Journal of Symbolic Computation 7 (1989).
"""

from ..numeric.dyadic import bit_length
from ..numeric.rational import gcd

TYPE_CHECKING = False
if TYPE_CHECKING:
    Polynomial = list[int]


def evaluate_polynomial(polynomial: "Polynomial", x: int) -> int:
    """Return the value at x, by Horner's rule."""
    value = 0
    for coefficient in polynomial:
        value = value * x + coefficient
    return value


def divide_exactly(dividend: "Polynomial", divisor: "Polynomial") -> "Polynomial":
    """Return the quotient by a monic `divisor`, or [] if there is a remainder."""
    remainder = list(dividend)
    quotient = []
    while len(remainder) >= len(divisor):
        factor = remainder.pop(0)
        quotient.append(factor)
        for i, coefficient in enumerate(divisor[1:]):
            remainder[i] -= factor * coefficient
    return [] if any(remainder) else quotient


def compute_polynomial_gcd(monic: "Polynomial", other: "Polynomial") -> "Polynomial":
    """Return the monic greatest common divisor of a monic polynomial and another."""
    # In a base above twice the largest coefficient, a candidate that divides both
    # polynomials is their gcd.
    base = 4 << max(map(bit_length, monic))
    while True:
        value = gcd(evaluate_polynomial(monic, base), evaluate_polynomial(other, base))
        digits = _split_digits(value, base)
        candidate = [digit // digits[0] for digit in digits]
        is_multiple = not any([digit % digits[0] for digit in digits])
        if is_multiple and divide_exactly(monic, candidate):
            if divide_exactly(other, candidate):
                return candidate
        base *= base  # an accidental common factor is bounded, so this terminates


def _split_digits(value: int, base: int) -> list[int]:
    """Return the digits of `value`, each from -base / 2 to base / 2."""
    digits: list[int] = []
    while value:
        value, digit = divmod(value + base // 2, base)
        digits.insert(0, digit - base // 2)
    return digits


def factor_square_free(polynomial: "Polynomial") -> "list[tuple[Polynomial, int]]":
    """Return pairs (f, m), where f has each root of multiplicity m exactly once.

    >>> factor_square_free([1, -4, 5, -2])  # (x - 2) (x - 1)^2
    [([1, -2], 1), ([1, -1], 2)]
    """
    degree = len(polynomial) - 1
    if not degree:
        return []
    derivative = [(degree - i) * x for i, x in enumerate(polynomial[:-1])]
    repeated = compute_polynomial_gcd(polynomial, derivative)
    distinct = divide_exactly(polynomial, repeated)
    factors = []
    multiplicity = 1
    while len(distinct) > 1:  # it has the roots of this multiplicity or more
        higher = compute_polynomial_gcd(distinct, repeated)
        if len(higher) < len(distinct):
            factors.append((divide_exactly(distinct, higher), multiplicity))
        repeated = divide_exactly(repeated, higher)
        distinct = higher
        multiplicity += 1
    return factors
