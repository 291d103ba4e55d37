"""Confidence intervals, term tests, ratios and robust errors, against statsmodels."""

import math
import pickle
from fractions import Fraction

import numpy as np
import pytest
import statsmodels.api as sm
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy import stats

import linreg
from linreg import LinearRegression, PolynomialRegression
from linreg.data import Batch, CategoryColumn, NumberColumn, Schema
from linreg.inference.distributions import compute_chi2_p_value
from linreg.inference.sandwich import COV_TYPES, SandwichCovariance
from linreg.moments.exact import compute_exact_moments
from purematrix import Matrix
from tests.helpers.datasets import FEATURES, LABELS, TARGETS, make_design_matrix
from tests.helpers.strategies import random_generators, regression_problems

pytestmark = pytest.mark.filterwarnings("ignore:dropped as redundant")

problems = regression_problems(ill_conditioned=False)
cov_types = st.sampled_from(COV_TYPES)
CATEGORY_SCHEMA = Schema.from_columns(
    [CategoryColumn("g", "abcd"), NumberColumn("x"), CategoryColumn("h", "abc")], "y"
)


def assert_close(actual, expected, name=""):
    assert_allclose(actual, expected, rtol=1e-8, atol=0, err_msg=name)


def assert_intervals_close(actual, expected):
    """Compare relative to each interval's larger bound, since the other can be 0."""
    magnitudes = np.abs(expected).max(axis=1, keepdims=True)
    assert_allclose(actual / magnitudes, expected / magnitudes, rtol=0, atol=1e-8)


def fit_statsmodels(X, y, weights=None, *, fit_intercept=True, cov_type="nonrobust"):
    design = make_design_matrix(X, fit_intercept=fit_intercept)
    return sm.WLS(y, design, weights or 1.0).fit(cov_type=cov_type)


