"""Multinomial logistic regression, as IRLS on the pairs of classes.

Class k has the score s_k = b_k . z, with b_0 = 0, and the probability p_k, which is
proportional to exp(s_k). The Hessian of a row's loss, diag(p) - p p', is the sum of
p_k p_l (e_l - e_k)(e_l - e_k)' over the pairs k < l. So a Newton step minimizes

    the sum over pairs and rows of p_k p_l (t_kl - (b_l - b_k) . z)^2,

where t_kl = s_l - s_k + [y = l] / p_l - [y = k] / p_k. Each pair has its own moments,
which add up exactly to one Gram matrix. For K classes, a step costs K (K - 1) / 2
passes over the rows and a solve with (K - 1)(p + 1) unknowns.

The penalty is alpha / 2 times the sum of |b_k - mean b|^2 over all classes. That is a
ridge of alpha / K on the difference of each pair.
"""

from math import exp

from purematrix.kernels import dot
from purematrix.runtime import TINY, log1p

from ..data.batches import Batch
from ..data.schema import MAX_FEATURES
from ..losses.base import find_zero_gains
from ..losses.logistic import MAX_MARGIN, MIN_PROBABILITY, LogisticLoss
from ..moments.accumulator import compute_moments
from ..moments.moments import CONSTANT
from ..predictors import FitResult, Immutable
from .irls import NewtonSolver
from .normal_equations import factor_normal_equations
from .order_statistics import compute_typical_magnitude
from .pair_system import PairSystem, list_columns
from .pairs import list_pairs

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    from .._typing import Vector
    from ..predictors import LinearPredictor
    from .float_steps import FloatLeastSquares
    from .pair_system import PairMoments
    from .training_rows import TrainingRows


class MultinomialSolution(Immutable):
    """The `results` of each class but the first, against the first.

    `pair_moments` are those of the last step. `total_loss` is the weighted sum over the
    `row_count` rows, without the penalty.
    """

    def __init__(
        self,
        results: "Sequence[FitResult]",
        pair_moments: "PairMoments",
        total_loss: float,
        row_count: int,
    ) -> None:
        self.results = tuple(results)
        self.result = results[0]  # for the fields that all results share
        self.pair_moments = tuple(pair_moments)
        self.total_loss = total_loss
        self.row_count = row_count


def solve_multinomial(
    rows: "TrainingRows",
    class_count: int,
    *,
    fit_intercept: bool,
    alpha: float,
    max_iter: int,
) -> MultinomialSolution:
    """Minimize the log loss plus the penalty. The targets are indices of classes.

    Raises ConvergenceError if there is no minimum, or after `max_iter` steps.
    """
    coefficient_count = (class_count - 1) * rows.feature_count
    if coefficient_count > MAX_FEATURES:
        raise ValueError(
            f"{class_count} classes and {rows.feature_count} features need "
            f"{coefficient_count} coefficients, but the limit is {MAX_FEATURES}"
        )
    dropped: Sequence[int] = ()
    if not alpha:
        moments = rows.compute_moments()
        dropped = factor_normal_equations(moments, fit_intercept=fit_intercept).dropped
    columns = list_columns(rows.feature_count, dropped, fit_intercept=fit_intercept)
    if not columns:
        raise ValueError("every value of X is 0 and fit_intercept is False")
    solver = _MultinomialSolver(rows, class_count, columns, alpha)
    row_count = len(rows.targets)
    scores, step_count = solver.iterate_steps(
        [0.0] * (class_count * row_count), max_iter
    )
    results = [
        FitResult(
            predictor,
            has_intercept=fit_intercept,
            alpha=alpha,
            dropped=dropped,
            iteration_count=step_count,
        )
        for predictor in solver.predictors
    ]
    total_loss = solver.sum_losses(scores)
    return MultinomialSolution(results, solver.pair_moments, total_loss, row_count)


