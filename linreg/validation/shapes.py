"""The errors for inputs whose shapes do not match."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence, Sized

    from .._typing import SliceReader

# A stream can be infinite, so at most this many more slices are read to count it.
_MAX_COUNTED_SLICES = 250


def make_width_error(
    rows: "Sequence[Sized]", first_row: int, expected_width: int, *, is_fitted: bool
) -> ValueError:
    """Return the error for the first of `rows` that lacks `expected_width` values."""
    index = [len(row) == expected_width for row in rows].index(False)
    width = len(rows[index])
    message = f"row {first_row + index} of X has {width} values"
    if not is_fitted:
        return ValueError(f"{message}, but row 0 has {expected_width}")
    message += f", but the model was fitted on {expected_width} features"
    if width == 1:
        message += "; write one row as [[...]]"
    return ValueError(message)


def describe_length(count_so_far: int, read_slice: "SliceReader") -> str:
    """Return the length of a partly read input as text, such as "12" or "over 900"."""
    count = count_so_far
    for _ in range(_MAX_COUNTED_SLICES):
        slice_length = len(read_slice())
        if not slice_length:
            return str(count)
        count += slice_length
    return f"over {count}"
