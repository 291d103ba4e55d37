"""RobustRegression, against statsmodels' RLM."""

import numpy as np
import pytest
import statsmodels.api as sm
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

import linreg
from linreg import ConvergenceError, RobustRegression
from tests.helpers.datasets import FEATURES, TARGETS, make_design_matrix
from tests.helpers.strategies import random_generators

NORMS = {"huber": sm.robust.norms.HuberT(), "bisquare": sm.robust.norms.TukeyBiweight()}
parametrize_loss = pytest.mark.parametrize("loss", NORMS)


def fit_reference(X, y, loss, *, fit_intercept=True):
    design = make_design_matrix(X, fit_intercept=fit_intercept)
    return sm.RLM(y, design, NORMS[loss]).fit(conv="coefs", tol=1e-12, maxiter=1000)


@given(
    rng=random_generators,
    loss=st.sampled_from(list(NORMS)),
    row_count=st.sampled_from([60, 301]),
    feature_count=st.integers(1, 4),
    fit_intercept=st.booleans(),
    is_weighted=st.booleans(),
)
def test_fit_matches_statsmodels(
    rng, loss, row_count, feature_count, fit_intercept, is_weighted
):
    X = rng.normal(size=(row_count, feature_count))
    y = X @ rng.normal(size=feature_count) + rng.standard_t(2, row_count)
    counts = rng.integers(0, 4, row_count) if is_weighted else np.ones(row_count, int)
    indices = np.repeat(np.arange(row_count), counts)
    expected = fit_reference(X[indices], y[indices], loss, fit_intercept=fit_intercept)

    model = RobustRegression(loss, fit_intercept).fit(X, y, counts)
    summary = model.summary()

    assert_allclose(summary.coef, expected.params, atol=1e-6)
    assert_allclose(model.scale_, expected.scale, rtol=1e-6)
    assert_allclose(summary.stderr, expected.bse, rtol=1e-6)
    assert_allclose(summary.p, expected.pvalues, atol=1e-6)
    assert_allclose(summary.conf_int(), expected.conf_int(), atol=1e-6)
    weights = np.array(model.robustness_weights_)
    assert_allclose(weights[indices], expected.weights, atol=1e-6)


@parametrize_loss
@pytest.mark.parametrize("outlier", [1e6, 1e18, 1e30, 1e150])
def test_fit_ignores_magnitude_of_outlier(loss, outlier):
    expected = fit_reference(FEATURES, np.r_[1e3, TARGETS[1:]], loss)

    model = RobustRegression(loss).fit(FEATURES, np.r_[outlier, TARGETS[1:]])

    assert_allclose(model.summary().coef, expected.params, atol=1e-6)


@parametrize_loss
@pytest.mark.parametrize(("slope", "intercept"), [(2, 1), (0.1, 0.3), (0, 5), (0, 0)])
@pytest.mark.parametrize("error", [0, 50])
def test_exact_fit_has_zero_scale(loss, slope, intercept, error):
    x = list(range(11))
    y = [slope * value + intercept for value in x]
    y[4] += error

    model = RobustRegression(loss).fit(x, y)

    assert_allclose(model.summary().coef, [intercept, slope], rtol=1e-14)
    assert model.scale_ == 0
    assert model.robustness_weights_ == [1] * 4 + [0 if error else 1] + [1] * 6
    assert "fitted exactly" in model.summary().unavailable_reason


def test_level_without_inliers_keeps_least_squares_value():
    X = [[0]] * 20 + [[1]] * 2
    y = [0.1 * (i % 5) for i in range(20)] + [-90, 110]

    model = RobustRegression("bisquare").fit(X, y)

    assert_allclose(model.predict([[0], [1]]), [0.2, 10])
    assert model.robustness_weights_[-2:] == [0, 0]


@given(rng=random_generators, loss=st.sampled_from(list(NORMS)))
def test_small_sample_solves_estimating_equations(rng, loss):
    X = rng.integers(0, 4, (8, 2)) + [[0, 0], [9, 0], [0, 9], *[[0, 0]] * 5]
    y = rng.standard_t(2, 8)

    model = RobustRegression(loss).fit(X, y)

    residuals = y - model.predict(X)
    weighted_residuals = residuals * model.robustness_weights_
    assert_allclose(weighted_residuals @ make_design_matrix(X), 0, atol=1e-6)
    assert_allclose(model.scale_, sm.robust.mad(residuals, center=0), atol=1e-12)


def test_fit_does_not_depend_on_scale_of_weights():
    weights = np.arange(len(TARGETS)) % 3 + 1
    expected = RobustRegression().fit(FEATURES, TARGETS, weights)

    model = RobustRegression().fit(FEATURES, TARGETS, weights / weights.sum())

    assert_allclose(model.coef_, expected.coef_, atol=1e-7)
    assert "too few" in model.summary().unavailable_reason


def test_iteration_limit_raises():
    with pytest.raises(ConvergenceError, match="2 steps") as error_info:
        RobustRegression(max_iter=2).fit(FEATURES, TARGETS)

    assert error_info.value.parameter == "max_iter"


def test_robustness_weights_are_not_saved():
    model = RobustRegression().fit(FEATURES, TARGETS)

    loaded = linreg.loads(linreg.dumps(model))

    assert loaded.scale_ == model.scale_
    assert not hasattr(loaded, "robustness_weights_")


def test_extrapolation_does_not_cycle_around_solution():
    levels = [0, 2, 2, 3, 0, 3, 2, 0, 3, 2, 2, 2, 3, 1, 3]
    y = [-0.206, 1.404, -0.813, 0.852, -2.092, -0.561, -1.025, -2.086]
    y += [2.817, -0.852, -1.638, -1.212, 1.158, 1.431, 1.581]
    X = np.eye(4)[levels, 1:]

    summary = RobustRegression().fit(X, y).summary()

    assert_allclose(summary.coef, fit_reference(X, y, "huber").params, atol=1e-6)
