"""Element-by-element validation: convert other numeric types, or locate the error."""

from purematrix.kernels import get_type_rounding, is_sequence, number, to_float
from purematrix.runtime import HAS_COMPLEX

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from .._typing import Unchecked, Vector


def convert_real(value: object) -> float:
    """Return `value` as an int or a finite float.

    The message of the ValueError continues a sentence that starts "... is".
    """
    converted = number(value)
    if HAS_COMPLEX and isinstance(converted, complex):
        raise ValueError(f"{converted}, not a real number")
    if isinstance(converted, int):
        return converted
    return to_float(converted)


def convert_column(
    values: "Sequence[object]", describe_position: "Callable[[int], str]"
) -> "tuple[Vector, float]":
    """Return `values` as all ints or all floats, and the rounding of their types.

    `describe_position` maps an index to its description in an error message.
    """
    converted = []
    for index, value in enumerate(values):
        try:
            converted.append(convert_real(value))
        except ValueError as error:
            raise ValueError(f"{describe_position(index)} is {error}") from None
    if float not in set(map(type, converted)):
        return converted, 0.0
    dtype_rounding = max(map(get_type_rounding, set(map(type, values))))
    floats = []
    for index, value in enumerate(converted):
        try:
            floats.append(to_float(value))
        except ValueError:
            position = describe_position(index)
            raise ValueError(f"{position} is outside the float range") from None
    return floats, dtype_rounding


def flatten_column(
    values: "Sequence[Unchecked]", name: str, first_row: int = 0
) -> "Sequence[Unchecked]":
    """Return one value per row, also for a column such as [[1], [2]]."""
    if not is_sequence(values[0]):
        return values
    flattened = []
    for index, value in enumerate(values):
        row = list(value) if is_sequence(value) else [value]
        if len(row) != 1:
            raise ValueError(
                f"{name} needs one value per row, "
                f"but row {first_row + index} has {len(row)}"
            )
        flattened.append(row[0])
    return flattened


def convert_vector(
    values: "Sequence[Unchecked]", name: str, first_row: int
) -> "tuple[Vector, float]":
    """Return a slice of the one-column input `name` as `convert_column` does."""
    values = flatten_column(values, name, first_row)
    try:
        return convert_column(values, lambda i: f"{name} at row {first_row + i}")
    except ValueError as error:
        if name == "y" and first_row == 0 and all(map(_is_text_label, values)):
            raise ValueError(
                f"{error}: predicting labels is classification; use LogisticRegression"
            ) from None
        raise


def _is_text_label(value: object) -> bool:
    if not isinstance(value, str):
        return False
    return not value.lstrip("+-").replace(".", "").isdigit()
