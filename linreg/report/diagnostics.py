"""The prediction, the residual and the influence of each training row, by batch."""

from __future__ import annotations

from .response import create_response

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator

    from .. import Summary
    from ..inference.least_squares import Influence
    from ..tabular import NumberedBatch
    from ._typing import Model
    from .response import Response


class BatchDiagnostics:
    """The `actual` and the `predicted` values of `response` for `numbered_batch`.

    `feature_rows` has the encoded rows. `influence` is None unless it was computed.
    """

    def __init__(self, response: Response, numbered_batch: NumberedBatch) -> None:
        self.response = response
        self.numbered_batch = numbered_batch
        self.feature_rows = numbered_batch.batch.get_feature_rows()
        targets = numbered_batch.batch.get_targets()
        self.actual = response.encode_targets(targets)
        self.predicted = response.predict(self.feature_rows, targets)
        self.influence: Influence | None = None


class Observation:
    """The row at `index` of `diagnostics`, which is on `line` of its file.

    `inputs` has its value in each input column, and `features` is their encoding.
    `leverage`, `studentized` and `cooks_distance` are NaN if they are not defined.
    """

    def __init__(self, diagnostics: BatchDiagnostics, index: int) -> None:
        numbered_batch = diagnostics.numbered_batch
        self.line = numbered_batch.line_numbers[index]
        self.inputs = [values[index] for values in numbered_batch.inputs]
        self.features = diagnostics.feature_rows[index]
        self.actual = diagnostics.actual[index]
        self.predicted = diagnostics.predicted[index]
        self.residual = self.actual - self.predicted
        self.deviance_residual = diagnostics.response.compute_deviance_residual(
            self.actual, self.predicted
        )
        self.leverage = self.studentized = self.cooks_distance = float("nan")
        if diagnostics.influence is not None:
            self.leverage = diagnostics.influence.leverage[index]
            self.studentized = diagnostics.influence.studentized[index]
            self.cooks_distance = diagnostics.influence.cooks_distance[index]


def has_influence(model: Model, summary: Summary) -> bool:
    """Return whether leverage and Cook's distance are defined for `model`."""
    return summary.unavailable_reason is None and hasattr(model, "influence")


def diagnose_batches(
    model: Model, summary: Summary, batches: Iterable[NumberedBatch]
) -> Iterator[BatchDiagnostics]:
    """Yield the diagnostics of `batches`, to which `model` was fitted.

    `summary` is the model's summary. The batches have no rows of weight 0.
    """
    response = create_response(model, summary)
    for numbered_batch in batches:
        diagnostics = BatchDiagnostics(response, numbered_batch)
        if has_influence(model, summary):
            diagnostics.influence = model.influence(  # type: ignore[attr-defined]
                response.label_rows(diagnostics.feature_rows),
                diagnostics.actual,
                numbered_batch.batch.weights,
            )
        yield diagnostics
