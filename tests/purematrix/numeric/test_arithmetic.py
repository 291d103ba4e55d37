"""Exact conversions, and the fallbacks for MicroPython against the standard library."""

import math
import operator
from fractions import Fraction

from hypothesis import given
from hypothesis import strategies as st

from purematrix.numeric import dyadic, rational
from purematrix.numeric.rational import Rational

nonzero_integers = st.integers(-(10**40), 10**40).filter(bool)
finite_floats = st.floats(allow_nan=False, allow_infinity=False)


@given(st.lists(finite_floats | st.integers(), min_size=1))
def test_to_integers_is_exact(values):
    integers, exponent = dyadic.to_integers(values)

    assert [n * Fraction(2) ** exponent for n in integers] == values


@given(nonzero_integers, nonzero_integers, st.integers(-500, 500))
def test_integer_fallbacks_match_standard_library(a, b, exponent):
    expected_quotient = float(Fraction(a, b) * Fraction(2) ** exponent)

    assert dyadic._divide_integers(a, b, exponent) == expected_quotient
    assert dyadic._compute_bit_length(a) == a.bit_length()
    assert rational._compute_gcd(a, b) == math.gcd(a, b)


@given(nonzero_integers, nonzero_integers, nonzero_integers, nonzero_integers)
def test_rational_matches_fraction(a, b, c, d):
    for name in "add sub mul truediv lt le gt ge eq".split():
        function = getattr(operator, name)
        for operand, reference in [(Rational(c, d), Fraction(c, d)), (c, c)]:
            forward = function(Rational(a, b), operand)
            reflected = function(operand, Rational(a, b))

            assert str(forward) == str(function(Fraction(a, b), reference))
            assert str(reflected) == str(function(reference, Fraction(a, b)))
