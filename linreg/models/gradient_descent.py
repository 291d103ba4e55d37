"""Least squares and ridge regression by gradient descent."""

from array import array

from purematrix.runtime import HAS_LARGE_HEAP, MANTISSA

from ..errors import ParameterError
from ..moments.moments import TARGET
from ..solvers.descent import DescentProblem, DescentResult
from ..validation.parameters import check_integer, check_real
from .least_squares import LeastSquaresModel

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .._typing import Json
    from ..data.schema import Schema
    from ..moments.accumulator import MomentAccumulator
    from ..predictors import FitResult

MAX_STEP_COUNT = 100_000_000
_FLOAT_TYPECODE = "d" if MANTISSA > 24 else "f"


class GradientDescentRegressor(LeastSquaresModel):
    """Minimizes Ridge's objective by full-batch gradient descent from zeros.

    A `learning_rate` is applied exactly, to the mean squared error of the features,
    which are standardized if `standardize`. With None, each step takes the best length
    and momentum (conjugate gradients).

    The descent stops within `tol` of the minimum, in standardized units; with None,
    after exactly `max_iter` steps. `fit` raises ConvergenceError if the descent
    diverges, or does not reach `tol` in `max_iter` steps.

    >>> model = GradientDescentRegressor().fit([1, 2, 3], [3, 5, 7])
    >>> round(model.coef_[0], 9), model.n_iter_
    (2.0, 1)
    """

    _parameter_names = (
        "learning_rate",
        "max_iter",
        "tol",
        "standardize",
        "alpha",
        "fit_intercept",
    )
    # A result and its loss history.
    _cached_history: "tuple[FitResult, array[float]] | None" = None

    def __init__(
        self,
        learning_rate: "float | None" = None,
        max_iter: int = 100_000,
        tol: "float | None" = 1e-11,
        standardize: bool = True,
        alpha: float = 0.0,
        fit_intercept: bool = True,
    ) -> None:
        self.learning_rate = learning_rate
        self.max_iter = max_iter
        self.tol = tol
        self.standardize = standardize
        self.alpha = alpha
        self.fit_intercept = fit_intercept

    @property
    def n_iter_(self) -> int:
        """The number of steps."""
        return self._get_descent().iteration_count

    @property
    def scaled_coef_(self) -> list[float]:
        """The coefficients of the standardized features."""
        return list(self._get_descent().scaled_parameters[1:])

    @property
    def scaled_intercept_(self) -> float:
        """The bias that goes with `scaled_coef_`."""
        return float(self._get_descent().scaled_parameters[0])

    @property
    def loss_history_(self) -> "array[float]":
        """The mean squared error, with any penalty, before each step.

        Boards and saved models do not store it, and replay the descent on request.
        """
        result = self._get_descent()
        if self._cached_history and self._cached_history[0] is result:
            return self._cached_history[1]
        problem = DescentProblem(
            self._accumulator.sum_folds(),
            fit_intercept=result.has_intercept,
            alpha=result.alpha,
            standardize=result.standardize,
        )
        history = _create_history()
        _run_solver(
            problem, result.learning_rate, result.iteration_count, None, history
        )
        self._cached_history = (result, history)
        return history

    @property
    def final_loss_(self) -> float:
        """The mean squared error, with any penalty, after the last step."""
        result = self._get_descent()
        moments = self._accumulator.sum_folds()
        residuals = result.predictor.compute_residual_moments(moments)
        error = residuals.compute_std(TARGET, centered=False)
        penalty = sum([result.alpha * b * b for b in result.predictor.coefficients])
        return error * error + penalty / moments.compute_total_weight()

    def _get_descent(self) -> DescentResult:
        result = self._get_result(AttributeError)
        assert isinstance(result, DescentResult)
        return result

    def _check_solver_parameters(
        self,
    ) -> "tuple[float | None, int, float | None, float]":
        learning_rate = None
        if self.learning_rate is not None:
            learning_rate = check_real("learning_rate", self.learning_rate)
            if learning_rate <= 0:
                raise ParameterError(
                    "learning_rate", f"must be > 0, got {learning_rate}"
                )
        return (
            learning_rate,
            check_integer("max_iter", self.max_iter, minimum=1, maximum=MAX_STEP_COUNT),
            None if self.tol is None else check_real("tol", self.tol, minimum=0),
            check_real("alpha", self.alpha, minimum=0),
        )

    def _create_accumulator(self) -> "MomentAccumulator":
        self._check_solver_parameters()
        return super()._create_accumulator()

    def _solve(self, accumulator: "MomentAccumulator") -> "FitResult":
        learning_rate, max_iter, tol, alpha = self._check_solver_parameters()
        problem = DescentProblem(
            accumulator.sum_folds(),
            fit_intercept=self._check_fit_intercept(),
            alpha=alpha,
            standardize=bool(self.standardize),
        )
        if not HAS_LARGE_HEAP:
            return _run_solver(problem, learning_rate, max_iter, tol, None)
        history = _create_history()
        result = _run_solver(problem, learning_rate, max_iter, tol, history)
        self._cached_history = (result, history)
        return result

    def _get_state(self) -> "dict[str, Json]":
        state = super()._get_state()
        result = self._get_descent()
        state["line"]["descent"] = {
            "rate": result.learning_rate,
            "standardize": result.standardize,
            "scaled": list(result.scaled_parameters),
        }
        return state

    def _read_result(self, state: "Json", schema: "Schema") -> "FitResult":
        from ..validation import fields

        descent = fields.read_field(state, "descent", fields.match_type(dict))
        is_rate = fields.match_optional(fields.is_nonnegative)
        is_vector = fields.match_list(fields.is_number, schema.feature_count + 1)
        return DescentResult(
            super()._read_result(state, schema),
            fields.read_field(descent, "rate", is_rate),
            fields.read_field(descent, "scaled", is_vector),
            standardize=fields.read_field(
                descent, "standardize", fields.match_type(bool)
            ),
        )


def _create_history() -> "array[float]":
    return array(_FLOAT_TYPECODE)


def _run_solver(
    problem: DescentProblem,
    learning_rate: "float | None",
    max_iter: int,
    tol: "float | None",
    history: "array[float] | None",
) -> DescentResult:
    if learning_rate:
        from ..solvers.gradient_descent import solve_gradient_descent

        return solve_gradient_descent(
            problem, learning_rate, max_iter=max_iter, tol=tol, loss_history=history
        )
    from ..solvers.conjugate_gradient import solve_conjugate_gradient

    return solve_conjugate_gradient(
        problem, max_iter=max_iter, tol=tol, loss_history=history
    )
