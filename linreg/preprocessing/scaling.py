"""Standardization of the features."""

from math import isfinite

from ..base import UPDATE_LOCK, BaseEstimator, match_input
from ..data.adapters import LabeledRows
from ..data.batches import Batch
from ..data.matching import match_features
from ..data.reader import BatchReader
from ..data.slices import make_repeatable
from ..errors import make_zero_weight_error
from ..moments.accumulator import compute_moments
from ..predictors import PredictionStep
from ..validation.values import FLOAT_ROUNDING

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from typing import Self, overload

    from .._typing import ArrayInput, ColumnLike, Json, TableLike, Unchecked, Vector
    from ..data.schema import Schema
    from ..moments.moments import Moments
    from ..moments.rescaling import AffineChange

_COLUMN = 1  # the index of the feature in the moments of a single column


class Standardization(PredictionStep):
    """Maps feature j to (x - centers[j] - corrections[j]) / scales[j].

    The mean is split into a center and a small correction, so that a large int offset
    cancels before it is rounded.
    """

    kind = "standardization"

    def __init__(self, column_moments: "Sequence[Moments]") -> None:
        self.centers = tuple([m.compute_center(_COLUMN) for m in column_moments])
        self.corrections = tuple(
            [m.compute_mean(_COLUMN, c) for m, c in zip(column_moments, self.centers)]
        )
        self.scales = tuple(map(_compute_scale, column_moments))

    def transform_column(self, j: int, values: "Vector") -> list[float]:
        """Return the standardized values of feature j."""
        center = self.centers[j]
        correction = self.corrections[j]
        scale = self.scales[j]
        return [(x - center - correction) / scale for x in values]

    def restore_column(self, j: int, values: "Vector") -> list[float]:
        """Return the values of feature j that standardize to `values`."""
        center = self.centers[j]
        correction = self.corrections[j]
        scale = self.scales[j]
        return [x * scale + correction + center for x in values]


