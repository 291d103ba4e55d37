"""Summaries, intervals, influence and p-values, against statsmodels and SciPy."""

import math

import numpy as np
import pytest
import statsmodels.api as sm
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy import stats
from statsmodels.stats.outliers_influence import OLSInfluence

from linreg import (
    GradientDescentRegressor,
    Lasso,
    LinearRegression,
    PolynomialRegression,
    Ridge,
)
from linreg.inference import distributions
from tests.helpers.datasets import make_design_matrix
from tests.helpers.oracles import compute_relative_error
from tests.helpers.strategies import regression_problems

# The attribute of statsmodels' results for each field of Summary.
STATSMODELS_ATTRIBUTES = {
    "coef": "params",
    "stderr": "bse",
    "t": "tvalues",
    "p": "pvalues",
    "r2": "rsquared",
    "adj_r2": "rsquared_adj",
    "f": "fvalue",
    "f_p": "f_pvalue",
    "aic": "aic",
    "bic": "bic",
}

problems = regression_problems(ill_conditioned=False)
statistic_values = st.floats(1e-3, 1e3)
residual_dfs = st.sampled_from([1, 2, 7, 39, 41, 1000, 10**7])


def assert_close(actual, expected, name=""):
    assert_allclose(actual, expected, rtol=1e-8, atol=0, err_msg=name)


def assert_close_in_norm(actual, expected):
    """Compare values that cross zero, where the reference has an absolute error."""
    assert compute_relative_error(actual, expected) < 1e-8


def fit_statsmodels(X, y, weights=None, *, fit_intercept=True):
    design = make_design_matrix(X, fit_intercept=fit_intercept)
    return sm.WLS(y, design, weights or 1.0).fit()


def make_independent_columns():
    """Return three standard normal vectors of length 30."""
    return np.random.default_rng(3).normal(size=(3, 30))


def make_correlated_problem():
    """Return (X, y), where the two columns of X are 0.01 apart."""
    a, b, y = make_independent_columns()
    return np.c_[a, a + 0.01 * b], y


@given(problem=problems, fit_intercept=st.booleans())
def test_summary_matches_statsmodels(problem, fit_intercept):
    X, y, weights = problem
    reference = fit_statsmodels(X, y, weights, fit_intercept=fit_intercept)

    summary = LinearRegression(fit_intercept).fit(X, y, weights).summary()

    for field, attribute in STATSMODELS_ATTRIBUTES.items():
        assert_close(getattr(summary, field), getattr(reference, attribute), field)
    assert_close(summary.residual_sd, reference.scale**0.5)


@given(problem=problems)
def test_vif_matches_inverse_correlation_diagonal(problem):
    X, y, _ = problem
    correlations = np.atleast_2d(np.corrcoef(X, rowvar=False))

    summary = LinearRegression().fit(X, y).summary()

    assert_close(summary.vif, np.diag(np.linalg.inv(correlations)))


@given(
    problem=problems,
    fit_intercept=st.booleans(),
    level=st.sampled_from([0.5, 0.95, 0.9999]),
)
def test_intervals_match_statsmodels(problem, fit_intercept, level):
    X, y, weights = problem
    reference = fit_statsmodels(X, y, weights, fit_intercept=fit_intercept)
    expected = reference.get_prediction(reference.model.exog, weights=weights or 1.0)
    model = LinearRegression(fit_intercept).fit(X, y, weights)

    prediction_intervals = model.predict_interval(X, level, weights)
    confidence_intervals = model.predict_interval(X, level, mean=True)

    assert_close(prediction_intervals, expected.conf_int(obs=True, alpha=1 - level))
    assert_close(confidence_intervals, expected.conf_int(alpha=1 - level))


@given(problem=problems, fit_intercept=st.booleans())
def test_influence_matches_statsmodels(problem, fit_intercept):
    X, y, weights = problem
    weighted = fit_statsmodels(X, y, weights, fit_intercept=fit_intercept).model
    # OLSInfluence takes no weights, so it receives the whitened problem.
    expected = OLSInfluence(sm.OLS(weighted.wendog, weighted.wexog).fit())
    model = LinearRegression(fit_intercept).fit(X, y, weights)

    influence = model.influence(X, y, weights)

    leverage, studentized, cooks_distance = influence
    assert_close(leverage, expected.hat_matrix_diag)
    assert_close_in_norm(studentized, expected.resid_studentized_internal)
    assert_close_in_norm(cooks_distance, expected.cooks_distance[0])
    if len(y) < 100:  # statsmodels refits once per row
        assert_close_in_norm(
            influence.studentized_external, expected.resid_studentized_external
        )


