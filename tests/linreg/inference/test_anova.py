"""The F test of nested models, against statsmodels."""

import math

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

import linreg
from linreg import LinearRegression, PolynomialRegression, StandardScaler
from linreg.data import Batch, CategoryColumn, NumberColumn, Schema
from linreg.inference.anova import anova
from tests.helpers.datasets import FEATURES, LABELS, TARGETS, make_design_matrix
from tests.helpers.strategies import random_generators, regression_problems

pytestmark = pytest.mark.filterwarnings("ignore:dropped as redundant")


def fit_columns(indices, y=TARGETS, weights=None, *, fit_intercept=True):
    return LinearRegression(fit_intercept).fit(FEATURES[:, indices], y, weights)


def assert_matches_statsmodels(result, reduced_design, full_design, y, weights=None):
    reduced = sm.WLS(y, reduced_design, weights or 1.0).fit()
    full = sm.WLS(y, full_design, weights or 1.0).fit()
    assert_allclose([result.f, result.p, result.df], full.compare_f_test(reduced), 1e-8)
    assert_allclose([result.reduced_rss, result.rss], [reduced.ssr, full.ssr], 1e-8)
    assert result.df_resid == full.df_resid


@given(regression_problems(ill_conditioned=False), random_generators, st.booleans())
def test_anova_matches_statsmodels(problem, rng, fit_intercept):
    reduced_X, y, weights = problem
    full_X = np.c_[rng.uniform(size=len(y)), np.array(reduced_X)[:, ::-1]]
    reduced = LinearRegression(fit_intercept).fit(reduced_X, y, weights)
    redundant_X = np.c_[full_X, 2 * full_X[:, 0]]
    full = LinearRegression(fit_intercept).fit(redundant_X, y, weights)

    result = anova(reduced, full.summary())

    designs = [
        make_design_matrix(X, fit_intercept=fit_intercept) for X in (reduced_X, full_X)
    ]
    assert_matches_statsmodels(result, *designs, y, weights)


@pytest.mark.parametrize("scale", [1, 1e-200, 1e200])
def test_anova_accepts_pipelines_at_any_scale(scale):
    expected = anova(fit_columns([0]), fit_columns([0, 1, 2]))
    full = linreg.make_pipeline(StandardScaler(), LinearRegression())

    full.fit(FEATURES[:, :3], TARGETS * scale)

    assert_allclose(anova(fit_columns([0], TARGETS * scale), full).f, expected.f, 1e-12)


def test_anova_accepts_polynomials():
    x = FEATURES[:, 0]
    full = linreg.make_pipeline(StandardScaler(), PolynomialRegression(4))

    result = anova(PolynomialRegression(2).fit(x, TARGETS), full.fit(x, TARGETS))

    assert_matches_statsmodels(result, np.vander(x, 3), np.vander(x, 5), TARGETS)


def test_anova_accepts_category_with_other_baseline():
    levels = ["abc"[i % 3] for i in range(len(TARGETS))]
    summaries = []
    for columns, values in (
        ([CategoryColumn("g", "abc")], [levels]),
        ([CategoryColumn("g", "cba"), NumberColumn("x")], [levels, FEATURES[:, 0]]),
    ):
        schema = Schema.from_columns(columns, "y")
        batch = Batch.from_columns([*schema.encode(values), TARGETS.tolist()])
        summaries.append(LinearRegression().fit_batches([batch], schema).summary())

    assert_allclose(anova(*summaries).p, summaries[1].p[-1], 1e-10)


FRAME = pd.DataFrame(
    {
        "y": TARGETS,
        "x": FEATURES[:, 0],
        "u": FEATURES[:, 1],
        "v": FEATURES[:, 2],
        "k": np.arange(len(TARGETS)) % 3,
        "g": ["pqrs"[i % 4] for i in range(len(TARGETS))],
        "h": ["ab"[i % 5 < 2] for i in range(len(TARGETS))],
    }
)


