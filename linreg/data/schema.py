"""The description of a model's input."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from .._typing import Unchecked, Vector
    from .columns import Column

MAX_FEATURES = 2000


class Schema:
    """The features that a model was fitted on, and the columns that they come from.

    `feature_names` is None for unnamed features. `columns` and `target_name` are None
    unless the schema was made by `from_columns`. `has_feature_order` is False if the
    names came from unordered dicts; rows must then have names too. A schema is never
    modified.

    For a model fitted to a file, `weights_name` is its column of sample weights, and
    `missing_markers` has the markers that replaced the default ones; each can be None.
    """

    def __init__(
        self,
        feature_count: int,
        feature_names: "list[str] | None" = None,
        columns: "list[Column] | None" = None,
        target_name: "str | None" = None,
        *,
        has_feature_order: bool = True,
        weights_name: "str | None" = None,
        missing_markers: "list[str] | None" = None,
        feature_groups: "list[tuple[str, list[int]]] | None" = None,
    ) -> None:
        self.feature_groups = feature_groups
        self.has_feature_order = has_feature_order
        self.feature_count = feature_count
        self.feature_names = feature_names
        self.columns = columns
        self.target_name = target_name
        self.weights_name = weights_name
        self.missing_markers = missing_markers

    @classmethod
    def from_columns(
        cls,
        columns: "Sequence[Column]",
        target_name: str,
        *,
        weights_name: "str | None" = None,
        missing_markers: "list[str] | None" = None,
    ) -> "Schema":
        """Return the schema of the features that typed `columns` are encoded as.

        >>> from linreg.data import CategoryColumn, NumberColumn
        >>> columns = [NumberColumn("area"), CategoryColumn("floor", ["low", "top"])]
        >>> Schema.from_columns(columns, "rent").feature_names
        ['area', 'floor=top']
        """
        names = [name for column in columns for name in column.feature_names]
        return cls(
            len(names),
            names,
            list(columns),
            target_name,
            weights_name=weights_name,
            missing_markers=missing_markers,
        )

    def get_feature_labels(self) -> list[str]:
        """Return the feature names, or x0, x1, ... for unnamed features."""
        return self.feature_names or [f"x{j}" for j in range(self.feature_count)]

    def get_feature_groups(self) -> list[tuple[str, list[int]]]:
        """Return the name and the feature indices of each term, such as a category."""
        if self.feature_groups is not None:
            return self.feature_groups
        if self.columns is None:
            return [(label, [j]) for j, label in enumerate(self.get_feature_labels())]
        groups = []
        start = 0
        for column in self.columns:
            end = start + len(column.feature_names)
            groups.append((column.name, list(range(start, end))))
            start = end
        return groups

    def describe_features(self) -> "Schema":
        """Return the schema of encoded rows, for the next step of a pipeline."""
        groups = self.get_feature_groups()
        return Schema(
            self.feature_count,
            self.feature_names,
            has_feature_order=self.has_feature_order or self.columns is not None,
            feature_groups=groups if len(groups) != self.feature_count else None,
        )

    def get_input_columns(self) -> "list[Column]":
        """Return the typed columns; without any, a numeric column per feature."""
        if self.columns is not None:
            return self.columns
        from .columns import NumberColumn

        return [NumberColumn(label) for label in self.get_feature_labels()]

    def encode(
        self, values_by_column: "Sequence[Sequence[Unchecked]]", first_row: int = 0
    ) -> "list[Vector]":
        """Return the feature columns for a list of values per input column.

        Raises ValueError for an invalid value, with its row counted from `first_row`.
        """
        feature_columns = []
        for column, values in self._pair_columns(values_by_column):
            feature_columns += column.encode(values, first_row)
        return feature_columns

    def _pair_columns(
        self, values_by_column: "Sequence[Sequence[Unchecked]]"
    ) -> "list[tuple[Column, Sequence[Unchecked]]]":
        columns = self.get_input_columns()
        if len(values_by_column) != len(columns):
            raise ValueError(
                f"expected values for {len(columns)} columns, "
                f"got {len(values_by_column)}"
            )
        return list(zip(columns, values_by_column))
