"""Gradient descent with a fixed learning rate, and conjugate gradients without one."""

from array import array

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from linreg import ConvergenceError, GradientDescentRegressor, LinearRegression, Ridge
from tests.helpers.datasets import RENT_FEATURES, RENT_TARGETS, make_design_matrix
from tests.helpers.oracles import compute_standardized_error
from tests.helpers.strategies import random_generators, regression_problems

parametrize_target_offset = pytest.mark.parametrize("target_offset", [0, 1e9])
parametrize_small_separation = pytest.mark.parametrize(
    "separation", [1e-2, 1e-3, 1e-4, 1e-5, 1e-6]
)
feature_counts = st.integers(2, 6)
# Without noise, the gradient along the direction of collinearity is only
# separation**2 times the error, so a small gradient does not imply convergence.
noise_scales = st.sampled_from([0, 1e-6, 1e-2, 1])


def make_correlated_problem(rng, feature_count, separation, noise_scale):
    """Return (X, y), where the first and last columns of X are `separation` apart."""
    row_count = 50
    X = rng.normal(size=(row_count, feature_count))
    X[:, -1] = X[:, 0] + separation * X[:, -1]
    y = X @ rng.normal(size=feature_count) + noise_scale * rng.normal(size=row_count)
    offsets = rng.choice([0, 10], feature_count)
    scales = 10.0 ** rng.integers(-3, 4, feature_count)
    return ((X + offsets) * scales).tolist(), y.tolist()


def compute_stable_rate(feature_count):
    """Return a learning rate at which descent on standardized features is stable.

    The limit is 1 / (the largest eigenvalue of the correlation matrix), and that
    eigenvalue is at most the trace, `feature_count`.
    """
    return 0.9 / feature_count


def assert_matches_normal_equations(model, X, y):
    reference = LinearRegression().fit(X, y)
    assert compute_standardized_error(model, reference.coef_, X, y) < 1e-6
    # The prediction at the mean of X tests the intercept.
    mean_row = [np.mean(X, axis=0)]
    assert model.predict(mean_row) == pytest.approx(
        reference.predict(mean_row), rel=0, abs=1e-6 * np.std(y)
    )


def shift_rent_targets(offset):
    return [target + offset for target in RENT_TARGETS]


def run_reference_descent(Z, y, penalties, learning_rate, step_count, fit_intercept):
    """Minimize mean((Z w + b - y)^2) + sum(penalties w^2) with NumPy, from zeros.

    Return w, b and the loss before each step.
    """
    coefficients = np.zeros(Z.shape[1])
    intercept = 0.0
    losses = []
    for _ in range(step_count):
        residuals = Z @ coefficients + intercept - y
        losses.append(np.mean(residuals**2) + penalties @ coefficients**2)
        gradient = 2 * (Z.T @ residuals / len(y) + penalties * coefficients)
        coefficients -= learning_rate * gradient
        if fit_intercept:
            intercept -= learning_rate * 2 * residuals.mean()
    return coefficients, intercept, losses


@given(problem=regression_problems(ill_conditioned=False))
def test_fit_matches_numpy(problem):
    X, y, _ = problem
    expected = np.linalg.lstsq(make_design_matrix(X), y, rcond=None)[0]

    model = GradientDescentRegressor().fit(X, y)

    actual = [model.intercept_, *model.coef_]
    assert actual == pytest.approx(expected, rel=1e-6, abs=1e-9)


@given(
    problem=regression_problems(),
    fit_intercept=st.booleans(),
    alpha=st.sampled_from([0, 0, 1]),
    standardize=st.booleans(),
)
def test_fit_matches_normal_equations(problem, fit_intercept, alpha, standardize):
    X, y, weights = problem
    reference = Ridge(alpha, fit_intercept).fit(X, y, weights)
    if not fit_intercept:
        # The model does not center, so offsets make all columns nearly collinear.
        X = (X - np.mean(X, axis=0)).tolist()
        y = (y - np.mean(y)).tolist()
        reference.fit(X, y, weights)
    model = GradientDescentRegressor(
        alpha=alpha, fit_intercept=fit_intercept, standardize=standardize
    )

    model.fit(X, y, weights)

    assert compute_standardized_error(model, reference.coef_, X, y) < 1e-6


@parametrize_small_separation
@given(rng=random_generators, feature_count=feature_counts, noise_scale=noise_scales)
def test_default_fit_converges_on_collinear_data(
    separation, rng, feature_count, noise_scale
):
    X, y = make_correlated_problem(rng, feature_count, separation, noise_scale)

    model = GradientDescentRegressor().fit(X, y)

    assert_matches_normal_equations(model, X, y)


@parametrize_small_separation
@given(rng=random_generators, feature_count=feature_counts, noise_scale=noise_scales)
def test_fixed_rate_is_accurate_or_raises_on_collinear_data(
    separation, rng, feature_count, noise_scale
):
    X, y = make_correlated_problem(rng, feature_count, separation, noise_scale)
    # 1000 steps reduce the gradient in every other direction to rounding error.
    model = GradientDescentRegressor(compute_stable_rate(feature_count), max_iter=1000)

    try:
        model.fit(X, y)
    except ConvergenceError as error:
        assert error.parameter == "max_iter"
    else:
        assert_matches_normal_equations(model, X, y)


