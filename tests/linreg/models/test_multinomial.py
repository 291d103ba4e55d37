"""LogisticRegression for over two classes, against statsmodels and scikit-learn."""

import numpy as np
import pytest
import statsmodels.api as sm
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy import optimize
from sklearn import linear_model, metrics, model_selection

import linreg
from linreg import ConvergenceError, LogisticRegression
from tests.helpers.datasets import make_design_matrix
from tests.helpers.strategies import random_generators


def make_classes(rng, row_count, feature_count, class_count):
    """Return (X, y) from a random multinomial model. Each class has a row."""
    X = rng.normal(size=(row_count, feature_count))
    scores = X @ rng.normal(size=(feature_count, class_count)) / (1 + feature_count)
    y = np.argmax(scores + rng.gumbel(size=scores.shape), axis=1)
    y[:class_count] = range(class_count)
    return X, y


def is_separable(X, y):
    """Return whether some direction raises a margin and lowers none."""
    identity = np.eye(y.max() + 1)
    margins = np.array(
        [
            np.kron(identity[label] - other, row)
            for row, label in zip(make_design_matrix(X), y)
            for other in identity
        ]
    )
    zeros = np.zeros(len(margins))
    program = optimize.linprog(-margins.sum(axis=0), -margins, zeros, bounds=(-1, 1))
    return program.fun < -1e-6


@given(
    rng=random_generators,
    feature_count=st.integers(1, 3),
    class_count=st.integers(3, 5),
    fit_intercept=st.booleans(),
)
def test_summary_matches_statsmodels(rng, feature_count, class_count, fit_intercept):
    X, y = make_classes(rng, 300, feature_count, class_count)
    design = make_design_matrix(X, fit_intercept=fit_intercept)
    expected = sm.MNLogit(y, design).fit(disp=False, tol=1e-13)
    width = design.shape[1]
    indices = np.arange(class_count - 1) * width + width - 1  # of the last feature
    estimates = expected.params[-1]
    covariance = expected.cov_params()[np.ix_(indices, indices)]

    model = LogisticRegression(fit_intercept=fit_intercept).fit(X, y)
    summary = model.summary()

    assert_allclose(summary.coef, expected.params.T.ravel(), atol=1e-9)
    assert_allclose(summary.stderr, expected.bse.T.ravel(), rtol=1e-6)
    assert_allclose(summary.p, expected.pvalues.T.ravel(), atol=1e-6)
    assert_allclose(summary.log_likelihood, expected.llf, rtol=1e-10)
    assert summary.aic == pytest.approx(2 * len(summary.coef) - 2 * expected.llf)
    assert summary.names[-1] == f"{class_count - 1}: x{feature_count - 1}"
    expected_chi2 = estimates @ np.linalg.solve(covariance, estimates)
    assert_allclose(summary.term_tests[-1].statistic, expected_chi2, rtol=1e-6)
    assert_allclose(model.predict_proba(X), expected.predict(), atol=1e-10)
    assert_allclose(np.sum(model.coef_, axis=0), 0, atol=1e-14)


@given(
    rng=random_generators,
    alpha=st.sampled_from([1e-2, 1, 100]),
    is_ordered=st.booleans(),
    fit_intercept=st.booleans(),
)
def test_penalized_fit_matches_sklearn(rng, alpha, is_ordered, fit_intercept):
    X, y = make_classes(rng, 60, 3, 4)
    if is_ordered:  # and so separable
        y = X[:, 0].argsort().argsort() // 15
    labels = np.array(list("abcd"))[y]
    weights = rng.uniform(0.1, 2, 60)
    reference = linear_model.LogisticRegression(
        alpha=alpha, fit_intercept=fit_intercept, solver="newton-cholesky", tol=1e-13
    ).fit(X, labels, weights)

    model = LogisticRegression(alpha, fit_intercept).fit(X, labels, weights)

    assert_allclose(model.coef_, reference.coef_, atol=1e-6)
    assert_allclose(model.intercept_, reference.intercept_, atol=1e-6)
    scores = model.decision_function(X)
    assert_allclose(scores, reference.decision_function(X), atol=1e-6)
    assert list(model.predict(X)) == list(reference.predict(X))
    assert model.summary().stderr is None


