"""Behavior common to all estimators: the unfitted state and parameter validation."""

import inspect
from math import nan

import pytest

import linreg
from linreg import GradientDescentRegressor, LinearRegression, NotFittedError, Ridge
from linreg.registry import find_estimator_class
from tests.helpers.datasets import RENT_FEATURES, RENT_TARGETS


def test_predict_raises_before_fit():
    with pytest.raises(NotFittedError, match="call fit"):
        LinearRegression().predict([[1]])


def test_coefficients_are_absent_before_fit():
    assert not hasattr(LinearRegression(), "coef_")


def test_set_params_rejects_unknown_parameter():
    model = LinearRegression().fit(RENT_FEATURES, RENT_TARGETS)

    with pytest.raises(ValueError, match="no parameter 'alpha'"):
        model.set_params(alpha=1)


@pytest.mark.parametrize(
    ("model", "message"),
    [
        (Ridge("auto"), "number or 'cv'"),
        (Ridge(nan), "alpha is nan"),
        (GradientDescentRegressor(learning_rate=0), "must be > 0"),
    ],
)
def test_fit_rejects_invalid_parameter(model, message):
    with pytest.raises(ValueError, match=message):
        model.fit(RENT_FEATURES, RENT_TARGETS)


def test_partial_fit_rejects_invalid_parameter():
    with pytest.raises(ValueError, match="alpha must be >= 0"):
        Ridge(-1).partial_fit(RENT_FEATURES, RENT_TARGETS)


@pytest.mark.parametrize("name", list(filter(find_estimator_class, linreg.__all__)))
def test_parameter_names_match_constructor(name):
    estimator_class = getattr(linreg, name)

    expected = tuple(inspect.signature(estimator_class).parameters)

    assert estimator_class._parameter_names == expected
