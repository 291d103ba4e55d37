"""Regression for counts."""

from math import exp

from ..inference.poisson_statistics import (
    PoissonStatistics,
    compute_poisson_statistics,
)
from ..losses.poisson import MAX_SCORE, PoissonLoss
from ..metrics.deviance import check_counts, compute_d2
from ..predictors import PredictionStep
from ..solvers.irls import IrlsSolution, solve_irls
from ..solvers.training_rows import TrainingRows
from ..validation.parameters import check_integer, check_real
from .generalized import GeneralizedLinearModel
from .multipass import MultipassRegressor

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence
    from typing import Self

    from .._typing import ColumnLike, Json, TableLike, Unchecked, Vector
    from ..data.batches import Batch
    from ..data.schema import Schema
    from ..inference.summary import Summary
    from ..moments.moments import Moments
    from ..predictors import FitResult


class Exponential(PredictionStep):
    """Maps the logarithm of a mean to the mean."""

    kind = "exponential"


class PoissonRegressor(GeneralizedLinearModel, MultipassRegressor):
    """Models the mean of y >= 0 as exp(intercept_ + coef_ . x).

    Minimizes half the mean deviance plus alpha |b|^2 / 2, as scikit-learn does, by
    Newton's method in at most `max_iter` steps. The intercept is not penalized.

    >>> model = PoissonRegressor().fit([0, 1, 2, 3], [1, 2, 4, 8])
    >>> round(model.predict([4])[0], 9)
    16.0
    """

    _parameter_names = ("alpha", "fit_intercept", "max_iter")
    _solution: IrlsSolution
    _statistics: PoissonStatistics

    def __init__(
        self, alpha: float = 0.0, fit_intercept: bool = True, max_iter: int = 200
    ) -> None:
        self.alpha = alpha
        self.fit_intercept = fit_intercept
        self.max_iter = max_iter

    def fit_batches(self, batches: "Iterable[Batch]", schema: "Schema") -> "Self":
        alpha = check_real("alpha", self.alpha, minimum=0)
        max_iter = check_integer("max_iter", self.max_iter, minimum=1)
        fit_intercept = self._check_fit_intercept()
        rows = TrainingRows(self._check_batches(batches))
        if not any(rows.targets):
            raise ValueError("Poisson regression needs a count > 0, but every y is 0")

        solution = solve_irls(
            rows,
            PoissonLoss(),
            fit_intercept=fit_intercept,
            alpha=alpha,
            penalty_scale=sum(rows.weights),
            max_iter=max_iter,
        )
        statistics = compute_poisson_statistics(rows, solution.result.predictor)

        self._warn_if_dropped(schema, solution.result)
        self._solution = solution
        self._statistics = statistics
        self._store_fit(schema, solution.result)
        return self

    def score(
        self, X: "TableLike", y: "ColumnLike", sample_weight: "ColumnLike | None" = None
    ) -> float:
        """Return D², the fraction of the deviance of y that the model explains."""
        return compute_d2(y, self._evaluate_predictor(X), sample_weight)

    def summarize_batches(
        self, batches: "Iterable[Batch]", cov_type: "str | None"
    ) -> "Summary":
        from ..inference.glm_sandwich import apply_cov_type
        from ..inference.poisson import PoissonSummary

        schema = self._get_schema()
        summary = PoissonSummary(self._solution, self._statistics, schema)
        batches = self._check_batches(batches)
        apply_cov_type(summary, self._solution, PoissonLoss(), batches, cov_type)
        return summary

    def _create_summary(self) -> "Summary":
        from ..inference.poisson import PoissonSummary

        summary = PoissonSummary(self._solution, self._statistics, self._get_schema())
        summary.note_overdispersion()
        return summary

    def _check_targets(
        self, values: "Sequence[Unchecked]", name: str, first_row: int
    ) -> "tuple[Vector, float]":
        return check_counts(values, name, first_row)

    def _compute_predictions(self, X: "TableLike") -> list[float]:
        scores = self._evaluate_predictor(X)
        if max(scores) > MAX_SCORE:
            row = scores.index(max(scores))
            raise ValueError(f"the prediction for row {row} overflows the float range")
        return list(map(exp, scores))

    def _get_prediction_steps(self) -> "list[PredictionStep]":
        return [self._get_result().predictor, Exponential()]

    def _list_fits(self) -> "list[tuple[FitResult, Moments]]":
        return [(self._result, self._solution.working_moments)]

    def _get_state(self) -> "dict[str, Json]":
        from .multipass_state import write_fit

        evidence = {
            "count": self._solution.row_count,
            "loss": self._solution.total_loss,
            "null_deviance": self._statistics.null_deviance,
            "saturated_likelihood": self._statistics.saturated_likelihood,
            "pearson_chi2": self._statistics.pearson_chi2,
            "observation_count": self._statistics.observation_count,
        }
        return write_fit(self._result, self._solution.working_moments, evidence)

    def _set_state(self, state: "Json", schema: "Schema") -> None:
        from ..validation import fields
        from .multipass_state import read_fit

        read_field = fields.read_field
        is_nonnegative = fields.is_nonnegative
        result, moments, evidence = read_fit(state, schema.feature_count)
        self._solution = IrlsSolution(
            result,
            moments,
            read_field(evidence, "loss", is_nonnegative),
            read_field(evidence, "count", fields.match_integer(1)),
        )
        self._statistics = PoissonStatistics(
            read_field(evidence, "null_deviance", is_nonnegative),
            read_field(evidence, "saturated_likelihood", fields.is_number),
            read_field(evidence, "pearson_chi2", fields.match_optional(is_nonnegative)),
            read_field(evidence, "observation_count", fields.is_positive),
        )
        self._store_fit(schema, result)
