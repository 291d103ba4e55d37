"""Selection of rows or columns by a list of indices, or by a mask of booleans."""

from ..errors import ShapeError
from ..validation import is_integer, is_sequence, materialize_items

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .._typing import IndexList


def read_indices(key: "IndexList", length: int) -> list[int]:
    """Return the indices that `key` selects on an axis of this `length`.

    Raises IndexError if an index is out of range, ShapeError if a mask has another
    length, and TypeError if an item is not an integer.
    """
    items = materialize_items(key)
    if items and all(map(_is_boolean, items)):
        if len(items) != length:
            raise ShapeError(f"the mask has {len(items)} items, expected {length}")
        return [index for index, is_selected in enumerate(items) if is_selected]
    for item in items:
        if _is_boolean(item) or is_sequence(item) or not is_integer(item):
            raise TypeError(
                f"an index list must have only integers or only booleans, got {item!r}"
            )
    return [range(length)[item] for item in items]


def _is_boolean(value: object) -> bool:
    """Return whether `value` is a bool of Python or of NumPy."""
    return type(value).__name__ in ("bool", "bool_")
