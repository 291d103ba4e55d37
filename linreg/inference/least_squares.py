"""Inference for a least-squares fit, with s^2 = (residual sum of squares) / (n - rank).

The definitions are those of statsmodels' WLS. They hold only for an unpenalized fit
that is at the minimum.
"""

from math import isfinite, log, pi, sqrt

from purematrix.runtime import EPS

from ..metrics.regression import compute_r2
from ..moments.moments import TARGET
from ..solvers.normal_equations import is_minimum_norm, solve_factored_system
from .covariance import LeverageFunction, factor_without_penalty, spans_constant
from .distributions import (
    check_level,
    compute_f_p_value,
    compute_t_critical_value,
    compute_t_p_value,
)
from .ieee import NAN, divide_ieee
from .summary import Summary

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator, Sequence

    from .._typing import Rows
    from ..data.batches import Batch
    from ..moments.moments import Moments
    from ..predictors import FitResult

# The solution has twice a float's digits, so a smaller relative residual is a zero.
_ZERO_RESIDUAL = 1000 * EPS * EPS
# An iterate counts as the minimum if its residual norm is within this fraction, divided
# by the row count: the coefficients are then within 0.005 standard errors.
_MAX_EXCESS_RESIDUAL = 1e-5
_UNIT_TOLERANCE = 64 * EPS  # for a leverage or a mean weight that is 1 but for rounding


class Influence:
    """Diagnostics, with one value per row in each list.

    `studentized` has each residual divided by its standard error, and
    `studentized_external` the same with s estimated from the other rows. An instance
    unpacks as (leverage, studentized, cooks_distance).
    """

    def __init__(self) -> None:
        self.leverage: list[float] = []
        self.studentized: list[float] = []
        self.studentized_external: list[float] = []
        self.cooks_distance: list[float] = []

    def __iter__(self) -> "Iterator[list[float]]":
        return iter((self.leverage, self.studentized, self.cooks_distance))


