"""Batches: a bounded number of validated rows, stored by column."""

from ..validation.values import check_column, infer_rounding

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from .._typing import Label, Unchecked, Vector


class Batch:
    """The feature columns and then the target column, if there is one, of some rows.

    `rounding` has the relative rounding of each column. `weights` is None for equal
    weights. `totals` has the sum of each column, or None if it is not known. A batch is
    never modified.
    """

    def __init__(
        self,
        columns: "Sequence[Vector]",
        rounding: "Sequence[float]",
        weights: "Vector | None",
        totals: "list[float | None] | None" = None,
    ) -> None:
        self.columns = list(columns)
        self.rounding = list(rounding)
        self.weights = weights
        self.totals = totals or [None] * len(columns)
        self.row_count = len(columns[0])

    @classmethod
    def from_columns(
        cls, columns: "Sequence[Sequence[Unchecked]]", weights: "Vector | None" = None
    ) -> "Batch":
        """Return the batch of numeric feature columns and a last column of targets.

        The targets can be class labels. Raises ValueError for an invalid feature.

        >>> Batch.from_columns([[1, 2], [3, 4], ["a", "b"]]).get_feature_rows()
        [(1, 3), (2, 4)]
        """
        checked_columns = []
        rounding = []
        for j, values in enumerate(columns[:-1]):
            column, column_rounding, _ = check_column(values, j, 0)
            checked_columns.append(column)
            rounding.append(column_rounding)
        checked_columns.append(columns[-1])
        rounding.append(infer_rounding(columns[-1]) or 0.0)
        return cls(checked_columns, rounding, weights)

    def get_feature_rows(self) -> "list[tuple[float, ...]]":
        """Return the features by row."""
        return list(zip(*self.columns[:-1]))

    def get_targets(self) -> "Sequence[Label]":
        """Return the last column."""
        return self.columns[-1]

    def get_weights(self) -> "Vector":
        """Return the weight of each row; 1.0 in a batch without weights."""
        return self.weights or [1.0] * self.row_count

    def select_rows(self, indices: "Sequence[int]") -> "Batch":
        """Return the batch of the rows at `indices`."""
        columns = [_select_items(column, indices) for column in self.columns]
        weights = self.weights and _select_items(self.weights, indices)
        return Batch(columns, self.rounding, weights)

    def drop_zero_weights(self) -> "Batch":
        """Return the batch without its rows of weight 0."""
        if self.weights is None or all(self.weights):
            return self
        return self.select_rows([i for i, weight in enumerate(self.weights) if weight])

    def replace_targets(
        self,
        targets: "Vector",
        rounding: float,
        weights: "Vector | None",
        total: "float | None" = None,
    ) -> "Batch":
        """Return the batch with the same features, and other targets and weights."""
        columns = self.columns[:-1] + [targets]
        totals = self.totals[:-1] + [total]
        return Batch(columns, self.rounding[:-1] + [rounding], weights, totals)


def _select_items(values: "Vector", indices: "Sequence[int]") -> "Vector":
    if isinstance(indices, range) and indices.step == 1:
        return values[indices.start : indices.stop]
    return [values[i] for i in indices]
