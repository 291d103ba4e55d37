"""LogisticRegression, against statsmodels and scikit-learn."""

import numpy as np
import pytest
import statsmodels.api as sm
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy import stats
from sklearn import linear_model

from linreg import ConvergenceError, LogisticRegression
from tests.helpers.datasets import make_design_matrix
from tests.helpers.strategies import random_generators


def make_classification(rng, row_count, feature_count):
    """Return (X, y), with y in {0, 1} drawn from a random logistic model."""
    X = rng.normal(size=(row_count, feature_count))
    thresholds = rng.random(row_count)
    log_odds = X @ rng.normal(size=feature_count) / feature_count**0.5
    probabilities = 1 / (1 + np.exp(-log_odds))
    return X, (thresholds < probabilities).astype(int)


def make_separable_classification(rng, row_count, separation):
    """Return (X, y) with complete or quasi-complete separation."""
    X, y = make_classification(rng, row_count, 3)
    if separation == "complete":
        y = X @ [1, 2, 3] > 0.1
    elif separation == "ties":  # the classes overlap only where column 0 is 0
        X[:, 0] = np.round(X[:, 0])
        y = np.where(X[:, 0] == 0, y, X[:, 0] > 0)
    else:  # column 0 is an indicator, and one of its levels has a single class
        is_single_class = np.arange(row_count) < 4
        y[is_single_class] = 1
        X[:, 0] = is_single_class if separation == "level" else ~is_single_class
    offsets = rng.choice([0, 1000], 3)
    scales = 2.0 ** rng.integers(-20, 20, 3)
    return (X + offsets) * scales, y


def compute_log_p_values(p_values):
    """Return log(p), with a floor for values that underflowed to 0."""
    return np.log(np.add(p_values, 1e-300))


@given(
    rng=random_generators,
    feature_count=st.integers(1, 5),
    row_count=st.sampled_from([100, 5000]),
    fit_intercept=st.booleans(),
)
def test_fit_matches_statsmodels_at_any_scale(
    rng, feature_count, row_count, fit_intercept
):
    X, y = make_classification(rng, row_count, feature_count)
    design = make_design_matrix(X, fit_intercept=fit_intercept)
    reference = sm.Logit(y, design).fit(disp=0, tol=1e-13)
    scales = 10.0 ** rng.integers(-8, 9, feature_count)
    offsets = rng.choice([0, 1e4], feature_count) if fit_intercept else 0
    transformed = (X + offsets) * scales

    model = LogisticRegression(fit_intercept=fit_intercept).fit(transformed, y)
    summary = model.summary()
    probabilities = np.array(model.predict_proba(transformed))

    slopes = slice(-feature_count, None)
    assert_allclose(model.coef_ * scales, reference.params[slopes], rtol=1e-6)
    assert_allclose(summary.stderr[slopes] * scales, reference.bse[slopes], rtol=1e-6)
    assert_allclose(
        compute_log_p_values(summary.p[slopes]),
        compute_log_p_values(reference.pvalues[slopes]),
        rtol=1e-6,
        atol=1e-6,
    )
    assert_allclose(summary.aic, reference.aic, rtol=1e-8)
    assert_allclose(summary.bic, reference.bic, rtol=1e-8)
    assert_allclose(probabilities[:, 1], reference.predict(), rtol=1e-8)
    if fit_intercept:
        # statsmodels' llnull is only approximate, so use the closed form.
        null_log_likelihood = stats.bernoulli.logpmf(y, y.mean()).sum()
        expected_ratio = reference.llf / null_log_likelihood
        assert_allclose(1 - summary.pseudo_r2, expected_ratio, rtol=1e-8)


@given(
    rng=random_generators,
    alpha=st.sampled_from([1e-3, 1, 100]),
    separable=st.booleans(),
)
def test_penalized_fit_matches_sklearn(rng, alpha, separable):
    X, y = make_classification(rng, 60, 3)
    if separable:
        y = X[:, 0] > 0
    weights = rng.uniform(0, 2, 60)
    reference = linear_model.LogisticRegression(
        alpha=alpha, solver="newton-cholesky", tol=1e-13
    ).fit(X, y, weights)

    model = LogisticRegression(alpha).fit(X, y, weights)

    assert_allclose(model.coef_, reference.coef_[0], rtol=1e-6)
    assert_allclose(model.intercept_, reference.intercept_[0], rtol=1e-6)
    assert model.classes_ == reference.classes_.tolist()
    assert model.summary().p is None


