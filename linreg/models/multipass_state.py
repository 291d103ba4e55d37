"""The saved fields that the models in `multipass` share."""

from ..state import (
    read_moments,
    read_predictor,
    read_result,
    write_moments,
    write_result,
)
from ..validation.fields import match_list, match_type, read_field

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .._typing import Json
    from ..moments.moments import Moments
    from ..predictors import FitResult


def write_fit(
    result: "FitResult", moments: "Moments", evidence: "dict[str, Json]"
) -> "dict[str, Json]":
    """Return the fields `line`, `moments` and `evidence`."""
    return {
        "line": write_result(result),
        "moments": [write_moments(moments)],
        "evidence": evidence,
    }


def read_fit(state: "Json", feature_count: int) -> "tuple[FitResult, Moments, Json]":
    """Return the arguments of `write_fit`. The caller validates the evidence."""
    is_object = match_type(dict)
    line = read_field(state, "line", is_object)
    (moments,) = read_field(state, "moments", match_list(is_object, 1))
    return (
        read_result(line, read_predictor(line, feature_count)),
        read_moments(moments, feature_count),
        read_field(state, "evidence", is_object),
    )
