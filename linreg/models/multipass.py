"""The base classes of the models that hold their rows in memory during a fit."""

from ..base import match_input
from ..data.reader import BatchReader
from ..errors import NotFittedError
from ..validation.values import check_vector
from .linear_model import LinearModel

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator, Sequence
    from typing import Self, overload

    from .._typing import ArrayInput, ColumnLike, Label, TableLike, Unchecked
    from ..data.batches import Batch
    from ..data.schema import Schema
    from ..predictors import FitResult


class MultipassModel(LinearModel):
    """A model whose solver needs many passes over the rows. It has no `partial_fit`.

    A subclass implements `fit_batches`, which calls `_store_fit` last.
    """

    _result: "FitResult"

    def fit(
        self, X: "TableLike", y: "ColumnLike", sample_weight: "ColumnLike | None" = None
    ) -> "Self":
        """Fit to the rows of X and the targets y, and return the model.

        A row of weight 2 counts as two rows. Raises ValueError for invalid input, and
        ConvergenceError if there is no optimum or the solver does not reach it; the
        model is then unchanged.
        """
        reader = BatchReader(X, self._get_term_schema(), is_training=True)
        batches = reader.read_batches(y, sample_weight, self._check_targets)
        return self.fit_batches(batches, reader.schema)

    @property
    def n_iter_(self) -> int:
        """The number of steps that the solver took."""
        return self._get_result(AttributeError).iteration_count

    def _check_targets(
        self, values: "Sequence[Unchecked]", name: str, first_row: int
    ) -> "tuple[Sequence[Label], float]":
        """Return a validated slice of y, and its rounding."""
        return check_vector(values, name, first_row)

    def _store_fit(self, schema: "Schema", result: "FitResult") -> None:
        self._result = result
        self._schema = schema

    def _get_result(
        self, error_type: "type[Exception]" = NotFittedError
    ) -> "FitResult":
        self._get_schema(error_type)
        return self._result


class MultipassRegressor(MultipassModel):
    """A MultipassModel whose targets are numbers."""

    if TYPE_CHECKING:

        @overload
        def predict(self, X: "ArrayInput") -> "Unchecked": ...
        @overload
        def predict(self, X: "TableLike") -> list[float]: ...

    def predict(self, X: "Unchecked") -> "Unchecked":
        """Return the prediction for each row of X. Named columns are matched by name.

        The result is an array if X is an array or a frame, and otherwise a list. Raises
        NotFittedError before `fit`, and ValueError for invalid input.
        """
        return match_input(self._compute_predictions(X), X)

    def score(
        self, X: "TableLike", y: "ColumnLike", sample_weight: "ColumnLike | None" = None
    ) -> float:
        """Return R² of the predictions for X against y."""
        from ..metrics.regression import r2_score

        return r2_score(y, self._compute_predictions(X), sample_weight)

    def _compute_predictions(self, X: "TableLike") -> list[float]:
        return self._evaluate_predictor(X)

    def _check_batches(self, batches: "Iterable[Batch]") -> "Iterator[Batch]":
        """Yield `batches` with validated targets, which a Batch does not guarantee."""
        first_row = 0
        for batch in batches:
            if batch.row_count:
                values = batch.get_targets()
                targets, rounding = self._check_targets(values, "y", first_row)
                rounding = max(rounding, batch.rounding[-1])
                yield batch.replace_targets(targets, rounding, batch.weights)
            first_row += batch.row_count
