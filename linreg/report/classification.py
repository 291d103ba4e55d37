"""The ROC curves and the confusion matrix of a classifier, on all training rows."""

from __future__ import annotations

from ..metrics.confusion import confusion_matrix
from ..metrics.ranking import compute_roc_curve, roc_auc_score
from .chart import Chart
from .markup import render_table

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from .sample import TrainingSample

# Coordinates are rounded to steps of 1 / 400, which is less than a pixel.
ROC_RESOLUTION = 400


def create_roc_charts(sample: TrainingSample) -> Iterator[Chart]:
    """Yield the curve of the second of two classes, or of each against the rest."""
    classes = sample.response.classes
    first_index = 1 if len(classes) == 2 else 0
    for index in range(first_index, len(classes)):
        indicators = [int(label == classes[index]) for label in sample.labels]
        scores = [row[index] for row in sample.probabilities]
        x_values, y_values, _ = compute_roc_curve(indicators, scores, sample.weights)
        area = roc_auc_score(indicators, scores, sample.weights)
        points = zip(map(_round_rate, x_values), map(_round_rate, y_values))
        yield Chart(
            "false positive rate",
            "true positive rate",
            line=list(dict.fromkeys(points)),
            guide=[(0, 0), (1, 1)],
            title=f"ROC curve of {classes[index]}: AUC {area:.3f}",
        )


def _round_rate(rate: float) -> float:
    return round(rate * ROC_RESOLUTION) / ROC_RESOLUTION


def render_confusion_matrix(sample: TrainingSample) -> str:
    """Return a table with a row per actual class, and a column per predicted class."""
    classes = sample.response.classes
    predictions = [classes[row.index(max(row))] for row in sample.probabilities]
    matrix = confusion_matrix(sample.labels, predictions, sample.weights, classes)
    rows = [
        [str(label), *[f"{count:.8g}" for count in counts]]
        for label, counts in zip(classes, matrix)
    ]
    return render_table(rows, ["", *map(str, classes)])
