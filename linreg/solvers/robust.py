"""M-estimation: the b and the scale s for which

    sum of w x rho'((y - x . b) / s) = 0,    s = median |y - x . b| / 0.6745.

IRLS starts at least squares, and estimates s again before each step, as statsmodels'
RLM does. That iteration converges linearly, and can oscillate. So where two successive
steps are parallel, they are extrapolated to the limit of their geometric series
(Aitken's method). Each step costs one pass into moments and one sort.
"""

from math import sqrt

from purematrix import ConvergenceError
from purematrix.kernels import dot, norm
from purematrix.runtime import EPS, TINY

from ..predictors import FitResult
from .irls import STEP_TOLERANCE, IrlsSolver
from .normal_equations import factor_normal_equations, solve_to_predictor
from .order_statistics import compute_median, compute_typical_magnitude

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .._typing import Vector
    from ..data.batches import Batch
    from ..losses.robust import RobustLoss
    from ..moments.moments import Moments
    from ..predictors import LinearPredictor
    from .float_steps import FloatLeastSquares
    from .normal_equations import FactoredSystem
    from .training_rows import TrainingRows

_NORMAL_QUARTILE = 0.6744897501960817  # the median of |u| for a standard normal u
# The rounding error of a score, relative to the sum of the magnitudes of its terms.
_SCORE_ROUNDING = 4 * EPS
# A scale below this many rounding errors of a score is 0.
_MIN_SCALE_FACTOR = 4
# A scale that falls to 0 by a factor r per step stops at 1 / (1 - r) rounding errors.
_EXACT_FIT_FACTOR = 1000
_MAX_FLOAT_STEPS = 100  # about five times the usual number
# Steps are parallel if the cosine of their angle has at least this magnitude.
_MIN_COSINE = 0.999
# The limits of the first and of any extrapolation of a score, in scales.
_FIRST_EXTRAPOLATION = 0.03
_MAX_EXTRAPOLATION = 1.0
# Extrapolations can overshoot the solution in a cycle. A fit that they help seldom
# takes more than this many, so the later steps are plain IRLS steps.
_MAX_EXTRAPOLATION_COUNT = 100


