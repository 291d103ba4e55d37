"""Indicator features for categorical columns."""

from purematrix.kernels import is_sequence

from ..data.columns import NumberColumn
from ..data.schema import MAX_FEATURES, Schema
from ..errors import ParameterError
from .column_types import create_category, get_declared_levels, infer_column
from .term_transformer import TermTransformer

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from ..data.columns import Column
    from ..data.reader import BatchReader


class OneHotEncoder(TermTransformer):
    """Replaces each categorical column by an indicator for each level but the first.

    `columns` has the names or indices of the categorical columns; by default they are
    the columns of text or of a categorical dtype. Numbers pass through. Levels are in
    sorted order, or in that of the dtype. `transform` raises ValueError for one that
    `fit` has not seen.

    >>> encoder = OneHotEncoder()
    >>> encoder.fit_transform([{"size": "L", "price": 9}, {"size": "S", "price": 4}])
    [[0, 9], [1, 4]]
    >>> encoder.get_feature_names_out()
    ['size=S', 'price']
    """

    _parameter_names = ("columns",)

    def __init__(self, columns: "Sequence[str | int] | None" = None) -> None:
        self.columns = columns

    def _create_output_schema(self, reader: "BatchReader", X: object) -> Schema:
        names = reader.schema.get_feature_labels()
        selected_names = self._find_selected_names(names)
        declared_levels = get_declared_levels(X)
        categorical_names = set(
            declared_levels if selected_names is None else selected_names
        )
        columns: list[Column] = []
        for name, values in zip(names, zip(*reader.materialize_rows())):
            if name in categorical_names:
                columns.append(create_category(name, values, declared_levels.get(name)))
            elif selected_names is None:
                columns.append(infer_column(name, values, "name it in columns="))
            else:
                columns.append(NumberColumn(name))
        schema = Schema.from_columns(columns, "")
        if not 0 < schema.feature_count <= MAX_FEATURES:
            widest = max(columns, key=lambda column: len(column.feature_names))
            raise ValueError(
                f"the encoding has {schema.feature_count} features, but a model takes "
                f"1 to {MAX_FEATURES}; column {widest.name!r} gives "
                f"{len(widest.feature_names)}"
            )
        return schema

    def _find_selected_names(self, names: list[str]) -> "list[str] | None":
        if self.columns is None:
            return None
        if not is_sequence(self.columns):
            raise ParameterError(
                "columns", f"must be a list of names or indices, got {self.columns!r}"
            )
        selected_names = []
        for key in self.columns:
            if not isinstance(key, str) and key in range(len(names)):
                key = names[int(key)]
            if key not in names:
                raise ParameterError(
                    "columns", f"has {key!r}, which is not a column of X"
                )
            selected_names.append(str(key))
        return selected_names