def make_category_problem(rng, row_count=48):
    """Return (X, y, weights) for CATEGORY_SCHEMA."""
    g = ["abcd"[i % 4] for i in range(row_count)]
    h = ["abc"[i // 4 % 3] for i in range(row_count)]
    x = rng.normal(size=row_count).tolist()
    X = np.array(CATEGORY_SCHEMA.encode([g, x, h])).T
    y = X @ rng.normal(size=6) + rng.normal(size=row_count) * (1 + X[:, 0])
    return X.tolist(), y.tolist(), rng.uniform(0.5, 2, row_count).tolist()


def fit_category_model(model, X, y, weights=None):
    batch = Batch.from_columns([*zip(*X), y], weights)
    return model.fit_batches([batch], CATEGORY_SCHEMA)


@given(problems, st.booleans(), st.sampled_from([0.5, 0.95, 0.999]))
def test_intervals_and_rss_match_statsmodels(problem, fit_intercept, level):
    expected = fit_statsmodels(*problem, fit_intercept=fit_intercept)

    summary = LinearRegression(fit_intercept).fit(*problem).summary()

    assert_intervals_close(summary.conf_int(level), expected.conf_int(1 - level))
    assert_close(summary.rss, expected.ssr)
    assert summary.df_resid == expected.df_resid


@given(problems, st.booleans(), cov_types, st.booleans())
def test_robust_summary_matches_statsmodels(
    problem, fit_intercept, cov_type, has_duplicate
):
    X, y, weights = problem
    expected = fit_statsmodels(*problem, fit_intercept=fit_intercept, cov_type=cov_type)
    kept = list(range(len(expected.params)))
    if has_duplicate:
        X = [[row[0], *row] for row in X]
        kept = [j + (j > fit_intercept) for j in kept]
    model = LinearRegression(fit_intercept).fit(X, y, weights)

    summary = model.summary(iter(X), iter(y), weights, cov_type=cov_type)

    assert summary.cov_type == cov_type
    assert_close(np.array(summary.stderr)[kept], expected.bse)
    assert_close(np.array(summary.z)[kept], expected.tvalues)
    assert_allclose(np.array(summary.p)[kept], expected.pvalues, 1e-8, 1e-300)
    assert_intervals_close(np.array(summary.conf_int())[kept], expected.conf_int())
    assert_close([summary.f, summary.f_p], [expected.fvalue, expected.f_pvalue])
    assert sum(map(math.isnan, summary.stderr)) == has_duplicate


@given(random_generators, st.booleans(), st.sampled_from([None, *COV_TYPES]))
def test_term_tests_match_statsmodels(rng, fit_intercept, cov_type):
    problem = make_category_problem(rng)
    reference = fit_statsmodels(
        *problem, fit_intercept=fit_intercept, cov_type=cov_type or "nonrobust"
    )
    model = fit_category_model(LinearRegression(fit_intercept), *problem)

    summary = model.summary(*problem, cov_type) if cov_type else model.summary()

    assert [(test.name, test.df) for test in summary.term_tests] == [("g", 3), ("h", 2)]
    restrictions = np.eye(len(reference.params))[-6:]
    for test, indices in zip(summary.term_tests, ([0, 1, 2], [4, 5])):
        expected = reference.wald_test(restrictions[indices], scalar=True)
        assert test.distribution == expected.distribution
        assert_close([test.statistic, test.p], [expected.statistic, expected.pvalue])


def test_term_test_excludes_dropped_columns():
    X, y, _ = make_category_problem(np.random.default_rng(0))
    X = np.array(X)
    X[:, 4] = X[:, 0]
    expected = fit_statsmodels(np.delete(X, 4, axis=1), y).f_test(np.eye(6)[-1:])

    test = fit_category_model(LinearRegression(), X.tolist(), y).summary().term_tests[1]

    assert test.df == 1
    assert_close([test.statistic, test.p], [expected.fvalue, expected.pvalue])


@pytest.mark.parametrize(
    "constant_columns", [np.full((60, 1), 2), np.eye(3)[[0, 1, 2] * 20]]
)
def test_robust_f_is_invariant_to_constant_coding(constant_columns):
    X = np.c_[FEATURES[:60, :2], constant_columns]
    y = TARGETS[:60]
    expected = fit_statsmodels(X[:, :-1], y, cov_type="HC3")

    summary = LinearRegression(False).fit(X, y).summary(X, y, cov_type="HC3")

    assert_close([summary.f, summary.f_p], [expected.fvalue, expected.f_pvalue])


def compute_exact_hc3_errors(design, y):
    Z = Matrix(design).exact()
    projection = (Z.T @ Z).inverse() @ Z.T
    hat = Z @ projection
    fitted = hat @ list(map(Fraction, y))
    scores = [(Fraction(y[i]) - fitted[i]) / (1 - hat[i, i]) for i in range(len(y))]
    return [
        math.sqrt(sum((a * u) ** 2 for a, u in zip(row, scores)))
        for row in projection.tolist()
    ]


@pytest.mark.parametrize("degree", [1, 2, 5])
@pytest.mark.parametrize("start", [2000, 1_800_000_000_000])
def test_robust_errors_are_accurate_for_large_offsets(degree, start):
    x = [start + i * i for i in range(20)]
    y = (1e9 + TARGETS[:20]).tolist()
    expected = compute_exact_hc3_errors(
        [[t**k for k in range(degree + 1)] for t in x], y
    )
    model = PolynomialRegression(degree) if degree > 1 else LinearRegression()

    summary = model.fit(x, y).summary(x, y, cov_type="HC3")

    assert_allclose(summary.stderr, expected, rtol=1e-12)


@given(regression_problems())
def test_training_rows_are_accepted_in_any_order_and_units(problem):
    X, y, weights = problem
    model = LinearRegression().partial_fit(X[:2], y[:2], weights and weights[:2])
    model.partial_fit(X[2:], y[2:], weights and weights[2:])

    summary = model.summary(X[::-1], y[::-1], weights and weights[::-1], "HC1")

    assert_close(summary.stderr, model.summary(X, y, weights, "HC1").stderr)


def test_robust_errors_skip_zero_weights():
    weights = [0] * 20 + [1] * (len(TARGETS) - 20)
    model = LinearRegression().fit(FEATURES, TARGETS, weights)

    summary = model.summary(FEATURES, TARGETS, weights, "HC1")

    expected = fit_statsmodels(FEATURES[20:], TARGETS[20:], cov_type="HC1")
    assert_close(summary.stderr, expected.bse)


def test_unit_leverage_row_affects_one_coefficient():
    X = np.c_[FEATURES, np.eye(len(TARGETS))[0]]
    expected = fit_statsmodels(FEATURES[1:], TARGETS[1:], cov_type="HC3")

    summary = LinearRegression().fit(X, TARGETS).summary(X, TARGETS, cov_type="HC3")

    assert_close(summary.stderr[:-1], expected.bse)
    assert math.isnan(summary.stderr[-1])
    assert math.isnan(summary.f)
    assert "leverage 1" in str(summary)


def test_singular_robust_covariance_has_no_f():
    X = np.c_[FEATURES, np.eye(len(TARGETS))[:, :2]]

    summary = LinearRegression().fit(X, TARGETS).summary(X, TARGETS, cov_type="HC0")

    assert_close(summary.stderr, fit_statsmodels(X, TARGETS, cov_type="HC0").bse)
    assert math.isnan(summary.f)


def test_exact_fit_has_zero_robust_errors():
    x = [1, 2, 3, 4]
    y = [3, 5, 7, 9]

    summary = LinearRegression().fit(x, y).summary(x, y, cov_type="HC3")

    assert summary.conf_int() == [(1, 1), (2, 2)]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((FEATURES, TARGETS, None, "hc3"), "cov_type must be one of HC0, .* 'hc3'"),
        ((FEATURES, TARGETS), "cov_type must be one of HC0, .* None"),
        ((None, None, None, "HC3"), "need the training data: call"),
        ((FEATURES[1:], TARGETS[1:], None, "HC3"), "83 training rows, but X has 82"),
        ((FEATURES, TARGETS[::-1], None, "HC3"), "but y differs"),
        (
            (FEATURES + [0, 1e-5, 0, 0], TARGETS, None, "HC3"),
            "column 'x1' of X differs",
        ),
        ((FEATURES, TARGETS, [2] * 83, "HC3"), "sample_weight differs"),
        ((FEATURES, TARGETS, [0] * 83, "HC3"), "X has 0 rows of positive weight"),
    ],
)
def test_robust_summary_rejects_invalid_arguments(arguments, message):
    model = LinearRegression().fit(FEATURES, TARGETS)

    with pytest.raises(ValueError, match=message):
        model.summary(*arguments)

    assert model.summary().cov_type is None


