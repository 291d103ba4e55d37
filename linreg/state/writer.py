"""From parameters, schemas, moments and fit results to their JSON values."""

from purematrix.kernels import is_sequence

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .._typing import Json
    from ..data.schema import Schema
    from ..moments.moments import Moments
    from ..predictors import FitResult


def write_parameter(value: "Json", name: str) -> "Json":
    """Return a constructor argument as a JSON value, or raise ValueError."""
    if is_sequence(value):
        return [write_scalar(item, f"an item of {name}") for item in value]
    return write_scalar(value, name)


def write_scalar(value: "Json", description: str) -> "Json":
    """Return a parameter or a label as a JSON value, or raise ValueError."""
    if hasattr(value, "item"):  # a NumPy scalar
        value = value.item()
    if value is None or isinstance(value, (str, bool)):
        return value
    from ..validation.conversion import convert_real

    try:
        return convert_real(value)
    except ValueError as error:
        raise ValueError(f"cannot save: {description} is {error}") from None


def write_schema(schema: "Schema") -> "dict[str, Json]":
    """Return the `features` field."""
    source = None
    if schema.columns is not None:
        from ..data.source_state import write_source

        source = write_source(schema)
    state: dict[str, Json] = {
        "count": schema.feature_count,
        "names": schema.feature_names,
        "source": source,
    }
    if not schema.has_feature_order:
        state["has_order"] = False
    if schema.feature_groups is not None:
        state["groups"] = [[name, len(group)] for name, group in schema.feature_groups]
    return state


def write_moments(moments: "Moments") -> "dict[str, Json]":
    """Return one item of the `moments` field."""
    lower_triangle = [
        ["%x" % total for total in row[: i + 1]] for i, row in enumerate(moments.sums)
    ]
    return {
        "count": moments.row_count,
        "log_weights": moments.log_weight_sum,
        "rounding": moments.rounding,
        "exponents": moments.exponents,
        "sums": lower_triangle,
    }


def write_result(result: "FitResult") -> "dict[str, Json]":
    """Return the part of the `line` field that all models share."""
    predictor = result.predictor
    state = {
        "has_intercept": result.has_intercept,
        "alpha": result.alpha,
        "steps": result.iteration_count,
        "intercept": predictor.intercept,
        "level": predictor.level,
        "centre": list(predictor.center),
        "weights": list(predictor.coefficients),
        "dropped": list(result.dropped),
    }
    if result.has_active_constraint:
        state["has_active_constraint"] = True
    return state
