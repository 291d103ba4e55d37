"""Accumulation of moments over a stream of batches, in constant memory."""

from purematrix.runtime import HAS_LARGE_HEAP

from ..data.batches import Batch
from ..validation.values import FLOAT_ROUNDING
from .exact import compute_exact_moments
from .moments import sum_moments

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Sequence

    from .._typing import Vector
    from .moments import Moments

MAX_BUFFERED_ROWS = 256 if HAS_LARGE_HEAP else 8
# Below this many multiplications, the fixed cost of float moments outweighs their gain.
_MIN_FLOAT_WORK = 4000


def compute_moments(batch: Batch, target_count: int = 1) -> "Moments":
    """Return the moments of a batch: in floats if that is faster and accurate."""
    size = len(batch.columns) + 1
    work = batch.row_count * size * size
    if HAS_LARGE_HEAP and batch.row_count > 2 * size and work > _MIN_FLOAT_WORK:
        from .floating import compute_float_moments

        moments = compute_float_moments(batch, target_count)
        if moments:
            return moments
    return compute_exact_moments(batch)


class MomentAccumulator:
    """The moments of the rows so far. Each operation returns a new accumulator.

    Rows are assigned round-robin to `folds`, each of which is None while it is empty.
    With a `degree`, the features are the powers of a single input column.
    """

    def __init__(
        self,
        folds: "Sequence[Moments | None]" = (None,),
        degree: "int | None" = None,
        buffered_rows: "tuple[Vector, ...]" = (),
    ) -> None:
        self.folds = folds
        self.degree = degree
        self._buffered_rows = buffered_rows

    def is_empty(self) -> bool:
        """Return whether no row of positive weight has been added."""
        return not (self._buffered_rows or any(self.folds))

    def is_compatible(self, other: "MomentAccumulator") -> bool:
        """Return whether `other` has the same degree and number of folds."""
        return self.degree == other.degree and len(self.folds) == len(other.folds)

    def count_targets(self, feature_count: int) -> int:
        """Return the number of columns that follow `feature_count` features."""
        if not self.degree:
            for fold in self.folds:
                if fold:
                    return fold.feature_count + 1 - feature_count
        return 1

    def add_batches(
        self, batches: "Iterable[Batch]", feature_count: "int | None" = None
    ) -> "MomentAccumulator":
        """Add the rows of `batches`. Rows of weight 0 are skipped.

        With several targets, `feature_count` lets float moments apply more often.
        """
        accumulator = self.flush_buffer()
        for batch in batches:
            if self.degree and len(batch.columns) != 2:
                raise ValueError(
                    "a polynomial takes one feature, "
                    f"but X has {len(batch.columns) - 1}"
                )
            target_count = len(batch.columns) - feature_count if feature_count else 1
            parts = self._split_batch(batch.drop_zero_weights())
            folds = [self._reduce_batch(part, target_count) for part in parts]
            accumulator = accumulator._add_folds(folds)
        return accumulator

    def add_rows(self, rows: "Sequence[Vector]") -> "MomentAccumulator":
        """Add validated rows of (features..., target, weight).

        They are buffered, because each update of the moments costs O(p^2).
        """
        buffered_rows = self._buffered_rows + tuple(rows)
        accumulator = MomentAccumulator(self.folds, self.degree, buffered_rows)
        if len(buffered_rows) < MAX_BUFFERED_ROWS:
            return accumulator
        return accumulator.flush_buffer()

    def flush_buffer(self) -> "MomentAccumulator":
        """Add the buffered rows to the folds."""
        if not self._buffered_rows:
            return self
        columns = [list(column) for column in zip(*self._buffered_rows)]
        weights = columns.pop()
        rounding = [
            FLOAT_ROUNDING if float in set(map(type, column)) else 0.0
            for column in columns
        ]
        is_weighted = weights.count(1) != len(weights)
        batch = Batch(columns, rounding, weights if is_weighted else None)
        return MomentAccumulator(self.folds, self.degree).add_batches([batch])

    def merge(self, other: "MomentAccumulator") -> "MomentAccumulator":
        """Add the rows of a compatible accumulator."""
        return self.flush_buffer()._add_folds(other.flush_buffer().folds)

    def map_folds(
        self, function: "Callable[[Moments], Moments]"
    ) -> "MomentAccumulator":
        """Replace the moments of each fold by `function` of them."""
        folds = [fold and function(fold) for fold in self.flush_buffer().folds]
        return MomentAccumulator(folds, self.degree)

    def get_nonempty_folds(self) -> "list[Moments]":
        """Return the moments of each fold that has rows."""
        return [fold for fold in self.flush_buffer().folds if fold]

    def sum_folds(self) -> "Moments":
        """Return the moments of all rows. The accumulator must not be empty."""
        return sum_moments(self.get_nonempty_folds())

    def __reduce__(self) -> "tuple[type, tuple[object, ...]]":
        # Flushing keeps raw rows out of a pickle.
        return MomentAccumulator, (self.flush_buffer().folds, self.degree)

    def _split_batch(self, batch: Batch) -> list[Batch]:
        fold_count = len(self.folds)
        if fold_count == 1:
            return [batch]
        return [
            batch.select_rows(range(first, batch.row_count, fold_count))
            for first in range(fold_count)
        ]

    def _reduce_batch(self, batch: Batch, target_count: int) -> "Moments | None":
        if not batch.row_count:
            return None
        if self.degree:
            return compute_exact_moments(batch, self.degree)
        return compute_moments(batch, target_count)

    def _add_folds(self, new_folds: "Sequence[Moments | None]") -> "MomentAccumulator":
        """Add folds that start at fold 0, rotated to continue the round-robin order."""
        row_count = sum([fold.row_count for fold in self.folds if fold])
        rotation = row_count % len(self.folds)
        folds: list[Moments | None] = []
        for index, fold in enumerate(self.folds):
            new_fold = new_folds[index - rotation]
            if fold and new_fold:
                folds.append(fold + new_fold)
            else:
                folds.append(fold or new_fold)
        return MomentAccumulator(folds, self.degree)