@given(rng=random_generators, feature_count=feature_counts, noise_scale=noise_scales)
def test_fixed_rate_converges_on_well_conditioned_data(rng, feature_count, noise_scale):
    X, y = make_correlated_problem(rng, feature_count, 1, noise_scale)
    model = GradientDescentRegressor(compute_stable_rate(feature_count), max_iter=5000)

    model.fit(X, y)

    assert_matches_normal_equations(model, X, y)


@given(
    problem=regression_problems(ill_conditioned=False),
    standardize=st.booleans(),
    fit_intercept=st.booleans(),
    alpha=st.sampled_from([0, 2]),
)
def test_fixed_rate_matches_reference_loop(problem, standardize, fit_intercept, alpha):
    X = np.array(problem[0])
    y = np.array(problem[1])
    Z = X
    scales = np.ones(X.shape[1])
    if standardize:
        if fit_intercept:
            Z = X - X.mean(axis=0)
        scales = np.sqrt(np.mean(Z**2, axis=0))
        Z = Z / scales
    penalties = alpha / len(y) / scales**2
    # Descent is stable below 1 / (the largest eigenvalue of half the Hessian).
    eigenvalue_bound = 1 + np.mean(Z**2, axis=0).sum() + penalties.max()
    learning_rate = 0.4 / eigenvalue_bound
    step_count = 40
    coefficients, intercept, losses = run_reference_descent(
        Z, y, penalties, learning_rate, step_count, fit_intercept
    )

    model = GradientDescentRegressor(
        learning_rate=learning_rate,
        max_iter=step_count,
        tol=None,
        standardize=standardize,
        alpha=alpha,
        fit_intercept=fit_intercept,
    ).fit(X, y)

    assert model.scaled_coef_ == pytest.approx(coefficients, rel=1e-9, abs=1e-12)
    assert model.scaled_intercept_ == pytest.approx(intercept, rel=1e-9, abs=1e-12)
    predictions = Z @ coefficients + intercept
    assert model.predict(X) == pytest.approx(predictions, rel=1e-9, abs=1e-11)
    assert model.n_iter_ == step_count
    assert isinstance(model.loss_history_, array)
    assert list(model.loss_history_) == pytest.approx(losses, rel=1e-9)


@parametrize_target_offset
@pytest.mark.parametrize("learning_rate", [0.6, 5, 1e300])
def test_fit_raises_on_divergence(learning_rate, target_offset):
    model = GradientDescentRegressor(learning_rate, max_iter=300, tol=None)

    with pytest.raises(ConvergenceError, match="diverged.*lower it"):
        model.fit(RENT_FEATURES, shift_rent_targets(target_offset))


@parametrize_target_offset
def test_fit_raises_at_iteration_limit(target_offset):
    model = GradientDescentRegressor(learning_rate=0.001, max_iter=10)

    with pytest.raises(ConvergenceError, match="raise max_iter"):
        model.fit(RENT_FEATURES, shift_rent_targets(target_offset))


@parametrize_target_offset
def test_fit_converges_near_stability_limit(target_offset):
    model = GradientDescentRegressor(learning_rate=0.5)

    model.fit(RENT_FEATURES, shift_rent_targets(target_offset))

    assert model.n_iter_ < 1000


@pytest.mark.parametrize("learning_rate", [None, 0.3])
@pytest.mark.parametrize("y", [[2.1, 4.2, 6.3, 8.4], [5, 5, 5, 5], [0, 0, 0, 0]])
def test_zero_loss_is_not_divergence(learning_rate, y):
    x = [1, 2, 3, 4]

    model = GradientDescentRegressor(learning_rate, max_iter=3000, tol=None).fit(x, y)

    assert model.n_iter_ == 3000
    assert len(model.loss_history_) == 3000
    assert min(model.loss_history_) >= 0
    assert model.predict(x) == pytest.approx(y)


@pytest.mark.parametrize("learning_rate", [None, 0.05])
@pytest.mark.parametrize("alpha", [0, 20])
@pytest.mark.parametrize(
    "stopping_rule",
    [{"max_iter": 1, "tol": None}, {"max_iter": 20, "tol": None}, {}],
    ids=["1_step", "20_steps", "converged"],
)
def test_final_loss_is_objective_at_solution(learning_rate, alpha, stopping_rule):
    model = GradientDescentRegressor(learning_rate, alpha=alpha, **stopping_rule)

    model.fit(RENT_FEATURES, RENT_TARGETS)

    residuals = np.subtract(model.predict(RENT_FEATURES), RENT_TARGETS)
    penalty = alpha * np.dot(model.coef_, model.coef_)
    expected = (residuals @ residuals + penalty) / len(RENT_TARGETS)
    assert model.final_loss_ == pytest.approx(expected, rel=1e-9)


@pytest.mark.parametrize("learning_rate", [None, 0.05])
def test_final_loss_continues_loss_history(learning_rate):
    reference = GradientDescentRegressor(learning_rate, max_iter=2, tol=None)
    reference.fit(RENT_FEATURES, RENT_TARGETS)
    model = GradientDescentRegressor(learning_rate, max_iter=1, tol=None)

    model.fit(RENT_FEATURES, RENT_TARGETS)

    losses = [*model.loss_history_, model.final_loss_]
    assert losses == pytest.approx(list(reference.loss_history_), rel=1e-9)
