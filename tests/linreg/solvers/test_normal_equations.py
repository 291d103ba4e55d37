"""Accuracy of the normal equations, against exact arithmetic and NumPy."""

import copy
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from linreg import LinearRegression, Ridge
from linreg.data.reader import BatchReader
from linreg.moments.floating import compute_float_moments
from purematrix import Matrix
from tests.helpers.datasets import make_design_matrix
from tests.helpers.oracles import compute_standardized_error, fit_exactly
from tests.helpers.strategies import random_generators, regression_problems

alphas = st.sampled_from([0, 0, 1e-3, 10])


def make_model(alpha, fit_intercept):
    if alpha:
        return Ridge(alpha, fit_intercept)
    return LinearRegression(fit_intercept)


def predict_exactly(coefficients, row, fit_intercept):
    """Return the prediction for `row`, computed in Fractions and rounded once."""
    if fit_intercept:
        row = [1, *row]
    return float(sum(b * Fraction(x) for b, x in zip(coefficients, row)))


def compute_prediction_tolerance(model, X, y):
    """Return 1e-12 of the largest term in a prediction.

    A prediction sums one centered term per feature and the mean of y.
    """
    term_ranges = np.abs(np.array(model.coef_) * np.ptp(X, axis=0))
    return 1e-12 * max(term_ranges.max(), np.abs(y).max())


def evaluate_tutorial_expression(rows, targets, alpha):
    """Return the ridge coefficients in Fractions, with the intercept first."""
    X = Matrix([[*map(Fraction, row), Fraction(1)] for row in rows])
    y = Matrix([[Fraction(target)] for target in targets])
    alpha = Fraction(alpha)
    bias_index = len(rows[0])
    Xt = X.transpose()
    w = Xt.multiply(X).regularizedInverse(alpha, bias_index).multiply(Xt.multiply(y))
    *slopes, intercept = [row[0] for row in w.tolist()]
    return [intercept, *slopes]


@given(problem=regression_problems(), fit_intercept=st.booleans(), alpha=alphas)
def test_fit_matches_exact_solution(problem, fit_intercept, alpha):
    X, y, weights = problem
    expected = fit_exactly(X, y, weights, alpha, fit_intercept)
    expected_predictions = [
        predict_exactly(expected, row, fit_intercept) for row in X[:5]
    ]

    model = make_model(alpha, fit_intercept).fit(X, y, weights)

    assert compute_standardized_error(model, expected, X, y) < 1e-12
    assert model.predict(X[:5]) == pytest.approx(
        expected_predictions, rel=0, abs=compute_prediction_tolerance(model, X, y)
    )


@given(problem=regression_problems(), alpha=st.sampled_from([0, 1e-3, 0.01, 1, 1e4]))
def test_ridge_matches_regularized_inverse(problem, alpha):
    X, y, _ = problem
    expected = evaluate_tutorial_expression(X, y, alpha)
    expected_predictions = [
        predict_exactly(expected, row, fit_intercept=True) for row in X[:5]
    ]

    model = Ridge(alpha).fit(X, y)

    assert all(isinstance(coefficient, Fraction) for coefficient in expected)
    assert compute_standardized_error(model, expected, X, y) < 1e-12
    assert model.predict(X[:5]) == pytest.approx(
        expected_predictions, rel=0, abs=compute_prediction_tolerance(model, X, y)
    )


@given(problem=regression_problems(), fit_intercept=st.booleans(), alpha=alphas)
def test_fit_and_predict_do_not_mutate_input(problem, fit_intercept, alpha):
    X, y, weights = problem
    original = copy.deepcopy(problem)

    make_model(alpha, fit_intercept).fit(X, y, weights).predict(X[:5])

    assert problem == original


@given(
    rng=random_generators,
    feature_count=st.integers(2, 12),
    separation=st.sampled_from([0.15, 0.2, 0.3, 1]),
    noise_scale=st.sampled_from([1, 0.01, 1e-9]),
    offset=st.sampled_from([0, 3, 6, 100]),
)
def test_float_moments_accuracy_near_conditioning_limit(
    rng, feature_count, separation, noise_scale, offset
):
    common_factor = rng.normal(size=(200, 1))
    features = common_factor + separation * rng.normal(size=(200, feature_count))
    features = (features + offset) * rng.uniform(1, 4, feature_count)
    signal = features @ rng.normal(size=feature_count)
    X = features.tolist()
    y = (signal + noise_scale * rng.normal(size=200)).tolist()

    moments = compute_float_moments(next(BatchReader(X).read_batches(y)))
    model = LinearRegression().fit(X, y)

    if separation == 1:  # more strongly correlated columns may use exact moments
        assert moments is not None
    assert compute_standardized_error(model, fit_exactly(X, y), X, y) < 1e-12


@given(problem=regression_problems(ill_conditioned=False))
def test_fit_matches_numpy(problem):
    X, y, _ = problem
    expected = np.linalg.lstsq(make_design_matrix(X), y, rcond=None)[0]

    model = LinearRegression().fit(X, y)

    actual = [model.intercept_, *model.coef_]
    assert actual == pytest.approx(expected, rel=1e-6, abs=1e-9)


@given(problem=regression_problems(ill_conditioned=False), rng=random_generators)
def test_integer_weights_equal_repeated_rows(problem, rng):
    X, y, _ = problem
    counts = rng.integers(1, 4, len(y))
    counts[0] = 0
    expected = LinearRegression().fit(
        np.repeat(X, counts, axis=0), np.repeat(y, counts)
    )

    model = LinearRegression().fit(X, y, counts)

    assert model.coef_ == pytest.approx(expected.coef_, rel=1e-10)


@pytest.mark.parametrize("feature_count", [1, 2])
@pytest.mark.parametrize("offset", [5, 7, 9, 11, 13])
def test_accuracy_near_offset_limit_of_raw_columns(offset, feature_count):
    rng = np.random.default_rng(offset)
    standardized = rng.normal(size=(600, feature_count))
    X = ((standardized + offset) * 37.1).tolist()
    y = (standardized.sum(axis=1) + rng.normal(size=600) - 7).tolist()

    model = LinearRegression().fit(X, y)

    assert compute_standardized_error(model, fit_exactly(X, y), X, y) < 1e-13


@pytest.mark.parametrize("integer", [4, True])
def test_columns_of_ints_and_floats_keep_accuracy(integer):
    pattern = [[integer, integer], [6.1, 6.1]] * 20 + [[integer, 6.1], [6.1, integer]]
    X = pattern * 97
    y = [6.1, integer, integer, 6.1, integer, 6.1] * 679

    model = LinearRegression().fit(X, y)

    assert model.coef_[0] == pytest.approx(0.65, abs=1e-13)
