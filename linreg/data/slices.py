"""Reading any container a slice at a time, so that memory use is bounded."""

from purematrix.kernels import is_sequence
from purematrix.runtime import HAS_LARGE_HEAP

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from .._typing import SliceReader, Unchecked

BATCH_SIZE = 4096 if HAS_LARGE_HEAP else 16


def make_slice_reader(values: "Unchecked", name: str) -> "SliceReader":
    """Return a function that reads the next BATCH_SIZE items of the input `name`.

    Raises ValueError unless `values` is a dense, ordered container.
    """
    if isinstance(values, (list, tuple)):
        return _make_index_reader(values)
    from . import containers

    convert_slice = containers.select_slice_converter(values, name)
    if convert_slice is None:
        return containers.make_iterator_reader(values, BATCH_SIZE)
    read_slice = _make_index_reader(get_positional_view(values))
    return lambda: convert_slice(read_slice())


def get_positional_view(values: "Unchecked") -> "Unchecked":
    """Return an array or a frame in a form that is indexed by position, not label."""
    return getattr(values, "iloc", values)


def read_all(values: object, name: str) -> "list[Unchecked]":
    """Return all items of the input `name` in a new list."""
    read_slice = make_slice_reader(values, name)
    all_items: list[Unchecked] = []
    items = read_slice()
    while items:
        all_items += items
        items = read_slice()
    return all_items


def make_repeatable(values: "Unchecked", name: str) -> "Unchecked":
    """Return the input `name` in a form that can be read more than once."""
    if is_sequence(values) and not hasattr(values, "__len__"):
        return read_all(values, name)
    return values


def _make_index_reader(values: "Sequence[Unchecked]") -> "SliceReader":
    end = 0

    def read_slice() -> "Sequence[Unchecked]":
        nonlocal end
        end += BATCH_SIZE
        return values[end - BATCH_SIZE : end]

    return read_slice
