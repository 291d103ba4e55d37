"""The `line` field of a saved polynomial. docs/format.md describes it.

Format 1 has no scale, so its numbers can be outside the range of 32-bit floats. A board
parses those as 0 or infinity, and so solves the saved moments again, which are exact.
"""

from math import isfinite

from purematrix.kernels import quotient, split
from purematrix.runtime import MAX_EXPONENT, TINY

from ..predictors import FitResult, LinearPredictor
from ..solvers.polynomial import (
    MAX_UNSCALED_EXPONENT,
    choose_scale_exponent,
    round_raw_term,
    solve_polynomial,
)
from ..solvers.polynomial_predictor import PolynomialPredictor
from ..state import read_predictor, read_result, write_result
from ..validation.fields import (
    is_number,
    match_integer,
    match_list,
    match_type,
    read_field,
    read_optional_field,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .._typing import Json
    from ..moments.moments import Moments

_DOUBLE_MAX_EXPONENT = 1024
_VECTOR_FIELDS = ("centre", "weights", "coef")


def write_line(result: FitResult) -> "dict[str, Json]":
    """Return the `line` field for the `result` of `solve_polynomial`."""
    predictor = result.predictor
    assert isinstance(predictor, PolynomialPredictor)
    raw_values = [value for value, _ in predictor.raw_terms]
    linear = LinearPredictor(
        predictor.center, predictor.coefficients, predictor.level, raw_values[0]
    )
    line = write_result(_replace_predictor(result, linear))
    line["origin"] = predictor.origin
    line["scale_exponent"] = predictor.scale_exponent
    line["coef"] = raw_values[1:]
    line["coef_exponents"] = [exponent for _, exponent in predictor.raw_terms]
    return line


def read_line(line: "Json", max_degree: int) -> FitResult:
    """Return the result in a `line` field. Raises ValueError for an invalid field."""
    degree = len(read_field(line, "coef", match_type(list)))
    if not 0 < degree <= max_degree:
        raise ValueError("'coef' is not valid")
    if has_lost_numbers(line):  # `migrate_unscaled_result` replaces these zeros
        line = dict(line, intercept=0.0)
        for name in _VECTOR_FIELDS:
            line[name] = [0.0] * degree

    shifted = read_predictor(line, degree)
    raw_values = [shifted.intercept] + read_field(line, "coef", match_list(is_number))
    is_exponent_list = match_list(match_type(int), degree + 1)
    raw_exponents = read_optional_field(
        line, "coef_exponents", is_exponent_list, [0] * (degree + 1)
    )
    is_scale_exponent = match_integer(2 - MAX_EXPONENT, MAX_EXPONENT - 2)
    predictor = PolynomialPredictor(
        shifted,
        list(zip(raw_values, raw_exponents)),
        read_field(line, "origin", is_number),
        read_optional_field(line, "scale_exponent", is_scale_exponent, 0),
        has_intercept=read_field(line, "has_intercept", match_type(bool)),
    )
    return read_result(line, predictor)


def is_normal_number(value: float) -> bool:
    """Return whether `value` is nonzero, and a float holds it at full precision."""
    if isinstance(value, int):
        return 0 < abs(value) < 1 << (MAX_EXPONENT - 1)
    return isfinite(value) and abs(value) >= TINY


def has_lost_numbers(line: "Json") -> bool:
    """Return whether an unscaled `line` has numbers beyond a board's float range."""
    if MAX_EXPONENT >= _DOUBLE_MAX_EXPONENT or "scale_exponent" in line:
        return False
    is_numeric = match_type(int, float)
    is_vector = match_list(is_numeric, len(read_field(line, "coef", match_type(list))))
    centers, weights, raw_values = [
        read_field(line, name, is_vector) for name in _VECTOR_FIELDS
    ]
    intercept = read_field(line, "intercept", is_numeric)
    numbers = centers + weights + raw_values + [intercept]
    if not all([is_normal_number(x) for x in numbers if x]):
        return True
    # The coefficient of a large power can have underflowed to 0.
    has_large_power = any([abs(x) > 1 << MAX_UNSCALED_EXPONENT for x in centers])
    return has_large_power and 0 in weights + raw_values


def migrate_unscaled_result(
    result: FitResult, line: "Json", moments: "Moments"
) -> FitResult:
    """Return the `result` of an unscaled `line`, in the basis that a fit would use."""
    old = result.predictor
    assert isinstance(old, PolynomialPredictor)
    if has_lost_numbers(line):
        return solve_polynomial(
            moments, fit_intercept=old.has_intercept, origin=old.origin
        )

    scale_exponent = choose_scale_exponent(moments)
    center = list(old.center)
    coefficients = list(old.coefficients)
    if scale_exponent:
        for j in range(len(center)):
            center[j] = scale_number(center[j], (j + 1) * scale_exponent)
            coefficients[j] = scale_number(coefficients[j], -(j + 1) * scale_exponent)
    predictor = PolynomialPredictor(
        LinearPredictor(center, coefficients, old.level, old.intercept),
        [round_raw_term(*split(value)) for value, _ in old.raw_terms],
        old.origin,
        scale_exponent,
        has_intercept=old.has_intercept,
    )
    return _replace_predictor(result, predictor)


def scale_number(value: float, exponent: int) -> float:
    """Return value * 2**exponent. Raises ValueError if that overflows."""
    mantissa, value_exponent = split(value)
    return quotient(mantissa, 1, value_exponent + exponent)


def _replace_predictor(result: FitResult, predictor: LinearPredictor) -> FitResult:
    return FitResult(
        predictor, has_intercept=result.has_intercept, dropped=result.dropped
    )