@pytest.mark.parametrize(
    ("reduced", "full"),
    [
        ("k", "C(k)"),
        ("k:x", "C(k):x"),
        ("k", "k:g"),
        ("g - 1", "g + x"),
        ("g + x", "g + g:x"),
        ("g", "g:h"),
        ("x:h", "h*x"),
        ("x:h", "x:g + x:h"),
    ],
)
def test_anova_accepts_recoded_terms(reduced, full):
    formulas = [f"y ~ {terms}" for terms in (reduced, full)]

    result = anova(*[linreg.fit_formula(formula, FRAME) for formula in formulas])

    fits = [smf.ols(formula, FRAME).fit() for formula in formulas]
    assert_allclose([result.f, result.p, result.df], fits[1].compare_f_test(fits[0]))


@pytest.mark.parametrize(
    ("reduced", "full"),
    [
        ("C(k)", "k + x + u + v"),
        ("C(k):x", "k:x + x + u + v"),
        ("C(k):h", "k:h + g + x + u + v"),
        ("k", "C(k):x + u + v"),
        ("x", "x:u + u + v"),
    ],
)
def test_anova_rejects_homonymous_term(reduced, full):
    models = [linreg.fit_formula(f"y ~ {terms}", FRAME) for terms in (reduced, full)]

    with pytest.raises(ValueError, match="not nested: full has no feature"):
        anova(*models)


def test_anova_rejects_category_whose_levels_full_merges():
    reduced = linreg.fit_formula("y ~ g", FRAME)
    full = linreg.fit_formula("y ~ g + x + u + v", FRAME.replace({"g": {"s": "p"}}))

    with pytest.raises(ValueError, match="not nested: .* 'g=s' in reduced"):
        anova(reduced, full)


def test_assume_nested_tests_linear_restriction():
    total = FEATURES[:, 0] + FEATURES[:, 1]
    reduced = LinearRegression().fit(total, TARGETS)

    result = anova(reduced, fit_columns([0, 1]), assume_nested=True)

    designs = map(make_design_matrix, (total, FEATURES[:, :2]))
    assert_matches_statsmodels(result, *designs, TARGETS)
    with pytest.raises(ValueError, match="reduced has the smaller residual sum"):
        anova(reduced, fit_columns([2, 3]), assume_nested=True)


def test_exact_fits_give_infinite_or_undefined_f():
    x = [0, 1, 2, 3, 4]
    fits = [PolynomialRegression(k).fit(x, [t * t for t in x]) for k in (1, 2, 3)]

    assert (anova(*fits[:2]).f, anova(*fits[:2]).p) == (math.inf, 0)
    assert math.isnan(anova(*fits[1:]).p)


@pytest.mark.parametrize(
    ("reduced", "message"),
    [
        (fit_columns([0, 1, 2, 3]), "it has 5 and full has 4; swap the arguments"),
        (fit_columns([2, 1, 0]), "it has 4 and full has 4$"),
        (fit_columns([0, 3]), "not nested: .* 'x1' in reduced"),
        (fit_columns([0], TARGETS[::-1]), "not nested: .* 'x0' in reduced"),
        (fit_columns([0], TARGETS + 1e-6), "different targets"),
        (fit_columns([0], weights=[2] * 83), "different sample weights"),
        (fit_columns([0], weights=[0] + [1] * 82), "reduced has 82, and full has 83"),
        (
            linreg.Ridge().fit(FEATURES[:, 0], TARGETS),
            "reduced: the model is penalized",
        ),
        (linreg.LogisticRegression().fit(FEATURES, LABELS), "must be a least-squares"),
        ([1, 2], "reduced must be a least-squares model"),
        (LinearRegression(), "not fitted"),
        (fit_columns([0]).summary(FEATURES[:, 0], TARGETS, None, "HC3"), "has HC3"),
    ],
)
def test_anova_rejects_invalid_pair(reduced, message):
    with pytest.raises(ValueError, match=message):
        anova(reduced, fit_columns([0, 1, 2]))


def test_anova_rejects_intercept_absent_from_full_model():
    with pytest.raises(ValueError, match="reduced has an intercept"):
        anova(fit_columns([0]), fit_columns([0, 1, 2], fit_intercept=False))
