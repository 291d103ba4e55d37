"""The JSON form of a RecursiveFactor. docs/format.md describes it.

Floats are written as exact text. Forgetting makes entries smaller than any 32-bit
float, and a board that parsed those as 0 would compute a different checksum.
"""

from purematrix.kernels import quotient, split

from ..solvers.recursive import RecursiveFactor
from ..validation.fields import (
    is_number,
    match_list,
    match_optional,
    match_type,
    read_field,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .._typing import Json, Vector

_MAX_EXPONENT = 1 << 11  # above the magnitude of any double's binary exponent


def write_factor(factor: RecursiveFactor) -> "dict[str, Json]":
    """Return the `factor` field."""
    origins, means, mean_corrections, peaks = zip(*factor.columns)
    return {
        "weight": factor.total_weight and _format_floats(factor.total_weight),
        "origins": list(origins),
        "means": _format_floats(means),
        "mean_corrections": _format_floats(mean_corrections),
        "peaks": _format_floats(peaks),
        "rows": _format_triangle(factor.rows),
        "corrections": _format_triangle(factor.corrections),
    }


def read_factor(model_state: "Json", feature_count: int) -> RecursiveFactor:
    """Return the factor in a saved model. Raises ValueError for an invalid field."""
    state = read_field(model_state, "factor", match_type(dict))
    size = feature_count + 1
    total_weight = None
    if read_field(state, "weight", match_optional(match_type(list))) is not None:
        total, correction = _read_floats(state, "weight", 2)
        if total <= abs(correction):
            raise ValueError("'weight' is not valid")
        total_weight = (total, correction)
    origins = read_field(state, "origins", match_list(_is_integer, size))
    means = _read_floats(state, "means", size)
    mean_corrections = _read_floats(state, "mean_corrections", size)
    peaks = _read_floats(state, "peaks", size)
    if min(peaks) < 0:
        raise ValueError("'peaks' is not valid")
    rows = _read_triangle(state, "rows", size)
    corrections = _read_triangle(state, "corrections", size)
    if any([row[i] < 0 for i, row in enumerate(rows)]):
        raise ValueError("'rows' is not valid")
    columns = list(zip(origins, means, mean_corrections, peaks))
    return RecursiveFactor(total_weight, columns, rows, corrections)


def _is_integer(value: object) -> bool:
    return type(value) is int and is_number(value)


def _format_floats(values: "Vector") -> list[str]:
    return ["%xp%d" % split(value) for value in values]


def _format_triangle(rows: list[list[float]]) -> list[list[str]]:
    return [_format_floats(row[i:]) for i, row in enumerate(rows)]


def _read_floats(state: "Json", name: str, length: int) -> list[float]:
    return _parse_floats(read_field(state, name, match_type(list)), name, length)


def _read_triangle(state: "Json", name: str, size: int) -> list[list[float]]:
    rows = read_field(state, name, match_list(match_type(list), size - 1))
    return [
        [0.0] * i + _parse_floats(row, name, size - i) for i, row in enumerate(rows)
    ]


def _parse_floats(items: "Json", name: str, length: int) -> list[float]:
    """Return the `length` floats in `items`, which are part of the field `name`."""
    try:
        if match_list(match_type(str), length)(items):
            return list(map(_parse_float, items))
    except ValueError:
        pass
    raise ValueError(f"{name!r} is not valid")


def _parse_float(text: str) -> float:
    mantissa, exponent = text.split("p")
    if abs(int(exponent)) > _MAX_EXPONENT:
        raise ValueError("the exponent is out of range")
    return quotient(int(mantissa, 16), 1, int(exponent))
