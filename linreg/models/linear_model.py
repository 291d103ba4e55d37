"""What every model with a linear predictor offers, whichever solver fits it."""

from math import isfinite

from purematrix.runtime import EPS, MANTISSA

from ..base import BaseEstimator
from ..data.reader import BUILTIN_ROW_TYPES, BatchReader
from ..errors import NotFittedError, emit_warning
from ..validation.parameters import check_boolean

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Sequence
    from typing import Self

    from .._typing import Label, Rows, TableLike
    from ..data.batches import Batch
    from ..data.schema import Schema
    from ..inference.summary import Summary
    from ..moments.moments import Moments
    from ..predictors import FitResult, LinearPredictor, PredictionStep

_HAS_SHORT_FLOATS = MANTISSA < 53


class LinearModel(BaseEstimator):
    """An estimator whose fitted state includes a FitResult."""

    fit_intercept: bool
    predict: "Callable[..., Sequence[Label]]"
    _accurate_result: "FitResult | None" = None  # the last to pass `_check_accuracy`

    def fit_batches(self, batches: "Iterable[Batch]", schema: "Schema") -> "Self":
        """Fit to `batches`, whose features are those of `schema`; return the model.

        The batches are read once, and their rows of weight 0 are skipped.
        """
        raise NotImplementedError

    def predict_one(self, row: object) -> "Label":
        """Return the prediction for one row: a list, a record, or a single feature.

        Raises NotFittedError before `fit`, and ValueError for invalid input.
        """
        return self.predict([row])[0]

    def summary(self) -> "Summary":
        """Return the coefficients, their standard errors and tests, and the fit.

        Raises NotFittedError before `fit`.
        """
        raise NotImplementedError

    @property
    def coef_(self) -> list[float]:
        """The coefficient of each feature."""
        return self._get_result(AttributeError).predictor.get_raw_coefficients()

    @property
    def intercept_(self) -> float:
        """The value of the linear predictor where all features are 0."""
        return self._get_result(AttributeError).predictor.intercept

    @property
    def dropped_(self) -> list[int]:
        """The indices of the redundant features, whose coefficients are 0."""
        return list(self._get_result(AttributeError).dropped)

    def _get_result(
        self, error_type: "type[Exception]" = NotFittedError
    ) -> "FitResult":
        """Return the fit, or raise `error_type` if there is none."""
        raise NotImplementedError

    def _list_fits(self) -> "list[tuple[FitResult, Moments]]":
        """Return each target's result, with the moments that it was fitted to."""
        return []

    def _check_accuracy(self, result: "FitResult") -> None:
        """Raise ValueError if a board's floats are too short to evaluate `result`."""
        if not _HAS_SHORT_FLOATS or result is self._accurate_result:
            return
        for target_result, moments in self._list_fits():
            if not target_result.is_accurate(moments, EPS):
                raise ValueError(
                    "the features are too collinear to predict with this runtime's "
                    "floats; center them before forming products, or use a penalty"
                )
        self._accurate_result = result

    def _get_prediction_steps(self) -> "list[PredictionStep]":
        return [self._get_result().predictor]

    def _check_fit_intercept(self) -> bool:
        return check_boolean("fit_intercept", self.fit_intercept)

    def _get_term_names(self, schema: "Schema", result: "FitResult") -> list[str]:
        """Return the name of each coefficient."""
        return schema.get_feature_labels()

    def _warn_if_dropped(self, schema: "Schema", result: "FitResult") -> None:
        if not result.dropped:
            return
        names = self._get_term_names(schema, result)
        listing = ", ".join([f"column {j} ({repr(names[j])})" for j in result.dropped])
        emit_warning(
            "dropped as redundant (constant, or a combination of earlier columns): "
            + listing
        )

    def _evaluate_predictor(self, X: "TableLike") -> list[float]:
        """Return the value of the linear predictor at each row of X."""
        result = self._get_result()
        self._check_accuracy(result)
        predictor = result.predictor
        schema = self._get_schema()
        if (
            type(X) is list
            and schema.has_feature_order
            and set(map(type, X)) <= BUILTIN_ROW_TYPES
        ):
            values = _try_predict(predictor, X)
            if values:
                return values
        reader = BatchReader(X, schema)
        all_values = []
        for first_row, rows in reader.read_row_slices():
            values = _try_predict(predictor, rows)
            if not values:
                columns = reader.check_columns(rows, first_row)[0]
                values = _predict_checked(predictor, list(zip(*columns)), first_row)
            all_values += values
        return all_values


def _try_predict(predictor: "LinearPredictor", rows: "Rows") -> "list[float] | None":
    """Predict without validating `rows`. Return None if they need validation."""
    # Any invalid entry raises, changes the type of the sum, or makes it non-finite.
    try:
        values = predictor.predict(rows)
        total = sum(values)
    except (TypeError, ValueError, OverflowError):
        return None
    if type(total) is float and isfinite(total):
        return values
    return None


def _predict_checked(
    predictor: "LinearPredictor", rows: "Rows", first_row: int
) -> list[float]:
    """Predict for validated `rows`. Raises ValueError for one that overflows."""
    values = []
    for index, row in enumerate(rows):
        value = _try_predict(predictor, [row])
        if not value:
            raise ValueError(
                f"the prediction for row {first_row + index} overflows the float range"
            )
        values += value
    return values