@pytest.mark.filterwarnings("ignore:dropped as redundant")
@pytest.mark.parametrize("is_discrete", [False, True])
@given(rng=random_generators, row_count=st.sampled_from([8, 12, 20]))
def test_separation_agrees_with_linear_program(is_discrete, rng, row_count):
    X, y = make_classes(rng, row_count, 2, 3)
    if is_discrete:
        X = np.round(X)

    if is_separable(X, y):
        with pytest.raises(ConvergenceError, match="separable.*alpha"):
            LogisticRegression().fit(X, y)
    else:
        residuals = np.eye(3)[y] - LogisticRegression().fit(X, y).predict_proba(X)
        assert_allclose(residuals.T @ make_design_matrix(X), 0, atol=1e-9)


def test_separation_with_rounded_ties_raises():
    on_boundary = [[x, 0.1 * x + 0.3] for x in range(12)]
    X = [*on_boundary, [1, 5], [7, 3]]

    with pytest.raises(ConvergenceError, match="separable"):
        LogisticRegression().fit(X, list("abc" * 4 + "cc"))


@pytest.mark.parametrize("outlier", [1e3, 1e11, 1e16])
def test_extreme_value_is_not_separation(outlier):
    x = list(range(12))
    y = [0, 0, 1, 0, 2, 1, 0, 1, 2, 2, 1, 2]

    model = LogisticRegression().fit([*x, outlier], [*y, 2])

    assert_allclose(model.coef_, LogisticRegression().fit(x, y).coef_, rtol=1e-9)


def test_unresolvable_extreme_value_is_not_reported_as_separation():
    # Floats cannot resolve the difference of that row's scores.
    y = [0, 0, 1, 0, 2, 1, 0, 1, 2, 2, 1, 2, 2]

    with pytest.raises(ConvergenceError, match="has not converged"):
        LogisticRegression().fit([*range(12), 1e30], y)


@pytest.mark.parametrize(
    ("y", "message"),
    [
        (list(range(51)) * 3, "51 distinct values.*at most 50"),
        (list(range(100, 130)), "in only 30 rows"),
        ([0.5, 1.0, 2.0] * 9, "not all integers"),
    ],
)
def test_quantity_is_rejected_with_advice(y, message):
    with pytest.raises(ValueError, match=f"{message}.*LinearRegression"):
        LogisticRegression(alpha=1).fit(range(len(y)), y)


def test_coefficient_limit_is_checked_before_fit():
    with pytest.raises(ValueError, match="2002 coefficients"):
        LogisticRegression(alpha=1).fit(np.eye(3, 1001), list("abc"))


def test_refit_changes_number_of_classes():
    x = [1, 2, 3, 4, 5, 6]
    model = LogisticRegression().fit(x, list("abcabc"))

    model.fit(x, list("ababab"))

    assert np.shape(model.coef_) == (1,)
    assert model.predict([0, 9]) == ["a", "b"]


def test_overflowing_prediction_raises():
    model = LogisticRegression().fit(np.arange(6) / 1e9, list("abcabc"))

    with pytest.raises(ValueError, match="row 1 overflows"):
        model.predict([0, 1e305])


def test_sandwich_errors_are_rejected():
    X, y = make_classes(np.random.default_rng(0), 90, 2, 3)

    with pytest.raises(ValueError, match="need two classes"):
        LogisticRegression().fit(X, y).summary(X, y, cov_type="HC0")


def test_log_loss_matches_sklearn():
    X, y = make_classes(np.random.default_rng(0), 90, 2, 4)
    probabilities = LogisticRegression().fit(X, y).predict_proba(X)
    options = {"sample_weight": [1, 3], "labels": [0, 1, 2, 3]}

    loss = linreg.log_loss(y[:2], probabilities[:2], **options)

    assert loss == pytest.approx(metrics.log_loss(y[:2], probabilities[:2], **options))
    with pytest.raises(ValueError, match="has 4 values.*2 classes.*labels="):
        linreg.log_loss(y[:2], probabilities[:2])


@pytest.mark.parametrize("scoring", ["neg_log_loss", "roc_auc_ovr", "f1_macro"])
def test_sklearn_scorers_accept_model(scoring):
    X, y = make_classes(np.random.default_rng(0), 90, 2, 3)
    reference = linear_model.LogisticRegression(solver="newton-cholesky", tol=1e-12)
    options = {"scoring": scoring, "error_score": "raise"}

    scores = model_selection.cross_val_score(LogisticRegression(1), X, y, **options)

    assert_allclose(scores, model_selection.cross_val_score(reference, X, y, **options))