@given(
    rng=random_generators,
    row_count=st.sampled_from([30, 400]),
    separation=st.sampled_from(["complete", "ties", "level", "baseline"]),
)
def test_separable_classes_require_penalty(rng, row_count, separation):
    X, y = make_separable_classification(rng, row_count, separation)

    with pytest.raises(ConvergenceError, match="separable.*alpha"):
        LogisticRegression().fit(X, y)
    penalized = LogisticRegression(alpha=1).fit(X, y)

    assert penalized.score(X, y) > 0.3


@pytest.mark.parametrize(("outlier", "label"), [(1e9, 1), (-1e9, 0), (30, 0), (1e6, 0)])
def test_outlier_is_not_separation(outlier, label):
    x = np.array([1, 2, 3, 4, 5, 6, 7, 8] * 50 + [outlier])
    y = np.array([0, 0, 1, 0, 1, 0, 1, 1] * 50 + [label])

    model = LogisticRegression().fit(x, y)

    # The gradient of the log loss is 0 at the optimum.
    residuals = y - np.array(model.predict_proba(x))[:, 1]
    assert abs(residuals.sum()) < 1e-9
    assert abs(residuals @ x) < 1e-9 * abs(residuals) @ abs(x)


@pytest.mark.parametrize("labels", [["no", "yes"], [False, True], [-1.5, 2], ["a", 1]])
def test_fit_accepts_any_label_type(labels):
    extreme_rows = [-1e300, 1e300]

    model = LogisticRegression().fit([1, 2, 3, 4], labels * 2)

    assert model.classes_ == labels
    assert model.predict(extreme_rows) == labels
    assert model.predict_proba(extreme_rows) == [[1, 0], [0, 1]]


@pytest.mark.parametrize(
    ("y", "message"),
    [
        ([0.5, 1.5, 2.5, 0.5], "3 distinct values"),
        (["a", "a", "a", "a"], "two classes"),
        ([0, 1, None, 1], "row 2 is None"),
    ],
)
def test_fit_rejects_invalid_labels(y, message):
    x = [1, 2, 3, 4]
    model = LogisticRegression().fit(x, ["a", 1] * 2)

    with pytest.raises(ValueError, match=message):
        model.fit(x, y)


def test_fit_drops_redundant_column():
    X = [[x, 2 * x] for x in [1, 2, 3, 4]]

    with pytest.warns(UserWarning):
        model = LogisticRegression().fit(X, [0, 1, 0, 1])

    assert model.dropped_ == [1]


@pytest.mark.parametrize("outlier", [1e11, 1e15, 1e30, 1e100])
@pytest.mark.parametrize("sign", [1, -1])
def test_extreme_value_is_not_separation(outlier, sign):
    x = [1, 2, 3, 4, 5, 6, 7, 8, sign * outlier]
    labels = [0, 0, 1, 0, 1, 0, 1, 1, int(sign > 0)]

    model = LogisticRegression().fit(x, labels)

    assert model.coef_ == pytest.approx([0.594084360198578])


def test_separation_beside_extreme_value_raises():
    X = [[x, 0] for x in [1, 2, 3, 4, 5, 6, 7, 8, 1e11]] + [[3, 1], [6, 1]]

    with pytest.raises(ConvergenceError, match="separable"):
        LogisticRegression().fit(X, [0, 0, 1, 0, 1, 0, 1, 1, 1, 1, 1])


@pytest.mark.parametrize("alpha", [0, 1])
def test_large_log_odds_take_few_steps(alpha):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(2000, 5))
    y = 4 * X.sum(axis=1) > rng.logistic(size=2000)
    reference = linear_model.LogisticRegression(
        alpha=alpha, solver="newton-cholesky", tol=1e-13
    ).fit(X, y)

    model = LogisticRegression(alpha=alpha).fit(X, y)

    assert_allclose(model.coef_, reference.coef_[0], rtol=1e-8)
    assert model.n_iter_ <= 6
