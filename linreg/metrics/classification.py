"""Metrics for predicted classes."""

from math import log

from purematrix.kernels import is_sequence
from purematrix.runtime import EPS

from ..validation.labels import check_labels, sort_classes
from ..validation.values import check_vector
from .averaging import compute_weighted_mean, read_metric_inputs

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .._typing import ColumnLike, Label, Rows, TableLike, Unchecked

_PROBABILITY_SUM_TOLERANCE = 0.001  # admits 20 probabilities with four decimals


def accuracy_score(
    y_true: "ColumnLike",
    y_pred: "ColumnLike",
    sample_weight: "ColumnLike | None" = None,
) -> float:
    """Return the fraction of labels in `y_pred` that equal those in `y_true`.

    Raises ValueError for missing labels, and for text compared with numbers.

    >>> accuracy_score(["a", "b", "b", "a"], ["a", "b", "a", "a"])
    0.75
    """
    true_values, predicted, weights = read_metric_inputs(y_true, y_pred, sample_weight)
    true_labels = check_labels(true_values, "y_true")
    predicted_labels = check_labels(predicted, "y_pred")
    types_differ = isinstance(true_labels[0], str) != isinstance(
        predicted_labels[0], str
    )
    if types_differ and not set(true_labels) & set(predicted_labels):
        raise ValueError(
            f"y_true has labels like {true_labels[0]!r}, "
            f"but y_pred has labels like {predicted_labels[0]!r}"
        )
    matches = [int(a == b) for a, b in zip(true_labels, predicted_labels)]
    return compute_weighted_mean(matches, weights)


def log_loss(
    y_true: "ColumnLike",
    y_proba: "TableLike",
    sample_weight: "ColumnLike | None" = None,
    labels: "ColumnLike | None" = None,
) -> float:
    """Return the mean of -log(p), where p is the probability of the true class.

    `y_proba` has a row per observation, with a probability for each class in sorted
    order; for two classes, p1 alone is enough. `labels` names the classes if `y_true`
    lacks some. p counts as at least eps. Raises ValueError for invalid probabilities.

    >>> round(log_loss([0, 1], [0.5, 0.5]), 4)
    0.6931
    """
    true_values, rows, weights = read_metric_inputs(y_true, y_proba, sample_weight)
    true_labels = check_labels(true_values, "y_true")
    classes = _find_classes(true_labels, labels)
    class_indices = {label: k for k, label in enumerate(classes)}
    losses = []
    for label, row in zip(true_labels, _check_probabilities(rows, len(classes))):
        losses.append(-log(max(row[class_indices[label]], EPS)))
    return compute_weighted_mean(losses, weights)


def _find_classes(
    true_labels: "list[Label]", labels: "ColumnLike | None"
) -> "list[Label]":
    classes = sort_classes(
        true_labels if labels is None else list(labels) + true_labels
    )
    if len(classes) > 1:
        return classes
    if isinstance(classes[0], bool):
        return [False, True]
    raise ValueError(
        "log_loss needs at least two classes, got 1; name them with labels="
    )


def _check_probabilities(y_proba: "list[Unchecked]", class_count: int) -> "Rows":
    """Return the probability of each class, by row."""
    rows = [list(row) if is_sequence(row) else [row] for row in y_proba]
    if class_count == 2 and set(map(len, rows)) == {1}:
        second, _ = check_vector([p for (p,) in rows], "y_proba")
        rows = [[1 - p, p] for p in second]
    for index, row in enumerate(rows):
        if len(row) != class_count:
            raise ValueError(
                f"y_proba at row {index} has {len(row)} values, but there are "
                f"{class_count} classes; name those that y_true lacks with labels="
            )
    columns = [check_vector(column, "y_proba")[0] for column in zip(*rows)]
    checked_rows = list(zip(*columns))
    for index, values in enumerate(checked_rows):
        if min(values) < 0 or abs(sum(values) - 1) > _PROBABILITY_SUM_TOLERANCE:
            raise ValueError(
                f"y_proba at row {index} is {y_proba[index]!r}, "
                "not a probability for each class"
            )
    return checked_rows
