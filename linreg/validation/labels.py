"""Validation of class labels: any hashable values, except missing ones."""

from math import isfinite

from .conversion import flatten_column

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence

    from .._typing import Label, Unchecked

# The time of a fit grows with the cube of the number of classes.
MAX_CLASSES = 50
# More classes than this must have two rows each, on average.
_MAX_SPARSE_CLASSES = 10
_MAX_LISTED_CLASSES = 4


def check_labels(
    values: "Sequence[Unchecked]", name: str, first_row: int = 0
) -> "list[Label]":
    """Return a slice of the input `name` as built-in Python values, one per row."""
    labels = list(flatten_column(values, name, first_row))
    if set(map(type, labels)) <= {str, int, bool}:
        return labels
    for index, label in enumerate(labels):
        if hasattr(label, "item"):  # a NumPy scalar
            label = labels[index] = label.item()
        if not _is_label(label):
            raise ValueError(
                f"{name} at row {first_row + index} is {label!r}, not a label"
            )
    return labels


def _is_label(value: object) -> bool:
    if value is None or type(value).__name__ in ("NAType", "NaTType"):
        return False
    if isinstance(value, float):
        return isfinite(value)
    return not isinstance(value, (list, dict, set))


def sort_classes(labels: "Iterable[Label]") -> "list[Label]":
    """Return the distinct labels in order; by `repr` if their types do not compare."""
    classes = set(labels)
    try:
        return sorted(classes)
    except TypeError:
        return sorted(classes, key=repr)


def check_classes(labels: "Iterable[Label]", row_count: int) -> "list[Label]":
    """Return the classes among the `labels` of `row_count` rows, in order.

    Raises ValueError for fewer than two, and for labels that appear to be a quantity.
    """
    classes = sort_classes(labels)
    listing = ", ".join(map(repr, classes[:_MAX_LISTED_CLASSES]))
    if len(classes) < 2:
        raise ValueError(
            "logistic regression needs rows of at least two classes, "
            f"but y has {listing or 'none'} only"
        )
    if len(classes) > MAX_CLASSES:
        problem = f"but logistic regression takes at most {MAX_CLASSES}"
    elif len(classes) > max(_MAX_SPARSE_CLASSES, row_count // 2):
        problem = f"in only {row_count} rows"
    elif len(classes) > 2 and any([isinstance(x, float) and x % 1 for x in classes]):
        problem = "that are not all integers"
    else:
        return classes
    if len(classes) > _MAX_LISTED_CLASSES:
        listing += ", ..."
    raise ValueError(
        f"y has {len(classes)} distinct values ({listing}) {problem}; use "
        "LinearRegression for a quantity, or group the values into a few text labels"
    )
