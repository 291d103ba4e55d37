"""Iteratively reweighted least squares: Newton's method on a loss + alpha |b|^2 / 2.

A Newton step is itself a weighted least-squares fit, of the working targets with the
working weights that the loss defines. So each step is one pass into moments and one
solve of the normal equations. Logistic regression usually takes about seven steps.

`IrlsSolver` has the iteration, which `robust` and `multinomial` share.
"""

from purematrix import ConvergenceError
from purematrix.kernels import dot
from purematrix.runtime import EPS, HAS_LARGE_HEAP

from ..moments.accumulator import compute_moments
from ..predictors import FitResult, Immutable
from .normal_equations import factor_normal_equations, solve_to_predictor

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .._typing import Vector
    from ..losses.base import Loss
    from ..moments.moments import Moments
    from ..predictors import LinearPredictor
    from .float_steps import FloatLeastSquares
    from .training_rows import TrainingRows

# Convergence is quadratic, so after a relative step of this size the next is about eps.
STEP_TOLERANCE: float = EPS**0.5
_FLOAT_STEP_TOLERANCE: float = STEP_TOLERANCE**0.5  # one step earlier
_MAX_FLOAT_STEPS = 20  # about three times the usual number
_MAX_SCALING_STEPS = 4  # before a float step; together they cost as much as that step
_MAX_STEP_HALVINGS = 60  # more than a double has bits


class IrlsSolution(Immutable):
    """The `result`, the `working_moments` of the last step, and the `total_loss`.

    `total_loss` is the weighted sum over the `row_count` rows, without the penalty.
    """

    def __init__(
        self,
        result: FitResult,
        working_moments: "Moments",
        total_loss: float,
        row_count: int,
    ) -> None:
        self.result = result
        self.working_moments = working_moments
        self.total_loss = total_loss
        self.row_count = row_count


def solve_irls(
    rows: "TrainingRows",
    loss: "Loss",
    *,
    fit_intercept: bool,
    alpha: float,
    max_iter: int,
    penalty_scale: float = 1,
) -> IrlsSolution:
    """Minimize the weighted sum of `loss`, plus penalty_scale * alpha |b|^2 / 2.

    Raises ConvergenceError if there is no minimum, or after `max_iter` steps.
    """
    solver = _LossSolver(rows, loss, penalty_scale * alpha, fit_intercept=fit_intercept)
    initial_scores = loss.compute_initial_scores(rows.targets)
    scores, step_count = solver.iterate_steps(initial_scores, max_iter)
    result = FitResult(
        solver.predictor,
        has_intercept=fit_intercept,
        alpha=alpha,
        dropped=solver.dropped or (),
        iteration_count=step_count,
    )
    return IrlsSolution(result, solver.moments, solver.sum_losses(scores), len(scores))


class IrlsSolver:
    """One run of the iteration. A subclass keeps the results of its last step."""

    def __init__(
        self, rows: "TrainingRows", alpha: float, *, fit_intercept: bool
    ) -> None:
        self.rows = rows
        self.alpha = alpha
        self.fit_intercept = fit_intercept

    def iterate_steps(self, scores: "Vector", max_iter: int) -> tuple[list[float], int]:
        """Start at `scores`, and return the converged scores and the step count."""
        step_count = 0
        if HAS_LARGE_HEAP:  # they need two more copies of the rows
            scores, step_count = self._take_float_steps(scores, max_iter - 1)
        while step_count < max_iter:
            step_count += 1
            new_scores = self.solve_step(scores)
            if self.has_converged(scores, new_scores):
                return new_scores, step_count
            scores = self.adjust_step(scores, new_scores)
        raise self.make_limit_error(max_iter)

    def approach_optimum(
        self, problem: "FloatLeastSquares", scores: "Vector", max_iter: int
    ) -> "tuple[Vector, int] | None":
        """Return the converged scores of steps in floats and their count, or None."""
        raise NotImplementedError

    def solve_step(self, scores: "Vector") -> list[float]:
        """Return the scores of the least-squares fit that is weighted at `scores`."""
        raise NotImplementedError

    def has_converged(self, scores: "Vector", new_scores: "Vector") -> bool:
        """Return whether the step from `scores` to `new_scores` is negligible."""
        raise NotImplementedError

    def adjust_step(self, scores: "Vector", new_scores: "Vector") -> "Vector":
        """Return the scores at which the next step starts."""
        raise NotImplementedError

    def make_limit_error(self, max_iter: int) -> ConvergenceError:
        """Return the error for an iteration that has not converged."""
        raise NotImplementedError

    def _take_float_steps(
        self, scores: "Vector", max_iter: int
    ) -> "tuple[Vector, int]":
        from .float_steps import FloatLeastSquares

        try:
            problem = FloatLeastSquares(
                self.rows, self.alpha, fit_intercept=self.fit_intercept
            )
            return self.approach_optimum(problem, scores, max_iter) or (scores, 0)
        except (ArithmeticError, ValueError):
            return scores, 0


