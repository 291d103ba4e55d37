"""Restoring a least-squares model from its saved fields."""

from ..moments.accumulator import MomentAccumulator

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .._typing import Json
    from ..data.schema import Schema
    from ..predictors import FitResult
    from .least_squares import LeastSquaresModel


def restore_state(model: "LeastSquaresModel", state: "Json", schema: "Schema") -> None:
    """Validate the fields `line` or `lines` and `moments`; store them in `model`."""
    # These belong to the persistence feature set, and this module to the model's.
    from ..state import read_moments
    from ..validation.fields import match_type, read_field

    degree = model._create_accumulator().degree
    result: FitResult
    if "lines" in state:
        from .multi_target import read_target_results

        result = read_target_results(model, state, schema)
        size = schema.feature_count + len(result.results) - 1
    else:
        line = read_field(state, "line", match_type(dict))
        result = model._read_result(line, schema)
        size = len(result.predictor.coefficients)
    items = read_field(state, "moments", lambda x: type(x) is list and any(x))
    folds = [None if item is None else read_moments(item, size) for item in items]
    model._set_accumulator(MomentAccumulator(folds, degree and size), schema)
    model._result = result
