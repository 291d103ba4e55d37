"""Type aliases. Only type checkers import this module: MicroPython has no `typing`."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, Protocol, SupportsFloat, SupportsIndex, Union


class IndexArray(Protocol):
    """An array or a series of indices or booleans."""

    def tolist(self) -> object: ...


# The public interface. The dtype of a matrix is known only at run time, so results are
# declared as float, whose operators int, Fraction and complex also implement.
Scalar = float
ScalarLike = Union[complex, SupportsFloat]
VectorLike = Iterable[ScalarLike]
MatrixLike = Iterable[VectorLike]
Operand = Union[MatrixLike, VectorLike]
EntryKey = tuple[SupportsIndex, SupportsIndex]
IndexList = Union[list[int], list[bool], range, IndexArray]
AxisKey = Union[slice, IndexList]
SubmatrixKey = Union[
    AxisKey,
    tuple[AxisKey, AxisKey],
    tuple[AxisKey, SupportsIndex],
    tuple[SupportsIndex, AxisKey],
]

# Code that accepts every dtype. An Entry is an int, Fraction, float or complex number,
# as the accompanying dtype argument specifies.
Entry = Any
Vector = Sequence[Entry]
Rows = Sequence[Vector]
Data = tuple[tuple[Entry, ...], ...]
# Maps the rows of A, their dtype, the columns of B, their dtype and the rounding of A
# to the columns of X.
Solver = Callable[[Rows, int, Rows, int, float], Rows]

# Code for one number domain. The Lists types are mutable.
FloatVector = Sequence[float]
FloatRows = Sequence[FloatVector]
FloatLists = list[list[float]]
IntVector = Sequence[int]
IntRows = Sequence[IntVector]
IntLists = list[list[int]]

# A function compiled from generated source. Its generator documents the signature.
Kernel = Callable[..., Any]
