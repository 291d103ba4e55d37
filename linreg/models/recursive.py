"""Recursive least squares.

`update`, `predict_one` and the coefficients need only the solver for rows of plain
numbers. Everything else is imported on first use, to save a board's heap.
"""

from math import isfinite

from ..base import BaseEstimator, match_input
from ..data.schema import MAX_FEATURES, Schema
from ..errors import NotFittedError, ParameterError, make_zero_weight_error
from ..solvers.recursive import create_factor
from ..validation.parameters import check_boolean, check_real

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Self, overload

    from .._typing import ArrayInput, ColumnLike, Json, TableLike, Unchecked, Vector
    from ..predictors import PredictionStep
    from ..solvers.recursive import RecursiveFactor

_BUILTIN_TYPES = (float, int)


class RecursiveLeastSquares(BaseEstimator):
    """Least squares that follows a stream, in O(p^2) time per row and constant memory.

    Each new row multiplies the weight of all earlier rows by `forgetting`, which is in
    (0, 1]. The fit therefore reflects about the last 1 / (1 - forgetting) rows. A
    coefficient is 0 until the rows determine it, and is retained while its feature is
    constant. One thread can add rows while others predict.

    >>> model = RecursiveLeastSquares(forgetting=0.5)
    >>> for x, y in [(1, 3), (2, 5), (3, 7)]:
    ...     model = model.update([x], y)
    >>> round(model.predict_one([4]), 9)
    9.0
    """

    _parameter_names = ("forgetting", "fit_intercept")
    _factor: "RecursiveFactor | None" = None
    _has_intercept = True  # the value of `fit_intercept` at the first row

    def __init__(self, forgetting: float = 1.0, fit_intercept: bool = True) -> None:
        self.forgetting = forgetting
        self.fit_intercept = fit_intercept

    def update(self, row: object, target: float) -> "Self":
        """Add one row and its target, and return the model.

        `row` is a list, a record, or a single feature. Raises ValueError for invalid
        input, such as a NaN; the model is then unchanged.
        """
        features = self._read_builtin_row(row)
        if features is None or type(target) not in _BUILTIN_TYPES:
            return self.partial_fit([row], [target])
        forgetting = self._check_parameters(self._factor)
        values = features + [target]
        try:
            factor = self._factor or self._create_factor(values)
            factor = factor.add_row(values, 1.0, forgetting)
        except (OverflowError, ValueError):
            _check_finite(features, target)
            raise _make_overflow_error("the row") from None
        if self._schema is None:
            return self._set_factor(factor, Schema(len(features)))
        self._factor = factor
        return self

    def fit(
        self, X: "TableLike", y: "ColumnLike", sample_weight: "ColumnLike | None" = None
    ) -> "Self":
        """Discard the rows seen so far, and then proceed as `partial_fit`."""
        factor, schema = self._add_rows(None, None, X, y, sample_weight)
        if factor is None:
            raise make_zero_weight_error()
        return self._set_factor(factor, schema)

    def partial_fit(
        self, X: "TableLike", y: "ColumnLike", sample_weight: "ColumnLike | None" = None
    ) -> "Self":
        """Add the rows of X and the targets y, oldest first, and return the model.

        The inputs are as for LinearRegression. A row of `sample_weight` 0 is skipped,
        and causes no forgetting. Raises ValueError for invalid input; the model is then
        unchanged.
        """
        factor, schema = self._add_rows(self._factor, self._schema, X, y, sample_weight)
        if factor is None:
            return self
        return self._set_factor(factor, schema)

    def predict_one(self, row: object) -> float:
        """Return the prediction for one row: a list, a record, or a single feature.

        Raises NotFittedError before the first row, and ValueError for invalid input.
        """
        factor = self._get_factor()
        features = self._read_builtin_row(row)
        if features is None:
            return self.predict([row])[0]
        value = _evaluate_row(features, *factor.solve())
        if not isfinite(value):
            _check_finite(features)
            raise ValueError("the prediction overflows the float range")
        return value

    if TYPE_CHECKING:

        @overload
        def predict(self, X: "ArrayInput") -> "Unchecked": ...
        @overload
        def predict(self, X: "TableLike") -> list[float]: ...

    def predict(self, X: "Unchecked") -> "Unchecked":
        """Return the prediction for each row of X. Named columns are matched by name.

        The result is an array if X is an array or a frame, and otherwise a list. Raises
        as `predict_one` does.
        """
        from ..data.reader import BatchReader

        solution = self._get_factor().solve()
        predictions: list[float] = []
        for batch in BatchReader(X, self._schema).read_feature_batches():
            for features in zip(*batch.columns):
                value = _evaluate_row(features, *solution)
                if not isfinite(value):
                    raise ValueError(
                        f"the prediction for row {len(predictions)} overflows the "
                        "float range"
                    )
                predictions.append(value)
        return match_input(predictions, X)

    def score(
        self, X: "TableLike", y: "ColumnLike", sample_weight: "ColumnLike | None" = None
    ) -> float:
        """Return R² of the predictions for X against y."""
        from ..metrics.regression import r2_score

        return r2_score(y, self.predict(X), sample_weight)

    @property
    def coef_(self) -> list[float]:
        """The coefficient of each feature."""
        return self._get_factor(AttributeError).solve()[1]

    @property
    def intercept_(self) -> float:
        """The prediction where all features are 0."""
        solution = self._get_factor(AttributeError).solve()
        return _evaluate_row([0] * self.n_features_in_, *solution)

    def _create_factor(self, first_values: "Vector") -> "RecursiveFactor":
        return create_factor(first_values, has_intercept=bool(self.fit_intercept))

    def _get_factor(
        self, error_type: "type[Exception]" = NotFittedError
    ) -> "RecursiveFactor":
        self._get_schema(error_type)
        assert self._factor is not None
        return self._factor

    def _set_factor(self, factor: "RecursiveFactor", schema: Schema) -> "Self":
        self._has_intercept = factor.total_weight is not None
        self._factor = factor
        self._schema = schema
        return self

    def _check_parameters(self, factor: "RecursiveFactor | None") -> float:
        """Validate the parameters for adding rows to `factor`; return `forgetting`."""
        if self.fit_intercept is not self._has_intercept:
            fit_intercept = check_boolean("fit_intercept", self.fit_intercept)
            if factor is not None and fit_intercept != self._has_intercept:
                raise ParameterError(
                    "fit_intercept", "has changed since the first row; call fit"
                )
        forgetting = self.forgetting
        if type(forgetting) is not float:
            forgetting = check_real("forgetting", forgetting)
        if not 0 < forgetting <= 1:
            raise ParameterError(
                "forgetting", f"must be > 0 and <= 1, got {forgetting}"
            )
        return forgetting

    def _read_builtin_row(self, row: object) -> "list[float] | None":
        """Return `row` as a list of ints and floats; None if it needs a BatchReader.

        Raises ValueError if its length differs from that of the earlier rows.
        """
        if type(row) is list:
            features = row
        elif type(row) is tuple:
            features = list(row)
        else:
            features = [row]
        for value in features:
            if type(value) not in _BUILTIN_TYPES:
                return None
        schema = self._schema
        if schema is None:
            return features if 0 < len(features) <= MAX_FEATURES else None
        if not schema.has_feature_order:
            return None
        if len(features) != schema.feature_count:
            raise ValueError(
                f"row has {len(features)} values, but the model was fitted on "
                f"{schema.feature_count} features"
            )
        return features

    def _add_rows(
        self,
        factor: "RecursiveFactor | None",
        schema: "Schema | None",
        X: object,
        y: object,
        sample_weight: object,
    ) -> "tuple[RecursiveFactor | None, Schema]":
        """Return `factor` with the rows of X, and their schema."""
        from ..data.reader import BatchReader

        forgetting = self._check_parameters(factor)
        reader = BatchReader(X, schema, is_training=True)
        row_index = 0
        for batch in reader.read_batches(y, sample_weight):
            for row, weight in zip(zip(*batch.columns), batch.get_weights()):
                try:
                    if weight:
                        factor = factor or self._create_factor(row)
                        factor = factor.add_row(row, weight, forgetting)
                except OverflowError:
                    raise _make_overflow_error(f"row {row_index}") from None
                row_index += 1
        return factor, reader.schema

    def _get_state(self) -> "dict[str, Json]":
        from .recursive_state import write_factor

        self._check_parameters(self._factor)
        return {"factor": write_factor(self._get_factor())}

    def _set_state(self, state: "Json", schema: Schema) -> None:
        from .recursive_state import read_factor

        self._set_factor(read_factor(state, schema.feature_count), schema)
        self._check_parameters(self._factor)

    def _get_prediction_steps(self) -> "list[PredictionStep]":
        from ..predictors import LinearPredictor

        center, coefficients, level = self._get_factor().solve()
        return [LinearPredictor(center, coefficients, level, self.intercept_)]


def _check_finite(features: "Vector", target: float = 0.0) -> None:
    """Raise ValueError for a NaN or an infinity.

    A BatchReader would too, but a faulty reading must not make a board import it.
    """
    for j, value in enumerate(features):
        if type(value) is float and not isfinite(value):
            raise ValueError(f"column {j} is {value}, not a finite number") from None
    if type(target) is float and not isfinite(target):
        raise ValueError(f"target is {target}, not a finite number") from None


def _make_overflow_error(subject: str) -> ValueError:
    return ValueError(
        f"the squares of {subject} overflow the float range; rescale the data"
    )


def _evaluate_row(
    features: "Vector", center: "Vector", coefficients: "Vector", level: float
) -> float:
    """Return the prediction for `features`, which is not finite after an overflow.

    This is LinearPredictor's sum, without the kernels and moments that it imports.
    """
    try:
        for j, coefficient in enumerate(coefficients):
            level += coefficient * (features[j] - center[j])
    except OverflowError:
        return float("inf")
    return level
