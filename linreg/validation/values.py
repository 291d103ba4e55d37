"""Fast validation of columns that hold plain ints and floats.

A column's *rounding* is the largest relative distance between its stored values and the
quantities that they represent. The rank check needs it to tell a redundant column from
a nearly collinear one. Columns that fail the fast check go to `conversion`.
"""

from math import isfinite

from purematrix.runtime import EPS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from .._typing import Unchecked, Vector

# Spreadsheets save 15 significant digits, which is coarser than a double.
FLOAT_ROUNDING = max(EPS, 5e-15)
_ROUNDING_BY_TYPE = {int: 0.0, float: FLOAT_ROUNDING}
MAX_INT_MAGNITUDE = 1 << 1023  # a larger int could overflow a double


def _try_sum(values: "Sequence[Unchecked]") -> "float | None":
    """Return the sum of ints and finite floats, and None for other `values`."""
    if type(values[0]) not in (float, int):
        return None
    # Any invalid element changes the type of the sum, or makes it non-finite.
    try:
        total = sum(values)
    except (TypeError, ValueError, OverflowError):
        return None
    if type(total) is int or (type(total) is float and isfinite(total)):
        return total
    return None


def infer_rounding(values: "Sequence[Unchecked]") -> "float | None":
    """Return 0 for ints, FLOAT_ROUNDING for finite floats, and None for the rest."""
    total = _try_sum(values)
    return None if total is None else _ROUNDING_BY_TYPE[type(total)]


def check_vector(
    values: "Sequence[Unchecked]", name: str, first_row: int = 0
) -> "tuple[Vector, float]":
    """Return a slice of the one-column input `name` as numbers, and its rounding.

    `first_row` is the index of the slice in the input, for error messages.
    """
    return check_and_sum_vector(values, name, first_row)[:2]


def check_and_sum_vector(
    values: "Sequence[Unchecked]", name: str, first_row: int
) -> "tuple[Vector, float, float | None]":
    """Return `check_vector`, and the sum if the check has computed it."""
    total = _try_sum(values)
    if total is not None:
        return values, _ROUNDING_BY_TYPE[type(total)], total
    from .conversion import convert_vector

    converted, dtype_rounding = convert_vector(values, name, first_row)
    return converted, _combine_rounding(converted, dtype_rounding), None


def check_column(
    values: "Sequence[Unchecked]", label: "int | str", first_row: int
) -> "tuple[Vector, float, float | None]":
    """Return `check_and_sum_vector` for a slice of the column of X called `label`."""
    total = _try_sum(values)
    if total is not None:
        return values, _ROUNDING_BY_TYPE[type(total)], total
    from .conversion import convert_column

    converted, dtype_rounding = convert_column(
        values, lambda i: f"X at row {first_row + i}, column {repr(label)}"
    )
    return converted, _combine_rounding(converted, dtype_rounding), None


def _combine_rounding(converted: "Vector", dtype_rounding: float) -> float:
    if type(converted[0]) is int:
        return 0.0
    return max(FLOAT_ROUNDING, dtype_rounding)


def check_weights(values: "Sequence[Unchecked]", first_row: int = 0) -> "Vector":
    """Return a slice of `sample_weight` as finite, non-negative numbers."""
    weights, _ = check_vector(values, "sample_weight", first_row)
    if min(weights) < 0:
        index = [weight < 0 for weight in weights].index(True)
        raise ValueError(
            f"sample_weight at row {first_row + index} is {weights[index]}; "
            "weights must be >= 0"
        )
    return weights
