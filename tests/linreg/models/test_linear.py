"""Redundant columns and extreme magnitudes in the least-squares estimators."""

import numpy as np
import pytest

from linreg import (
    GradientDescentRegressor,
    LinearRegression,
    Ridge,
    StandardScaler,
    make_pipeline,
)
from tests.helpers.datasets import RENT_FEATURES, RENT_TARGETS

# Affine functions of the features a and b, up to rounding error.
REDUNDANT_FEATURES = {
    "duplicate": lambda a, b: a,
    "offset": lambda a, b: a + 273.15,
    "scaled": lambda a, b: a / 0.9144,
    "scaled_to_15_digits": lambda a, b: float(f"{a / 0.9144:.15g}"),
    "linear_combination": lambda a, b: 0.1 * a - 0.7 * b + 1e6,
    "constant": lambda a, b: 3.3,
    "zero": lambda a, b: 0,
    "constant_with_rounding_error": lambda a, b: (a + 0.3) - a + 1000,
}


def make_scaled_regression():
    return make_pipeline(StandardScaler(), LinearRegression())


def make_redundant_problem(row_count, feature_kind):
    """Return (X, y), where column 2 of X depends on columns 0 and 1."""
    rng = np.random.default_rng(row_count)
    independent_rows = np.round(rng.normal(20, 3, (row_count, 2)), 1).tolist()
    compute_feature = REDUNDANT_FEATURES[feature_kind]
    X = [[a, b, compute_feature(a, b)] for a, b in independent_rows]
    return X, rng.normal(size=row_count)


def make_float32_problem():
    """Return (X, y), where the columns of X are proportional in float32 only."""
    meters = np.random.default_rng(0).uniform(1, 9, 50).astype(np.float32)
    yards = meters / np.float32(0.9144)
    return np.c_[meters, yards], meters


@pytest.mark.parametrize("row_count", [6, 5000])
@pytest.mark.parametrize("feature_kind", REDUNDANT_FEATURES)
@pytest.mark.parametrize(
    "make_model", [LinearRegression, GradientDescentRegressor, make_scaled_regression]
)
def test_fit_drops_redundant_column(row_count, feature_kind, make_model):
    X, y = make_redundant_problem(row_count, feature_kind)
    independent_rows = [row[:2] for row in X]
    expected = LinearRegression().fit(independent_rows, y).predict(independent_rows)

    with pytest.warns(UserWarning, match="redundant.*column 2"):
        model = make_model().fit(X, y)

    regressor = model[-1] if hasattr(model, "steps") else model
    assert regressor.dropped_ == [2]
    assert regressor.coef_[2] == 0
    assert model.predict(X) == pytest.approx(expected, abs=1e-8)


@pytest.mark.parametrize("row_count", [6, 5000])
@pytest.mark.parametrize("feature_kind", REDUNDANT_FEATURES)
def test_ridge_keeps_redundant_column(row_count, feature_kind):
    X, y = make_redundant_problem(row_count, feature_kind)

    model = Ridge(1e-9).fit(X, y)

    assert model.dropped_ == []


@pytest.mark.parametrize(
    "convert_rows",
    [
        pytest.param(np.asarray, id="array"),
        pytest.param(list, id="list_of_arrays"),
        pytest.param(lambda X: [list(row) for row in X], id="list_of_lists"),
    ],
)
def test_float32_input_uses_float32_rank_tolerance(convert_rows):
    X, y = make_float32_problem()

    with pytest.warns(UserWarning):
        model = LinearRegression().fit(convert_rows(X), y)

    assert model.dropped_ == [1]


def test_float64_input_uses_float64_rank_tolerance():
    X, y = make_float32_problem()

    model = LinearRegression().fit(X.astype(float), y)

    assert model.dropped_ == []


@pytest.mark.parametrize("row_count", [5, 400])
def test_integer_input_is_exact(row_count):
    offset = 10**30
    X = [[offset + i, offset + i * i] for i in range(row_count)]
    y = [2 * (a - offset) + 3 * (b - offset) for a, b in X]

    model = LinearRegression().fit(X, y)

    assert model.coef_ == [2, 3]
    assert model.predict([[offset + 1, offset + 2]]) == pytest.approx([8])


@pytest.mark.parametrize(
    ("x_scale", "y_scale"), [(1e-170, 1e-170), (1e170, 1e170), (1e170, 1), (1, 1e-170)]
)
@pytest.mark.parametrize("estimator", [LinearRegression, GradientDescentRegressor])
def test_fit_with_extreme_scales(x_scale, y_scale, estimator):
    X = np.array(RENT_FEATURES * 50) * x_scale
    y = np.array(RENT_TARGETS * 50) * y_scale

    model = estimator().fit(X, y)

    unscaled_coefficients = np.array(model.coef_) * x_scale / y_scale
    assert unscaled_coefficients == pytest.approx([18.207628, 12.446672])
    assert model.score(X, y) == pytest.approx(0.83364, abs=1e-5)
    assert model.summary().r2 == pytest.approx(0.83364, abs=1e-5)


@pytest.mark.parametrize(("x", "y"), [(1e-200, 1e200), (1e200, 1e-200)])
def test_fit_raises_on_coefficient_outside_float_range(x, y):
    with pytest.raises(ValueError, match="rescale"):
        LinearRegression().fit([x, 2 * x, 4 * x], [y, 2 * y, 3 * y])


def test_predict_raises_on_overflow():
    model = LinearRegression().fit([0, 1], [0, 1e200])

    with pytest.raises(ValueError, match="row 1 overflows the float range"):
        model.predict([1, 1e200])
