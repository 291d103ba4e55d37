"""Validation of a Y that has several targets in each row."""

from purematrix.kernels import is_sequence

from .values import check_vector

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from .._typing import Unchecked, Vector


def count_row_targets(row: "Unchecked") -> int:
    """Return the number of targets in a `row` of y, which is at least 1."""
    try:
        return max(len(row), 1) if is_sequence(row) else 1
    except TypeError:  # an iterator, which counting would consume
        return 1


def check_target_columns(
    rows: "Sequence[Unchecked]", name: str, target_count: int, first_row: int = 0
) -> "tuple[list[Vector], list[float]]":
    """Return a slice of the input `name` as columns of numbers, and their rounding.

    Raises ValueError unless each row has `target_count` finite numbers.
    """
    if not set(map(type, rows)) <= {list, tuple}:
        rows = [list(row) if is_sequence(row) else [row] for row in rows]
    for index, row in enumerate(rows, first_row):
        if len(row) != target_count:
            raise ValueError(
                f"row {index} of {name} has {len(row)} values, "
                f"but there are {target_count} targets"
            )
    columns = []
    rounding = []
    for index, values in enumerate(zip(*rows)):
        label = f"column {index} of {name}"
        column, column_rounding = check_vector(values, label, first_row)
        columns.append(column)
        rounding.append(column_rounding)
    return columns, rounding
