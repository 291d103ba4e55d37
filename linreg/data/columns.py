"""Typed input columns, and their encoding as numeric features."""

from ..validation.values import check_column

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from .._typing import Unchecked, Vector

_MAX_LISTED_LEVELS = 8


class Column:
    """An input column called `name`, which is one feature unless a subclass differs."""

    kind: str

    def __init__(self, name: str) -> None:
        self.name = name

    @property
    def feature_names(self) -> list[str]:
        """The names of the features that `encode` returns."""
        return [self.name]

    def convert_values(self, values: "Sequence[Unchecked]", first_row: int) -> "Vector":
        """Return `values` as numbers. `first_row` numbers the rows in an error."""
        return check_column(values, self.name, first_row)[0] if len(values) else []

    def encode(
        self, values: "Sequence[Unchecked]", first_row: int = 0
    ) -> "list[Vector]":
        """Return the feature columns for `values`, which has one value per row.

        Raises ValueError for an invalid value.
        """
        return [self.convert_values(values, first_row)]


class NumberColumn(Column):
    """A column of numbers. `unit` is the symbol that the source printed, if any.

    `decimal_mark` is the source's "." or ",", and `value_range` is the minimum and the
    maximum of the training values. Each is None if it is unknown.
    """

    kind = "number"

    def __init__(
        self,
        name: str,
        unit: str = "",
        *,
        decimal_mark: "str | None" = None,
        value_range: "Sequence[float] | None" = None,
    ) -> None:
        super().__init__(name)
        self.unit = unit
        self.decimal_mark = decimal_mark
        self.value_range = value_range


class DateColumn(Column):
    """A column of days since 1970-01-01.

    `order` is the source's field order: "dmy", "mdy" or "ymd". Two-digit years denote
    the 100 years from `century_start`. `value_range` is the minimum and the maximum of
    the training values. Each is None if it is unknown.
    """

    kind = "date"

    def __init__(
        self,
        name: str,
        order: "str | None" = None,
        *,
        century_start: "int | None" = None,
        value_range: "Sequence[float] | None" = None,
    ) -> None:
        super().__init__(name)
        self.order = order
        self.century_start = century_start
        self.value_range = value_range

    def convert_values(self, values: "Sequence[Unchecked]", first_row: int) -> "Vector":
        """Return the days of numbers, `date` objects or "YYYY-MM-DD" strings."""
        if not set(map(type, values)) <= {int, float}:
            from .dates import convert_date

            values = list(map(convert_date, values))
        return super().convert_values(values, first_row)


class CategoryColumn(Column):
    """A column of `levels`, encoded as an indicator for each level but the first.

    The first level is the baseline: the intercept accounts for it.

    >>> column = CategoryColumn("size", ["S", "M", "L"])
    >>> column.feature_names, column.encode(["L", "S"])
    (['size=M', 'size=L'], [[0, 0], [1, 0]])
    """

    kind = "category"

    def __init__(self, name: str, levels: "Sequence[str]") -> None:
        super().__init__(name)
        self.levels = list(levels)

    @property
    def feature_names(self) -> list[str]:
        return [f"{self.name}={level}" for level in self.levels[1:]]

    def convert_values(
        self, values: "Sequence[Unchecked]", first_row: int
    ) -> list[int]:
        """Return the index of each level. The number 4 matches "4" and "4.0"."""
        index_by_level = {level: index for index, level in enumerate(self.levels)}
        if set(map(type, values)) == {str} and set(values) <= set(self.levels):
            return [index_by_level[value] for value in values]
        indices: list[int] = []
        for value in values:
            level = value
            if not isinstance(value, str):
                level = format_level(value)
                if level not in index_by_level:
                    level += ".0"
            if level not in index_by_level or value is None:
                raise self._make_level_error(value, first_row + len(indices))
            indices.append(index_by_level[level])
        return indices

    def encode(
        self, values: "Sequence[Unchecked]", first_row: int = 0
    ) -> "list[Vector]":
        indicators = [[0] * len(values) for _ in self.levels]
        for row_index, level_index in enumerate(self.convert_values(values, first_row)):
            indicators[level_index][row_index] = 1
        return list(indicators[1:])

    def _make_level_error(self, value: object, row_index: int) -> ValueError:
        listing = ", ".join(map(repr, self.levels[:_MAX_LISTED_LEVELS]))
        if len(self.levels) > _MAX_LISTED_LEVELS:
            listing += ", ..."
        return ValueError(
            f"row {row_index}, column {self.name!r}: unknown level {value!r}; "
            f"the levels are {listing}"
        )


def format_level(value: object) -> str:
    """Return the level that `value` stands for: its text, with 4.0 written as 4."""
    text = str(value)
    if not isinstance(value, str) and text.endswith(".0"):
        return text[:-2]
    return text
