"""Type aliases. Only type checkers import this module: MicroPython has no `typing`."""

from collections.abc import Callable, Iterable, Sequence
from os import PathLike
from typing import Any, Protocol, Union

# User input. Its elements are validated at run time.
TableLike = Iterable[
    object
]  # rows, records, a flat list, a Matrix, an array or a frame
ColumnLike = Iterable[object]  # one value per row
Path = Union[str, PathLike[str]]


class ArrayInput(Protocol):
    """A NumPy array or a frame, whose predictions are arrays."""

    def __array__(self) -> object: ...


# Values whose type only the user's program knows.
Unchecked = Any  # a container or an element before validation
Label = Any  # a class label: text, a number or another hashable value
Estimator = Any  # an object with scikit-learn's protocol, from any library
Json = Any  # a value of a saved model

# Validated numbers. An int is accepted wherever a float is, and is never rounded early.
Vector = Sequence[float]
Rows = Sequence[Vector]

# A function that returns the next slice of a container, and an empty one at its end.
SliceReader = Callable[[], Sequence[Unchecked]]

# A linear combination of columns: (j, m, e) stands for m * 2**e times column j.
Terms = Sequence[tuple[int, int, int]]
