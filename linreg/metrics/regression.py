"""Metrics for predicted quantities.

If each row has several targets, a metric is its unweighted mean over the targets.
"""

from math import sqrt

from purematrix.kernels import norm

from ..validation.targets import check_target_columns, count_row_targets
from ..validation.values import check_vector
from .averaging import compute_weighted_mean, read_metric_inputs

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from .._typing import ColumnLike, Vector

    # From the values of one target, their residuals and the weights to a score.
    Metric = Callable[[Vector, Vector, "list[float] | None"], float]


def mean_squared_error(
    y_true: "ColumnLike",
    y_pred: "ColumnLike",
    sample_weight: "ColumnLike | None" = None,
) -> float:
    """Return the mean of (y_true - y_pred)^2, weighted by `sample_weight`.

    Raises ValueError for inputs that differ in length or are not finite numbers.

    >>> mean_squared_error([1, 2], [1, 4])
    2.0
    """
    return _average_over_targets(_compute_mse, y_true, y_pred, sample_weight)


def mean_absolute_error(
    y_true: "ColumnLike",
    y_pred: "ColumnLike",
    sample_weight: "ColumnLike | None" = None,
) -> float:
    """Return the mean of |y_true - y_pred|, weighted by `sample_weight`.

    Raises ValueError for inputs that differ in length or are not finite numbers.

    >>> mean_absolute_error([1, 2], [1, 4])
    1.0
    """
    return _average_over_targets(_compute_mae, y_true, y_pred, sample_weight)


def r2_score(
    y_true: "ColumnLike",
    y_pred: "ColumnLike",
    sample_weight: "ColumnLike | None" = None,
) -> float:
    """Return R² = 1 - (residual sum of squares) / (total sum of squares).

    For a constant `y_true` it is 1 if the predictions are exact, and otherwise 0. For a
    single row it is NaN. Raises ValueError for inputs that differ in length or are not
    finite numbers.

    >>> round(r2_score([1, 2, 3], [1, 2, 4]), 12)
    0.5
    """
    return _average_over_targets(_compute_target_r2, y_true, y_pred, sample_weight)


def compute_rmse(y_true: object, y_pred: object, sample_weight: object) -> float:
    """Return the mean, over the targets, of the root mean squared error."""
    return _average_over_targets(
        lambda *arguments: sqrt(_compute_mse(*arguments)), y_true, y_pred, sample_weight
    )


def _compute_mse(
    _targets: "Vector", residuals: "Vector", weights: "list[float] | None"
) -> float:
    return compute_weighted_mean([e * e for e in residuals], weights)


def _compute_mae(
    _targets: "Vector", residuals: "Vector", weights: "list[float] | None"
) -> float:
    return compute_weighted_mean(list(map(abs, residuals)), weights)


def _compute_target_r2(
    targets: "Vector", residuals: "Vector", weights: "list[float] | None"
) -> float:
    row_count = len(targets)
    reference = targets[0]
    if weights:
        row_count -= weights.count(0)
        reference = targets[weights.index(1.0)]
    offsets = [y - reference for y in targets]  # exactly 0 for a constant target
    mean = compute_weighted_mean(offsets, weights)
    deviation_norm = _compute_weighted_norm([y - mean for y in offsets], weights)
    residual_norm = _compute_weighted_norm(residuals, weights)
    return compute_r2(residual_norm, deviation_norm, row_count)


def compute_r2(residual_norm: float, deviation_norm: float, row_count: int) -> float:
    """Return R² from the norms of the residuals and of y minus its mean."""
    if row_count < 2:
        return float("nan")
    if not deviation_norm:
        return 0.0 if residual_norm else 1.0
    ratio = residual_norm / deviation_norm
    return 1 - ratio * ratio


def _average_over_targets(
    metric: "Metric", y_true: object, y_pred: object, sample_weight: object
) -> float:
    """Validate the inputs, and return the mean of `metric` over their columns."""
    true_values, predicted, weights = read_metric_inputs(y_true, y_pred, sample_weight)
    count = count_row_targets(true_values[0])
    if count > 1:
        true_columns, _ = check_target_columns(true_values, "y_true", count)
        predicted_columns, _ = check_target_columns(predicted, "y_pred", count)
    else:
        true_columns = [check_vector(true_values, "y_true")[0]]
        predicted_columns = [check_vector(predicted, "y_pred")[0]]
    total = 0.0
    for targets, predictions in zip(true_columns, predicted_columns):
        residuals = [a - b for a, b in zip(targets, predictions)]
        total += metric(targets, residuals, weights) / len(true_columns)
    return total


def _compute_weighted_norm(values: "Vector", weights: "Vector | None") -> float:
    if weights:
        values = [x * sqrt(w) for x, w in zip(values, weights)]
    return norm(values)
