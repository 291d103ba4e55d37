"""Fits with fewer rows than parameters."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import linreg
from purematrix import Matrix
from tests.helpers.oracles import compute_relative_error
from tests.helpers.strategies import random_generators

pytestmark = pytest.mark.filterwarnings("ignore:.*minimum-norm")

MODEL_FACTORIES = [
    linreg.LinearRegression,
    lambda **options: linreg.Ridge(0, **options),
    lambda **options: linreg.Lasso(0, **options),
    linreg.GradientDescentRegressor,
    lambda **options: linreg.GradientDescentRegressor(0.01, **options),
]


@given(
    rng=random_generators,
    row_count=st.integers(1, 6),
    make_model=st.sampled_from(MODEL_FACTORIES),
    fit_intercept=st.booleans(),
)
def test_solution_matches_pseudoinverse(rng, row_count, make_model, fit_intercept):
    X = rng.normal(size=(row_count, 20)) * rng.uniform(0.5, 5, 20)
    X[:, 3] = 2.5
    X[:, 4] = X[:, 0]
    y = rng.normal(size=row_count)
    x_mean = X.mean(axis=0) * fit_intercept
    y_mean = y.mean() * fit_intercept
    expected = np.linalg.pinv(X - x_mean, rtol=1e-10) @ (y - y_mean)

    model = make_model(fit_intercept=fit_intercept).fit(X, y, rng.uniform(1, 2, len(y)))

    assert model.coef_ == pytest.approx(expected, abs=1e-8)
    assert model.intercept_ == pytest.approx(y_mean - x_mean @ expected, abs=1e-8)
    assert model.dropped_ == []


@given(random_generators, st.integers(2, 5))
def test_solution_is_accurate_in_mixed_units(rng, row_count):
    X = rng.normal(size=(row_count, 8)) * 10.0 ** rng.integers(-12, 13, 8)
    y = rng.normal(size=row_count)
    exact = Matrix(X).exact().lstsq(Matrix.column(y).exact()).flatten()

    model = linreg.LinearRegression(fit_intercept=False).fit(X, y)

    assert compute_relative_error(model.coef_, list(map(float, exact))) < 1e-12
    assert model.predict(X) == pytest.approx(y, abs=1e-9)


def test_warning_names_counts_and_ridge():
    with pytest.warns(UserWarning, match="2 rows .* 4 parameters.*Ridge"):
        model = linreg.LinearRegression().fit([[1, 2, 4], [3, 1, 9]], [1, 2])

    assert model.coef_ == pytest.approx([2 / 30, -1 / 30, 5 / 30])


def test_loaded_model_has_no_standard_errors(tmp_path):
    X = [[1, 2, 4, 1], [3, 1, 9, 0], [3, 1, 9, 0]]
    linreg.save(linreg.LinearRegression().fit(X, [1, 2, 3]), tmp_path / "model.json")

    model = linreg.load(tmp_path / "model.json")

    assert "3 rows for 5 coefficients" in model.summary().unavailable_reason
    with pytest.raises(ValueError, match="no intervals"):
        model.predict_interval(X)