class NewtonSolver(IrlsSolver):
    """IRLS with step halving, for a convex loss that may have no minimum.

    `solve_step` must set `coefficients` to the vector b that `alpha` penalizes.
    """

    coefficients: "Vector"
    # The scores, coefficients and objective toward which a step is halved.
    _accepted: "tuple[Vector, Vector, float] | None" = None

    def solve_float_step(
        self, problem: "FloatLeastSquares", scores: "Vector"
    ) -> list[float]:
        """Return an approximation of `solve_step`."""
        raise NotImplementedError

    def sum_losses(self, scores: "Vector") -> float:
        """Return the weighted sum of the losses at `scores`."""
        raise NotImplementedError

    def check_bounded(self, scores: "Vector", new_scores: "Vector") -> None:
        """Raise ConvergenceError if the step shows that the loss has no minimum.

        The step may improve some rows and leave the rest unchanged. That can go on
        without end only if the rest have a lower rank than all rows. Otherwise the
        improving rows are outliers, which dominate the first steps.
        """
        raise NotImplementedError

    def approach_optimum(
        self, problem: "FloatLeastSquares", scores: "Vector", max_iter: int
    ) -> "tuple[Vector, int] | None":
        for step_count in range(1, min(max_iter, _MAX_FLOAT_STEPS) + 1):
            new_scores = self.solve_float_step(problem, scores)
            if _is_step_below(scores, new_scores, _FLOAT_STEP_TOLERANCE):
                return new_scores, step_count
            scores = new_scores
        return None

    def has_converged(self, scores: "Vector", new_scores: "Vector") -> bool:
        return _is_step_below(scores, new_scores, STEP_TOLERANCE)

    def adjust_step(self, scores: "Vector", new_scores: "Vector") -> "Vector":
        coefficients = self.coefficients
        if self._accepted is None:
            zeros = [0.0] * len(scores)
            self._accepted = (zeros, [0.0] * len(coefficients), self.sum_losses(zeros))
        old_scores, old_coefficients, old_objective = self._accepted
        if not self.alpha:
            self.check_bounded(old_scores, new_scores)
        # Far from the minimum, a full step can overshoot.
        for _ in range(_MAX_STEP_HALVINGS):
            objective = self.sum_losses(new_scores)
            if self.alpha:
                objective += self.alpha * dot(coefficients, coefficients) / 2
            if objective <= old_objective + STEP_TOLERANCE * abs(old_objective):
                self._accepted = (new_scores, coefficients, objective)
                return new_scores
            new_scores = _compute_midpoint(old_scores, new_scores)
            coefficients = _compute_midpoint(old_coefficients, coefficients)
        return old_scores

    def make_limit_error(self, max_iter: int) -> ConvergenceError:
        return ConvergenceError(
            f"Newton's method has not converged in {max_iter} steps: the loss may have "
            "no minimum, or the features be nearly collinear",
            "max_iter",
            "raise alpha or max_iter",
        )


class _LossSolver(NewtonSolver):
    """Newton's method for a loss with one score per row."""

    moments: "Moments"
    predictor: "LinearPredictor"
    dropped: "tuple[int, ...] | None" = None

    def __init__(
        self, rows: "TrainingRows", loss: "Loss", alpha: float, *, fit_intercept: bool
    ) -> None:
        super().__init__(rows, alpha, fit_intercept=fit_intercept)
        self._loss = loss

    def solve_float_step(
        self, problem: "FloatLeastSquares", scores: "Vector"
    ) -> list[float]:
        working_values = self._loss.compute_working_values(self.rows.targets, scores)
        for _ in range(_MAX_SCALING_STEPS):
            scaled_scores = problem.try_scale_scores(scores, *working_values)
            if scaled_scores is None:
                break
            scores = scaled_scores
            working_values = self._loss.compute_working_values(
                self.rows.targets, scores
            )
        return problem.solve_scores([working_values])

    def solve_step(self, scores: "Vector") -> list[float]:
        targets, weights = self._loss.compute_working_values(self.rows.targets, scores)
        moments = self.rows.compute_working_moments(targets, weights)
        if moments is None:
            raise self._loss.make_unbounded_error()
        system = factor_normal_equations(
            moments, fit_intercept=self.fit_intercept, alpha=self.alpha
        )
        if self.dropped is not None and len(system.dropped) > len(self.dropped):
            # The only rows that distinguished some columns now have weight 0.
            raise self._loss.make_unbounded_error()
        self.dropped = system.dropped
        self.moments = moments
        self.predictor = solve_to_predictor(system)
        self.coefficients = self.predictor.coefficients
        return self.predictor.predict(self.rows.features)

    def sum_losses(self, scores: "Vector") -> float:
        losses = self._loss.compute_losses(self.rows.targets, scores)
        return float(dot(self.rows.weights, losses))

    def check_bounded(self, scores: "Vector", new_scores: "Vector") -> None:
        indices = self._loss.find_stationary_rows(self.rows.targets, scores, new_scores)
        if indices is None:
            return
        if indices:
            moments = compute_moments(self.rows.select_rows(indices))
            system = factor_normal_equations(moments, fit_intercept=self.fit_intercept)
            if len(system.dropped) <= len(self.dropped or ()):
                return
        raise self._loss.make_unbounded_error()


def _is_step_below(scores: "Vector", new_scores: "Vector", tolerance: float) -> bool:
    for old, new in zip(scores, new_scores):
        if not abs(new - old) <= tolerance * (1 + abs(old)):
            return False
    return True


def _compute_midpoint(start: "Vector", end: "Vector") -> list[float]:
    return [(a + b) / 2 for a, b in zip(start, end)]
