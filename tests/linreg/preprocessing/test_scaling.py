"""StandardScaler."""

from hypothesis import given
from numpy.testing import assert_allclose
from sklearn import preprocessing

from linreg import StandardScaler
from tests.helpers.strategies import regression_problems


@given(problem=regression_problems())
def test_scaler_matches_sklearn(problem):
    X, _, weights = problem
    reference = preprocessing.StandardScaler().fit(X, None, weights)

    scaler = StandardScaler().fit(X, None, weights)

    assert_allclose(scaler.mean_, reference.mean_, rtol=1e-9)
    assert_allclose(scaler.scale_, reference.scale_, rtol=1e-9)
    assert_allclose(scaler.transform(X), reference.transform(X), atol=1e-9)


@given(problem=regression_problems())
def test_inverse_transform_round_trip(problem):
    X, _, weights = problem
    scaler = StandardScaler().fit(X, None, weights)

    restored = scaler.inverse_transform(scaler.transform(X))

    assert_allclose(restored, X, rtol=1e-9)


@given(problem=regression_problems())
def test_partial_fit_matches_fit_transform(problem):
    X, _, _ = problem
    expected = StandardScaler().fit_transform(iter(X))

    scaler = StandardScaler().partial_fit(X[:2]).partial_fit(X[2:])

    assert_allclose(scaler.transform(X), expected, atol=1e-12)
