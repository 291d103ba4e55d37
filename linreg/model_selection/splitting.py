"""Assignment of rows to a test set or to folds, identical on every runtime."""

from array import array
from math import ceil

from purematrix import Matrix, vstack

from ..data.adapters import LabeledRows
from ..data.slices import get_positional_view, read_all
from ..errors import ParameterError
from ..validation.labels import sort_classes
from ..validation.parameters import check_integer, check_real

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from .._typing import Label, TableLike, Unchecked

# Knuth's 64-bit linear congruential generator. `random` differs between runtimes.
_MULTIPLIER = 6364136223846793005
_INCREMENT = 1442695040888963407
_MASK = (1 << 64) - 1


def shuffle_indices(count: int, seed: int) -> "array[int]":
    """Return a Fisher-Yates shuffle of range(count), determined by `seed` >= 0.

    >>> list(shuffle_indices(5, 0))
    [1, 4, 0, 3, 2]
    """
    state = check_integer("random_state", seed, minimum=0)
    for _ in range(2):  # decorrelates adjacent seeds
        state = ((state ^ (state >> 29)) * _MULTIPLIER + _INCREMENT) & _MASK
    indices = array("i", range(count))
    for i in range(count - 1, 0, -1):
        state = (state * _MULTIPLIER + _INCREMENT) & _MASK
        j = (state * (i + 1)) >> 64  # the high bits are the most random
        indices[i], indices[j] = indices[j], indices[i]
    return indices


def count_test_rows(row_count: int, test_size: float) -> int:
    """Return the size of the test set, for a fraction or an int `test_size`.

    Raises ParameterError if the training set or the test set would be empty.
    """
    size = check_real("test_size", test_size, minimum=0)
    # Rounding first keeps 0.07 * 100 = 7.000000000000001 from becoming 8.
    test_count = size if isinstance(size, int) else ceil(round(size * row_count, 6))
    if not 0 < test_count < row_count:
        raise ParameterError(
            "test_size",
            f"{test_size} of {row_count} rows leaves no training rows or no test rows",
        )
    return test_count


def train_test_split(
    *arrays: "TableLike",
    test_size: float = 0.25,
    random_state: "int | None" = 0,
    shuffle: bool = True,
) -> "list[Unchecked]":
    """Return the training part and the test part of each of `arrays`, in turn.

    `test_size` is a fraction, or an int number of rows. The rows are shuffled with the
    seed `random_state` (None means 0) if `shuffle`. Arrays and frames keep their type;
    other inputs become lists. Raises ValueError for inputs that differ in length.

    >>> train_test_split([1, 2, 3, 4], "a b c d".split(), shuffle=False)
    [[1, 2, 3], [4], ['a', 'b', 'c'], ['d']]
    """
    inputs = [make_indexable(values, "each input") for values in arrays]
    lengths = list(map(len, inputs))
    if len(set(lengths)) != 1:
        raise ValueError(f"train_test_split needs inputs of one length, got {lengths}")
    row_count = lengths[0]
    train_count = row_count - count_test_rows(row_count, test_size)
    if shuffle:
        indices = list(shuffle_indices(row_count, random_state or 0))
    else:
        indices = list(range(row_count))
    parts = []
    for values in inputs:
        parts.append(select_rows(values, indices[:train_count]))
        parts.append(select_rows(values, indices[train_count:]))
    return parts


def select_rows(values: "Unchecked", indices: list[int]) -> "Unchecked":
    """Return the rows of a list, an array or a frame at `indices`; None for None."""
    if values is None:
        return None
    if isinstance(values, LabeledRows):
        rows = select_rows(values.rows, indices)
        return LabeledRows(
            rows,
            values.names,
            values.rounding,
            values.schema,
        )
    if isinstance(values, list):
        return [values[i] for i in indices]
    if isinstance(values, Matrix):
        return vstack(*[values[i : i + 1] for i in indices])
    if hasattr(values, "to_pylist"):  # Arrow
        return values.take(indices)
    return get_positional_view(values)[indices]


def check_fold_count(cv: object, row_count: int) -> int:
    """Return parameter `cv` as an int from 2 to `row_count`."""
    fold_count = check_integer("cv", cv, minimum=2)
    if fold_count > row_count:
        raise ParameterError(
            "cv", f"{fold_count} needs at least {fold_count} rows, got {row_count}"
        )
    return fold_count


def assign_folds(
    row_count: int,
    fold_count: int,
    seed: "int | None",
    labels: "Sequence[Label] | None" = None,
) -> "array[int]":
    """Return the fold of each row: consecutive rows, or random ones with a `seed`.

    With `labels`, the folds are stratified: each class is spread evenly over them.
    """
    order = range(row_count) if seed is None else shuffle_indices(row_count, seed)
    strata: list[Sequence[int]] = [order]
    if labels is not None:
        strata = [[i for i in order if labels[i] == c] for c in sort_classes(labels)]
    folds = array("i", range(row_count))
    assigned_count = 0
    for stratum in strata:
        rows = iter(stratum)
        for fold in range(fold_count):
            # Each fold gets as many rows as a round-robin assignment would give it.
            first_turn = (fold - assigned_count) % fold_count
            for _ in range(first_turn, len(stratum), fold_count):
                folds[next(rows)] = fold
        assigned_count += len(stratum)
    return folds


def make_indexable(values: "TableLike", name: str) -> "Unchecked":
    """Return the input `name` in a form that `len` and `select_rows` accept."""
    if isinstance(values, LabeledRows) or hasattr(values, "__array__"):
        return values
    if isinstance(values, Matrix) and values.rounding:  # which a list would lose
        return values
    return read_all(values, name)
