"""QuantileRegressor, against scikit-learn's linear program and statsmodels."""

import numpy as np
import pytest
import statsmodels.api as sm
from hypothesis import assume, given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from sklearn import linear_model

from linreg import QuantileRegressor
from tests.helpers.datasets import FEATURES, TARGETS, make_design_matrix
from tests.helpers.strategies import random_generators

KINDS = ["continuous", "integers", "exact", "decimals", "nearly_exact", "powers"]


def make_problem(rng, kind, row_count, feature_count):
    """Return (X, y). All kinds but "continuous" have degenerate vertices."""
    shape = (row_count, feature_count)
    X = rng.normal(size=shape)
    y = X @ rng.normal(size=feature_count)
    if kind == "continuous":
        return X, y + rng.standard_t(2, row_count)
    if kind == "exact":
        return X, y + (rng.random(row_count) < 0.2) * rng.normal(size=row_count)
    if kind == "nearly_exact":
        return X, y + rng.normal(size=row_count) * 10.0 ** rng.integers(-16, -12)
    if kind == "decimals":
        X = rng.integers(0, 30, shape) / 10 + 100
        y = X @ rng.integers(-3, 3, feature_count) + rng.integers(0, 2, row_count)
        return X, np.round(y / 10, 8)
    X = rng.integers(0, 3, shape)
    if kind == "powers":
        X = np.vander(rng.integers(0, 12, row_count), feature_count + 1)[:, :-1]
    return X, rng.integers(0, 3, row_count)


def compute_loss(model, X, y, weights):
    residuals = y - model.predict(X)
    return weights @ (residuals * (model.quantile - (residuals < 0)))


@pytest.mark.filterwarnings("ignore:dropped as redundant")
@pytest.mark.parametrize("kind", KINDS)
@given(
    rng=random_generators,
    row_count=st.sampled_from([1, 3, 8, 40, 200]),
    feature_count=st.integers(1, 5),
    quantile=st.sampled_from([0.5, 0.25, 1 / 3, 0.999]),
    fit_intercept=st.booleans(),
)
def test_loss_equals_optimum_of_linear_program(
    kind, rng, row_count, feature_count, quantile, fit_intercept
):
    X, y = make_problem(rng, kind, row_count, feature_count)
    weights = rng.integers(1, 4, row_count)
    reference = linear_model.QuantileRegressor(
        quantile=quantile, alpha=0, fit_intercept=fit_intercept
    ).fit(X, y, weights)

    model = QuantileRegressor(quantile, fit_intercept).fit(X, y, weights)

    optimum = compute_loss(reference, X, y, weights)
    tolerance = 1e-9 * optimum + 1e-12 * abs(y).sum()
    assert compute_loss(model, X, y, weights) <= optimum + tolerance


@given(
    rng=random_generators,
    quantile=st.sampled_from([0.5, 0.3, 0.8]),
    fit_intercept=st.booleans(),
)
def test_summary_matches_statsmodels(rng, quantile, fit_intercept):
    X, y = make_problem(rng, "continuous", 40, 2)
    counts = rng.integers(1, 4, 40)
    counts[0] += 1 - counts.sum() % 2  # with an even total, the median is not unique
    indices = np.repeat(np.arange(40), counts)
    design = make_design_matrix(X[indices], fit_intercept=fit_intercept)
    # statsmodels smooths residuals below 1e-6, so it needs a large unit to be accurate.
    unit = 1e3
    expected = sm.QuantReg(unit * y[indices], design).fit(
        quantile, vcov="iid", p_tol=1e-8, max_iter=20_000
    )
    assume(expected.iterations < 20_000)

    model = QuantileRegressor(quantile, fit_intercept).fit(X, unit * y, counts)
    summary = model.summary()

    assert_allclose(summary.coef, expected.params, atol=1e-6 * unit)
    assert_allclose(summary.stderr, expected.bse, rtol=1e-6)
    assert_allclose(summary.p, expected.pvalues, atol=1e-6)
    assert_allclose(summary.conf_int(), expected.conf_int(), atol=1e-6 * unit)
    assert_allclose(summary.pseudo_r2, expected.prsquared, atol=1e-6)


@given(rng=random_generators)
def test_choice_among_optima_ignores_order_and_repetition(rng):
    X = np.tile([[0, 0], [0, 1], [1, 0], [1, 1]], (4, 1))
    y = rng.integers(0, 4, 16)
    counts = rng.integers(1, 3, 16)
    indices = rng.permutation(np.repeat(np.arange(16), counts))

    weighted = QuantileRegressor().fit(X, y, counts)
    repeated = QuantileRegressor().fit(X[indices], y[indices])

    assert weighted.summary().coef == repeated.summary().coef


@pytest.mark.parametrize("outlier", [1e15, 1e150])
def test_fit_ignores_magnitude_of_outlier(outlier):
    expected = QuantileRegressor().fit(FEATURES, np.r_[1e3, TARGETS[1:]])

    model = QuantileRegressor().fit(FEATURES, np.r_[outlier, TARGETS[1:]])

    assert model.coef_ == expected.coef_


def test_huge_level_does_not_change_other_coefficients():
    X = np.c_[np.arange(len(TARGETS)) == 0, FEATURES]
    expected = QuantileRegressor().fit(FEATURES[1:], TARGETS[1:])

    model = QuantileRegressor().fit(X, np.r_[1e15, TARGETS[1:]])

    assert_allclose(model.coef_[1:], expected.coef_, rtol=1e-12)


def test_extreme_feature_value_leaves_intercept_accurate():
    x = [1, 2, 3, 4, 5, 1e30]

    model = QuantileRegressor().fit(x, [3.5, 4, 8, 9.25, 12, 2e30])

    assert model.predict([0, 1]) == [1.5, 3.5]


def test_step_count_is_small_for_many_rows():
    X, y = make_problem(np.random.default_rng(0), "continuous", 20_000, 3)

    model = QuantileRegressor(0.9).fit(X, y)

    assert model.n_iter_ < 60
    assert abs((y < model.predict(X)).sum() - 18_000) <= 4


@pytest.mark.parametrize(
    ("quantile", "y"),
    [(0.99, TARGETS), (0.5, [1] * len(TARGETS))],
    ids=["tail", "ties"],
)
def test_summary_without_density_has_no_standard_errors(quantile, y):
    summary = QuantileRegressor(quantile).fit(FEATURES, y).summary()

    assert summary.stderr is None
    assert "density" in summary.unavailable_reason
