"""Implicit constants, default weights and printed precision in a summary."""

import math
import re

import numpy as np
import pytest
import statsmodels.api as sm
from hypothesis import given
from hypothesis import strategies as st

import linreg
from tests.helpers.strategies import random_generators, regression_problems


@given(random_generators, st.sampled_from(["constant", "indicators", "fractions"]))
def test_implicit_constant_matches_statsmodels(rng, kind):
    fractions = rng.uniform(size=30)
    constant_columns = {
        "constant": np.full((30, 1), 0.1),
        "indicators": np.eye(3)[np.arange(30) % 3],
        "fractions": np.c_[fractions, 1 - fractions],
    }
    X = np.c_[rng.normal(size=30), constant_columns[kind]]
    y = 50 + rng.normal(size=30)
    weights = rng.uniform(1, 2, 30)
    expected = sm.WLS(y, X, weights).fit()

    summary = linreg.LinearRegression(fit_intercept=False).fit(X, y, weights).summary()

    assert expected.k_constant == 1
    assert [summary.r2, summary.adj_r2, summary.f, summary.f_p] == pytest.approx(
        [expected.rsquared, expected.rsquared_adj, expected.fvalue, expected.f_pvalue],
        rel=1e-8,
    )


@given(regression_problems(ill_conditioned=False), st.sampled_from([1e-6, 0.2, 1000]))
def test_default_interval_is_invariant_to_weight_scale(problem, factor):
    X, y, weights = problem
    weights = np.array(weights or [1.0] * len(y))
    reference = linreg.LinearRegression().fit(X, y, weights)
    expected = reference.predict_interval(X, sample_weight=[weights.mean()] * len(y))

    model = linreg.LinearRegression().fit(X, y, weights * factor)

    np.testing.assert_allclose(model.predict_interval(X), expected, rtol=1e-8)


def evaluate_printed_polynomial(summary, x):
    """Evaluate the printed model in floats, as its reader would."""
    equation = re.search(r"equivalent form: (.*)", str(summary))
    if equation:
        return eval(equation[1], {"x": x})
    coefficients = [float(row[1]) for row in summary.format_coefficients()[1:]]
    return sum(b * x**power for power, b in enumerate(coefficients))


@given(random_generators, st.integers(1, 7), st.sampled_from([0, 2000, 1_800_000_000]))
def test_printed_coefficients_reproduce_predictions(rng, degree, offset):
    x = list(range(offset, offset + 25))
    y = 100 + 10 * rng.normal(size=25)
    model = linreg.PolynomialRegression(degree).fit(x, y)

    printed = [evaluate_printed_polynomial(model.summary(), value) for value in x]

    assert printed == pytest.approx(model.predict(x), abs=1e-3 * y.std())


@pytest.mark.filterwarnings("ignore:.*minimum-norm")
@pytest.mark.parametrize("fit_intercept", [True, False])
def test_one_row_has_no_r2(fit_intercept):
    summary = linreg.LinearRegression(fit_intercept).fit([[2]], [3]).summary()

    assert math.isnan(summary.r2)
    assert "R²" not in str(summary)


@given(regression_problems())
def test_constant_target_has_zero_residuals(problem):
    X, y, weights = problem

    summary = linreg.LinearRegression().fit(X, [7] * len(y), weights).summary()

    assert (summary.rss, summary.r2) == (0, 1)
