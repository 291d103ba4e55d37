"""The default descent is accurate or raises, at any degree of collinearity."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from linreg import ConvergenceError, GradientDescentRegressor, LinearRegression, Ridge
from tests.helpers.oracles import compute_relative_error
from tests.helpers.strategies import random_generators

VALUES = [1, 2, 3, 4, 5, 6.5]
TARGETS = [3, 5, 8, 9, 11, 15]
target_weights = st.sampled_from([(2, 0, 0), (1, 1, 0), (1, 0, 1)])


def make_collinear_problem(rng, distance, weights):
    first, difference, noise = rng.normal(size=(3, 20))
    X = np.c_[first, first + distance * difference]
    return X, np.c_[X, noise] @ weights


@given(random_generators, st.sampled_from([1e-7, 1e-8, 2e-9]), target_weights)
def test_nearly_collinear_features_converge(rng, distance, weights):
    X, y = make_collinear_problem(rng, distance, weights)

    model = GradientDescentRegressor().fit(X, y)

    expected = LinearRegression().fit(X, y).coef_
    assert compute_relative_error(model.coef_, expected) < 1e-8


@given(random_generators, st.sampled_from([1e-11, 1e-12, 1e-13]), target_weights)
def test_unconfirmable_minimum_raises(rng, distance, weights):
    X, y = make_collinear_problem(rng, distance, weights)

    with pytest.raises(ConvergenceError, match="collinear"):
        GradientDescentRegressor().fit(X, y)


def test_small_penalty_on_proportional_features():
    X = [[1e7 * value, 2e7 * value, i % 3] for i, value in enumerate(VALUES)]

    model = GradientDescentRegressor(alpha=1e-3).fit(X, TARGETS)

    assert model.coef_ == pytest.approx(Ridge(1e-3).fit(X, TARGETS).coef_, rel=1e-8)


def test_stalled_fixed_rate_raises_with_hint():
    X = [[1e6 * value] * 2 for value in VALUES]

    with pytest.raises(ConvergenceError, match="stalled.*learning_rate=None"):
        GradientDescentRegressor(0.1, alpha=1).fit(X, TARGETS)


@pytest.mark.parametrize(
    ("unit", "options"),
    [(1e160, {"learning_rate": 0.1, "standardize": False}), (1e-160, {"alpha": 1})],
)
def test_curvature_outside_float_range_names_column(unit, options):
    with pytest.raises(ConvergenceError, match="column 0 is outside the float range"):
        GradientDescentRegressor(**options).fit([unit * v for v in VALUES], TARGETS)
