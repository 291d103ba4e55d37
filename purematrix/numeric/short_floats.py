"""Recognize float32 and float16 data by its type, without importing its library.

Converting such data to Python floats is exact, but does not remove its rounding error,
which rank decisions must allow for.
"""

from .dtypes import BUILTIN_DTYPES

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_FLOAT32_ROUNDING = 2.0**-23
_FLOAT16_ROUNDING = 2.0**-10

# The scalar types of NumPy and the data types of polars, in lowercase.
_ROUNDING_BY_CLASS_NAME = {
    "float32": _FLOAT32_ROUNDING,
    "complex64": _FLOAT32_ROUNDING,
    "float16": _FLOAT16_ROUNDING,
}
_ROUNDING_BY_ARROW_NAME = {"float": _FLOAT32_ROUNDING, "halffloat": _FLOAT16_ROUNDING}
_ROUNDING_BY_TYPE_CODE = {"f": _FLOAT32_ROUNDING, "e": _FLOAT16_ROUNDING}

# Each attribute leads from a container or a composite type toward its scalar types.
_TYPE_ATTRIBUTES = (
    "dtype",  # arrays and series
    "dtypes",  # pandas and polars frames
    "schema",  # Arrow tables
    "types",  # Arrow schemas
    "value_type",  # Arrow lists and dictionaries
    "type",  # NumPy and pandas dtypes; Arrow arrays and scalars
)


def get_type_rounding(value: "Any") -> float:
    """Return 2**-23 for float32 data, 2**-10 for float16 data, and otherwise 0.0.

    `value` is a container, a scalar, a scalar type or a dtype: of NumPy, pandas, polars
    or pyarrow; an `array` or a memoryview; a Matrix; or a list or tuple of those. For
    mixed types, the result is the largest. An iterator is not consumed, and gives 0.0.

    >>> from array import array
    >>> get_type_rounding(array("f", [0.1])) == 2**-23, get_type_rounding([0.1])
    (True, 0.0)
    """
    value_type = type(value)
    if value_type in BUILTIN_DTYPES:
        return 0.0
    if isinstance(value, (list, tuple)):
        items = [item for item in value if type(item) not in BUILTIN_DTYPES]
        return max(map(get_type_rounding, items), default=0.0)
    if isinstance(value, type):
        return _ROUNDING_BY_CLASS_NAME.get(value.__name__.lower(), 0.0)
    if value_type.__name__ in ("array", "memoryview"):
        return _ROUNDING_BY_TYPE_CODE.get(_get_type_code(value), 0.0)
    # Attributes are looked up on the class, as pandas exposes labels as attributes.
    if hasattr(value_type, "rounding") and isinstance(value.rounding, float):
        return value.rounding
    if value_type.__name__ == "ArrowDtype":  # of pandas
        return get_type_rounding(value.pyarrow_dtype)
    for name in _TYPE_ATTRIBUTES:
        if hasattr(value_type, name):
            inner = getattr(value, name)
            if name == "dtypes":
                inner = list(inner)
            return get_type_rounding(inner)
    if hasattr(value_type, "bit_width"):  # an Arrow type
        return _ROUNDING_BY_ARROW_NAME.get(str(value), 0.0)
    if hasattr(value_type, "is_nested") and hasattr(value, "inner"):  # a polars list
        return get_type_rounding(value.inner)
    return get_type_rounding(value_type)


def _get_type_code(buffer: "Any") -> str:
    """Return the `struct` code of the items of an array or a memoryview."""
    for name in ("typecode", "format"):
        if hasattr(buffer, name):
            return str(getattr(buffer, name))[-1]  # without a byte order prefix
    # MicroPython has neither attribute, and its only short float type has 4 bytes.
    if len(buffer) and isinstance(buffer[0], float) and len(bytes(buffer[:1])) == 4:
        return "f"
    return ""
