"""PoissonRegressor, against statsmodels and scikit-learn; sandwich errors of GLMs."""

import numpy as np
import pytest
import statsmodels.api as sm
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy import stats
from sklearn import linear_model, model_selection

import linreg
from linreg import ConvergenceError, LogisticRegression, PoissonRegressor
from tests.helpers.datasets import make_design_matrix
from tests.helpers.strategies import random_generators


def make_counts(rng, row_count, feature_count, log_mean=1):
    X = rng.normal(size=(row_count, feature_count))
    slopes = rng.normal(size=feature_count) / (2 * feature_count)
    return X, rng.poisson(np.exp(X @ slopes + log_mean))


@given(
    rng=random_generators,
    row_count=st.sampled_from([60, 600]),
    feature_count=st.integers(1, 4),
    log_mean=st.sampled_from([-1, 1, 10]),
    fit_intercept=st.booleans(),
)
def test_fit_matches_statsmodels(
    rng, row_count, feature_count, log_mean, fit_intercept
):
    X, y = make_counts(rng, row_count, feature_count, log_mean * fit_intercept)
    weights = rng.uniform(0.5, 2, row_count)
    design = make_design_matrix(X, fit_intercept=fit_intercept)
    glm = sm.GLM(y, design, sm.families.Poisson(), var_weights=weights)
    expected = glm.fit(tol=1e-12, tol_criterion="params")
    null_terms = stats.poisson.logpmf(y, np.average(y, weights=weights))

    model = PoissonRegressor(fit_intercept=fit_intercept).fit(X, y, weights)
    summary = model.summary()

    assert_allclose(summary.coef, expected.params, atol=1e-9)
    assert_allclose(summary.stderr, expected.bse, rtol=1e-6)
    assert_allclose(summary.p, expected.pvalues, atol=1e-6)
    assert_allclose(summary.ratio_conf_int(), np.exp(expected.conf_int()), rtol=1e-6)
    assert_allclose(model.predict(X), expected.predict(), rtol=1e-8)
    for actual, value in [
        (summary.deviance, expected.deviance),
        (summary.null_deviance, expected.null_deviance),
        (summary.dispersion, expected.pearson_chi2 / expected.df_resid),
        (summary.aic, expected.aic),
        (summary.bic, expected.bic_llf),
        (1 - summary.pseudo_r2, expected.llf / (weights @ null_terms)),
    ]:
        assert_allclose(actual, value, rtol=1e-8)


@given(rng=random_generators, alpha=st.sampled_from([1e-3, 1, 100]))
def test_penalized_fit_and_score_match_sklearn(rng, alpha):
    X, y = make_counts(rng, 60, 3)
    weights = rng.integers(0, 4, 60)
    reference = linear_model.PoissonRegressor(
        alpha=alpha, solver="newton-cholesky", tol=1e-13
    ).fit(X, y, weights)

    model = PoissonRegressor(alpha).fit(X, y, weights)

    assert_allclose(model.coef_, reference.coef_, atol=1e-8)
    assert_allclose(model.intercept_, reference.intercept_, atol=1e-8)
    expected_score = reference.score(X, y, weights)
    assert_allclose(model.score(X, y, weights), expected_score, atol=1e-8)
    assert model.summary().alpha == alpha
    assert model.summary().stderr is None


def test_deviance_scorer_matches_sklearn():
    X, y = make_counts(np.random.default_rng(0), 60, 3)
    options = {"cv": 3, "scoring": "neg_mean_poisson_deviance"}

    scores = linreg.cross_val_score(PoissonRegressor(), X, y, **options)

    expected = model_selection.cross_val_score(PoissonRegressor(), X, y, **options)
    assert_allclose(scores, expected, rtol=1e-10)


@given(
    rng=random_generators,
    row_count=st.sampled_from([30, 400]),
    kind=st.sampled_from(["level", "baseline", "half_line"]),
)
def test_zero_counts_without_maximum_require_penalty(rng, row_count, kind):
    X, y = make_counts(rng, row_count, 3)
    is_zero = np.arange(row_count) < 4
    y[is_zero] = 0
    columns = {"level": is_zero, "baseline": ~is_zero}
    X[:, 0] = columns.get(kind, is_zero * rng.uniform(0.1, 3, row_count))
    X = (X + rng.choice([0, 1000], 3)) * 2.0 ** rng.integers(-20, 20, 3)

    with pytest.raises(ConvergenceError, match="counts are all 0.*alpha"):
        PoissonRegressor().fit(X, y)

    assert PoissonRegressor(alpha=1).fit(X, y).score(X, y) > -1e-12


@pytest.mark.parametrize("outlier", [-1e3, -1e11, -1e30])
def test_zero_count_at_extreme_value_has_no_effect(outlier):
    x = [1, 2, 3, 4, 5]
    y = [1, 0, 3, 7, 12]

    model = PoissonRegressor().fit([*x, outlier], [*y, 0])

    assert_allclose(model.coef_, PoissonRegressor().fit(x, y).coef_, rtol=1e-10)


