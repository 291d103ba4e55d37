"""The shapes and the digits of many cells at once.

The *shape* of a cell is its text with each ASCII digit replaced by 1: that of "$2,049"
is "$1,111". A column of amounts or dates has many distinct cells, but few shapes.
"""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

CELL_SEPARATOR = "\0"  # The reader rejects NUL, so no cell contains it.
SHAPE_DIGIT = "1"

_DIGITS = b"0123456789"
_TO_SHAPE = bytes.maketrans(_DIGITS, SHAPE_DIGIT.encode() * len(_DIGITS))
_NON_DIGITS = bytes(range(256)).translate(None, _DIGITS + CELL_SEPARATOR.encode())


def compute_shapes(cells: Iterable[str]) -> list[str]:
    """Return the shape of each of one or more `cells`.

    >>> compute_shapes(["$2,049", "5 May"])
    ['$1,111', '1 May']
    """
    # Text that is not ASCII is translated many times faster as bytes.
    data = CELL_SEPARATOR.join(cells).encode(errors="surrogatepass")
    text = data.translate(_TO_SHAPE).decode(errors="surrogatepass")
    return text.split(CELL_SEPARATOR)


def extract_digits(cells: Iterable[str]) -> list[bytes]:
    """Return the ASCII digits in each of one or more `cells`."""
    data = CELL_SEPARATOR.join(cells).encode(errors="surrogatepass")
    return data.translate(None, _NON_DIGITS).split(CELL_SEPARATOR.encode())
