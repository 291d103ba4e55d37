"""PolynomialRegression, against exact arithmetic."""

from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from linreg import PolynomialRegression
from linreg.moments.moments import Moments
from linreg.moments.polynomial import shift_polynomial_basis
from tests.helpers.datasets import RENT_FEATURES, RENT_TARGETS
from tests.helpers.oracles import fit_exactly
from tests.helpers.strategies import random_generators


@given(
    rng=random_generators,
    degree=st.integers(1, 5),
    offset=st.sampled_from([0, 100, 1_800_000_000]),
    fit_intercept=st.booleans(),
    integer_input=st.booleans(),
)
def test_fit_matches_exact_solution(rng, degree, offset, fit_intercept, integer_input):
    if integer_input:
        x = (offset + 60 * rng.permutation(30)).tolist()
    else:
        x = (offset + rng.uniform(0, 2000, 30)).tolist()
    y = rng.normal(size=30).tolist()
    weights = rng.uniform(1, 2, 30).tolist()
    exponents = range(0 if fit_intercept else 1, degree + 1)
    design = [[Fraction(value) ** k for k in exponents] for value in x]
    expected = fit_exactly(design, y, weights, fit_intercept=False)
    expected_predictions = [
        float(sum(b * power for b, power in zip(expected, row))) for row in design
    ]

    model = PolynomialRegression(degree, fit_intercept)
    model.fit(x[:9], y[:9], weights[:9])
    model.partial_fit(x[9:], y[9:], weights[9:])

    actual = [model.intercept_, *model.coef_] if fit_intercept else model.coef_
    assert actual == pytest.approx(list(map(float, expected)), rel=1e-14)
    assert model.predict(x) == pytest.approx(expected_predictions, abs=1e-11)


@pytest.mark.parametrize("unit", [2.0**-400, 2.0**400])
def test_predict_works_if_coefficients_are_outside_float_range(unit):
    x = [n * unit for n in range(8)]

    model = PolynomialRegression(3).fit(x, [n**3 for n in range(8)])

    assert model.predict([10 * unit]) == pytest.approx([1000], rel=1e-14)
    with pytest.raises(ValueError, match=r"x\^3 is outside the float range"):
        _ = model.coef_


def test_scaled_basis_preserves_intervals():
    x = [n * 389 % 100 for n in range(30)]
    y = [n * 37 % 17 for n in range(30)]
    expected = PolynomialRegression(3).fit(x, y).predict_interval([50])

    model = PolynomialRegression(3).fit([n << 20 for n in x], y)

    assert model.predict_interval([50 << 20])[0] == pytest.approx(expected[0])


def test_basis_change_rejects_inconsistent_moments():
    sums = [[1, 5, 0], [5, 1, 0], [0, 0, 1]]  # the sum of x exceeds its bound
    moments = Moments(sums, [0, 0, 0], [0.0] * 3, 1, 0.0)

    with pytest.raises(ValueError, match="sum of squares is negative"):
        shift_polynomial_basis(moments, 5, has_intercept=True)


def test_fit_drops_unidentifiable_terms():
    x = [0.1, 0.2, 0.4, 0.2]  # three distinct values determine only a quadratic

    with pytest.warns(UserWarning, match=r"x\^3"):
        model = PolynomialRegression(4).fit(x, [1, 4, 16, 4])

    assert model.dropped_ == [2, 3]
    assert model.coef_ == pytest.approx([0, 100, 0, 0], abs=1e-12)


@pytest.mark.parametrize(
    ("degree", "message"), [(2.5, "must be an integer"), (10**9, "from 1 to 50")]
)
def test_fit_rejects_invalid_degree(degree, message):
    with pytest.raises(ValueError, match=message):
        PolynomialRegression(degree).fit([1], [1])


def test_fit_rejects_multiple_features():
    with pytest.raises(ValueError, match="one feature"):
        PolynomialRegression(2).fit(RENT_FEATURES, RENT_TARGETS)