class RobustSolver(IrlsSolver):
    """Fits `loss` to `rows`. `moments` are those of the rows without reweighting.

    The other public methods describe the fit, and must follow `solve`.
    """

    _predictor: "LinearPredictor"
    _score_error: float

    def __init__(
        self, rows: "TrainingRows", loss: "RobustLoss", *, fit_intercept: bool
    ) -> None:
        super().__init__(rows, 0.0, fit_intercept=fit_intercept)
        self._loss = loss
        self._median_weights: Vector | None = rows.weights
        if min(rows.weights) == max(rows.weights):
            self._median_weights = None
        self._previous_step: Vector | None = None
        self._extrapolation_count = 0
        self.moments = rows.compute_moments()
        system = factor_normal_equations(self.moments, fit_intercept=fit_intercept)
        self._dropped = system.dropped
        # Where the fit tends to 0, the nonzero targets set the rounding level.
        self._target_magnitude = compute_typical_magnitude(rows.targets)
        self._set_predictor(system)

    def solve(self, max_iter: int) -> FitResult:
        """Return the fit. Raises ConvergenceError after `max_iter` steps."""
        scores = self._predictor.predict(self.rows.features)
        scores, step_count = self.iterate_steps(scores, max_iter)
        self._set_residuals(scores)
        if self._scale <= _EXACT_FIT_FACTOR * self._score_error:
            self._try_exact_fit(scores)
        return FitResult(
            self._predictor,
            has_intercept=self.fit_intercept,
            dropped=self._dropped,
            iteration_count=step_count,
        )

    def get_scale(self) -> float:
        """Return the scale; 0 if most rows are fitted to within rounding."""
        if self._scale <= _MIN_SCALE_FACTOR * self._score_error:
            return 0.0
        return self._scale

    def compute_final_weights(self, batch: "Batch") -> list[float]:
        """Return the robustness weight of each row; 0 or 1 if the scale is 0."""
        scores = self._predictor.predict(batch.get_feature_rows())
        residuals = [y - score for y, score in zip(batch.get_targets(), scores)]
        if self.get_scale():
            return self._loss.compute_weights(residuals, self._scale)
        limit = self._loss.threshold * self._scale
        return [
            1.0 if abs(residual) <= limit + _SCORE_ROUNDING * abs(score) else 0.0
            for residual, score in zip(residuals, scores)
        ]

    def estimate_error_scale(self) -> "float | None":
        """Return the c for which the covariance is c^2 inverse(Z'WZ), or None.

        This is the first of Huber's three estimates, which statsmodels calls H1.
        """
        weights = self.rows.weights
        total_weight = sum(weights)
        rank = self.rows.feature_count - len(self._dropped)
        if self.fit_intercept:
            rank += 1
        curvatures = self._loss.compute_curvatures(self._residuals, self._scale)
        mean = dot(weights, curvatures) / total_weight
        if total_weight <= rank or mean <= 0:
            return None
        variance = dot(weights, [(x - mean) ** 2 for x in curvatures]) / total_weight
        correction = 1 + rank / total_weight * variance / (mean * mean)
        factors = self._loss.compute_weights(self._residuals, self._scale)
        rows = zip(weights, factors, self._residuals)
        influence_norm = norm([sqrt(w) * factor * r for w, factor, r in rows])
        return float(correction * influence_norm / sqrt(total_weight - rank) / mean)

    def approach_optimum(
        self, problem: "FloatLeastSquares", scores: "Vector", max_iter: int
    ) -> "tuple[Vector, int] | None":
        for step_count in range(1, min(max_iter, _MAX_FLOAT_STEPS) + 1):
            self._set_residuals(scores)
            if not self.get_scale():  # only exact steps update the rounding level
                return None
            new_scores = problem.solve_scores([self._compute_working_values(scores)])
            if self.has_converged(scores, new_scores):
                return new_scores, step_count
            scores = self.adjust_step(scores, new_scores)
        return None

    def solve_step(self, scores: "Vector") -> list[float]:
        self._set_residuals(scores)
        return self._fit_weighted(scores, *self._compute_working_values(scores))

    def has_converged(self, scores: "Vector", new_scores: "Vector") -> bool:
        for old, new, residual in zip(scores, new_scores, self._residuals):
            tolerance = STEP_TOLERANCE * (self._scale + abs(residual))
            tolerance += self._score_error + _SCORE_ROUNDING * abs(old)
            if not abs(new - old) <= tolerance:
                return False
        return True

    def adjust_step(self, scores: "Vector", new_scores: "Vector") -> "Vector":
        if self._extrapolation_count == _MAX_EXTRAPOLATION_COUNT:
            return new_scores
        step = [new - old for old, new in zip(scores, new_scores)]
        ratio = _compute_parallel_ratio(self._previous_step, step)
        self._previous_step = step
        if ratio is None:
            return new_scores
        self._previous_step = None
        # The ratio holds only nearby, and a long extrapolation could reach another
        # solution. So the limit starts small, and grows with each extrapolation.
        self._extrapolation_count += 1
        relative_length = _FIRST_EXTRAPOLATION * self._extrapolation_count
        max_length = min(relative_length, _MAX_EXTRAPOLATION) * self._scale
        factor = max_length / max(map(abs, step))
        if ratio < 1:
            factor = min(factor, ratio / (1 - ratio))
        return [score + factor * change for score, change in zip(new_scores, step)]

    def make_limit_error(self, max_iter: int) -> ConvergenceError:
        return ConvergenceError(
            f"the robust fit has not converged in {max_iter} steps",
            "max_iter",
            "raise max_iter, or use QuantileRegressor",
        )

    def _try_exact_fit(self, scores: "Vector") -> None:
        """Refit to the inliers alone, and keep that fit if its scale is 0."""
        previous = (self._predictor, self._score_error)
        limit = self._loss.threshold * self._scale
        weights = [1.0 if abs(r) <= limit else 0.0 for r in self._residuals]
        self._set_residuals(self._fit_weighted(scores, self.rows.targets, weights))
        if self.get_scale():
            self._predictor, self._score_error = previous
            self._set_residuals(scores)

    def _compute_working_values(self, scores: "Vector") -> "tuple[Vector, Vector]":
        """Return the targets and the weights of the next step."""
        targets: Vector = self.rows.targets
        residuals = self._residuals
        # A huge residual would absorb the other terms of a float sum. Clipping it
        # leaves its influence, weight * residual, unchanged.
        limit = (self._scale + self._score_error / _SCORE_ROUNDING) / STEP_TOLERANCE
        if max(map(abs, residuals)) > limit:
            residuals = [max(-limit, min(r, limit)) for r in residuals]
            targets = [score + r for score, r in zip(scores, residuals)]
        return targets, self._loss.compute_weights(residuals, self._scale)

    def _fit_weighted(
        self, scores: "Vector", targets: "Vector", weights: "Vector"
    ) -> list[float]:
        """Replace the predictor by a weighted fit, and return its scores."""
        system = self._factor_weighted(targets, weights)
        if system is None or len(system.dropped) > len(self._dropped):
            # All rows that determine some coefficient have weight 0. With their scores
            # as targets, they keep it at its value and do not move the fixed point.
            rows = zip(targets, scores, weights)
            targets = [y if weight else score for y, score, weight in rows]
            weights = [weight or EPS for weight in weights]
            system = self._factor_weighted(targets, weights, self._dropped)
        if system is None:
            raise ValueError("sample_weight underflows the float range; rescale it")
        self._set_predictor(system)
        return self._predictor.predict(self.rows.features)

    def _factor_weighted(
        self,
        targets: "Vector",
        weights: "Vector",
        dropped: "tuple[int, ...] | None" = None,
    ) -> "FactoredSystem | None":
        moments = self.rows.compute_working_moments(targets, weights)
        if moments is None:
            return None
        return factor_normal_equations(
            moments, fit_intercept=self.fit_intercept, dropped=dropped
        )

    def _set_predictor(self, system: "FactoredSystem") -> None:
        self._predictor = solve_to_predictor(system)
        magnitude = _sum_term_magnitudes(self._predictor, system.moments)
        magnitude = max(magnitude, self._target_magnitude)
        self._score_error = max(_SCORE_ROUNDING * magnitude, TINY)

    def _set_residuals(self, scores: "Vector") -> None:
        self._residuals = [y - score for y, score in zip(self.rows.targets, scores)]
        median = compute_median(list(map(abs, self._residuals)), self._median_weights)
        min_scale = _MIN_SCALE_FACTOR * self._score_error
        self._scale: float = max(median / _NORMAL_QUARTILE, min_scale)


def _sum_term_magnitudes(predictor: "LinearPredictor", moments: "Moments") -> float:
    """Return the sum of the typical magnitudes of the terms of a score."""
    total = abs(predictor.level)
    for j, coefficient in enumerate(predictor.coefficients):
        total += abs(coefficient) * moments.compute_std(j + 1)
    return total


def _compute_parallel_ratio(
    previous: "Vector | None", step: "Vector"
) -> "float | None":
    """Return the r for which step = r * previous, or None if they are not parallel."""
    if previous is None:
        return None
    previous_length = norm(previous)
    ratio = dot([x / previous_length for x in previous], step) / previous_length
    if abs(ratio) * previous_length < _MIN_COSINE * norm(step):
        return None
    return float(ratio)
