"""The most influential rows of a fit, or those with the largest residuals."""

from __future__ import annotations

from ..tabular import format_count
from .diagnostics import Observation, has_influence
from .response import create_response

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .. import Summary
    from ._typing import Model
    from .diagnostics import BatchDiagnostics

MAX_OUTLIERS = 6
MAX_LARGE_RESIDUALS = 3  # For a model that has no threshold.
# By a common convention, a row is influential if its Cook's distance exceeds 4 / n.
COOKS_DISTANCE_FACTOR = 4
# Of normal errors, 0.3% exceed 3 standard deviations.
ROBUST_SCALE_FACTOR = 3
# A residual of up to some hundred roundings of the largest prediction counts as 0.
ZERO_RESIDUAL_FRACTION = 1e-13


class OutlierList:
    """The rows with the highest scores above a threshold, among the added batches.

    uses_cooks_distance: whether a score is Cook's distance, or an absolute residual.
    rows: the Observations, in descending order of their scores.
    """

    def __init__(self, model: Model, summary: Summary) -> None:
        self.uses_cooks_distance = has_influence(model, summary)
        self.rows: list[Observation] = []
        self._threshold = 0.0
        self._criterion: str | None = None
        self._match_count = 0
        self._residual_label = create_response(model, summary).residual_label
        if self.uses_cooks_distance:
            self._threshold = COOKS_DISTANCE_FACTOR / summary.rows
            self._criterion = f"a Cook's distance above {COOKS_DISTANCE_FACTOR} / rows"
        elif hasattr(model, "scale_"):
            self._threshold = ROBUST_SCALE_FACTOR * model.scale_
            self._criterion = f"a residual beyond {ROBUST_SCALE_FACTOR} residual sd"
        self._max_count = MAX_OUTLIERS if self._criterion else MAX_LARGE_RESIDUALS

    def add_batch(self, diagnostics: BatchDiagnostics) -> None:
        """Consider the rows of `diagnostics`."""
        threshold = self._threshold
        if diagnostics.influence is not None:
            scores = diagnostics.influence.cooks_distance
        else:
            compute_residual = diagnostics.response.compute_deviance_residual
            residuals = map(compute_residual, diagnostics.actual, diagnostics.predicted)
            scores = list(map(abs, residuals))
            magnitude = max(map(abs, diagnostics.predicted))
            threshold = max(threshold, ZERO_RESIDUAL_FRACTION * magnitude)
        indices = [i for i, score in enumerate(scores) if score > threshold]
        self._match_count += len(indices)
        indices.sort(key=scores.__getitem__, reverse=True)
        self.rows += [Observation(diagnostics, i) for i in indices[: self._max_count]]
        self.rows.sort(key=lambda row: abs(self._get_value(row)), reverse=True)
        del self.rows[self._max_count :]

    def _get_value(self, row: Observation) -> float:
        if self.uses_cooks_distance:
            return row.cooks_distance
        return row.deviance_residual

    def format_listing(self) -> str:
        """Return a sentence with the criterion, and each row's line and value."""
        if not self.rows:
            return f"No row has {self._criterion or 'a residual'}."
        value_format = ".2g" if self.uses_cooks_distance else ".4g"
        listing = ", ".join(
            f"line {row.line} ({self._get_value(row):{value_format}})"
            for row in self.rows
        )
        if self._criterion is None:
            return f"The largest {self._residual_label}s: {listing}."
        heading = "Influential" if self.uses_cooks_distance else "Outliers"
        rows = format_count(self._match_count, "row")
        selection = "; the largest" if self._match_count > len(self.rows) else ""
        return f"{heading}: {rows} with {self._criterion}{selection}: {listing}."