class LeastSquaresInference:
    """The statistics of `result`, which was fitted to `moments`.

    Unless the solver `is_exact`, the result is first compared with the minimum.
    `unavailable_reason` says why there are no standard errors, or is None.
    """

    def __init__(
        self, moments: "Moments", result: "FitResult", *, is_exact: bool
    ) -> None:
        self.moments = moments
        self.result = result
        self._system = factor_without_penalty(moments, result)
        self._rank = len(self._system.factorization.independent_columns)
        self._residual_df = moments.row_count - self._rank
        self.has_constant = spans_constant(moments, result)
        self._target_norm = moments.compute_norm(TARGET, centered=self.has_constant)

        self.unavailable_reason: str | None = None
        if result.alpha:
            self._reject_result("the model is penalized")
        elif result.has_active_constraint:
            self._reject_result("the constraint positive=True is active")
        else:
            self._compare_with_minimum(is_exact=is_exact)
        self._residual_sd = NAN
        if not self.unavailable_reason:
            self._residual_sd = self._residual_norm / sqrt(self._residual_df)

        self._leverage_function: LeverageFunction | None = None
        self._cached_critical_value = (0.0, 0.0)  # a level and its value

    def make_summary(
        self,
        names: list[str],
        groups: "Sequence[tuple[str, list[int]]]",
        *,
        has_t_tests: bool = True,
    ) -> Summary:
        """Return the summary, given the `names` and term `groups` of the features.

        Unless `has_t_tests`, the p-values are NaN, for robust tests to replace.
        """
        residual_df = self._residual_df
        summary = Summary(
            self.result,
            names,
            self.moments.row_count,
            self._system,
            has_constant=self.has_constant,
        )
        unexplained = divide_ieee(self._residual_norm, self._target_norm)
        unexplained *= unexplained
        r2 = compute_r2(self._residual_norm, self._target_norm, self.moments.row_count)
        summary.r2 = r2
        summary.rss = self._residual_norm * self._residual_norm
        if self.unavailable_reason:
            summary.mark_unavailable(self.unavailable_reason)
            if self.result.alpha or residual_df > 0:
                return summary

        summary.set_tests(
            self._residual_sd,
            lambda t: compute_t_p_value(t, residual_df) if has_t_tests else NAN,
        )
        summary.residual_sd = self._residual_sd
        summary.adj_r2 = summary.f = summary.f_p = summary.aic = summary.bic = NAN
        if residual_df <= 0:
            return summary
        model_df = self._rank - 1 if self.has_constant else self._rank
        summary.adj_r2 = 1 - (1 - r2) * (residual_df + model_df) / residual_df
        if model_df:
            explained = max(1 - unexplained, 0.0)
            summary.f = divide_ieee(explained * residual_df, unexplained * model_df)
            summary.f_p = compute_f_p_value(summary.f, model_df, residual_df)
        summary.set_likelihood(self._compute_log_likelihood())
        summary.set_term_tests(groups)
        return summary

    def compute_intervals(
        self, batches: "Iterable[Batch]", level: float, *, for_mean: bool
    ) -> list[tuple[float, float]]:
        """Return (low, high) for each row of `batches`, which have no targets.

        A row without a weight gets the mean training weight.
        """
        self.check_available("intervals")
        multiplier = self._get_critical_value(level) * self._residual_sd
        intervals: list[tuple[float, float]] = []
        for batch in batches:
            rows = list(zip(*batch.columns))
            predictions = self.result.predictor.predict(rows)
            leverages = self._compute_leverages(rows)
            weights = batch.weights or [self._compute_mean_weight()] * batch.row_count
            for value, leverage, weight in zip(predictions, leverages, weights):
                if not (isfinite(value) and isfinite(leverage)):
                    raise ValueError(
                        f"the interval for row {len(intervals)} overflows the "
                        "float range"
                    )
                variance = leverage if for_mean else leverage + divide_ieee(1, weight)
                half_width = multiplier * sqrt(variance)
                intervals.append((value - half_width, value + half_width))
        return intervals

    def compute_influence(self, batches: "Iterable[Batch]") -> Influence:
        """Return the diagnostics of training rows, which carry their weights."""
        self.check_available("influence measures")
        influence = Influence()
        for batch in batches:
            self.check_has_weights(batch)
            rows = batch.get_feature_rows()
            for target, prediction, leverage, weight in zip(
                batch.get_targets(),
                self.result.predictor.predict(rows),
                self._compute_leverages(rows),
                batch.get_weights(),
            ):
                residual = (target - prediction) * sqrt(weight)
                self._append_diagnostics(influence, residual, leverage * weight)
        return influence

    def check_available(self, quantity: str) -> None:
        """Raise ValueError, which names `quantity`, if there are no standard errors."""
        if self.unavailable_reason:
            raise ValueError(f"no {quantity}: {self.unavailable_reason}")

    def check_has_weights(self, batch: "Batch") -> None:
        """Raise ValueError if the model has sample weights and `batch` has none."""
        if batch.weights is None and self._is_weighted():
            raise ValueError(
                "the model was fitted with weights; pass the same sample_weight"
            )

    def _compute_result_residual_norm(self) -> float:
        residuals = self.result.predictor.compute_residual_moments(self.moments)
        return residuals.compute_norm(TARGET)

    def _reject_result(self, reason: str) -> None:
        """Record that the result is not the minimum, and adopt its own residual."""
        self.unavailable_reason = reason
        self._residual_norm = self._compute_result_residual_norm()

    def _compare_with_minimum(self, *, is_exact: bool) -> None:
        """Adopt the residual of the exact solution, unless the fit is far from it."""
        row_count = self.moments.row_count
        minimum = 0.0
        if self._residual_df:
            terms = solve_factored_system(self._system)
            target_index = self.moments.feature_count + 1
            residuals = self.moments.subtract_terms([(target_index, terms)])
            # The bound removes the solver's rounding error if y is constant.
            minimum = min(residuals.compute_norm(TARGET), self._target_norm)
        limit = minimum * (1 + _MAX_EXCESS_RESIDUAL / row_count)
        limit += self._target_norm * sqrt(EPS)
        if not is_exact and self._compute_result_residual_norm() > limit:
            self._reject_result("the solver stopped before the least-squares minimum")
            return
        is_zero = minimum <= self._target_norm * _ZERO_RESIDUAL
        self._residual_norm = 0.0 if is_zero else minimum
        if self._residual_df <= 0 or is_minimum_norm(self.moments, self.result):
            count = self.moments.feature_count - len(self.result.dropped)
            if self.result.has_intercept:
                count += 1
            self.unavailable_reason = (
                f"too few rows for inference ({row_count} rows for {count} "
                "coefficients)"
            )

    def _compute_mean_weight(self) -> float:
        return self.moments.compute_total_weight() / self.moments.row_count

    def _is_weighted(self) -> bool:
        mean_weight = self._compute_mean_weight()
        return (
            bool(self.moments.log_weight_sum) or abs(mean_weight - 1) > _UNIT_TOLERANCE
        )

    def _compute_log_likelihood(self) -> float:
        if not self._residual_norm:
            return float("inf")
        n = self.moments.row_count
        constant = (self.moments.log_weight_sum - n * (log(2 * pi / n) + 1)) / 2
        return constant - n * log(self._residual_norm)

    def _get_critical_value(self, level: float) -> float:
        level = check_level(level)
        cached_level, value = self._cached_critical_value
        if cached_level != level:
            value = compute_t_critical_value(level, self._residual_df)
            self._cached_critical_value = (level, value)
        return value

    def _compute_leverages(self, rows: "Rows") -> list[float]:
        if self._leverage_function is None:
            self._leverage_function = LeverageFunction(self.moments, self.result)
        return self._leverage_function.evaluate_rows(rows)

    def _append_diagnostics(
        self, influence: Influence, residual: float, leverage: float
    ) -> None:
        df = self._residual_df
        # A row with leverage 1 always has residual 0, which says nothing of its error.
        complement = 1 - leverage if 1 - leverage > _UNIT_TOLERANCE else NAN
        studentized = NAN
        if self._residual_sd:
            studentized = residual / (self._residual_sd * sqrt(complement))
        square = studentized * studentized
        external = divide_ieee(studentized * sqrt(df - 1), sqrt(max(df - square, 0.0)))
        influence.leverage.append(leverage)
        influence.studentized.append(studentized)
        influence.studentized_external.append(external)
        influence.cooks_distance.append(square * leverage / (self._rank * complement))
