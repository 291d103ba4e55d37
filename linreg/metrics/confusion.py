"""The confusion matrix of predicted classes."""

from math import isfinite

from ..data.slices import read_all
from ..errors import make_zero_weight_error
from ..validation.labels import check_labels, sort_classes
from ..validation.values import check_weights
from .averaging import read_matching, read_metric_inputs

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .._typing import ColumnLike, Label, Vector

# The result is dense: at this size its references take 128 MB.
MAX_CLASSES = 4000


def confusion_matrix(
    y_true: "ColumnLike",
    y_pred: "ColumnLike",
    sample_weight: "ColumnLike | None" = None,
    labels: "ColumnLike | None" = None,
) -> list[list[float]]:
    """Return rows whose entry [i][j] counts true class i predicted as class j.

    The classes are `labels`, or else those of both inputs in sorted order. A row with
    a class outside `labels` is not counted. With `sample_weight`, an entry is a sum of
    weights. Raises ValueError for missing labels, for scores in place of labels, for
    text compared with numbers, and for more than MAX_CLASSES classes.

    >>> confusion_matrix(["cat", "dog", "dog"], ["cat", "cat", "dog"])
    [[1, 0], [1, 1]]
    """
    true_values, predicted_values, _ = read_metric_inputs(y_true, y_pred, None)
    true_labels = check_labels(true_values, "y_true")
    predicted_labels = check_labels(predicted_values, "y_pred")
    weights: Vector = [1] * len(true_labels)
    if sample_weight is not None:
        values = read_matching(sample_weight, "sample_weight", len(true_labels))
        weights = check_weights(values)
        if not any(weights):
            raise make_zero_weight_error()

    if labels is None:
        _check_predictions(predicted_labels, true_labels)
        classes = sort_classes(true_labels + predicted_labels)
    else:
        classes = _read_classes(labels, true_labels)
        _check_predictions(predicted_labels, true_labels + classes)
    if len(classes) > MAX_CLASSES:
        raise ValueError(
            f"a confusion matrix has at most {MAX_CLASSES} classes, got {len(classes)}"
        )

    indices = {label: index for index, label in enumerate(classes)}
    counts: list[list[float]] = [[0] * len(classes) for _ in classes]
    for actual, predicted, weight in zip(true_labels, predicted_labels, weights):
        if actual in indices and predicted in indices:
            counts[indices[actual]][indices[predicted]] += weight
    if not isfinite(max(map(max, counts))):
        raise ValueError("a sum of sample_weight overflows the float range")
    return counts


def _read_classes(labels: object, true_labels: "list[Label]") -> "list[Label]":
    values = read_all(labels, "labels")
    if not values:
        raise ValueError("labels is empty")
    classes = check_labels(values, "labels")
    distinct_classes = set()
    for index, label in enumerate(classes):
        if label in distinct_classes:
            raise ValueError(f"labels repeats {label!r} at index {index}")
        distinct_classes.add(label)
    if not distinct_classes & set(true_labels):
        raise ValueError(
            f"labels has no class of y_true, which has labels like {true_labels[0]!r}"
        )
    return classes


def _check_predictions(predictions: "list[Label]", known_labels: "list[Label]") -> None:
    """Raise ValueError for a prediction that is another kind of value than a label."""
    known_classes = set(known_labels)
    text_flags = {isinstance(label, str) for label in known_classes}
    for index, label in enumerate(predictions):
        if label in known_classes:
            continue
        is_score = isinstance(label, float) and label != int(label)
        if is_score or isinstance(label, str) not in text_flags:
            raise ValueError(
                f"y_pred at row {index} is {label!r}, "
                f"but y_true has labels like {known_labels[0]!r}"
            )
