"""Lasso and ElasticNet, against scikit-learn and the optimality conditions."""

import warnings

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from sklearn import linear_model
from sklearn.exceptions import ConvergenceWarning

from linreg import ConvergenceError, ElasticNet, Lasso
from tests.helpers.strategies import random_generators, regression_problems


@given(
    problem=regression_problems(ill_conditioned=False),
    alpha=st.sampled_from([1e-3, 0.1, 3]),
    l1_ratio=st.sampled_from([1, 0.5, 0.02]),
    fit_intercept=st.booleans(),
)
def test_elastic_net_matches_sklearn(problem, alpha, l1_ratio, fit_intercept):
    rows, y, weights = problem
    X = np.array(rows)
    X[:, -1] += 3 * X[:, 0] / X[:, 0].std() * X[:, -1].std()  # correlate two columns
    reference = linear_model.ElasticNet(
        alpha, l1_ratio=l1_ratio, fit_intercept=fit_intercept, tol=1e-15, max_iter=10**6
    )
    with warnings.catch_warnings():
        # scikit-learn's duality gap does not always reach tol=1e-15.
        warnings.simplefilter("ignore", ConvergenceWarning)
        reference.fit(X, y, weights)

    model = ElasticNet(alpha, l1_ratio, fit_intercept).fit(X, y, weights)

    assert_allclose(model.coef_, reference.coef_, rtol=1e-6)
    assert_allclose(model.intercept_, reference.intercept_, rtol=1e-6)


@given(
    rng=random_generators,
    row_count=st.sampled_from([8, 60]),
    separation=st.sampled_from([0, 1e-6, 1e-3, 1]),
    alpha=st.sampled_from([1e-5, 0.01, 1]),
)
def test_lasso_optimality_on_collinear_and_wide_data(rng, row_count, separation, alpha):
    common_factor = rng.normal(size=(row_count, 1))
    X = common_factor + separation * rng.normal(size=(row_count, 20))
    X *= 10.0 ** rng.integers(-1, 3, 20)
    y = X[:, :3] @ rng.normal(size=3) + rng.normal(size=row_count)

    model = Lasso(alpha).fit(X, y)

    # The Karush-Kuhn-Tucker conditions: the negative gradient of the squared error is
    # alpha sign(b) where b != 0, and at most alpha in magnitude where b == 0.
    coefficients = np.array(model.coef_)
    residuals = y - model.predict(X)
    negative_gradient = (X - X.mean(axis=0)).T @ residuals / row_count
    violations = np.where(
        coefficients != 0,
        abs(negative_gradient - alpha * np.sign(coefficients)),
        abs(negative_gradient) - alpha,
    )
    feature_stds = X.std(axis=0)
    tolerance = 1e-12 * (y.std() + abs(coefficients) @ feature_stds)
    assert (violations / feature_stds).max() < tolerance


def test_fit_raises_at_iteration_limit():
    rng = np.random.default_rng(1)
    X = rng.normal(size=(50, 1)) + 0.01 * rng.normal(size=(50, 30))
    y = rng.normal(size=50)

    with pytest.raises(ConvergenceError, match="raise max_iter"):
        Lasso(1e-5, max_iter=1).fit(X, y)


def test_wide_lasso_meets_optimality_conditions():
    rng = np.random.default_rng(5)
    X = rng.normal(size=(40, 150)) * rng.uniform(1, 100, 150)
    y = rng.normal(size=40)

    model = Lasso(alpha=0.05).fit(X, y)

    coefficients = np.array(model.coef_)
    slopes = X.T @ (y - model.predict(X)) / len(y)
    is_active = coefficients != 0
    assert 16 < is_active.sum() < 40
    assert slopes[is_active] == pytest.approx(0.05 * np.sign(coefficients[is_active]))
    assert abs(slopes[~is_active]).max() < 0.05


@pytest.mark.parametrize("scale", [1e200, 1e-200])
def test_penalty_outside_float_range_raises(scale):
    x = [scale * k for k in (1, 2, 4, 5, 7, 9)]

    with pytest.raises(ValueError, match="outside the float range"):
        Lasso(alpha="cv").fit(x, x)
