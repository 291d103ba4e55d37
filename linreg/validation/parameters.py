"""Validation of scalar parameters. Each check raises ParameterError."""

from math import isfinite

from ..errors import ParameterError


def check_real(
    name: str,
    value: object,
    *,
    minimum: "float | None" = None,
    maximum: "float | None" = None,
) -> float:
    """Return parameter `name` as an int or a finite float within the given bounds.

    >>> check_real("l1_ratio", 0.5, minimum=0, maximum=1)
    0.5
    """
    number = _convert_parameter(name, value)
    is_too_small = minimum is not None and number < minimum
    is_too_large = maximum is not None and number > maximum
    if not (is_too_small or is_too_large):
        return number
    if maximum is None:
        raise ParameterError(name, f"must be >= {minimum}, got {number}")
    raise ParameterError(name, f"must be from {minimum} to {maximum}, got {number}")


def check_integer(
    name: str, value: object, *, minimum: int, maximum: "int | None" = None
) -> int:
    """Return parameter `name` as an int within the given bounds. 1e3 is accepted."""
    number = check_real(name, value, minimum=minimum, maximum=maximum)
    if number != int(number):
        raise ParameterError(name, f"must be an integer, got {number}")
    return int(number)


def check_boolean(name: str, value: object) -> bool:
    """Return parameter `name` as a bool."""
    if value not in (True, False):
        raise ParameterError(name, f"must be True or False, got {value!r}")
    return bool(value)


def _convert_parameter(name: str, value: object) -> float:
    if type(value) is int or (type(value) is float and isfinite(value)):
        return value
    from .conversion import convert_real

    try:
        return convert_real(value)
    except ValueError as error:
        raise ParameterError(name, f"is {error}") from None
