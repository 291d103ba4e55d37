"""The receiver operating characteristic (ROC) curve of binary scores, and its area.

Cost: one sort of the distinct scores, so O(n log n) for n rows.
"""

from purematrix.kernels import is_sequence

from ..data.slices import read_all
from ..errors import make_zero_weight_error
from ..validation.labels import check_labels, sort_classes
from ..validation.values import check_vector, check_weights
from .averaging import read_matching

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .._typing import ColumnLike, Label, TableLike, Unchecked, Vector


def roc_auc_score(
    y_true: "ColumnLike",
    y_score: "TableLike",
    sample_weight: "ColumnLike | None" = None,
) -> float:
    """Return the probability that a positive row has a higher score than a negative.

    This is the area under the ROC curve; a tie counts as one half. The positive class
    is the second in sorted order. `y_score` has a number per row, or a row [p0, p1] of
    `predict_proba`. Raises ValueError unless `y_true` has two classes of positive
    weight, and for a score that is not a finite number.

    >>> roc_auc_score(["no", "no", "yes", "yes"], [0.1, 0.4, 0.35, 0.8])
    0.75
    """
    negatives, positives, _ = _accumulate_weights(y_true, y_score, sample_weight)
    widths = []
    areas = []
    for k in range(1, len(negatives)):
        width = negatives[k] - negatives[k - 1]
        height = (positives[k] + positives[k - 1]) / (2 * positives[-1])
        widths.append(float(width))
        areas.append(width * height)
    # Both sums round alike, so a perfect ranking gives exactly 1.
    return sum(areas) / sum(widths)


def compute_roc_curve(
    y_true: "ColumnLike",
    y_score: "TableLike",
    sample_weight: "ColumnLike | None" = None,
) -> tuple[list[float], list[float], list[float]]:
    """Return the false positive rates, the true positive rates and the thresholds.

    Point k predicts the positive class where score >= thresholds[k]. The thresholds
    are infinity, then each distinct score in descending order, so the curve runs from
    (0, 0) to (1, 1). The parameters and exceptions are those of `roc_auc_score`.

    >>> compute_roc_curve([0, 1, 0], [0.2, 0.7, 0.7])
    ([0.0, 0.5, 1.0], [0.0, 1.0, 1.0], [inf, 0.7, 0.2])
    """
    negatives, positives, thresholds = _accumulate_weights(
        y_true, y_score, sample_weight
    )
    false_positive_rates = [weight / negatives[-1] for weight in negatives]
    true_positive_rates = [weight / positives[-1] for weight in positives]
    return false_positive_rates, true_positive_rates, thresholds


def _accumulate_weights(
    y_true: object, y_score: object, sample_weight: object
) -> tuple[list[float], list[float], list[float]]:
    """Return each class's weight at or above each threshold, and the thresholds."""
    true_values = read_all(y_true, "y_true")
    score_values = read_matching(y_score, "y_score", len(true_values))
    if not true_values:
        raise ValueError("y_true has no values")
    labels = check_labels(true_values, "y_true")
    classes = _check_classes(labels)
    scores = _check_scores(score_values)
    weights = _read_weights(sample_weight, len(labels))

    weights_by_score: dict[float, list[float]] = {}
    for label, score, weight in zip(labels, scores, weights):
        if weight:
            weights_by_score.setdefault(score, [0, 0])[classes.index(label)] += weight
    thresholds = sorted(weights_by_score, reverse=True)
    negatives: list[float] = [0]
    positives: list[float] = [0]
    for threshold in thresholds:
        negative_weight, positive_weight = weights_by_score[threshold]
        negatives.append(negatives[-1] + negative_weight)
        positives.append(positives[-1] + positive_weight)
    for label, cumulative_weights in zip(classes, (negatives, positives)):
        if not cumulative_weights[-1]:
            raise ValueError(
                "the ROC curve needs two classes, "
                f"but every row of class {label!r} has a sample_weight of 0"
            )
    return negatives, positives, [float("inf")] + thresholds


def _check_classes(labels: "list[Label]") -> "list[Label]":
    classes = sort_classes(labels)
    if len(classes) == 1:
        raise ValueError(
            f"the ROC curve needs two classes, but y_true has only {classes[0]!r}"
        )
    if len(classes) > 2:
        raise ValueError(
            f"the ROC curve needs two classes, but y_true has {len(classes)}; "
            "score each class against the rest"
        )
    return classes


def _check_scores(values: "list[Unchecked]") -> "Vector":
    """Return the scores of the positive class."""
    if not is_sequence(values[0]) or len(values[0]) != 2:
        return check_vector(values, "y_score")[0]
    for index, row in enumerate(values):
        if not is_sequence(row) or len(row) != 2:
            raise ValueError(f"y_score at row {index} is {row!r}, not a pair [p0, p1]")
    check_vector([row[0] for row in values], "y_score")
    return check_vector([row[1] for row in values], "y_score")[0]


def _read_weights(sample_weight: object, row_count: int) -> "Vector":
    """Return weights of at most 1, whose sums cannot overflow."""
    if sample_weight is None:
        return [1] * row_count
    weights = check_weights(read_matching(sample_weight, "sample_weight", row_count))
    largest = max(weights)
    if not largest:
        raise make_zero_weight_error()
    return [weight / largest for weight in weights]
