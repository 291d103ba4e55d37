"""The fallbacks for `lgamma` and `erfc` against the standard library."""

import math

import pytest

from linreg.inference import special_functions


@pytest.mark.parametrize("x", [1e-9, 0.5, 1, 1.5, 2, 7.25, 24.5, 26, 1e3, 10**12])
def test_lgamma_fallback_matches_math(x):
    expected = pytest.approx(math.lgamma(x), rel=1e-15, abs=3e-14)

    assert special_functions._compute_lgamma(x) == expected


@pytest.mark.parametrize(
    "x", [0.0, 1e-20, 0.3, 0.999, 1.0, 1.5, 4, 25, 1e200, math.inf]
)
def test_erfc_fallback_matches_math(x):
    expected = pytest.approx(math.erfc(x), rel=5e-15, abs=0)

    assert special_functions._compute_erfc(x) == expected


def test_erfc_fallback_propagates_nan():
    assert math.isnan(special_functions._compute_erfc(math.nan))
