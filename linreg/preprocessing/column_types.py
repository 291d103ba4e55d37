"""Inference of a column's type from its values in memory."""

from purematrix.kernels import get_type_rounding

from ..data.columns import CategoryColumn, DateColumn, NumberColumn, format_level
from ..data.dates import convert_datetime64
from ..validation.labels import sort_classes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from .._typing import Unchecked
    from ..data.columns import Column


def is_missing(value: "Unchecked") -> bool:
    """Return whether `value` is None, NaN, or pandas' NA or NaT."""
    if type(value) in (float, int, str):
        return bool(value != value)
    if value is None or type(value).__name__ in ("NAType", "NaTType"):
        return True
    return bool(
        (isinstance(value, float) or get_type_rounding(value)) and value != value
    )


def infer_column(name: str, values: "Sequence[Unchecked]", hint: str) -> "Column":
    """Return a category for text, a date column for dates, and else a number column.

    Raises ValueError for text among numbers, and for numbers held as text. `hint`
    says how to declare the column categorical.
    """
    if not any([issubclass(kind, str) for kind in set(map(type, values))]):
        is_date = hasattr(convert_datetime64(values[0]), "toordinal")
        return DateColumn(name) if is_date else NumberColumn(name)
    for value in values:
        if not (isinstance(value, str) or is_missing(value)):
            text = [item for item in values if isinstance(item, str)][0]
            raise ValueError(
                f"column {name!r} mixes text and other values, such as {text!r} and "
                f"{value!r}; correct them, or {hint}"
            )
    column = create_category(name, values)
    if all(map(_is_numeric_text, column.levels)):
        raise ValueError(
            f"column {name!r} holds numbers as text, such as {column.levels[0]!r}; "
            f"convert them, or {hint}"
        )
    return column


def get_declared_levels(X: "Unchecked") -> "dict[str, list[Unchecked]]":
    """Return the levels of each column of a frame that has a categorical dtype."""
    if not hasattr(X, "columns"):
        return {}
    pairs = zip(X.columns, getattr(X, "dtypes", ()))
    return {
        str(name): list(dtype.categories)
        for name, dtype in pairs
        if hasattr(getattr(dtype, "categories", None), "__len__")
    }


def is_boolean(values: "Sequence[Unchecked]") -> bool:
    """Return whether all `values` are Python's or NumPy's booleans."""
    return all([kind.__name__ in ("bool", "bool_") for kind in set(map(type, values))])


def create_category(
    name: str,
    values: "Sequence[Unchecked]",
    declared_levels: "Sequence[Unchecked] | None" = None,
) -> CategoryColumn:
    """Return the category of the distinct `values`, in declared or sorted order."""
    for index, value in enumerate(values):
        if is_missing(value) or isinstance(value, (list, dict, set)):
            raise ValueError(
                f"X at row {index}, column {name!r} is {value!r}, not a level"
            )
    if declared_levels:
        present = set(values)
        ordered_values = [value for value in declared_levels if value in present]
    else:
        ordered_values = sort_classes(values)
    levels = []
    seen = set()
    for value in ordered_values:
        level = format_level(value)
        if level not in seen:  # 1 and "1" are one level
            seen.add(level)
            levels.append(level)
    return CategoryColumn(name, levels)


def _is_numeric_text(text: str) -> bool:
    """Return whether `text` is a number, and not a code with leading zeros."""
    if text[:1] == "0" and text[1:2].isdigit():
        return False
    try:
        float(text or "0")
    except ValueError:
        return False
    return True
