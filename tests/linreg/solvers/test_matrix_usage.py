"""Both solvers are built on Matrix, and gradient descent solves no linear system."""

from unittest import mock

import pytest

from linreg import GradientDescentRegressor, LinearRegression, Ridge
from purematrix import Matrix
from tests.helpers.datasets import RENT_FEATURES, RENT_TARGETS
from tests.helpers.oracles import compute_standardized_error, fit_exactly

GramFactorization = type(Matrix([[1]]).factor_gram())

parametrize_learning_rate = pytest.mark.parametrize(
    "learning_rate", [None, 0.3], ids=["conjugate_gradient", "fixed_rate"]
)


class ForbiddenCallError(Exception):
    """Raised by a method that `forbid_linear_solves` has replaced."""


@pytest.fixture
def forbid_linear_solves(monkeypatch):
    def raise_forbidden_call(*arguments, **options):
        raise ForbiddenCallError

    monkeypatch.setattr(Matrix, "solve", raise_forbidden_call)
    monkeypatch.setattr(Matrix, "inverse", raise_forbidden_call)
    monkeypatch.setattr(Matrix, "lu", raise_forbidden_call)
    monkeypatch.setattr(GramFactorization, "solve_fixed_point", raise_forbidden_call)


def spy_on_matrix_method(name):
    """Return a context manager that records the calls of method `name` of Matrix."""
    method = getattr(Matrix, name)
    return mock.patch.object(Matrix, name, autospec=True, side_effect=method)


@pytest.mark.usefixtures("forbid_linear_solves")
@parametrize_learning_rate
@pytest.mark.parametrize("alpha", [0, 10])
def test_descent_solves_no_linear_system(learning_rate, alpha):
    expected = fit_exactly(RENT_FEATURES, RENT_TARGETS, alpha=alpha)
    model = GradientDescentRegressor(learning_rate, alpha=alpha)

    model.fit(RENT_FEATURES, RENT_TARGETS)

    error = compute_standardized_error(model, expected, RENT_FEATURES, RENT_TARGETS)
    assert error < 1e-6


@pytest.mark.usefixtures("forbid_linear_solves")
@pytest.mark.parametrize("estimator", [LinearRegression, Ridge])
def test_normal_equations_solve_with_matrix(estimator):
    with pytest.raises(ForbiddenCallError):
        estimator().fit(RENT_FEATURES, RENT_TARGETS)


@pytest.mark.parametrize("estimator", [LinearRegression, Ridge])
def test_normal_equations_factor_gram_matrix(estimator):
    with spy_on_matrix_method("factor_gram") as factor_gram:
        estimator().fit(RENT_FEATURES, RENT_TARGETS)

    factor_gram.assert_called()


@parametrize_learning_rate
def test_descent_multiplies_by_matrix_in_each_step(learning_rate):
    step_count = 2  # conjugate gradients converge in one step per feature
    model = GradientDescentRegressor(learning_rate, max_iter=step_count, tol=None)

    with spy_on_matrix_method("__matmul__") as matmul:
        model.fit(RENT_FEATURES, RENT_TARGETS)

    assert matmul.call_count >= step_count
