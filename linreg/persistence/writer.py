"""Writing a model as JSON."""

import json

from purematrix.runtime import HAS_JSON_OPTIONS

from ..registry import get_registered_name
from ..state import write_parameter, write_schema
from .atomic import write_atomically
from .checksum import compute_checksum
from .version import FORMAT_NAME, FORMAT_VERSION

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from .._typing import Estimator, Json, Path


def save(model: "Estimator", path: "Path") -> None:
    """Write a fitted model, scaler or pipeline to `path`, as versioned JSON.

    The file is replaced atomically. Raises NotFittedError before `fit`, ValueError for
    an estimator from another library, and OSError if the file cannot be written.
    """
    write_atomically(path, _generate_json(_write_document(model), depth=0))


def dumps(model: "Estimator") -> str:
    """Return the text that `save` writes, and raise the same exceptions.

    >>> from linreg import LinearRegression, loads
    >>> loads(dumps(LinearRegression().fit([1, 2, 3], [3, 5, 7]))).coef_
    [2.0]
    """
    return "".join(_generate_json(_write_document(model), depth=0))


def _write_document(model: "Estimator") -> "dict[str, Json]":
    state = _write_estimator(model)
    return {
        "format": FORMAT_NAME,
        "version": FORMAT_VERSION,
        "model": state,
        "checksum": compute_checksum(state),
    }


def _write_estimator(estimator: "Estimator") -> "dict[str, Json]":
    kind = get_registered_name(estimator)
    if kind == "Pipeline":
        steps = [[name, _write_estimator(step)] for name, step in estimator.steps]
        return {"kind": kind, "steps": steps}
    parameters = estimator.get_params()
    state = {
        "kind": kind,
        "parameters": {
            name: write_parameter(parameters[name], name) for name in parameters
        },
        "features": write_schema(estimator._get_schema()),
    }
    state.update(estimator._get_state())
    return state


def _generate_json(value: "Json", depth: int) -> "Iterator[str]":
    """Yield JSON in small chunks, with a line for each key and each nested list."""
    line_start = "\n" + " " * depth
    if isinstance(value, dict) and value:
        separator = "{"
        for key, item in value.items():
            yield f"{separator}{line_start} {_encode_json(key)}: "
            yield from _generate_json(item, depth + 1)
            separator = ","
        yield line_start + "}"
    elif isinstance(value, list) and value and isinstance(value[0], (list, dict)):
        separator = "["
        for item in value:
            yield f"{separator}{line_start} "
            yield from _generate_json(item, depth + 1)
            separator = ","
        yield line_start + "]"
    else:
        yield _encode_json(value)
    if depth == 0:
        yield "\n"


def _encode_json(value: "Json") -> str:
    # Text stays unescaped, because MicroPython's parser does not join surrogate pairs.
    if HAS_JSON_OPTIONS:
        return json.dumps(value, ensure_ascii=False, allow_nan=False)
    return json.dumps(value)
