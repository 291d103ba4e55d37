"""Validation of parsed JSON: predicates for values, and checked access to fields."""

from math import isfinite

from .values import MAX_INT_MAGNITUDE

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from .._typing import Json

    Predicate = Callable[[Json], bool]


def read_field(state: "Json", name: str, is_valid: "Predicate") -> "Json":
    """Return `state[name]`; raise ValueError if it is missing or not `is_valid`."""
    if type(state) is not dict or name not in state:
        raise ValueError(f"{name!r} is missing")
    if not is_valid(state[name]):
        raise ValueError(f"{name!r} is not valid")
    return state[name]


def read_optional_field(
    state: "Json", name: str, is_valid: "Predicate", default: "Json" = None
) -> "Json":
    """Return `default` if `state` has no field `name`; otherwise as `read_field`."""
    if type(state) is dict and name not in state:
        return default
    return read_field(state, name, is_valid)


def is_number(value: object) -> bool:
    """Return whether `value` is an int or a float within the range of doubles."""
    if type(value) is int:
        return abs(value) < MAX_INT_MAGNITUDE
    return type(value) is float and isfinite(value)


def is_nonnegative(value: "Json") -> bool:
    """Return whether `value` is a number >= 0."""
    return is_number(value) and value >= 0


def is_positive(value: "Json") -> bool:
    """Return whether `value` is a number > 0."""
    return is_number(value) and value > 0


def match_integer(minimum: int, maximum: int = 1 << 63) -> "Predicate":
    """Return a predicate for the ints from `minimum` to `maximum`."""
    return lambda value: type(value) is int and minimum <= value <= maximum


def match_type(*types: type) -> "Predicate":
    """Return a predicate for the values that have exactly one of `types`."""
    return lambda value: type(value) in types


def match_optional(is_valid: "Predicate") -> "Predicate":
    """Return a predicate for None and for the values that are `is_valid`."""
    return lambda value: value is None or is_valid(value)


def match_list(is_valid: "Predicate", length: "int | None" = None) -> "Predicate":
    """Return a predicate for lists of `is_valid` items, of `length` if it is given."""

    def is_valid_list(value: "Json") -> bool:
        if type(value) is not list or length not in (None, len(value)):
            return False
        return all(map(is_valid, value))

    return is_valid_list
