"""The problem and the result that both descent solvers share."""

from math import isfinite

from purematrix import ConvergenceError
from purematrix.runtime import EPS

from ..moments.moments import TARGET
from ..predictors import FitResult, round_to_predictor
from .normal_equations import factor_normal_equations, is_underdetermined
from .standardized import StandardizedProblem

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .._typing import Vector
    from ..moments.moments import Moments

# Rounding moves each iterate by a few eps, so no smaller tolerance can be verified.
MIN_TOLERANCE = 32 * EPS
# Where floats cannot confirm `tol`, an error bound of half of their digits is accepted.
HALF_PRECISION = EPS**0.5


class DescentResult(FitResult):
    """A FitResult with the settings that replay the descent.

    `scaled_parameters` has the bias and then the coefficients of the standardized
    features; if not `standardize`, those of the raw features.
    """

    def __init__(
        self,
        result: FitResult,
        learning_rate: "float | None",
        scaled_parameters: "Vector",
        *,
        standardize: bool,
    ) -> None:
        super().__init__(
            result.predictor,
            has_intercept=result.has_intercept,
            alpha=result.alpha,
            dropped=result.dropped,
            iteration_count=result.iteration_count,
        )
        self.learning_rate = learning_rate
        self.scaled_parameters = tuple(scaled_parameters)
        self.standardize = standardize


class DescentProblem(StandardizedProblem):
    """The ridge objective, divided by the total weight, over the independent features.

    `ridge` is what the penalty `alpha` adds to the diagonal of the correlations. With
    fewer rows than parameters, no feature is dropped. The Gram matrix is factored only
    to find its rank and conditioning: no system is solved.
    """

    def __init__(
        self,
        moments: "Moments",
        *,
        fit_intercept: bool,
        alpha: float,
        standardize: bool,
    ) -> None:
        self._system = factor_normal_equations(
            moments, fit_intercept=fit_intercept, alpha=alpha
        )
        dropped = self._system.dropped
        if is_underdetermined(moments, fit_intercept=fit_intercept):
            dropped = ()
        super().__init__(moments, fit_intercept=fit_intercept, dropped=dropped)
        self.alpha = alpha
        self.standardize = standardize
        self.ridge = self.standardize_ridge(alpha / moments.compute_total_weight())
        for index, penalty in enumerate(self.ridge):
            if not isfinite(penalty):
                raise self.make_range_error(index)

    def bound_eigenvalues(self, *, centered: bool) -> float:
        """Return a lower bound on the curvature, for columns of norm 1."""
        from .conditioning import bound_smallest_eigenvalue

        return bound_smallest_eigenvalue(
            self._system, centered=centered and self.fit_intercept
        )

    def unscale_loss(self, loss: float) -> float:
        """Return a standardized loss in the units of y squared."""
        return loss * self.target_scale * self.target_scale if loss > 0 else 0.0

    def make_range_error(self, index: int) -> ConvergenceError:
        """Return the error for the entry of `columns` whose curvature is no float."""
        return ConvergenceError(
            f"the square of column {self.columns[index] - 1} is outside the "
            "float range",
            None,
            "rescale the data, or use the normal equations",
        )

    def select_minimum_norm(self, coefficients: "Vector") -> "Vector":
        """Return the equivalent coefficients that are shortest in the data's units.

        Descent from zeros ends at those that are shortest in standardized units.
        """
        system = self._system
        if system.dropped == self.dropped:
            return coefficients
        from .minimum_norm import minimize_norm

        terms = self.convert_to_terms(coefficients)
        terms = minimize_norm(terms, self.moments, system.columns, system.factorization)
        shortest = round_to_predictor(terms, [0] * self.moments.feature_count)
        return self.standardize_coefficients(shortest.coefficients)

    def make_result(
        self,
        coefficients: "Vector",
        step_count: int,
        offset: float = 0.0,
        learning_rate: "float | None" = None,
    ) -> DescentResult:
        """Return the result for the arguments of `make_predictor`."""
        predictor = self.make_predictor(coefficients, offset)
        scaled_parameters = [predictor.intercept] + list(predictor.coefficients)
        if self.standardize:
            if self.fit_intercept:
                scaled_parameters[0] = self.moments.compute_mean(TARGET) + offset
            for column, coefficient in zip(self.columns, coefficients):
                scaled_parameters[column] = coefficient * self.target_scale
        result = FitResult(
            predictor,
            has_intercept=self.fit_intercept,
            alpha=self.alpha,
            dropped=self.dropped,
            iteration_count=step_count,
        )
        return DescentResult(
            result, learning_rate, scaled_parameters, standardize=self.standardize
        )


def make_iteration_limit_error(max_iter: int) -> ConvergenceError:
    """Return the error for a descent that has not met its tolerance."""
    return ConvergenceError(
        f"gradient descent has not converged after {max_iter} steps",
        "max_iter",
        "raise max_iter, change learning_rate, pass tol=None to accept the last "
        "iterate, or use the normal equations",
    )