def test_polynomial_inference_is_shift_invariant():
    seconds = 60.0 * np.arange(40)
    timestamps = seconds + 1.8e9
    y = np.random.default_rng(1).normal(size=40)
    reference = sm.OLS(y, np.vander(seconds / 1000, 4)).fit()

    model = PolynomialRegression(3).fit(timestamps, y)

    expected_intervals = reference.get_prediction().conf_int(obs=True)
    assert_close(model.predict_interval(timestamps), expected_intervals)
    expected_leverage = OLSInfluence(reference).hat_matrix_diag
    assert_close(model.influence(timestamps, y).leverage, expected_leverage)
    assert_close(model.summary().t[-1], reference.tvalues[0])


@pytest.mark.parametrize("noise_scale", [1e-1, 1e-3, 1e-5])
def test_stderr_accuracy_with_small_residuals(noise_scale):
    rng = np.random.default_rng(2)
    X = rng.normal(size=(9000, 4))
    y = X @ [1, 2, 3, 4] + noise_scale * rng.normal(size=9000)

    summary = LinearRegression().fit(X, y).summary()

    assert_allclose(summary.stderr, fit_statsmodels(X, y).bse, rtol=1e-10)


@given(t=statistic_values, df=residual_dfs)
def test_t_p_value_matches_scipy(t, df):
    expected = 2 * stats.t.sf(t, df)

    p_value = distributions.compute_t_p_value(t, df)

    assert p_value == pytest.approx(expected, rel=1e-9, abs=1e-250)


@given(
    f=statistic_values,
    model_df=st.sampled_from([1, 2, 9, 300]),
    residual_df=residual_dfs,
)
def test_f_p_value_matches_scipy(f, model_df, residual_df):
    expected = stats.f.sf(f, model_df, residual_df)

    p_value = distributions.compute_f_p_value(f, model_df, residual_df)

    assert p_value == pytest.approx(expected, rel=1e-9, abs=1e-250)


def test_summary_reports_correlated_features():
    X, y = make_correlated_problem()

    summary = LinearRegression().fit(X, y).summary()

    assert "Strongly correlated" in str(summary)


def test_summary_reports_dropped_feature():
    a, b, y = make_independent_columns()
    reference = fit_statsmodels(np.c_[a, b], y)

    with pytest.warns(UserWarning):
        summary = LinearRegression().fit(np.c_[a, 2 * a, b], y).summary()

    assert "x1 was dropped" in str(summary)
    assert math.isnan(summary.p[2])
    assert_close(np.delete(summary.stderr, 2), reference.bse)


def test_summary_reports_zero_degrees_of_freedom():
    X, y = make_correlated_problem()

    summary = LinearRegression().fit(X[:3], y[:3]).summary()

    assert "too few rows" in str(summary)
    assert np.isnan(summary.p).all()


@pytest.mark.parametrize(
    "model",
    [
        Ridge(),
        Lasso(0.01),
        GradientDescentRegressor(alpha=1),
        GradientDescentRegressor(learning_rate=0.01, max_iter=5, tol=None),
    ],
    ids=["ridge", "lasso", "penalized_descent", "unconverged_descent"],
)
def test_penalized_or_unconverged_fit_has_no_inference(model):
    X, y = make_correlated_problem()

    summary = model.fit(X, y).summary()

    assert summary.p is None
    assert summary.stderr is None
    assert summary.f_p is None
    assert "No standard errors" in str(summary)
    assert_close(summary.r2, model.score(X, y))
    with pytest.raises(ValueError, match="no intervals"):
        model.predict_interval(X)


def test_converged_descent_p_values_match_statsmodels():
    X, y = make_correlated_problem()

    summary = GradientDescentRegressor().fit(X, y).summary()

    assert_allclose(summary.p, fit_statsmodels(X, y).pvalues, rtol=1e-6)


def test_inference_with_zero_residuals():
    model = LinearRegression().fit([1, 2, 3, 4], [3, 5, 7, 9])

    summary = model.summary()

    assert summary.p == [0, 0]
    assert summary.residual_sd == 0
    assert "inf" in str(summary)
    assert model.predict_interval([5]) == [(11, 11)]
    assert np.isnan(model.influence([1, 2], [3, 5]).cooks_distance).all()


def test_summary_with_constant_target():
    model = LinearRegression().fit([1, 2, 3, 4], [0.1] * 4)

    summary = model.summary()

    assert model.coef_ == [0]
    assert summary.r2 == 1
    assert "intercept" in str(summary)


@pytest.fixture
def weighted_model():
    return LinearRegression().fit([1, 2, 3, 4], [1, 3, 2, 5], [1, 2, 1, 2])


def test_influence_requires_training_weights(weighted_model):
    with pytest.raises(ValueError, match="same sample_weight"):
        weighted_model.influence([1, 2, 3, 4], [1, 3, 2, 5])


def test_predict_interval_rejects_percentage_level(weighted_model):
    with pytest.raises(ValueError, match="such as 0.95"):
        weighted_model.predict_interval([1], 95)
