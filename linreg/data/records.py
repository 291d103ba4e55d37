"""Raw records and frames as input to a model whose schema has typed columns."""

from .adapters import LabeledRows, RowAdapter, describe_columns
from .schema import Schema
from .slices import make_slice_reader

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    from .._typing import SliceReader, Unchecked, Vector


def encode_raw_input(X: "Unchecked", schema: Schema) -> "Unchecked":
    """Return X as feature rows if it has the columns of `schema`, and else unchanged.

    Rows without names, and rows with the names of the features, are already encoded.
    """
    names, _ = describe_columns(X)
    if names is None:
        read_slice = make_slice_reader(X, "X")
        first_rows = read_slice()
        if not hasattr(X, "__len__") and not isinstance(X, (list, tuple)):
            X = _resume_rows(first_rows, read_slice)
        first_row: Unchecked = first_rows[0] if first_rows else None
        if hasattr(first_row, "_asdict"):  # a named tuple
            first_row = first_row._asdict()
        if not hasattr(first_row, "keys"):
            return X
        names = [str(key) for key in first_row.keys()]
    column_names = [column.name for column in schema.get_input_columns()]
    has_features = set(schema.get_feature_labels()) <= set(names)
    has_columns = set(column_names) <= set(names)
    if has_features and (isinstance(X, LabeledRows) or not has_columns):
        return X
    adapter = RowAdapter(X, Schema(len(column_names), column_names), is_training=False)
    return LabeledRows(_encode_rows(adapter, schema), schema.feature_names)


def _resume_rows(
    rows: "Sequence[Unchecked]", read_slice: "SliceReader"
) -> "Iterator[Unchecked]":
    """Yield `rows`, and then the rest of the stream that they were taken from."""
    while rows:
        yield from rows
        rows = read_slice()


def _encode_rows(adapter: RowAdapter, schema: Schema) -> "Iterator[Vector]":
    width = len(schema.get_input_columns())
    first_row = 0
    rows = adapter.read_slice()
    while rows:
        rows = [adapter.convert_row(row, i) for i, row in enumerate(rows, first_row)]
        if set(map(len, rows)) != {width}:
            from ..validation.shapes import make_width_error

            raise make_width_error(rows, first_row, width, is_fitted=True)
        yield from zip(*schema.encode(list(zip(*rows)), first_row))
        first_row += len(rows)
        rows = adapter.read_slice()