def test_penalized_model_has_no_intervals():
    model = linreg.Ridge().fit(FEATURES, TARGETS)

    with pytest.raises(ValueError, match="no confidence intervals: .* penalized"):
        model.summary().conf_int()
    with pytest.raises(ValueError, match="no robust standard errors: .* penalized"):
        model.summary(FEATURES, TARGETS, cov_type="HC0")


@pytest.mark.parametrize("level", [0, 1, 95, "0.95", math.nan])
def test_conf_int_rejects_invalid_level(level):
    with pytest.raises(linreg.ParameterError, match="level"):
        LinearRegression().fit(FEATURES, TARGETS).summary().conf_int(level)


def test_odds_ratios_match_statsmodels():
    expected = sm.Logit(LABELS == "low", make_design_matrix(FEATURES)).fit(disp=False)
    summary = linreg.LogisticRegression().fit(FEATURES, LABELS).summary()

    summary.set_odds_ratios()

    assert_close(summary.odds_ratios, np.exp(expected.params))
    assert_close(summary.ratio_conf_int(0.9), np.exp(expected.conf_int(0.1)))
    assert summary.format_ratios()[0] == ["", "odds ratio", "2.5%", "97.5%"]


def test_sandwich_matches_statsmodels_for_logistic_scores():
    y = (LABELS == "low").astype(float)
    expected = sm.Logit(y, make_design_matrix(FEATURES)).fit(cov_type="HC0", disp=False)
    model = linreg.LogisticRegression().fit(FEATURES, LABELS)
    means = expected.predict()
    weights = (means * (1 - means)).tolist()
    batch = Batch.from_columns([*FEATURES.T.tolist(), y.tolist()], weights)
    summary = model.summary()

    sandwich = SandwichCovariance(
        compute_exact_moments(batch), model._get_result(), "HC0"
    )
    sandwich.add_rows(FEATURES.tolist(), weights, (y - means).tolist())
    summary.set_robust_tests(sandwich)

    assert_close(summary.stderr, expected.bse)


@given(st.floats(0, 1400), st.sampled_from([1, 2, 3, 10, 51, 1999]))
def test_chi2_p_value_matches_scipy(chi2, df):
    assert_allclose(
        compute_chi2_p_value(chi2, df), stats.chi2.sf(chi2, df), 1e-10, 1e-300
    )


def test_printed_summary_has_intervals_and_terms_within_80_columns():
    problem = make_category_problem(np.random.default_rng(0))
    model = fit_category_model(LinearRegression(), *problem)

    for summary in (model.summary(), model.summary(*problem, "HC3")):
        lines = str(pickle.loads(pickle.dumps(summary))).splitlines()

        assert lines[0].split()[-3:] == ["2.5%", "97.5%", "VIF"]
        assert lines[9].split() == ["term", "df", "chi²" if summary.z else "F", "p"]
        assert max(map(len, lines)) <= 80


def test_printed_bounds_of_narrow_interval_differ():
    summary = LinearRegression().fit(FEATURES, TARGETS + 123_456).summary()

    low, high = map(float, summary.format_coefficients()[1][5:7])

    assert [low, high] == pytest.approx(summary.conf_int()[0], abs=0.01)
