"""From JSON text to a model. The text is untrusted: every field is validated."""

import json

from purematrix.runtime import MAX_EXPONENT

from ..registry import find_estimator_class
from ..state import read_schema
from ..validation.fields import is_number, match_list, match_type, read_field
from .checksum import compute_checksum
from .version import FORMAT_NAME, FORMAT_VERSION

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import BinaryIO

    from .._typing import Estimator, Json

_DOUBLE_MAX_EXPONENT = 1024


def decode_model(stream: "BinaryIO", source: str) -> "Estimator":
    """Return the model in `stream`, or raise a ValueError that names `source`."""
    try:
        document = json.load(stream)
    except (ValueError, RuntimeError):  # RecursionError is a RuntimeError
        raise ValueError(
            f"{source} is not a saved model, or is damaged: it is not valid JSON"
        ) from None
    if not isinstance(document, dict) or document.get("format") != FORMAT_NAME:
        raise ValueError(f"{source} is not a saved linreg model")
    version = document.get("version")
    if type(version) is int and version > FORMAT_VERSION:
        raise ValueError(
            f"{source} has format version {version}, which is newer than this linreg "
            "reads; upgrade linreg"
        )
    state = document.get("model")
    problem = "is damaged"
    if MAX_EXPONENT < _DOUBLE_MAX_EXPONENT:  # overflow or underflow changes a checksum
        problem += ", or has a number outside the range of this runtime's floats"
    try:
        if type(version) is not int or version < 1:
            raise ValueError("it has no valid format version")
        if version == 1:
            return _migrate_format1(state, document.get("checksum"))
        _verify_checksum(compute_checksum(state), document.get("checksum"))
        problem = "is damaged, or requires a newer linreg"
        return _read_estimator(state)
    except (ValueError, RuntimeError) as error:
        raise ValueError(f"{source} {problem}: {error}") from None


def _migrate_format1(state: "Json", checksum: "Json") -> "Estimator":
    from .format1 import check_field_order, compute_format1_checksum

    _verify_checksum(compute_format1_checksum(state), checksum)
    estimator = _read_estimator(state)
    check_field_order(estimator, state)
    return estimator


def _read_estimator(state: "Json") -> "Estimator":
    kind = read_field(state, "kind", match_type(str))
    estimator_class = find_estimator_class(kind)
    if estimator_class is None:
        raise ValueError("'kind' is not valid")
    if kind == "Pipeline":
        return _read_pipeline(state)
    estimator = estimator_class()
    # A parameter that is absent was added later, and keeps its default.
    estimator.set_params(**read_field(state, "parameters", match_type(dict)))
    schema = read_schema(read_field(state, "features", match_type(dict)))
    estimator._set_state(state, schema)
    return estimator


def _read_pipeline(state: "Json") -> "Estimator":
    from ..pipeline import Pipeline

    pairs = read_field(state, "steps", match_list(_is_named_step))
    steps = [(name, _read_estimator(step)) for name, step in pairs]
    if not steps:
        raise ValueError("the pipeline has no steps")
    for (_, step), (_, next_step) in zip(steps, steps[1:]):
        is_transformer = hasattr(step, "get_feature_names_out")
        input_labels = next_step.schema_.get_feature_labels()
        if not is_transformer or step.get_feature_names_out() != input_labels:
            raise ValueError("the steps of the pipeline are not compatible")
    return Pipeline(steps)


def _is_named_step(value: "Json") -> bool:
    return type(value) is list and list(map(type, value)) == [str, dict]


def _verify_checksum(actual: list[int], expected: "Json") -> None:
    """Raise ValueError unless the two checksums are equal to within their rounding."""
    if not (
        match_list(is_number, 3)(expected)
        and expected[0] == actual[0]
        and abs(expected[1] - actual[1]) <= expected[2] + actual[2]
    ):
        raise ValueError("its checksum does not match")
