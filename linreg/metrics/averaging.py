"""Reading the inputs of a metric, and averaging over rows."""

from math import isfinite

from purematrix.kernels import dot

from ..data.slices import read_all
from ..errors import make_zero_weight_error
from ..validation.values import check_weights

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .._typing import Unchecked, Vector


def read_metric_inputs(
    y_true: object, y_pred: object, sample_weight: object
) -> "tuple[list[Unchecked], list[Unchecked], list[float] | None]":
    """Return the inputs as lists of one length, with a largest weight of 1."""
    true_values = read_all(y_true, "y_true")
    predictions = read_matching(y_pred, "y_pred", len(true_values))
    weights = None
    if sample_weight is not None:
        weights = read_matching(sample_weight, "sample_weight", len(true_values))
    if not true_values:
        raise ValueError("y_true has no values")
    if weights is None:
        return true_values, predictions, None
    checked_weights = check_weights(weights)
    largest = max(checked_weights)
    if not largest:
        raise make_zero_weight_error()
    return true_values, predictions, [w / largest for w in checked_weights]


def compute_weighted_mean(values: "Vector", weights: "Vector | None") -> float:
    """Return the mean of `values`. Raises ValueError if it overflows."""
    if weights:
        mean = dot(values, weights) / sum(weights)
    else:
        mean = sum(values) / len(values)
    if not isfinite(mean):
        raise ValueError("the result overflows the float range; rescale the data")
    return float(mean)


def read_matching(values: object, name: str, count: int) -> "list[Unchecked]":
    """Return the input `name` as a list, of the same length `count` as y_true."""
    items = read_all(values, name)
    if len(items) != count:
        raise ValueError(f"y_true has {count} values, but {name} has {len(items)}")
    return items
