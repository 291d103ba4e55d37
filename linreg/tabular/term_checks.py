"""Evaluation of a formula's terms on the rows of a file, with errors by line number."""

from __future__ import annotations

from sys import float_info

from ..data.terms import UndefinedTermError
from .errors import Position, TableError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from ..data import Schema


def encode_terms(
    schema: Schema,
    inputs: Sequence[Sequence[float | str]],
    line_numbers: Sequence[int],
    source: str,
) -> Sequence[Sequence[float]]:
    """Return the feature columns for the `inputs` on `line_numbers` of file `source`.

    Raises TableError for a row on which a term is undefined or overflows.
    """
    try:
        features = schema.encode(inputs)
    except UndefinedTermError as error:
        raise locate_term_error(error, line_numbers, source) from None
    for name, values in zip(schema.get_feature_labels(), features):
        index = _find_overflow(values)  # A product of finite factors can overflow.
        if index is not None:
            position = Position(source, line_numbers[index] or None)
            raise TableError(position, f"{name} overflows the float range")
    return features


def locate_term_error(
    error: UndefinedTermError, line_numbers: Sequence[int], source: str
) -> TableError:
    """Return `error` with the position of its row, an index into `line_numbers`."""
    return TableError(Position(source, line_numbers[error.row] or None), error.reason)


def _find_overflow(values: Sequence[float]) -> int | None:
    """Return the index of the first value that is NaN or outside the float range."""
    try:
        if abs(sum(values, 0.0)) <= float_info.max:
            return None
    except OverflowError:
        pass
    for index, value in enumerate(values):
        if not abs(value) <= float_info.max:
            return index
    return None
