"""Validation: convert a caller's objects to rows of finite numbers of one dtype."""

from math import isfinite

from .errors import MatrixError, ShapeError, make_overflow_error
from .numeric.dtypes import (
    BUILTIN_DTYPES,
    COMPLEX,
    FLOAT,
    FRACTION,
    INT,
    convert_rows,
    get_dtype,
)
from .runtime import HAS_LARGE_HEAP

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ._typing import Data, Entry, Rows

MAX_ENTRIES = 100_000_000  # in a matrix that is constructed from its dimensions
_MAX_REPR_LENGTH = 40  # of an invalid value in an error message

_NON_SEQUENCE_TYPES = (str, bytes, dict, set)
_ROW_TYPES = {list, tuple}
_FRAME_ATTRIBUTES = ("itertuples", "iter_rows", "itercolumns")
_FLOAT_ONLY = {float}
_INT_ONLY = {int}


def is_finite(value: "Entry") -> bool:
    """Return whether a number of any dtype is neither infinite nor NaN."""
    if isinstance(value, float):
        return isfinite(value)
    if get_dtype(value) == COMPLEX:
        return isfinite(value.real) and isfinite(value.imag)
    return True


def is_integer(value: object) -> bool:
    """Return whether `value` has an integer type, NumPy's included."""
    return isinstance(value, int) or hasattr(value, "__index__")


def is_sequence(value: "Any") -> bool:
    """Return whether `value` is an ordered iterable, other than text or a dict."""
    if isinstance(value, _NON_SEQUENCE_TYPES) or getattr(value, "shape", None) == ():
        return False
    try:
        iter(value)
    except TypeError:
        return False
    except NotImplementedError:  # a memoryview with two dimensions has only `tolist`
        return hasattr(value, "tolist")
    return True


def number(value: object) -> "Entry":
    """Return `value` as a finite int, Fraction, float or complex number.

    Otherwise raises MatrixError, with a message that completes "the value is ...".
    """
    if type(value) not in BUILTIN_DTYPES:
        value = _convert_number(value)
    if not is_finite(value):
        raise MatrixError(f"{value}, not a finite number")
    return value


def _is_fraction(value: object) -> bool:
    """Return whether `value` is a rational number of a type other than an integer's."""
    return isinstance(getattr(value, "denominator", None), int) and not is_integer(
        value
    )


def _convert_number(value: "Any") -> "Entry":
    """Convert a NumPy scalar, bool, Decimal or subclass to one of the four dtypes."""
    if getattr(value, "shape", None) == () and value.dtype.kind in "biufc":
        if value.dtype.kind == "c":
            return complex(value)
        if value.dtype.kind == "f":
            return float(value)
        value = value.item()
    if isinstance(value, (bool, int)):
        return int(value)
    if isinstance(value, float):
        return float(value)
    if isinstance(getattr(value, "denominator", None), int):
        return value
    if hasattr(value, "as_integer_ratio") and value.is_finite():  # a Decimal
        from .numeric.rational import make_fraction

        return make_fraction(*value.as_integer_ratio())
    text = repr(value)
    if len(text) > _MAX_REPR_LENGTH:
        text = text[: _MAX_REPR_LENGTH - 3] + "..."
    raise MatrixError(f"{text}, not a number")


def read_scalar(name: str, value: object) -> "Entry":
    """Return `number(value)`. An error message refers to the value as `name`."""
    try:
        return number(value)
    except MatrixError as error:
        raise MatrixError(f"{name} is {error}") from None


def read_rows(rows: "Any") -> "tuple[Data, int, float]":
    """Validate an iterable of rows. Return (tuples, common dtype, source rounding)."""
    rounding = 0.0
    if type(rows) not in _ROW_TYPES or not set(map(type, rows)) <= _ROW_TYPES:
        source = rows
        rows = _materialize_rows(source)
        if type(source) not in _ROW_TYPES:
            rounding = read_rounding(source)
        if not set(map(type, rows)) <= _ROW_TYPES:  # each row can have its own type
            rounding = max(rounding, read_rounding(rows))
            rows = list(map(materialize_items, rows))
    data = tuple(map(tuple, rows))
    width = len(data[0]) if data else 0
    entries: list[Entry] = []
    for row in data:
        if len(row) != width:
            i = list(map(len, data)).index(len(row))
            raise ShapeError(f"row {i} has {len(row)} entries, but row 0 has {width}")
        if HAS_LARGE_HEAP:  # a flat list is faster, but needs contiguous space
            entries += row
    types = set(map(type, entries)) or {type(x) for row in data for x in row}
    if types == _FLOAT_ONLY and isfinite(sum(entries or map(sum, data))):
        return data, FLOAT, rounding
    if types == _INT_ONLY or not types:
        return data, INT, 0.0
    if len(types) == 1 and _is_fraction(data[0][0]):
        return data, FRACTION, 0.0
    data, dtype = _promote_entries(data, types)
    if dtype < FLOAT:
        return data, dtype, 0.0
    if not types <= set(BUILTIN_DTYPES):
        rounding = max(rounding, read_rounding(list(types)))
    return data, dtype, rounding


def read_empty_shape(source: object, row_count: int) -> "tuple[int, int]":
    """Return the shape of a container without entries, which yielded `row_count` rows.

    Only an attribute can tell the width of an array without rows, or the length of a
    frame without columns.
    """
    shape: "tuple[int, ...]" = getattr(source, "shape", ())
    if len(shape) == 2:
        return shape[0], shape[1]
    return row_count, 0


