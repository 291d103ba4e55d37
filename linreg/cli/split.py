"""The partition of a dataset into training rows and test rows."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    from ..tabular import Dataset, NumberedBatch


class DatasetSplit:
    """The rows of `dataset`, split as `train_test_split` does, without weights of 0.

    If `test_size` is None, all rows are training rows.
    """

    def __init__(self, dataset: Dataset, test_size: float | None, seed: int) -> None:
        self._dataset = dataset
        self._test_mask: bytearray | None = None
        if test_size is not None:
            from ..model_selection import count_test_rows, shuffle_indices

            test_count = count_test_rows(dataset.row_count, test_size)
            self._test_mask = bytearray(dataset.row_count)
            for index in shuffle_indices(dataset.row_count, seed)[-test_count:]:
                self._test_mask[index] = True

    def read_training_batches(self) -> Iterator[NumberedBatch]:
        """Yield the training rows in file order."""
        return self._read_batches(is_test=False)

    def read_test_batches(self) -> Iterator[NumberedBatch]:
        """Yield the test rows in file order. Requires a `test_size`."""
        return self._read_batches(is_test=True)

    def _read_batches(self, *, is_test: bool) -> Iterator[NumberedBatch]:
        offset = 0
        for numbered_batch in self._dataset.read_batches():
            row_count = numbered_batch.batch.row_count
            weights = numbered_batch.batch.weights
            indices: Sequence[int] = range(row_count)
            if self._test_mask is not None:
                mask = self._test_mask[offset : offset + row_count]
                indices = [index for index in indices if mask[index] == is_test]
            if weights is not None:
                indices = [index for index in indices if weights[index] != 0]
            offset += row_count

            if len(indices) == row_count:
                yield numbered_batch
            elif indices:
                yield numbered_batch.select_rows(list(indices))