class _MultinomialSolver(NewtonSolver):
    """The scores are those of all rows for class 0, then for class 1, and so on."""

    pair_moments: "PairMoments"
    predictors: "list[LinearPredictor]"

    def __init__(
        self, rows: "TrainingRows", class_count: int, columns: list[int], alpha: float
    ) -> None:
        super().__init__(rows, alpha / class_count, fit_intercept=CONSTANT in columns)
        self._row_count = len(rows.targets)
        self._class_count = class_count
        self._columns = columns
        self._pairs = list_pairs(class_count)

    def solve_float_step(
        self, problem: "FloatLeastSquares", scores: "Vector"
    ) -> list[float]:
        new_scores = problem.solve_scores(self._generate_working_values(scores))
        return [0.0] * self._row_count + new_scores

    def solve_step(self, scores: "Vector") -> list[float]:
        self.pair_moments = [
            self.rows.compute_working_moments(targets, weights)
            for targets, weights in self._generate_working_values(scores)
        ]
        self.predictors = self._factor_pairs(self.pair_moments).solve_predictors()
        coefficients: list[Vector] = [[0.0] * self.rows.feature_count]
        new_scores = [0.0] * self._row_count
        for predictor in self.predictors:
            coefficients.append(predictor.coefficients)
            new_scores += predictor.predict(self.rows.features)
        self.coefficients = [
            b - a
            for first, second in self._pairs
            for a, b in zip(coefficients[first], coefficients[second])
        ]
        return new_scores

    def sum_losses(self, scores: "Vector") -> float:
        losses = []
        for row, label in zip(zip(*self._split_scores(scores)), self.rows.targets):
            *others, largest = sorted(row)
            odds = sum([exp(score - largest) for score in others])
            losses.append(largest - row[label] + log1p(odds))
        return float(dot(self.rows.weights, losses))

    def check_bounded(self, scores: "Vector", new_scores: "Vector") -> None:
        margins = self._compute_margins(new_scores)
        if len([margin for margin in margins if margin <= 0]) == self._row_count:
            raise LogisticLoss().make_unbounded_error()  # every row is classified
        gains = [new - old for old, new in zip(self._compute_margins(scores), margins)]
        stationary = find_zero_gains(gains)
        if stationary is None:
            return
        indices: dict[tuple[int, int], list[int]] = {}
        for position in stationary:
            other, i = divmod(position, self._row_count)
            label = self.rows.targets[i]
            indices.setdefault((min(label, other), max(label, other)), []).append(i)
        moments = {
            pair: compute_moments(
                _shrink_outliers(self.rows.select_rows(indices[pair]))
            )
            for pair in indices
        }
        self._factor_pairs(list(map(moments.get, self._pairs)), is_rank_exact=False)

    def _factor_pairs(
        self, pair_moments: "PairMoments", *, is_rank_exact: bool = True
    ) -> PairSystem:
        """Return the system. Raises ConvergenceError if it does not have full rank."""
        if any(pair_moments):
            system = PairSystem(
                pair_moments,
                self._class_count,
                self._columns,
                self.alpha,
                is_rank_exact=is_rank_exact,
            )
            if not system.factorization.redundant_columns:
                return system
        raise LogisticLoss().make_unbounded_error()

    def _split_scores(self, scores: "Vector") -> "list[Vector]":
        """Return the scores by class."""
        starts = range(0, len(scores), self._row_count)
        return [scores[start : start + self._row_count] for start in starts]

    def _compute_margins(self, scores: "Vector") -> list[float]:
        """Return the score of each row's own class minus each of its scores."""
        count = self._row_count
        own = [scores[label * count + i] for i, label in enumerate(self.rows.targets)]
        return [a - b for a, b in zip(own * self._class_count, scores)]

    def _generate_working_values(
        self, scores: "Vector"
    ) -> "Iterator[tuple[Vector, Vector]]":
        """Yield the targets t_kl and the weights p_k p_l of each pair."""
        class_scores = self._split_scores(scores)
        largest = list(map(max, *class_scores))
        odds = [
            [exp(s - m) if m - s < MAX_MARGIN else 0.0 for s, m in zip(column, largest)]
            for column in class_scores
        ]
        totals = list(map(sum, zip(*odds)))
        probabilities = [[x / t for x, t in zip(column, totals)] for column in odds]
        targets = list(map(list, class_scores))
        for i, label in enumerate(self.rows.targets):
            probability = probabilities[label][i]
            if probability < MIN_PROBABILITY:
                probability = probabilities[label][i] = MIN_PROBABILITY
            targets[label][i] += 1 / probability
        for first, second in self._pairs:
            yield (
                [b - a for a, b in zip(targets[first], targets[second])],
                [a * b for a, b in zip(probabilities[first], probabilities[second])],
            )


def _shrink_outliers(batch: Batch) -> Batch:
    """Weight the rows so that no extreme value hides the others from a rank check."""
    weights = [1.0] * batch.row_count
    for column in batch.columns[:-1]:
        typical = compute_typical_magnitude(column)
        for i, x in enumerate(column):
            if abs(x) > typical:
                weights[i] = max(min(weights[i], (typical / x) ** 2), TINY)
    return Batch(batch.columns, batch.rounding, weights)
