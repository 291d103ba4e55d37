"""Reading X, y and the sample weights in step, one batch at a time."""

from ..validation.values import (
    check_column,
    check_vector,
    check_weights,
    infer_rounding,
)
from .batches import Batch
from .schema import MAX_FEATURES, Schema
from .slices import make_slice_reader

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator, Sequence

    from .._typing import Rows, SliceReader, Unchecked, Vector
    from .adapters import LabeledRows, RowAdapter

    # From a slice of y, its name and its first row to the values and their rounding.
    TargetCheck = Callable[[Sequence[Unchecked], str, int], tuple[Vector, float]]

BUILTIN_ROW_TYPES = {list, tuple}
BUILTIN_NUMBER_TYPES = {int, float}


class BatchReader:
    """A single pass over X.

    With a `schema`, the columns of X must match it, and named columns are put in its
    order. Without one, `schema` is inferred from the first rows. A record can have keys
    that are not features, unless `is_training`. Raises ValueError if X has no rows.
    """

    def __init__(
        self, X: object, schema: "Schema | None" = None, *, is_training: bool = False
    ) -> None:
        self._is_training = is_training or schema is None
        self._expected_schema = schema
        self._row_count = 0
        self._adapter: RowAdapter | None = None
        if schema and schema.columns is not None:
            from .records import encode_raw_input

            X = encode_raw_input(X, schema)
        if isinstance(X, (list, tuple)) and (
            schema is None or schema.has_feature_order
        ):
            self._read_slice = make_slice_reader(X, "X")
        else:
            self._read_slice = self._create_adapter(X).read_slice
        self._next_rows = self._read_rows()
        if not self._next_rows:
            raise ValueError("X has no rows")
        self.schema = schema or self._infer_schema()

    def read_row_slices(self) -> "Iterator[tuple[int, Rows]]":
        """Yield (index of the first row, rows). Only the row widths are validated."""
        for first_row, rows in self._read_slices():
            yield first_row, list(zip(rows)) if _is_flat(rows) else rows

    def check_columns(
        self, rows: "Rows", first_row: int
    ) -> "tuple[list[Vector], list[float], list[float | None]]":
        """Return a slice of rows as the columns, rounding and totals of a Batch."""
        width = self.schema.feature_count
        cells = _flatten_rows(rows)
        columns = []
        rounding = []
        totals = []
        labels: Sequence[int | str] = self.schema.feature_names or range(width)
        for j, label in enumerate(labels):
            column, column_rounding, total = check_column(
                cells[j::width], label, first_row
            )
            columns.append(column)
            rounding.append(column_rounding)
            totals.append(total)
        if self._adapter:
            rounding = list(map(max, rounding, self._adapter.get_rounding(width)))
        return columns, rounding, totals

    def read_batches(
        self,
        y: object,
        sample_weight: object = None,
        check_targets: "TargetCheck" = check_vector,
    ) -> "Iterator[Batch]":
        """Yield batches of features and targets, including the rows of weight 0."""
        read_targets = make_slice_reader(y, "y")
        for batch in self.read_feature_batches(sample_weight):
            first_row = self._row_count - batch.row_count
            values = self._read_aligned(read_targets, batch.row_count, "y")
            targets, rounding = check_targets(values, "y", first_row)
            columns = batch.columns + [targets]
            totals = batch.totals + [None]
            yield Batch(columns, batch.rounding + [rounding], batch.weights, totals)
        self._read_aligned(read_targets, 0, "y")

    def read_feature_batches(self, sample_weight: object = None) -> "Iterator[Batch]":
        """Yield batches that have no target column."""
        read_weights = None
        if sample_weight is not None:
            read_weights = make_slice_reader(sample_weight, "sample_weight")
        for first_row, rows in self._read_slices():
            columns, rounding, totals = self.check_columns(rows, first_row)
            weights = None
            if read_weights:
                values = self._read_aligned(read_weights, len(rows), "sample_weight")
                weights = check_weights(values, first_row)
            yield Batch(columns, rounding, weights, totals)
        if read_weights:
            self._read_aligned(read_weights, 0, "sample_weight")

    def materialize_rows(self) -> "LabeledRows":
        """Return all rows with their names and rounding, for more than one pass."""
        from .adapters import LabeledRows

        rows = [row for _, rows in self.read_row_slices() for row in rows]
        schema = self.schema
        return LabeledRows(rows, schema.feature_names, self.get_type_rounding(), schema)

    def get_type_rounding(self) -> list[float]:
        """Return the rounding of each column that the types read so far imply."""
        if self._adapter is None:
            return [0.0] * self.schema.feature_count
        return self._adapter.get_rounding(self.schema.feature_count)

    def _create_adapter(self, X: object) -> "RowAdapter":
        from .adapters import RowAdapter  # plain lists never load it

        self._adapter = RowAdapter(
            X, self._expected_schema, is_training=self._is_training
        )
        return self._adapter

    def _read_slices(self) -> "Iterator[tuple[int, Sequence[Unchecked]]]":
        """Yield what `read_row_slices` does, but leave a flat list flat."""
        width = self.schema.feature_count
        while self._next_rows:
            rows = self._next_rows
            first_row = self._row_count
            widths = {1} if _is_flat(rows) else set(map(len, rows))
            if widths != {width}:
                from ..validation.shapes import make_width_error

                rows = list(zip(rows)) if _is_flat(rows) else rows
                is_fitted = self._expected_schema is not None
                raise make_width_error(rows, first_row, width, is_fitted=is_fitted)
            self._row_count += len(rows)
            yield first_row, rows
            self._next_rows = self._read_rows()

    def _read_rows(self) -> "Sequence[Unchecked]":
        rows = self._read_slice()
        if _has_builtin_types(rows):
            if rows and self._adapter:
                self._adapter.check_positional_row(self._row_count)
            return rows
        adapter = self._adapter or self._create_adapter(())
        return [
            adapter.convert_row(row, i) for i, row in enumerate(rows, self._row_count)
        ]

    def _infer_schema(self) -> Schema:
        feature_count = 1 if _is_flat(self._next_rows) else len(self._next_rows[0])
        if not 0 < feature_count <= MAX_FEATURES:
            raise ValueError(
                f"X has {feature_count} columns, but a model takes 1 to {MAX_FEATURES}"
            )
        adapter = self._adapter
        if adapter is None:
            return Schema(feature_count)
        return adapter.input_schema or Schema(
            feature_count, adapter.names, has_feature_order=adapter.has_column_order
        )

    def _read_aligned(
        self, read_slice: "SliceReader", expected_count: int, name: str
    ) -> "Sequence[Unchecked]":
        """Read the slice of the input `name` that matches the last slice of X."""
        values = read_slice()
        if len(values) == expected_count:
            return values
        from ..validation.shapes import describe_length

        value_count = self._row_count - expected_count + len(values)
        raise ValueError(
            f"X has {describe_length(self._row_count, self._read_slice)} rows, "
            f"but {name} has {describe_length(value_count, read_slice)} values"
        )