def read_rounding(source: object) -> float:
    """Return `get_type_rounding(source)`, importing its module on first use."""
    from .numeric.short_floats import get_type_rounding

    return get_type_rounding(source)


def _is_frame(value: object) -> bool:
    """Return whether `value` is a table that does not iterate over its rows."""
    return any(hasattr(type(value), name) for name in _FRAME_ATTRIBUTES)


def _materialize_rows(rows: "Any") -> "Rows":
    if hasattr(rows, "itertuples"):  # pandas
        return list(rows.itertuples(index=False, name=None))
    if hasattr(rows, "iter_rows"):  # polars
        return list(rows.iter_rows())
    if hasattr(type(rows), "itercolumns"):  # pyarrow
        return list(zip(*map(materialize_items, rows.itercolumns())))
    if not is_sequence(rows):
        message = f"rows must be an iterable of rows, got {type(rows).__name__}"
        if isinstance(rows, str):
            message += "; use Matrix.parse for text"
        raise MatrixError(message)
    rows = materialize_items(rows)
    for i, row in enumerate(rows):
        if not is_sequence(row):
            raise ShapeError(
                f"row {i} is of type {type(row).__name__}, not a sequence of numbers; "
                "use [[1, 2]] for one row, or Matrix.column([1, 2]) for one column"
            )
    return list(rows)


def materialize_items(items: "Any") -> "list[Entry]":
    """Return the items of a container as a list, as Python objects if it has a type."""
    if hasattr(type(items), "to_pylist"):  # pyarrow
        return list(items.to_pylist())
    return list(items.tolist() if hasattr(items, "tolist") else items)


def _promote_entries(data: "Data", types: "set[type]") -> "tuple[Data, int]":
    if types <= set(BUILTIN_DTYPES):
        widest_type = max(types, key=lambda entry_type: BUILTIN_DTYPES[entry_type])
        try:
            converted = tuple([tuple(map(widest_type, row)) for row in data])
            if is_finite(sum(map(sum, converted))):
                return converted, BUILTIN_DTYPES[widest_type]
        except OverflowError:
            pass  # the general path below raises MatrixError
    rows = [
        [_read_entry(value, i, j) for j, value in enumerate(row)]
        for i, row in enumerate(data)
    ]
    dtype = max([max(map(get_dtype, row)) for row in rows])
    return convert_rows(rows, dtype), dtype


def _read_entry(value: object, i: int, j: int) -> "Entry":
    try:
        return number(value)
    except MatrixError as error:
        entry_error = MatrixError(f"the entry at row {i}, column {j} is {error}")
    entry_error.position = (i, j)
    raise entry_error


def classify_operand(operand: "Any") -> "tuple[Any, bool]":
    """Return `operand`, as a list if it is an iterator, and whether it is a vector."""
    if type(operand) is list and operand and type(operand[0]) in BUILTIN_DTYPES:
        return operand, True
    if not is_sequence(operand):
        raise ShapeError(f"expected a matrix or a vector, got {type(operand).__name__}")
    if _is_frame(operand) or len(getattr(operand, "shape", ())) > 1:
        return operand, False
    if iter(operand) is operand:
        operand = list(operand)
    for item in operand:
        return operand, not is_sequence(item)
    return operand, True


def read_vector(values: "Any") -> "tuple[tuple[Entry, ...], int, float]":
    """Validate a flat sequence. Return (entries, common dtype, source rounding)."""
    if type(values) is list:
        types = set(map(type, values))
        if types == _FLOAT_ONLY and isfinite(sum(values)):
            return tuple(values), FLOAT, 0.0
        if types == _INT_ONLY:
            return tuple(values), INT, 0.0
    if not is_sequence(values):
        raise ShapeError(f"values must be a sequence, got {type(values).__name__}")
    items = materialize_items(values)
    try:
        (entries,), dtype, rounding = read_rows((items,))
    except MatrixError:
        read_rows([(x,) for x in items])  # report the position as a row index
        raise
    if dtype >= FLOAT and type(values) not in _ROW_TYPES:
        rounding = max(rounding, read_rounding(values))
    return entries, dtype, rounding


def check_real_rows(rows: "Rows", operation: str) -> None:
    """Raise MatrixError if the nonempty `rows`, of one dtype, are complex."""
    if get_dtype(rows[0][0]) == COMPLEX:
        raise MatrixError(f"{operation} requires real entries, got complex entries")


def check_dimensions(row_count: int, column_count: int) -> None:
    """Raise ShapeError unless a matrix of this shape can be constructed."""
    for size in (row_count, column_count):
        if not is_integer(size) or size < 0:
            raise ShapeError(f"a dimension must be an integer >= 0, got {size!r}")
    if max(int(row_count), 1) * max(int(column_count), 1) > MAX_ENTRIES:
        raise ShapeError(
            f"{row_count} x {column_count} exceeds the limit of {MAX_ENTRIES} entries"
        )


def check_overflow(rows: "Rows") -> None:
    """Raise MatrixError, with the position, if a computed entry is not finite."""
    total = 0
    for row in rows:  # unlike `map`, this allocates nothing on MicroPython
        total = sum(row, total)
    if type(total) is float and isfinite(total):  # the usual case, without a call
        return
    if not is_finite(total):  # possibly only the sum overflowed
        _check_each_entry(rows)


def _check_each_entry(rows: "Rows") -> None:
    for i, row in enumerate(rows):
        for j, x in enumerate(row):
            if not is_finite(x):
                error = make_overflow_error(f"the result at row {i}, column {j}")
                error.position = (i, j)
                raise error
