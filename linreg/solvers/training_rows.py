"""The training data of the solvers that make more than one pass over the rows."""

from math import isfinite

from ..data.batches import Batch
from ..errors import make_zero_weight_error
from ..moments.accumulator import compute_moments
from ..moments.moments import sum_moments
from ..validation.values import FLOAT_ROUNDING

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence

    from .._typing import Vector
    from ..moments.moments import Moments

_WEIGHT_MARGIN = 1e6  # for the losses and curvatures that the weights multiply


class TrainingRows:
    """The `features`, `targets` and sample `weights` of the rows of positive weight.

    Raises ValueError if there is no such row.
    """

    def __init__(self, batches: "Iterable[Batch]") -> None:
        batches = [batch.drop_zero_weights() for batch in batches]
        self.batches = [batch for batch in batches if batch.row_count]
        if not self.batches:
            raise make_zero_weight_error()
        self.feature_count = len(self.batches[0].columns) - 1
        self.features = [x for batch in self.batches for x in batch.get_feature_rows()]
        self.targets = [y for batch in self.batches for y in batch.get_targets()]
        self.weights = [w for batch in self.batches for w in batch.get_weights()]
        if not isfinite(sum(self.weights) * _WEIGHT_MARGIN):
            raise ValueError("sample_weight is too near the float limit; rescale it")

    def select_rows(self, indices: "Sequence[int]") -> Batch:
        """Return the rows at `indices` as one batch without weights."""
        columns = list(zip(*[self.features[i] + (self.targets[i],) for i in indices]))
        rounding = map(max, zip(*[batch.rounding for batch in self.batches]))
        return Batch(columns, list(rounding), None)

    def compute_moments(self) -> "Moments":
        """Return the moments of the rows with their own targets and weights."""
        return sum_moments(list(map(compute_moments, self.batches)))

    def compute_working_moments(
        self, targets: "Vector", factors: "Vector"
    ) -> "Moments | None":
        """Return the moments for other `targets`, with each weight times its factor.

        Returns None if all products are 0.
        """
        total = None
        start = 0
        for batch in self.batches:
            end = start + batch.row_count
            weights = factors[start:end]
            if batch.weights:
                weights = [a * b for a, b in zip(weights, batch.weights)]
            if any(weights):
                batch = batch.replace_targets(
                    targets[start:end], FLOAT_ROUNDING, weights
                )
                moments = compute_moments(batch.drop_zero_weights())
                total = total + moments if total else moments
            start = end
        return total
