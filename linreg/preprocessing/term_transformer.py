"""The base of the transformers whose output is the encoding of a schema."""

from ..base import BaseEstimator, match_input
from ..data.adapters import LabeledRows
from ..data.reader import BatchReader
from ..data.slices import make_repeatable
from ..data.terms import derive_rounding
from ..predictors import PredictionStep

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Self, overload

    from .._typing import ArrayInput, Json, TableLike, Unchecked
    from ..data.schema import Schema


class Encoding(PredictionStep):
    """Maps a row of the columns of `schema` to its features."""

    kind = "encoding"

    def __init__(self, schema: "Schema") -> None:
        self.schema = schema


class TermTransformer(BaseEstimator):
    """A subclass implements `_create_output_schema`."""

    _role = "transformer"
    _output_schema: "Schema"

    def fit(self, X: "TableLike", y: object = None) -> "Self":
        """Determine the output features from X, and return the transformer.

        `y` is ignored. Raises ValueError for invalid input, or for more output features
        than a model takes; the transformer is then unchanged.
        """
        reader = BatchReader(X, self._get_term_schema(), is_training=True)
        self._output_schema = self._create_output_schema(reader, X)
        self._schema = reader.schema
        return self

    if TYPE_CHECKING:

        @overload
        def transform(self, X: "ArrayInput") -> "Unchecked": ...
        @overload
        def transform(self, X: "TableLike") -> list[list[float]]: ...

    def transform(self, X: "Unchecked") -> "Unchecked":
        """Return the output features of each row of X.

        Raises NotFittedError before `fit`, and ValueError for invalid input.
        """
        return match_input(list(map(list, self._transform_labeled(X))), X)

    def fit_transform(self, X: "TableLike", y: object = None) -> "Unchecked":
        """Fit to X, and return its output features. X can be a generator."""
        X = make_repeatable(X, "X")
        return self.fit(X).transform(X)

    def get_feature_names_out(self, input_features: object = None) -> list[str]:
        """Return the names of the output features. `input_features` is ignored."""
        self._get_schema()
        return list(self._output_schema.get_feature_labels())

    def _create_output_schema(self, reader: BatchReader, X: object) -> "Schema":
        """Return a schema with a column for each feature that `reader` has in X."""
        raise NotImplementedError

    def _transform_labeled(self, X: "TableLike") -> LabeledRows:
        """Transform X for the next step of a pipeline, with names and rounding."""
        reader = BatchReader(X, self._get_schema())
        output = self._output_schema
        rows: list[tuple[float, ...]] = []
        for first_row, input_rows in reader.read_row_slices():
            rows += zip(*output.encode(list(zip(*input_rows)), first_row))
        rounding = derive_rounding(output, reader.get_type_rounding())
        return LabeledRows(
            rows, output.feature_names, rounding, output.describe_features()
        )

    def _get_state(self) -> "dict[str, Json]":
        from ..state import write_schema

        return {"output": write_schema(self._output_schema)}

    def _set_state(self, state: "Json", schema: "Schema") -> None:
        from ..state import read_schema
        from ..validation.fields import match_type, read_field

        output = read_schema(read_field(state, "output", match_type(dict)))
        column_names = [column.name for column in output.get_input_columns()]
        if column_names != schema.get_feature_labels():
            raise ValueError("'output' does not match the features")
        self._output_schema = output
        self._schema = schema

    def _get_prediction_steps(self) -> "list[PredictionStep]":
        return [Encoding(self._output_schema)]
