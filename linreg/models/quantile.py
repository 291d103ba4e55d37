"""Regression for a quantile of y, such as its median."""

from ..errors import ParameterError
from ..solvers.quantile import solve_quantile
from ..solvers.training_rows import TrainingRows
from ..validation.parameters import check_real
from .multipass import MultipassRegressor

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Self

    from .._typing import Json
    from ..data.batches import Batch
    from ..data.schema import Schema
    from ..inference.summary import Summary
    from ..moments.moments import Moments
    from ..predictors import FitResult


class QuantileRegressor(MultipassRegressor):
    """Models the `quantile` of y, between 0 and 1, as intercept_ + coef_ . x.

    Minimizes the pinball loss exactly, with no penalty. Where several fits are optimal,
    it returns one that passes through as many rows as it has coefficients.

    >>> model = QuantileRegressor().fit([1, 2, 3, 4, 5], [3, 5, 70, 9, 11])
    >>> model.coef_, model.intercept_
    ([2.0], 1.0)
    """

    _parameter_names = ("quantile", "fit_intercept")
    _moments: "Moments"
    _fitted_quantile: float
    _pseudo_r2: "float | None"
    _error_scale: "float | None"

    def __init__(self, quantile: float = 0.5, fit_intercept: bool = True) -> None:
        self.quantile = quantile
        self.fit_intercept = fit_intercept

    def fit_batches(self, batches: "Iterable[Batch]", schema: "Schema") -> "Self":
        from ..inference import quantile_statistics as statistics

        quantile = check_real("quantile", self.quantile)
        if not 0 < quantile < 1:
            raise ParameterError(
                "quantile", f"must be between 0 and 1, such as 0.9, got {quantile}"
            )
        fit_intercept = self._check_fit_intercept()
        rows = TrainingRows(self._check_batches(batches))

        moments = rows.compute_moments()
        result, residuals = solve_quantile(
            rows, moments, quantile, fit_intercept=fit_intercept
        )
        pseudo_r2 = statistics.compute_pseudo_r2(residuals, rows, quantile)
        error_scale = statistics.estimate_error_scale(
            residuals, rows.weights, moments, quantile
        )

        self._warn_if_dropped(schema, result)
        self._moments = moments
        self._fitted_quantile = quantile
        self._pseudo_r2 = pseudo_r2
        self._error_scale = error_scale
        self._store_fit(schema, result)
        return self

    def summary(self) -> "Summary":
        from ..inference.quantile import summarize_quantile

        schema = self._get_schema()
        summary = summarize_quantile(
            self._result, self._moments, schema, self._pseudo_r2, self._error_scale
        )
        summary.notes.insert(
            0, "The model predicts the %g quantile." % self._fitted_quantile
        )
        return summary

    def _list_fits(self) -> "list[tuple[FitResult, Moments]]":
        return [(self._result, self._moments)]

    def _get_state(self) -> "dict[str, Json]":
        from .multipass_state import write_fit

        evidence = {
            "quantile": self._fitted_quantile,
            "pseudo_r2": self._pseudo_r2,
            "error_scale": self._error_scale,
        }
        return write_fit(self._result, self._moments, evidence)

    def _set_state(self, state: "Json", schema: "Schema") -> None:
        from ..validation import fields
        from .multipass_state import read_fit

        read_field = fields.read_field
        result, self._moments, evidence = read_fit(state, schema.feature_count)
        self._fitted_quantile = read_field(evidence, "quantile", fields.is_positive)
        is_optional_number = fields.match_optional(fields.is_number)
        self._pseudo_r2 = read_field(evidence, "pseudo_r2", is_optional_number)
        is_error_scale = fields.match_optional(fields.is_nonnegative)
        self._error_scale = read_field(evidence, "error_scale", is_error_scale)
        self._store_fit(schema, result)