@pytest.mark.parametrize("unit", [1e-100, 1e-9, 1e12, 1e100])
def test_unit_of_y_changes_only_intercept(unit):
    X, y = make_counts(np.random.default_rng(0), 60, 3)
    expected = PoissonRegressor().fit(X, y)

    model = PoissonRegressor().fit(X, y * unit)

    assert_allclose(model.coef_, expected.coef_, rtol=1e-9)
    assert_allclose(model.intercept_, expected.intercept_ + np.log(unit), rtol=1e-12)


@pytest.mark.parametrize(
    ("y", "message"), [([1, -2, 3], "row 1 is -2"), ([0, 0, 0], "every y is 0")]
)
def test_fit_rejects_invalid_counts(y, message):
    with pytest.raises(ValueError, match=message):
        PoissonRegressor().fit([1, 2, 3], y)


def test_overflowing_prediction_raises():
    model = PoissonRegressor().fit([0, 1, 2], [1, 2, 4])

    with pytest.raises(ValueError, match="row 1 overflows"):
        model.predict([0, 2000])


def test_summary_notes_overdispersion_unless_robust():
    X, y = make_counts(np.random.default_rng(0), 60, 1)
    model = PoissonRegressor().fit(X, 5 * y)

    assert "too small" in str(model.summary())
    assert "too small" not in str(model.summary(X, 5 * y, cov_type="HC3"))
    assert "too small" not in str(PoissonRegressor().fit(X, y).summary())


def test_frequency_table_dispersion_matches_expanded_rows():
    rng = np.random.default_rng(0)
    x = rng.integers(0, 3, 500)
    observations = np.c_[x, rng.poisson(1 + x)]
    table, frequencies = np.unique(observations, axis=0, return_counts=True)
    expected = PoissonRegressor().fit(*observations.T).summary()

    model = PoissonRegressor().fit(*table.T, frequencies)

    summary = linreg.loads(linreg.dumps(model)).summary()
    assert_allclose(summary.dispersion, expected.dispersion, rtol=1e-10)
    assert "too small" not in str(summary)


def test_rates_have_dispersion_of_model_with_offset():
    rng = np.random.default_rng(0)
    x = rng.normal(size=60)
    exposures = rng.integers(1, 50, 60)
    counts = rng.poisson(exposures * np.exp(x / 2))
    glm = sm.GLM(counts, sm.add_constant(x), sm.families.Poisson(), exposure=exposures)
    expected = glm.fit(tol=1e-12)

    summary = PoissonRegressor().fit(x, counts / exposures, exposures).summary()

    assert_allclose(summary.dispersion, expected.pearson_chi2 / expected.df_resid, 1e-8)


@given(
    rng=random_generators,
    is_poisson=st.booleans(),
    cov_type=st.sampled_from(["HC0", "HC1", "HC2", "HC3"]),
)
def test_sandwich_errors_match_statsmodels(rng, is_poisson, cov_type):
    X, y = make_counts(rng, 300, 3)
    weights = rng.uniform(0.5, 2, 300)
    model = PoissonRegressor()
    family = sm.families.Poisson()
    if not is_poisson:
        y = y > 2
        model = LogisticRegression()
        family = sm.families.Binomial()
    design = make_design_matrix(X)
    glm = sm.GLM(y * 1.0, design, family, var_weights=weights)
    expected = glm.fit(tol=1e-12, tol_criterion="params", cov_type="HC0")
    if cov_type != "HC0":  # which statsmodels corrects only in least squares
        variances = family.variance(expected.mu)
        working_targets = design @ expected.params + (y - expected.mu) / variances
        expected = sm.WLS(working_targets, design, weights * variances).fit(
            cov_type=cov_type
        )

    summary = model.fit(X, y, weights).summary(X, y, weights, cov_type)

    assert_allclose(summary.stderr, expected.bse, rtol=1e-6)
    assert_allclose(summary.conf_int(), expected.conf_int(), atol=1e-6)


@pytest.mark.parametrize("model", [PoissonRegressor(), LogisticRegression()], ids=repr)
def test_sandwich_errors_require_training_data(model):
    X, counts = make_counts(np.random.default_rng(0), 60, 2)
    y = (counts > 2).astype(int)
    model.fit(X, y)

    for arguments, message in [
        ((None, None, None, "HC0"), "need the training data"),
        ((X, y), "cov_type"),
        ((X[1:], y[1:], None, "HC0"), "60 training rows"),
        ((X, 1 - y, None, "HC0"), "differs"),
        ((X * 1e6, y, None, "HC0"), "differs"),
        ((X, y, [2] * 60, "HC0"), "differs"),
    ]:
        with pytest.raises(ValueError, match=message):
            model.summary(*arguments)
    with pytest.raises(ValueError, match="penalized"):
        type(model)(alpha=1).fit(X, y).summary(X, y, cov_type="HC0")


def test_weights_near_float_limit_raise():
    with pytest.raises(ValueError, match="sample_weight is too near the float limit"):
        PoissonRegressor().fit(range(30), [i % 4 for i in range(30)], [1e307] * 30)
