"""Metrics for predicted counts."""

from math import log

from ..losses.poisson import PoissonLoss
from ..validation.values import check_vector
from .averaging import compute_weighted_mean, read_metric_inputs

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from .._typing import ColumnLike, Unchecked, Vector


def check_counts(
    values: "Sequence[Unchecked]", name: str, first_row: int = 0
) -> "tuple[Vector, float]":
    """Return a slice of the input `name` as numbers >= 0, and its rounding."""
    counts, rounding = check_vector(values, name, first_row)
    for index, count in enumerate(counts):
        if count < 0:
            raise ValueError(
                f"{name} at row {first_row + index} is {count}; counts must be >= 0"
            )
    return counts, rounding


def compute_mean_deviance(
    y_true: "ColumnLike", y_pred: "ColumnLike", sample_weight: "ColumnLike | None"
) -> float:
    """Return the mean Poisson deviance. Raises ValueError unless `y_pred` is > 0.

    >>> compute_mean_deviance([0, 2], [1, 2], None)
    1.0
    """
    true_values, predicted, weights = read_metric_inputs(y_true, y_pred, sample_weight)
    counts, _ = check_counts(true_values, "y_true")
    means, _ = check_vector(predicted, "y_pred")
    if min(means) <= 0:
        raise ValueError(
            f"y_pred at row {means.index(min(means))} is {min(means)}; "
            "the Poisson deviance needs predictions > 0"
        )
    return _average_deviances(counts, list(map(log, means)), weights)


def compute_d2(
    y_true: "ColumnLike", log_means: "Vector", sample_weight: "ColumnLike | None"
) -> float:
    """Return D² = 1 - deviance / null deviance, with the edge cases of `r2_score`."""
    true_values, scores, weights = read_metric_inputs(y_true, log_means, sample_weight)
    counts, _ = check_counts(true_values, "y_true")
    if weights:
        kept = [row for row in zip(counts, scores, weights) if row[2]]
        counts, scores, weights = map(list, zip(*kept))
    if len(counts) < 2:
        return float("nan")
    deviance = _average_deviances(counts, scores, weights)
    if min(counts) == max(counts):
        return 0.0 if deviance else 1.0
    return 1 - deviance / compute_null_deviance(counts, weights)


def compute_null_deviance(counts: "Vector", weights: "Vector | None") -> float:
    """Return the mean deviance of a constant prediction. Some count must be > 0."""
    log_mean = log(compute_weighted_mean(counts, weights))
    return _average_deviances(counts, [log_mean] * len(counts), weights)


def _average_deviances(
    counts: "Vector", log_means: "Vector", weights: "Vector | None"
) -> float:
    losses = PoissonLoss().compute_losses(counts, log_means)
    return 2 * compute_weighted_mean(losses, weights)
