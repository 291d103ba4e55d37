"""The numeric response of each kind of model, and the residuals that suit it."""

from __future__ import annotations

import sys
from math import copysign, log, sqrt

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

    from .. import Summary
    from .._typing import Label, Rows

MIN_MEAN = sys.float_info.min  # Stands in for a mean or a probability that underflows.


class Response:
    """The target of a regressor `model`.

    target_name: the name of the target column.
    classes: the labels of a classifier; otherwise empty.
    label: the name of the quantity that `predict` returns.
    link_label: the same for `predict_link`.
    residual_label: the same for `compute_deviance_residual`.
    partial_residual_label: the same for `compute_partial_residual`.
    """

    classes: Sequence[Label] = ()
    residual_label = "residual"
    partial_residual_label = "residual"

    def __init__(self, model: Any) -> None:
        self._model = model
        self.target_name: str = model.schema_.target_name or "y"
        self.label = self.target_name
        self.link_label = self.target_name

    def label_rows(self, rows: Rows) -> object:
        """Return encoded `rows` as the model's X. A formula's schema requires names."""
        schema = self._model.schema_
        if schema.has_feature_order:
            return rows
        from ..data import LabeledRows

        return LabeledRows(rows, schema.feature_names)

    def encode_targets(self, targets: Sequence[Label]) -> Sequence[float]:
        """Return the actual response for each of `targets`."""
        return targets

    def predict(self, rows: Rows, targets: Sequence[Label]) -> list[float]:
        """Return the predicted response for `rows`, whose targets are `targets`."""
        return list(self._model.predict(self.label_rows(rows)))

    def predict_link(self, rows: Rows) -> list[float]:
        """Return the linear predictor for `rows`."""
        return list(self._model.predict(self.label_rows(rows)))

    def compute_deviance_residual(self, actual: float, predicted: float) -> float:
        """Return the signed square root of one row's deviance."""
        return actual - predicted

    def compute_partial_residual(self, actual: float, predicted: float) -> float:
        """Return the residual that a partial residual adds to the linear predictor."""
        return actual - predicted


class CountResponse(Response):
    """The target of a model with a logarithmic link."""

    residual_label = "deviance residual"
    partial_residual_label = "relative residual"

    def __init__(self, model: Any) -> None:
        super().__init__(model)
        self.link_label = f"log of mean {self.target_name}"

    def predict_link(self, rows: Rows) -> list[float]:
        return [log(max(mean, MIN_MEAN)) for mean in super().predict_link(rows)]

    def compute_deviance_residual(self, actual: float, predicted: float) -> float:
        half_deviance = predicted - actual
        if actual > 0:
            half_deviance += actual * (log(actual) - log(max(predicted, MIN_MEAN)))
        return copysign(sqrt(2 * max(half_deviance, 0)), actual - predicted)

    def compute_partial_residual(self, actual: float, predicted: float) -> float:
        return actual / max(predicted, MIN_MEAN) - 1


class ClassResponse(Response):
    """The probability that a classifier gives to each row's actual class."""

    residual_label = "deviance residual"
    partial_residual_label = "deviance residual"

    def __init__(self, model: Any) -> None:
        super().__init__(model)
        self.classes = list(model.classes_)
        self.label = f"P(actual {self.target_name})"

    def predict_probabilities(self, rows: Rows) -> list[list[float]]:
        """Return the probability of each of `classes`, for each of `rows`."""
        return list(self._model.predict_proba(self.label_rows(rows)))

    def encode_targets(self, targets: Sequence[Label]) -> Sequence[float]:
        return [1] * len(targets)

    def predict(self, rows: Rows, targets: Sequence[Label]) -> list[float]:
        pairs = zip(self.predict_probabilities(rows), targets)
        return [row[self.classes.index(target)] for row, target in pairs]

    def compute_deviance_residual(self, actual: float, predicted: float) -> float:
        likelihood = predicted if actual else 1 - predicted
        return copysign(sqrt(-2 * log(max(likelihood, MIN_MEAN))), actual - predicted)

    def compute_partial_residual(self, actual: float, predicted: float) -> float:
        # The working residual grows as 1 / p, so that one row would flatten a chart.
        return self.compute_deviance_residual(actual, predicted)


class BinaryResponse(ClassResponse):
    """The probability of the second of two classes."""

    def __init__(self, model: Any) -> None:
        super().__init__(model)
        event = f"{self.target_name}={self.classes[1]}"
        self.label = f"P({event})"
        self.link_label = f"log odds of {event}"

    def encode_targets(self, targets: Sequence[Label]) -> Sequence[float]:
        return list(map(self.classes.index, targets))

    def predict(self, rows: Rows, targets: Sequence[Label]) -> list[float]:
        return [row[1] for row in self.predict_probabilities(rows)]

    def predict_link(self, rows: Rows) -> list[float]:
        return list(self._model.decision_function(self.label_rows(rows)))


def create_response(model: object, summary: Summary) -> Response:
    """Return the Response for the fitted `model`, which has `summary`."""
    class_count = len(getattr(model, "classes_", ()))
    if class_count > 2:
        return ClassResponse(model)
    if class_count == 2:
        return BinaryResponse(model)
    if summary.rate_ratios:
        return CountResponse(model)
    return Response(model)
