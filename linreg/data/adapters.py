"""From frames, arrays and records to positional rows, without importing a library."""

from purematrix.kernels import get_type_rounding, is_sequence
from purematrix.runtime import HAS_ORDERED_DICTS

from .slices import make_slice_reader

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    from .._typing import Unchecked
    from .schema import Schema


class LabeledRows:
    """`rows` with column `names`, accepted wherever X is.

    `rounding` is the relative rounding of each column, if it is known.
    `schema` describes the columns in full, and becomes that of a model fitted to them.
    """

    def __init__(
        self,
        rows: "Unchecked",
        names: "list[str] | None",
        rounding: "list[float] | None" = None,
        schema: "Schema | None" = None,
    ) -> None:
        self.rows = rows
        self.names = names
        self.rounding = rounding
        self.schema = schema

    def __iter__(self) -> "Iterator[Unchecked]":
        iterator: Iterator[Unchecked] = iter(self.rows)
        return iterator

    def __len__(self) -> int:
        return len(self.rows)


class RowAdapter:
    """Converts the rows of X to sequences in the order of `names`.

    With a `schema`, `names` are its feature names. Without one they come from X: from
    the columns of a frame, or from the keys of the first record. If `is_training`, a
    record must have no other keys.
    """

    def __init__(
        self, X: "Unchecked", schema: "Schema | None", *, is_training: bool
    ) -> None:
        self._schema = schema
        self._is_training = is_training
        self._shared_rounding = 0.0
        self.has_column_order = True
        self.input_schema: Schema | None = None
        input_names, self._column_rounding = describe_columns(X)
        if isinstance(X, LabeledRows):
            self.input_schema = X.schema
            X = X.rows
        elif input_names is None:
            self._shared_rounding = get_type_rounding(X)
        self._read_slice = make_slice_reader(X, "X")

        self._has_named_columns = input_names is not None
        self.names = schema.feature_names if schema else input_names
        self._column_indices = None
        if input_names and self.names and input_names != self.names:
            indices = _find_columns(input_names, self.names)
            self._column_indices = indices
            if self._column_rounding:
                self._column_rounding = [self._column_rounding[j] for j in indices]

    def read_slice(self) -> "Sequence[Unchecked]":
        """Return the next rows of X; those of a frame in the order of `names`."""
        rows = self._read_slice()
        indices = self._column_indices
        if indices is None:
            return rows
        return [[row[j] for j in indices] for row in rows]

    def convert_row(self, row: "Unchecked", index: int) -> "Sequence[Unchecked]":
        """Return row number `index` as a list: a record, an iterable or a scalar."""
        if type(row) is not dict:
            self._shared_rounding = max(self._shared_rounding, get_type_rounding(row))
        if hasattr(row, "_asdict") and self._is_record(row._fields):  # a named tuple
            row = row._asdict()
        if hasattr(row, "keys"):
            if self._schema is None and index == 0:
                self._adopt_keys(row)
            if self.names:
                return self._read_record(row, self.names, index)
            if isinstance(row, dict):
                raise ValueError(
                    f"row {index} of X is a record, but the features have no names"
                )
        else:
            self.check_positional_row(index)
        if hasattr(row, "tolist"):
            row = row.tolist()
        return list(row) if is_sequence(row) else [row]

    def check_positional_row(self, index: int) -> None:
        """Raise ValueError if the features have no order for row `index` to follow."""
        schema = self._schema
        if self._has_named_columns:
            return
        if schema.has_feature_order if schema else self.has_column_order:
            return
        origin = "unordered dicts"
        names = self.names
        if schema and schema.columns is not None:
            origin = "a formula"
            names = [column.name for column in schema.columns]
        raise ValueError(
            f"row {index} of X has no keys, but the features come from {origin}; "
            f"pass a dict with the keys {names}"
        )

    def get_rounding(self, column_count: int) -> list[float]:
        """Return the rounding that the types in X imply, for each column."""
        return self._column_rounding or [self._shared_rounding] * column_count

    def _is_record(self, field_names: "Sequence[str]") -> bool:
        """Return whether a named tuple is read by name, and not by position."""
        if self.names:
            return set(self.names) <= set(field_names)
        return self._schema is None

    def _adopt_keys(self, record: "Unchecked") -> None:
        self.names = [str(key) for key in record.keys()]
        if type(record) is dict and len(record) > 1 and not HAS_ORDERED_DICTS:
            self.names.sort()
            self.has_column_order = False

    def _read_record(
        self, record: "Unchecked", names: list[str], index: int
    ) -> "list[Unchecked]":
        if type(record) is dict and (
            len(record) == len(names) or not self._is_training
        ):
            try:
                return [record[name] for name in names]
            except KeyError:
                pass  # a key is missing, or is not a string
        values = {str(key): value for key, value in record.items()}
        if len(values) != len(record):  # raises if a required name is repeated
            _find_columns([str(key) for key in record.keys()], names)
        try:
            row = [values[name] for name in names]
        except KeyError as error:
            raise ValueError(
                f"row {index} of X has no column named {error.args[0]!r}, "
                "which is a feature of the model"
            ) from None
        if self._is_training and len(values) > len(names):
            key = min(set(values) - set(names))
            raise ValueError(
                f"row {index} of X has the key {key!r}, which earlier rows lack"
            )
        return row


def describe_columns(X: "Unchecked") -> "tuple[list[str] | None, list[float] | None]":
    """Return the name and the rounding of each column, as far as X has them."""
    if isinstance(X, LabeledRows):
        return X.names, X.rounding
    if hasattr(X, "column_names"):  # an Arrow table
        return list(X.column_names), list(map(get_type_rounding, X.schema.types))
    if hasattr(X, "columns") and hasattr(X, "dtypes"):  # a pandas or Polars frame
        return list(map(str, X.columns)), list(map(get_type_rounding, X.dtypes))
    field_names = getattr(getattr(X, "dtype", None), "names", None)
    if field_names:  # a structured array
        return list(field_names), [get_type_rounding(X.dtype[n]) for n in field_names]
    return None, None


def _find_columns(input_names: list[str], names: list[str]) -> list[int]:
    """Return the index in `input_names` of each of `names`."""
    indices_by_name: dict[str, list[int]] = {}
    for index, name in enumerate(input_names):
        indices_by_name.setdefault(name, []).append(index)
    for name in names:
        count = len(indices_by_name.get(name, ()))
        if count != 1:
            problem = "more than one column" if count else "no column"
            raise ValueError(
                f"X has {problem} named {name!r}, which is a feature of the model"
            )
    return [indices_by_name[name][0] for name in names]