def _has_builtin_types(rows: "Sequence[Unchecked]") -> bool:
    """Return whether a slice has only lists and tuples, or only plain numbers."""
    if rows and infer_rounding(rows) is not None:  # faster than collecting the types
        return True
    types = set(map(type, rows))
    return types <= BUILTIN_ROW_TYPES or types <= BUILTIN_NUMBER_TYPES


def _is_flat(rows: "Sequence[Unchecked]") -> bool:
    """Return whether a slice has a number per row, which stands for one feature."""
    return type(rows[0]) in BUILTIN_NUMBER_TYPES


def _flatten_rows(rows: "Sequence[Unchecked]") -> "Sequence[Unchecked]":
    """Return the values by row. With slicing, this is twice as fast as zip(*rows)."""
    if _is_flat(rows):
        return rows if type(rows) is list else list(rows)
    cells: list[Unchecked] = []
    for row in rows:
        cells += row
    return cells


def pack_builtin_rows(
    X: object, y: object, weights: object, feature_count: int, max_row_count: int
) -> "list[tuple[float, ...]] | None":
    """Return (features..., target, weight) per row, much faster than a BatchReader.

    Returns None unless the inputs are short lists of valid ints and floats.
    """
    if type(X) is not list or type(y) is not list:
        return None
    if not len(X) == len(y) < max_row_count:
        return None
    if weights is None:
        weights = [1] * len(y)
    if type(weights) is not list or len(weights) != len(y):
        return None
    rows = []
    for features, target, weight in zip(X, y, weights):
        if type(features) in BUILTIN_ROW_TYPES:
            row = tuple(features) + (target, weight)
        else:
            row = (features, target, weight)
        if len(row) != feature_count + 2:
            return None
        if not set(map(type, row)) <= BUILTIN_NUMBER_TYPES:
            return None
        if infer_rounding(row) is None or weight <= 0:
            return None
        rows.append(row)
    return rows
