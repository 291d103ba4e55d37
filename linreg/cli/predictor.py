"""The output fields of a saved model for blocks of encoded rows."""

from __future__ import annotations

from .. import load
from ..data import LabeledRows
from ..tabular import Position, TableError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

    from ..data import Schema
    from ..tabular import EncodedBlock


class BlockPredictor:
    """The model saved at `model_path`, with intervals at `interval_level`, if any.

    With `for_mean`, the intervals are for the mean instead of a new observation.

    schema: the Schema of the model.
    classes: the labels of a classifier; otherwise empty.
    target_count: the number of targets.
    field_names: "prediction", or one per target; then any probabilities, or "low" and
        "high".
    incomplete_row_count: the number of rows so far that had no prediction.

    Raises ValueError if the model cannot compute these fields.
    """

    def __init__(
        self, model_path: str, interval_level: float | None, *, for_mean: bool
    ) -> None:
        # A pipeline has the methods of its last step, so they are tested by name.
        self._model: Any = load(model_path)
        if not hasattr(self._model, "predict"):
            raise ValueError(
                f"{model_path} contains a transformer, which cannot predict"
            )
        self.schema: Schema = self._model.schema_
        self.interval_level = interval_level
        self.for_mean = for_mean
        self.classes: list[object] = []
        self.target_count = 1
        self.incomplete_row_count = 0
        last_step = self._model
        while hasattr(last_step, "steps"):
            _, last_step = last_step.steps[-1]
        if hasattr(last_step, "predict_proba"):
            self.classes = list(last_step.classes_)
        elif isinstance(last_step.intercept_, list):
            self.target_count = len(last_step.intercept_)
        self.field_names = self._list_field_names()
        if interval_level is not None:
            self._check_intervals_available(last_step)
            self.field_names += ["low", "high"]

    def _list_field_names(self) -> list[str]:
        if self.target_count > 1:
            return [f"prediction_{index + 1}" for index in range(self.target_count)]
        if len(self.classes) > 2:
            return ["prediction"] + [f"probability_{label}" for label in self.classes]
        if self.classes:
            return ["prediction", "probability"]
        return ["prediction"]

    def _check_intervals_available(self, last_step: object) -> None:
        flag = "--mean" if self.for_mean else "--interval"
        if self.classes:
            raise ValueError(
                f"{flag} requires a least-squares model; "
                "a classifier gives a probability"
            )
        if not hasattr(last_step, "predict_interval"):
            raise ValueError(
                f"{flag} does not apply: a {type(last_step).__name__} has no "
                "intervals; fit a LinearRegression (--solver normal) for them"
            )
        if self.target_count > 1:
            raise ValueError(
                f"{flag} requires a model of one target, got {self.target_count}; "
                "save the model that get_target_model(index) returns"
            )
        # This call raises the library's error before any output is written.
        self._predict_intervals([[0] * self.schema.feature_count], [None])

    def predict_block(self, block: EncodedBlock) -> list[Sequence[object]]:
        """Return a column for each field, with None for each incomplete row.

        Raises TableError for a row whose prediction overflows.
        """
        try:
            columns = self._predict_rows(block.feature_rows, block.weights)
        except ValueError:
            self._check_each_row(block)
            raise
        incomplete_count = len(block.is_complete) - len(block.feature_rows)
        if incomplete_count == 0:
            return columns
        self.incomplete_row_count += incomplete_count
        return [
            [next(values) if is_complete else None for is_complete in block.is_complete]
            for values in map(iter, columns)
        ]

    def _check_each_row(self, block: EncodedBlock) -> None:
        """Raise the first row's error with its line, in place of its index."""
        rows = zip(block.line_numbers, block.feature_rows, block.weights)
        for line, row, weight in rows:
            try:
                self._predict_rows([row], [weight])
            except ValueError as error:
                position = Position(block.source, line or None)  # 0 for NAME=VALUE.
                reason = str(error).replace(" for row 0", "")
                raise TableError(position, reason) from None

    def _predict_rows(
        self, rows: Sequence[Sequence[float]], weights: Sequence[float | None]
    ) -> list[Sequence[object]]:
        if not rows:
            return [[] for _ in self.field_names]
        X = self._label_rows(rows)
        columns = [self._model.predict(X)]
        if self.target_count > 1:
            return list(zip(*columns[0]))
        if len(self.classes) > 2:
            columns += zip(*self._model.predict_proba(X))
        elif self.classes:
            columns.append([row[1] for row in self._model.predict_proba(X)])
        if self.interval_level is not None:
            columns += zip(*self._predict_intervals(rows, weights))
        return columns

    def _label_rows(self, rows: Sequence[Sequence[float]]) -> object:
        if self.schema.has_feature_order:
            return rows
        return LabeledRows(rows, self.schema.feature_names)

    def _predict_intervals(
        self, rows: Sequence[Sequence[float]], weights: Sequence[float | None]
    ) -> list[Sequence[float | None]]:
        """Return each row's interval. That for a weight of 0 is unbounded, and None."""
        if self.for_mean:
            X = self._label_rows(rows)
            return list(self._model.predict_interval(X, self.interval_level, mean=True))
        intervals: list[Sequence[float | None]] = [(None, None)] * len(rows)
        weighted = [index for index, weight in enumerate(weights) if weight]
        unweighted = [index for index, weight in enumerate(weights) if weight is None]
        for indices, sample_weight in (
            (weighted, [weights[index] for index in weighted]),
            (unweighted, None),
        ):
            if indices:
                X = self._label_rows([rows[index] for index in indices])
                results = self._model.predict_interval(
                    X, self.interval_level, sample_weight
                )
                for index, interval in zip(indices, results):
                    intervals[index] = interval
        return intervals
