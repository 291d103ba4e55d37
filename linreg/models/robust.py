"""Regression that resists outliers in y."""

from ..errors import ParameterError
from ..losses.robust import BisquareLoss, HuberLoss
from ..solvers.robust import RobustSolver
from ..solvers.training_rows import TrainingRows
from ..validation.parameters import check_integer
from .multipass import MultipassRegressor

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Self

    from .._typing import Json
    from ..data.batches import Batch
    from ..data.schema import Schema
    from ..inference.summary import Summary
    from ..losses.robust import RobustLoss
    from ..moments.moments import Moments
    from ..predictors import FitResult


class RobustRegression(MultipassRegressor):
    """M-estimation, as statsmodels' RLM: rows with large residuals get less weight.

    `loss` is "huber", which bounds the influence of a residual, or "bisquare", which
    gives a gross outlier none. The solver takes at most `max_iter` steps.

    >>> model = RobustRegression().fit([1, 2, 3, 4, 5, 6, 7], [3, 5, 7, 90, 11, 13, 15])
    >>> round(model.coef_[0], 9), round(model.intercept_, 9)
    (2.0, 1.0)
    """

    _parameter_names = ("loss", "fit_intercept", "max_iter")
    _moments: "Moments"
    _scale: float
    _error_scale: "float | None"
    _robustness_weights: "list[float] | None"

    def __init__(
        self, loss: str = "huber", fit_intercept: bool = True, max_iter: int = 1000
    ) -> None:
        self.loss = loss
        self.fit_intercept = fit_intercept
        self.max_iter = max_iter

    def fit_batches(self, batches: "Iterable[Batch]", schema: "Schema") -> "Self":
        loss = _create_loss(self.loss)
        max_iter = check_integer("max_iter", self.max_iter, minimum=1)
        fit_intercept = self._check_fit_intercept()
        batches = list(self._check_batches(batches))

        solver = RobustSolver(TrainingRows(batches), loss, fit_intercept=fit_intercept)
        result = solver.solve(max_iter)
        error_scale = solver.estimate_error_scale()
        weights = [w for batch in batches for w in solver.compute_final_weights(batch)]

        self._warn_if_dropped(schema, result)
        self._moments = solver.moments
        self._scale = solver.get_scale()
        self._error_scale = error_scale
        self._robustness_weights = weights
        self._store_fit(schema, result)
        return self

    @property
    def scale_(self) -> float:
        """The robust estimate of the residuals' standard deviation.

        It is 0 if more than half of the rows are fitted exactly.
        """
        self._get_schema(AttributeError)
        return self._scale

    @property
    def robustness_weights_(self) -> list[float]:
        """The factor, from 0 to 1, by which each training row's weight was multiplied.

        A loaded model lacks the attribute, because a file holds nothing of single rows.
        """
        self._get_schema(AttributeError)
        if self._robustness_weights is None:
            raise AttributeError("robustness_weights_ is not saved; refit the model")
        return list(self._robustness_weights)

    def summary(self) -> "Summary":
        from ..inference.robust import summarize_robust

        schema = self._get_schema()
        return summarize_robust(
            self._result, self._moments, schema, self._scale, self._error_scale
        )

    def _list_fits(self) -> "list[tuple[FitResult, Moments]]":
        return [(self._result, self._moments)]

    def _get_state(self) -> "dict[str, Json]":
        from .multipass_state import write_fit

        evidence = {"scale": self._scale, "error_scale": self._error_scale}
        return write_fit(self._result, self._moments, evidence)

    def _set_state(self, state: "Json", schema: "Schema") -> None:
        from ..validation.fields import is_nonnegative, match_optional, read_field
        from .multipass_state import read_fit

        result, self._moments, evidence = read_fit(state, schema.feature_count)
        self._scale = float(read_field(evidence, "scale", is_nonnegative))
        is_error_scale = match_optional(is_nonnegative)
        self._error_scale = read_field(evidence, "error_scale", is_error_scale)
        self._robustness_weights = None
        self._store_fit(schema, result)


def _create_loss(name: object) -> "RobustLoss":
    if name == "huber":
        return HuberLoss()
    if name == "bisquare":
        return BisquareLoss()
    raise ParameterError("loss", f"must be 'huber' or 'bisquare', got {name!r}")
