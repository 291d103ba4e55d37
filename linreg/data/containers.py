"""How to read containers other than lists and tuples: arrays, frames and iterators."""

from purematrix.kernels import is_sequence

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from .._typing import SliceReader, Unchecked


def select_slice_converter(
    values: "Unchecked", name: str
) -> "Callable[[Unchecked], list[Unchecked]] | None":
    """Return the function from a slice of `values` to a list; None to iterate instead.

    Raises ValueError unless the input `name` is a dense, ordered container.
    """
    if hasattr(values, "toarray"):
        raise ValueError(f"{name} is a sparse matrix; pass {name}.toarray()")
    if hasattr(values, "to_pylist"):
        return _convert_arrow
    if hasattr(values, "collect_schema") and not hasattr(values, "__len__"):
        raise ValueError(f"{name} is a lazy frame; pass {name}.collect()")
    if isinstance(values, dict):
        raise ValueError(f"{name} must be a list of rows or records, not dict")
    if not is_sequence(values):
        raise ValueError(
            f"{name} must be a list, an array or another iterable, "
            f"not {type(values).__name__}"
        )
    is_frame = hasattr(values, "itertuples") or hasattr(values, "iter_rows")
    if not is_frame and hasattr(values, "dtype") and hasattr(values, "tolist"):
        return _convert_array
    return None


def make_iterator_reader(values: "Unchecked", slice_length: int) -> "SliceReader":
    """Return a function that reads the next `slice_length` items or rows."""
    if hasattr(values, "itertuples"):  # iterating a pandas frame yields column names
        iterator = values.itertuples(index=False, name=None)
    elif hasattr(values, "iter_rows"):  # iterating a Polars frame yields columns
        iterator = values.iter_rows()
    else:
        iterator = iter(values)
    return lambda: [_copy_item(item) for _, item in zip(range(slice_length), iterator)]


def _convert_array(array: "Unchecked") -> "list[Unchecked]":
    return list(array.tolist())


def _convert_arrow(part: "Unchecked") -> "list[Unchecked]":
    if hasattr(part, "column_names"):
        return list(zip(*[column.to_pylist() for column in part.columns]))
    return list(part.to_pylist())


def _copy_item(item: "Unchecked") -> object:
    """Copy a row, because a generator can reuse one buffer for all of its rows."""
    if type(item) in (tuple, float, int):
        return item
    if hasattr(item, "copy"):
        return item.copy()
    if hasattr(item, "typecode"):  # an array.array, which keeps its element type
        return item[:]
    if hasattr(item, "_asdict"):  # a named tuple, which is immutable
        return item
    if hasattr(item, "keys"):
        return dict(item)
    if is_sequence(item):
        return tuple(item)
    return item
