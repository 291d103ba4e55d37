"""The exact Gram matrix of many integer columns, by the method of `packed`.

The fields have any width, since a float's mantissa needs more than `struct` offers.
Only the lower triangle is computed, a block of columns at a time.
"""

from ..numeric.dyadic import bit_length
from .packed import compute_field_bound
from .portable import dot

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .._typing import IntLists, IntRows, IntVector

_BLOCK_SIZE = 64  # columns per packed integer
# The widest column sets the width of all fields. Past this, separate products win.
_MAX_FIELD_BYTES = 48


def try_packed_triangle(left: "IntRows", right: "IntRows") -> "IntLists | None":
    """Return left[i] . right[j] for j <= i, or None if the products are too long.

    >>> try_packed_triangle([[1, 2], [3, -4]], [[1, 2], [3, -4]])
    [[5], [-5, 25]]
    """
    field_bytes = bit_length(compute_field_bound(left, right)) // 8 + 1
    if field_bytes > _MAX_FIELD_BYTES:
        return None
    triangle: IntLists = [[] for _ in left]
    for start in range(0, len(right), _BLOCK_SIZE):
        block = right[start : start + _BLOCK_SIZE]
        layout = _Layout(len(block), field_bytes)
        packed_rows = list(map(layout.pack_row, zip(*block)))
        for i in range(start, len(left)):
            triangle[i] += layout.unpack_row(dot(left[i], packed_rows), i + 1 - start)
    return triangle


class _Layout:
    """`count` signed fields of `size` bytes. An offset makes each one nonnegative."""

    def __init__(self, count: int, size: int) -> None:
        self._size = size
        self._starts = range(0, count * size, size)
        self._offset = 1 << (8 * size - 1)
        self._all_offsets = self._join_fields([0] * count)

    def pack_row(self, values: "IntVector") -> int:
        """Return the sum of values[j] * 256**(size j)."""
        return self._join_fields(values) - self._all_offsets

    def unpack_row(self, packed: int, max_count: int) -> list[int]:
        """Return the first `max_count` values in a sum of multiples of packed rows."""
        size = self._size
        offset = self._offset
        data = (packed + self._all_offsets).to_bytes(self._starts.stop, "little")
        return [
            int.from_bytes(data[start : start + size], "little") - offset
            for start in self._starts[:max_count]
        ]

    def _join_fields(self, values: "IntVector") -> int:
        fields = [(x + self._offset).to_bytes(self._size, "little") for x in values]
        return int.from_bytes(b"".join(fields), "little")
