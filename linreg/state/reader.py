"""From JSON values to schemas, moments and fit results.

Each `read_` function validates the type, size and range of every field, and raises a
ValueError that names an invalid one.
"""

from ..data.schema import MAX_FEATURES, Schema
from ..moments.moments import Moments
from ..predictors import FitResult, LinearPredictor
from ..validation.fields import (
    is_nonnegative,
    is_number,
    match_integer,
    match_list,
    match_optional,
    match_type,
    read_field,
    read_optional_field,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .._typing import Json

_MAX_EXPONENT = 1 << 18  # above that of the smallest float to the highest degree
_MAX_ITERATION_COUNT = 100_000_000


def read_schema(state: "Json") -> Schema:
    """Return the schema in a `features` field."""
    count = read_field(state, "count", match_integer(1, MAX_FEATURES))
    names = read_field(
        state, "names", match_optional(match_list(match_type(str), count))
    )
    source = read_field(state, "source", match_optional(match_type(dict)))
    if source is None:
        has_order = read_optional_field(state, "has_order", match_type(bool), True)
        return Schema(
            count,
            names,
            has_feature_order=has_order,
            feature_groups=_read_groups(state, count),
        )
    from ..data.source_state import read_source

    schema = read_source(source)
    if schema.feature_names != names:
        raise ValueError("'columns' does not match the feature names")
    return schema


def _read_groups(state: "Json", count: int) -> "list[tuple[str, list[int]]] | None":
    is_pair = match_list(match_type(str, int), 2)
    pairs = read_optional_field(state, "groups", match_list(is_pair))
    if pairs is None:
        return None
    groups = []
    start = 0
    for name, size in pairs:
        if type(name) is not str or not match_integer(0, count - start)(size):
            raise ValueError("'groups' is not valid")
        groups.append((name, list(range(start, start + size))))
        start += size
    return groups


def read_moments(state: "Json", feature_count: int) -> Moments:
    """Return the moments in one item of a `moments` field."""
    size = feature_count + 2
    is_exponent = match_integer(-_MAX_EXPONENT, _MAX_EXPONENT)
    return Moments(
        _read_sums(state, size),
        read_field(state, "exponents", match_list(is_exponent, size)),
        read_field(state, "rounding", match_list(is_nonnegative, size)),
        read_field(state, "count", match_integer(1)),
        read_field(state, "log_weights", is_number),
    )


def _read_sums(state: "Json", size: int) -> list[list[int]]:
    rows = read_field(state, "sums", match_list(match_list(match_type(str)), size))
    invalid = ValueError("'sums' is not valid")
    try:
        lower = [[int(digits, 16) for digits in row] for row in rows]
    except ValueError:
        raise invalid from None
    if list(map(len, lower)) != list(range(1, size + 1)):
        raise invalid
    if lower[0][0] <= 0 or any([row[-1] < 0 for row in lower]):  # sums of squares
        raise invalid
    return [row + [below[i] for below in lower[i + 1 :]] for i, row in enumerate(lower)]


def read_predictor(state: "Json", size: int) -> LinearPredictor:
    """Return the predictor with `size` coefficients in a `line` field."""
    is_vector = match_list(is_number, size)
    return LinearPredictor(
        read_field(state, "centre", is_vector),
        list(map(float, read_field(state, "weights", is_vector))),
        float(read_field(state, "level", is_number)),
        float(read_field(state, "intercept", is_number)),
    )


def read_result(state: "Json", predictor: LinearPredictor) -> FitResult:
    """Return the result in a `line` field, given its `predictor`."""
    is_index = match_integer(0, len(predictor.coefficients) - 1)
    return FitResult(
        predictor,
        has_intercept=read_field(state, "has_intercept", match_type(bool)),
        alpha=read_field(state, "alpha", is_nonnegative),
        dropped=read_field(state, "dropped", match_list(is_index)),
        iteration_count=read_field(
            state, "steps", match_integer(0, _MAX_ITERATION_COUNT)
        ),
        has_active_constraint=bool(
            read_optional_field(state, "has_active_constraint", match_type(bool))
        ),
    )