class StandardScaler(BaseEstimator):
    """Subtracts each column's mean, and divides by its population standard deviation.

    A column that is constant to within its rounding gets a scale of 1.

    >>> StandardScaler().fit_transform([[1, 7], [3, 7]])
    [[-1.0, 0.0], [1.0, 0.0]]
    """

    _role = "transformer"
    _column_moments: "list[Moments]"
    _standardization: Standardization

    def fit(
        self,
        X: "TableLike",
        y: object = None,
        sample_weight: "ColumnLike | None" = None,
    ) -> "Self":
        """Compute the mean and scale of each column of X, and return the scaler.

        `y` is ignored. Raises ValueError for invalid input, and then changes nothing.
        """
        reader = BatchReader(X, self._get_term_schema(), is_training=True)
        column_moments = _compute_column_moments(reader, sample_weight)
        if not column_moments:
            raise make_zero_weight_error()
        self._set_moments(column_moments, reader.schema)
        return self

    def partial_fit(
        self,
        X: "TableLike",
        y: object = None,
        sample_weight: "ColumnLike | None" = None,
    ) -> "Self":
        """Add rows to those seen so far. The result equals one `fit` to all rows."""
        reader = BatchReader(X, self._schema or self._term_schema, is_training=True)
        column_moments = _compute_column_moments(reader, sample_weight)
        if not column_moments:
            return self
        with UPDATE_LOCK:
            if self._schema is not None:
                order = match_features(self._schema, reader.schema)
                pairs = zip(self._column_moments, order)
                column_moments = [total + column_moments[j] for total, j in pairs]
            self._set_moments(column_moments, self._schema or reader.schema)
        return self

    if TYPE_CHECKING:

        @overload
        def fit_transform(
            self,
            X: "ArrayInput",
            y: object = None,
            sample_weight: "ColumnLike | None" = None,
        ) -> "Unchecked": ...
        @overload
        def fit_transform(
            self,
            X: "TableLike",
            y: object = None,
            sample_weight: "ColumnLike | None" = None,
        ) -> list[list[float]]: ...

    def fit_transform(
        self,
        X: "Unchecked",
        y: object = None,
        sample_weight: "ColumnLike | None" = None,
    ) -> "Unchecked":
        """Fit to X, and return its standardized rows. X can be a generator."""
        X = make_repeatable(X, "X")
        return self.fit(X, y, sample_weight).transform(X)

    if TYPE_CHECKING:

        @overload
        def transform(self, X: "ArrayInput") -> "Unchecked": ...
        @overload
        def transform(self, X: "TableLike") -> list[list[float]]: ...

    def transform(self, X: "Unchecked") -> "Unchecked":
        """Return the standardized rows of X.

        Raises NotFittedError before `fit`, and ValueError for invalid input.
        """
        reader = BatchReader(X, self._get_schema())
        rows = _map_columns(reader, self._standardization.transform_column)
        result = match_input(rows, X)
        if result is not rows and min(reader.get_type_rounding()) > FLOAT_ROUNDING:
            # A float64 array would hide the rounding of X from the model's rank check.
            return result.astype("float32")
        return result

    if TYPE_CHECKING:

        @overload
        def inverse_transform(self, X: "ArrayInput") -> "Unchecked": ...
        @overload
        def inverse_transform(self, X: "TableLike") -> list[list[float]]: ...

    def inverse_transform(self, X: "Unchecked") -> "Unchecked":
        """Return the rows that `transform` maps to X."""
        reader = BatchReader(X, self._get_schema())
        return match_input(
            _map_columns(reader, self._standardization.restore_column), X
        )

    def get_feature_names_out(
        self, input_features: "Sequence[str] | None" = None
    ) -> list[str]:
        """Return the names of the output columns, which are those of the input."""
        if input_features is None:
            return list(self._get_schema().get_feature_labels())
        return list(input_features)

    @property
    def mean_(self) -> list[float]:
        """The mean of each column."""
        self._get_schema(AttributeError)
        return [moments.compute_mean(_COLUMN) for moments in self._column_moments]

    @property
    def scale_(self) -> list[float]:
        """The standard deviation of each column, or 1 for a constant one."""
        self._get_schema(AttributeError)
        return list(self._standardization.scales)

    @property
    def n_samples_seen_(self) -> int:
        """The number of rows of positive weight."""
        self._get_schema(AttributeError)
        return self._column_moments[0].row_count

    def _set_moments(self, column_moments: "list[Moments]", schema: "Schema") -> None:
        self._standardization = Standardization(column_moments)
        self._column_moments = column_moments
        self._schema = schema

    def _transform_labeled(self, X: "TableLike") -> LabeledRows:
        """Transform X for the next step of a pipeline, with names and rounding."""
        schema = self._get_schema()
        rows = _map_columns(
            BatchReader(X, schema), self._standardization.transform_column
        )
        return LabeledRows(
            rows,
            schema.feature_names,
            self._compute_output_rounding(),
            schema.describe_features(),
        )

    def _compute_output_rounding(self) -> list[float]:
        """Centering shrinks a column, but not its absolute rounding error."""
        rounding = []
        for moments in self._column_moments:
            std = moments.compute_std(_COLUMN) or 1.0
            rounding.append(FLOAT_ROUNDING + _compute_rounding_error(moments) / std)
        return rounding

    def _describe_change(self, previous: "StandardScaler") -> "AffineChange":
        """Return the map from the output of `previous` to that of this scaler."""
        from ..moments.rescaling import AffineChange

        old = previous._standardization
        new = self._standardization
        shifts = [
            (new.centers[j] - old.centers[j] + new.corrections[j] - old.corrections[j])
            / scale
            for j, scale in enumerate(old.scales)
        ]
        rounding = self._compute_output_rounding()
        return AffineChange(shifts, old.scales, new.scales, rounding)

    def _get_state(self) -> "dict[str, Json]":
        from ..state import write_moments

        return {"moments": list(map(write_moments, self._column_moments))}

    def _set_state(self, state: "Json", schema: "Schema") -> None:
        from ..state import read_moments
        from ..validation.fields import match_list, match_type, read_field

        is_valid = match_list(match_type(dict), schema.feature_count)
        items = read_field(state, "moments", is_valid)
        self._set_moments([read_moments(item, 0) for item in items], schema)

    def _get_prediction_steps(self) -> "list[PredictionStep]":
        return [self._standardization]


def _compute_column_moments(
    reader: BatchReader, sample_weight: object
) -> "list[Moments]":
    """Return the moments of each column; none if every weight is 0."""
    totals: list[Moments] = []
    for batch in reader.read_feature_batches(sample_weight):
        batch = batch.drop_zero_weights()
        if not batch.row_count:
            continue
        new_moments = [
            compute_moments(Batch([column], [rounding], batch.weights))
            for column, rounding in zip(batch.columns, batch.rounding)
        ]
        if totals:
            new_moments = [a + b for a, b in zip(totals, new_moments)]
        totals = new_moments
    return totals


def _compute_rounding_error(moments: "Moments") -> float:
    """Return the absolute rounding error of a typical value in the column."""
    return moments.rounding[_COLUMN] * moments.compute_std(_COLUMN, centered=False)


def _compute_scale(moments: "Moments") -> float:
    std = moments.compute_std(_COLUMN)
    return std if std > _compute_rounding_error(moments) else 1.0


def _map_columns(
    reader: BatchReader, map_column: "Callable[[int, Vector], list[float]]"
) -> list[list[float]]:
    rows: list[list[float]] = []
    for batch in reader.read_feature_batches():
        columns = [map_column(j, column) for j, column in enumerate(batch.columns)]
        for j, column in enumerate(columns):
            if not (isfinite(sum(column)) or all(map(isfinite, column))):
                raise ValueError(f"column {j} overflows the float range when scaled")
        rows += map(list, zip(*columns))
    return rows
