"""The fields of ConvergenceError and ParameterError."""

import pickle
from math import nan

import numpy as np
import pytest

from linreg import (
    ConvergenceError,
    ElasticNet,
    GradientDescentRegressor,
    Lasso,
    LinearRegression,
    LogisticRegression,
    ParameterError,
    PolynomialRegression,
    Ridge,
)
from tests.helpers.datasets import FEATURES, LABELS, TARGETS


def make_collinear_problem():
    """Return (X, y), where all 30 columns of X are 0.01 apart."""
    rng = np.random.default_rng(1)
    X = rng.normal(size=(50, 1)) + 0.01 * rng.normal(size=(50, 30))
    return X, rng.normal(size=50)


def capture_fit_error(error_type, model, X=(1, 2, 3, 4), y=(0, 1, 0, 1)):
    """Return the exception of type `error_type` that fitting `model` must raise."""
    with pytest.raises(error_type) as error_info:
        model.fit(X, y)
    return error_info.value


@pytest.mark.parametrize(
    ("model", "problem", "parameter", "keyword"),
    [
        pytest.param(
            GradientDescentRegressor(learning_rate=5),
            (FEATURES, TARGETS),
            "learning_rate",
            "diverge",
            id="fixed_rate_divergence",
        ),
        pytest.param(
            GradientDescentRegressor(learning_rate=0.001, max_iter=10),
            (FEATURES, TARGETS),
            "max_iter",
            "converge",
            id="fixed_rate_limit",
        ),
        pytest.param(
            GradientDescentRegressor(max_iter=1),
            (FEATURES, TARGETS),
            "max_iter",
            "converge",
            id="conjugate_gradient_limit",
        ),
        pytest.param(
            Lasso(1e-5, max_iter=1),
            make_collinear_problem(),
            "max_iter",
            "converge",
            id="coordinate_descent_limit",
        ),
        pytest.param(
            LogisticRegression(max_iter=1),
            (FEATURES, LABELS),
            "max_iter",
            "converge",
            id="irls_limit",
        ),
        pytest.param(
            LogisticRegression(),
            ([1, 2, 3, 4], [0, 0, 1, 1]),
            "alpha",
            "separable",
            id="irls_separation",
        ),
    ],
)
def test_convergence_error_fields(model, problem, parameter, keyword):
    error = capture_fit_error(ConvergenceError, model, *problem)

    assert error.parameter == parameter
    assert keyword in error.reason
    assert [name for name in model.get_params() if name in error.reason] == []
    assert str(error).startswith(error.reason)
    assert parameter in str(error)


@pytest.mark.parametrize(
    ("estimator", "parameter", "value"),
    [
        (LinearRegression, "fit_intercept", "yes"),
        (Ridge, "alpha", -1),
        (Ridge, "alpha", nan),
        (Ridge, "alpha", "auto"),
        (PolynomialRegression, "degree", 2.5),
        (PolynomialRegression, "degree", 51),
        (GradientDescentRegressor, "learning_rate", 0),
        (GradientDescentRegressor, "learning_rate", -0.5),
        (GradientDescentRegressor, "max_iter", 0),
        (GradientDescentRegressor, "tol", -1),
        (GradientDescentRegressor, "alpha", -1),
        (Lasso, "alpha", -1),
        (Lasso, "max_iter", 2.5),
        (Lasso, "tol", -1),
        (ElasticNet, "l1_ratio", 1.5),
        (LogisticRegression, "alpha", -1),
        (LogisticRegression, "max_iter", 0),
    ],
)
def test_parameter_error_fields(estimator, parameter, value):
    error = capture_fit_error(ParameterError, estimator(**{parameter: value}))

    assert error.parameter == parameter
    assert str(value) in error.reason
    assert parameter not in error.reason
    assert parameter in str(error)
    assert error.reason in str(error)


def test_parameter_error_reason_states_constraint_and_value():
    error = capture_fit_error(ParameterError, Ridge(alpha=-1))

    assert error.reason == "must be >= 0, got -1"


def test_parameter_error_is_value_error():
    assert issubclass(ParameterError, ValueError)


@pytest.mark.parametrize(
    ("error_type", "model"),
    [
        (ParameterError, Ridge(alpha=-1)),
        (ConvergenceError, GradientDescentRegressor(learning_rate=5)),
    ],
)
def test_pickle_preserves_error_fields(error_type, model):
    """Worker processes, as in a parallel grid search, return exceptions pickled."""
    error = capture_fit_error(error_type, model)

    loaded = pickle.loads(pickle.dumps(error))

    assert loaded.parameter == error.parameter
    assert loaded.reason == error.reason
    assert str(loaded) == str(error)
