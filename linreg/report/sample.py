"""What the report retains of the training rows, collected in one pass."""

from __future__ import annotations

from random import Random

from .diagnostics import Observation, diagnose_batches
from .outliers import OutlierList
from .response import ClassResponse, create_response

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from .. import Summary
    from .._typing import Label
    from ..data import Batch
    from ..tabular import NumberedBatch
    from ._typing import Model

SAMPLE_SEED = 0


class TrainingSample:
    """Statistics of the rows in `batches`, to which `model` was fitted.

    response: the Response of the model.
    observations: a random sample of at most `size` rows.
    outliers: the OutlierList of all rows.
    labels, probabilities, weights: for a classifier, those of all rows. Otherwise they
        are empty, and the memory use does not depend on the number of rows.
    """

    def __init__(
        self,
        model: Model,
        summary: Summary,
        batches: Iterable[NumberedBatch],
        size: int,
    ) -> None:
        self.response = create_response(model, summary)
        self.observations: list[Observation] = []
        self.outliers = OutlierList(model, summary)
        self.labels: list[Label] = []
        self.probabilities: list[list[float]] = []
        self.weights: list[float] = []

        generator = Random(SAMPLE_SEED)
        sampled = set(generator.sample(range(summary.rows), min(size, summary.rows)))
        offset = 0
        for diagnostics in diagnose_batches(model, summary, batches):
            batch = diagnostics.numbered_batch.batch
            self.observations += [
                Observation(diagnostics, index)
                for index in range(batch.row_count)
                if offset + index in sampled
            ]
            self.outliers.add_batch(diagnostics)
            self._add_classifications(batch)
            offset += batch.row_count

    def _add_classifications(self, batch: Batch) -> None:
        if isinstance(self.response, ClassResponse):
            rows = batch.get_feature_rows()
            self.probabilities += self.response.predict_probabilities(rows)
            self.labels += batch.get_targets()
            self.weights += batch.weights or [1] * batch.row_count
