"""LinearRegression(positive=True), against SciPy and scikit-learn."""

import itertools
import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.optimize import nnls
from sklearn import linear_model

import linreg
from linreg import LinearRegression
from tests.helpers.datasets import FEATURES, TARGETS
from tests.helpers.environment import FIXTURE_DIRECTORY
from tests.helpers.oracles import compute_relative_error
from tests.helpers.strategies import random_generators, regression_problems

MIXED_SIGN_FEATURES = FEATURES * [1, -1, 1, 1]


@given(regression_problems(ill_conditioned=False), st.booleans())
def test_coefficients_match_sklearn(problem, fit_intercept):
    expected = linear_model.LinearRegression(fit_intercept=fit_intercept, positive=True)
    expected.fit(*problem)

    model = LinearRegression(fit_intercept, positive=True).fit(*problem)

    assert_allclose(model.coef_, expected.coef_, rtol=1e-8, atol=0)
    assert_allclose(model.intercept_, expected.intercept_, rtol=1e-8)


@pytest.mark.filterwarnings("ignore:dropped as redundant", "ignore:.*cannot determine")
@given(random_generators, st.integers(1, 20), st.integers(1, 25), st.integers(1, 25))
def test_fitted_values_match_scipy_at_any_rank(rng, row_count, feature_count, rank):
    X = rng.integers(-3, 4, (row_count, rank)) @ rng.integers(
        -1, 3, (rank, feature_count)
    )
    y = rng.normal(size=row_count)
    # A tiny ridge keeps SciPy from fitting its own rounding errors.
    augmented = np.r_[X, 1e-6 * np.eye(feature_count)]
    expected = X @ nnls(augmented, np.r_[y, np.zeros(feature_count)], maxiter=10_000)[0]

    model = LinearRegression(False, positive=True).fit(X, y)

    assert min(model.coef_) >= 0
    assert_allclose(model.predict(X), expected, rtol=0, atol=1e-6)
    assert model.summary().rss == pytest.approx(sum((y - expected) ** 2), abs=1e-6)


@given(regression_problems())
def test_ill_conditioned_fit_is_best_feasible_subset(problem):
    X, y, weights = problem
    X = np.array(X)
    model = LinearRegression(positive=True).fit(X, y, weights)

    for size in range(1, X.shape[1] + 1):
        for subset in itertools.combinations(range(X.shape[1]), size):
            other = LinearRegression().fit(X[:, subset], y, weights)
            if min(other.coef_) > 0:
                assert model.summary().rss <= other.summary().rss * (1 + 1e-6)
    free = np.flatnonzero(model.coef_)
    if len(free):
        expected = LinearRegression().fit(X[:, free], y, weights).coef_
        assert_allclose(np.array(model.coef_)[free], expected, rtol=1e-8)


def test_sparse_solution_is_recovered_from_wide_data():
    X = np.random.default_rng(0).uniform(size=(30, 80))
    expected = np.zeros(80)
    expected[[3, 40, 77]] = [1, 2, 3]

    with pytest.warns(UserWarning, match="other non-negative solutions"):
        model = LinearRegression(False, positive=True).fit(X, X @ expected)

    assert compute_relative_error(model.coef_, expected) < 1e-13


def test_rounding_between_opposite_columns_is_not_fitted():
    x = FEATURES[:, 0]
    expected = LinearRegression().fit(-x / 3, -TARGETS)

    with pytest.warns(UserWarning, match="dropped as redundant"):
        model = LinearRegression(positive=True).fit(np.c_[x, -x / 3], -TARGETS)

    assert model.dropped_ == [0]
    assert_allclose(model.coef_, [0, *expected.coef_], rtol=1e-12)


def test_inactive_constraint_keeps_standard_errors():
    X = FEATURES[:, :2]

    summary = LinearRegression(positive=True).fit(X, TARGETS).summary()

    assert str(summary) == str(LinearRegression().fit(X, TARGETS).summary())


def test_active_constraint_has_no_standard_errors_after_copying():
    model = LinearRegression(positive=True).fit(MIXED_SIGN_FEATURES, TARGETS)
    expected_r2 = model.score(MIXED_SIGN_FEATURES, TARGETS)
    copies = [linreg.loads(linreg.dumps(model)), pickle.loads(pickle.dumps(model))]

    for copy in copies:
        assert copy.positive
        summary = copy.set_params(positive=False).summary()
        assert (copy.coef_, summary.stderr) == (model.coef_, None)
        assert summary.r2 == pytest.approx(expected_r2, rel=1e-12)
        with pytest.raises(ValueError, match="positive=True is active"):
            copy.predict_interval(MIXED_SIGN_FEATURES)


def test_stream_and_merge_equal_one_fit():
    X = MIXED_SIGN_FEATURES
    first = LinearRegression(positive=True).partial_fit(X[:30], TARGETS[:30])
    second = LinearRegression(positive=True).fit(X[30:60], TARGETS[30:60])

    first.merge(second).partial_fit(X[60:], TARGETS[60:])

    expected = LinearRegression(positive=True).fit(X, TARGETS)
    assert_allclose(first.coef_, expected.coef_, rtol=1e-12)


def test_file_without_parameter_loads():
    assert linreg.load(FIXTURE_DIRECTORY / "format1" / "linear.json").positive is False


def test_invalid_parameter_is_rejected():
    with pytest.raises(linreg.ParameterError, match="positive must be True or False"):
        LinearRegression(positive="yes").partial_fit(FEATURES, TARGETS)
