"""Calling the steps of a pipeline, which come from this library or from another."""

from ..base import BaseEstimator
from ..data.adapters import LabeledRows
from ..data.slices import make_repeatable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from .._typing import Estimator, TableLike, Unchecked

_CO_VARKEYWORDS = 0x08  # as in `inspect`, which MicroPython lacks


def prepare_input(step: "Estimator", X: "TableLike") -> "TableLike":
    """Return X for `step`: a third-party estimator gets rows without labels."""
    if isinstance(X, LabeledRows) and not isinstance(step, BaseEstimator):
        rows: TableLike = X.rows
        return rows
    return X


def apply_transformers(steps: "Sequence[Estimator]", X: "TableLike") -> "TableLike":
    """Return X after each of the fitted transformers `steps`."""
    for step in steps:
        transform = getattr(step, "_transform_labeled", step.transform)
        X = transform(prepare_input(step, X))
    return X


def fit_transformers(
    steps: "Sequence[Estimator]", X: "TableLike", y: object, sample_weight: object
) -> "TableLike":
    """Fit each of `steps` to the output of the one before it; return the last output.

    `y` and `sample_weight` must be readable more than once.
    """
    for step in steps:
        X = prepare_input(step, make_repeatable(X, "X"))
        options = {}
        if sample_weight is not None and _accepts_weights(step.fit):
            options["sample_weight"] = sample_weight
        # A third-party fit_transform can differ from fit and transform, as when it
        # cross-fits. This library's would drop the column names.
        if hasattr(step, "fit_transform") and not hasattr(step, "_transform_labeled"):
            X = step.fit_transform(X, y, **options)
        else:
            step.fit(X, y, **options)
            X = apply_transformers([step], X)
    return X


def fit_last_step(
    step: "Estimator",
    method_name: str,
    X: "TableLike",
    y: object,
    sample_weight: object,
) -> None:
    """Call `fit` or `partial_fit` on the last step.

    Raises ValueError if there are weights that it does not accept.
    """
    description = f"the last step, a {type(step).__name__},"
    if not hasattr(step, method_name):
        raise ValueError(f"{description} has no {method_name}")
    method = getattr(step, method_name)
    if sample_weight is None:
        method(prepare_input(step, X), y)
    elif _accepts_weights(method, allows_any_keyword=True):
        method(prepare_input(step, X), y, sample_weight=sample_weight)
    else:
        raise ValueError(f"{description} does not accept sample_weight")


def copy_state(source: "Estimator", destination: "Estimator") -> None:
    """Give `destination` the attributes of `source`, an estimator of its class."""
    for name, value in source.__dict__.items():
        setattr(destination, name, value)


def _accepts_weights(method: "Unchecked", *, allows_any_keyword: bool = False) -> bool:
    """Return whether `method` takes sample_weight; as **kwargs, if that is allowed.

    MicroPython has no parameter names, so there a call without it raises TypeError.
    """
    while hasattr(method, "__wrapped__"):
        method = method.__wrapped__
    code = getattr(method, "__code__", None)
    if code is None or not hasattr(code, "co_varnames"):
        return True
    if allows_any_keyword and code.co_flags & _CO_VARKEYWORDS:
        return True
    parameter_count = code.co_argcount + code.co_kwonlyargcount
    return "sample_weight" in code.co_varnames[:parameter_count]
