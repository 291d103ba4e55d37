"""Whether C's `float` has enough digits to evaluate a model."""

from ..data.terms import ExpressionFactor, get_terms
from ..errors import ParameterError
from ..models.linear_model import LinearModel
from ..preprocessing.term_transformer import Encoding

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from .._typing import Estimator, Unchecked, Vector
    from ..data.schema import Schema
    from ..data.terms import Term

_FLOAT_EPSILON = 2.0**-23


def check_float_accuracy(model: "Estimator", steps: "Sequence[Unchecked]") -> None:
    """Raise ParameterError if rounding to `float` would distort the predictions.

    `steps` are the prediction steps of `model`, which can be a pipeline.
    """
    estimator = model.steps[-1][1] if hasattr(model, "steps") else model
    if not isinstance(estimator, LinearModel):
        return
    for result, moments in estimator._list_fits():
        offsets: Vector = ()
        if result.predictor.kind == "linear":
            offsets = _compute_offsets(steps, result.predictor.center)
        if not result.is_accurate(moments, _FLOAT_EPSILON, offsets):
            raise ParameterError(
                "float_type",
                "'float' has too few digits for the model, whose terms cancel; use "
                "'double', or center the columns before forming products",
            )


def _compute_offsets(steps: "Sequence[Unchecked]", center: "Vector") -> "Vector":
    """Return the magnitude at which each feature is rounded, in the predictor's units.

    `center` is that of the predictor. A feature that the last encoding computes is
    rounded near its mean. One that it copies from the input is not rounded.
    """
    means = center
    is_computed: list[bool] = []
    scalers: list[Unchecked] = []
    for step in steps:
        if isinstance(step, Encoding):
            is_computed = _find_computed_features(step.schema)
            scalers = []
        elif step.kind == "standardization":
            scalers.append(step)
    if scalers:
        means = scalers[0].centers
    for scaler in scalers:
        means = [mean / scale for mean, scale in zip(means, scaler.scales)]
    return [abs(mean) if flag else 0.0 for mean, flag in zip(means, is_computed)]


def _find_computed_features(schema: "Schema") -> list[bool]:
    """Return whether each feature of `schema` is the result of float arithmetic."""
    flags = []
    for term in get_terms(schema):
        flags += [_is_computed(term)] * term.count_features()
    return flags


def _is_computed(term: "Term") -> bool:
    """Return whether `term` is rounded. One column times indicators is not."""
    instruction_count = 0
    for factor in term.factors:
        if isinstance(factor, ExpressionFactor):
            instruction_count += len(factor.program)
    return instruction_count > 1
