"""A table as training data: an inferred Schema, and batches of the complete rows."""

from __future__ import annotations

from collections import Counter

from ..data import MAX_FEATURES, Batch, CategoryColumn, DateColumn, NumberColumn, Schema
from .column_parser import CompleteRows, DateParser, NumberParser
from .errors import Position, TableError
from .notes import (
    describe_columns,
    describe_excluded_columns,
    describe_incomplete_rows,
    describe_layout,
)
from .profile import MAX_LEVELS
from .scan import RowScan
from .selection import ColumnSelection, parse_formula

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    from ..data import Column
    from ..preprocessing import Formula
    from .column_parser import ColumnParser
    from .table import Table

    InputColumns = Sequence[Sequence[float | str]]

# A number column with this many distinct spellings per class is not tested for classes.
MAX_SPELLINGS_PER_CLASS = 10


class NumberedBatch:
    """A `batch`, the `line_numbers` of its rows, and the `inputs` that it encodes.

    `inputs` has the numbers or the levels of each input column of the schema.
    """

    def __init__(
        self, batch: Batch, line_numbers: Sequence[int], inputs: InputColumns
    ) -> None:
        self.batch = batch
        self.line_numbers = line_numbers
        self.inputs = inputs

    def select_rows(self, indices: list[int]) -> NumberedBatch:
        """Return the rows at `indices`."""
        line_numbers = [self.line_numbers[index] for index in indices]
        inputs = [[values[index] for index in indices] for values in self.inputs]
        return NumberedBatch(self.batch.select_rows(indices), line_numbers, inputs)


class Dataset:
    """The complete rows of `table`, encoded for a model of the column `target`.

    Parameters, in which columns are given by name:
        features: the feature columns; by default, all suitable columns.
        exclude: columns that are not features.
        categorical, numeric: features that are categories, or numbers, whatever their
            names and cells suggest.
        weights: the column of sample weights.
        measure_ranges: whether the schema has the ranges of numeric columns too.
        max_target_levels: the limit on the labels of a text target.
        formula: the text of a formula for `target`, which defines the features. The
            `features` and `exclude` then apply only to its ".".
        fit_intercept: whether the model has an intercept, unless `formula` removes it.
        parent: a Dataset of `table`, whose incomplete rows are excluded too.

    Attributes:
        source: the name of the file.
        schema: the Schema of the features.
        has_intercept: whether the features are coded for a model with an intercept.
        target_name, target_position: the target's name in the file, and its Position.
        target_levels: the sorted labels of a text target; otherwise empty.
        row_count, incomplete_row_count: the rows without and with missing values.
        excluded_columns: the reason for each automatically excluded column.
        notes: sentences that report each exclusion and inference.

    Raises TableError if a column is invalid, or if no row or no feature remains, and
    FormulaError if `formula` is invalid.
    """

    def __init__(
        self,
        table: Table,
        target: str,
        *,
        features: Sequence[str] = (),
        exclude: Sequence[str] = (),
        categorical: Sequence[str] = (),
        numeric: Sequence[str] = (),
        weights: str | None = None,
        measure_ranges: bool = True,
        max_target_levels: int = MAX_LEVELS,
        formula: str | None = None,
        fit_intercept: bool = True,
        parent: Dataset | None = None,
    ) -> None:
        self._table = table
        self.source = table.header.source
        if table.row_count == 0:
            raise self._create_error("there are no rows below the header")

        self._formula: Formula | None = None
        self.has_intercept = fit_intercept
        self.excluded_columns: dict[str, str] = {}
        if formula is not None:
            self._formula, self.excluded_columns = parse_formula(
                table,
                formula,
                features=features,
                omitted_names=[*exclude, *filter(None, [weights])],
                declared_names=[*categorical, *numeric],
            )
            self.has_intercept = fit_intercept and self._formula.has_intercept
            features = self._formula.column_names
            exclude = ()
            categorical = [*categorical, *self._formula.categorical_names]

        selection = ColumnSelection(
            table,
            target=target,
            weights=weights,
            features=features,
            exclude=exclude,
            categorical=categorical,
            numeric=numeric,
        )
        if selection.target is None:
            raise self._create_error("the name of the target is empty")
        self._target = selection.target
        self._weights = selection.weights
        self._features = selection.features
        self._parsers: list[ColumnParser] = [
            *self._features,
            *filter(None, [self._target, self._weights]),
        ]
        if parent is not None:
            self._parsers += parent._features
        self.target_name = self._target.name
        self.target_position = table.header.get_position(self._target.index)
        self.excluded_columns.update(selection.excluded_columns)

        scan = RowScan(
            table,
            self._parsers,
            self._target,
            self._weights,
            max_target_levels,
            measure_numbers=measure_ranges,
        )
        self.incomplete_row_count = scan.incomplete_row_count
        self.row_count = table.row_count - scan.incomplete_row_count
        self._level_indexes = scan.create_level_indexes(table.input_format.match_case)
        self._value_ranges = scan.value_ranges
        exclusion_notes = [
            *describe_incomplete_rows(scan),
            *describe_excluded_columns(self.excluded_columns),
        ]
        self.schema = self._create_schema(exclusion_notes)

        target_index = self._level_indexes.get(self._target)
        self.target_levels = target_index.levels if target_index else []
        self.notes = [
            *describe_layout(table),
            *exclusion_notes,
            *describe_columns(table, self._parsers, scan, self._level_indexes),
        ]
        self.notes += self._describe_baselines()

    def _describe_baselines(self) -> Iterator[str]:
        """Yield a note for each category whose first level has no indicator."""
        for column in self.schema.get_input_columns():
            if isinstance(column, CategoryColumn) and self._has_baseline(column):
                yield f"The baseline of {column.name} is {column.levels[0]}."

    def _has_baseline(self, column: CategoryColumn) -> bool:
        if self._formula is None:
            return True
        from ..data.terms import IndicatorFactor, get_terms

        return any(
            factor.has_baseline and factor.column_names == [column.name]
            for term in get_terms(self.schema)
            for factor in term.factors
            if isinstance(factor, IndicatorFactor)
        )

    def _create_schema(self, exclusion_notes: list[str]) -> Schema:
        """Return the schema. An error includes `exclusion_notes` if they explain it."""
        exclusions = "".join(f". {note.removesuffix('.')}" for note in exclusion_notes)
        if self.row_count == 0:
            raise self._create_error(f"there is no complete row{exclusions}", "exclude")
        columns = [self._create_column(parser) for parser in self._features]
        weights_name = self._weights.name if self._weights else None
        missing_markers = self._table.input_format.missing.custom_markers
        if self._formula is None:
            schema = Schema.from_columns(
                columns,
                self.target_name,
                weights_name=weights_name,
                missing_markers=missing_markers,
            )
        else:
            schema = self._create_formula_schema(
                self._formula, columns, weights_name, missing_markers
            )
        names = schema.get_feature_labels()
        if not names:
            raise self._create_error(
                f"there is no column to predict {self.target_name!r} from{exclusions}",
                "features" if self.excluded_columns else None,
            )
        if len(names) > MAX_FEATURES:
            raise self._create_error(
                f"the levels expand to {len(names)} features; "
                f"the limit is {MAX_FEATURES}"
            )
        for name, count in Counter(names).items():
            if count > 1:
                raise self._create_error(
                    f"two features would be named {name!r}; rename a column"
                )
        return schema

    def _create_formula_schema(
        self,
        formula: Formula,
        columns: list[Column],
        weights_name: str | None,
        missing_markers: list[str] | None,
    ) -> Schema:
        from ..data.terms import UndefinedTermError
        from .term_checks import locate_term_error

        line_numbers: list[int] = []  # Those of the slice that is being read.

        def read_slices() -> Iterator[InputColumns]:
            for rows in self._read_complete_rows():
                line_numbers[:] = rows.line_numbers
                yield rows.parse_columns(self._features, self._level_indexes)

        try:
            return formula.create_schema(
                columns,
                read_slices,
                fit_intercept=self.has_intercept,
                weights_name=weights_name,
                missing_markers=missing_markers,
            )
        except UndefinedTermError as error:
            raise locate_term_error(error, line_numbers, self.source) from None

    def _create_column(self, parser: ColumnParser) -> Column:
        value_range = self._value_ranges.get(parser)
        if isinstance(parser, NumberParser):
            mark = parser.decimal_mark if parser.is_mark_known else None
            return NumberColumn(
                parser.name, parser.unit, decimal_mark=mark, value_range=value_range
            )
        if isinstance(parser, DateParser):
            return DateColumn(
                parser.name,
                parser.order,
                century_start=parser.century_start,
                value_range=value_range,
            )
        return CategoryColumn(parser.name, self._level_indexes[parser].levels)

    def _create_error(self, reason: str, parameter: str | None = None) -> TableError:
        return TableError(Position(self.source), reason, parameter)

    def find_classes(self, max_count: int) -> Sequence[float | str]:
        """Return the target's sorted values if it has 2 to `max_count`; else none."""
        classes: Sequence[float | str] = self.target_levels
        cells = self._table.profiles[self._target.index].sampled_cells
        if not classes and len(cells) < MAX_SPELLINGS_PER_CLASS * max_count:
            values = set(map(self._target.parse_cell, cells))
            classes = sorted(value for value in values if value is not None)
        return classes if 2 <= len(classes) <= max_count else []

    def _read_complete_rows(self) -> Iterator[CompleteRows]:
        for block in self._table.read_blocks():
            rows = CompleteRows(block, self._parsers)
            if rows.line_numbers:
                yield rows

    def read_batches(self) -> Iterator[NumberedBatch]:
        """Yield the complete rows in file order, including those of weight 0.

        The last column of each batch is the target: numbers, or `target_levels`.
        """
        for rows in self._read_complete_rows():
            *inputs, targets = rows.parse_columns(
                [*self._features, self._target], self._level_indexes
            )
            weights = None
            if self._weights is not None:
                weights = rows.parse_column(self._weights)
            features = self._encode_inputs(inputs, rows.line_numbers)
            batch = Batch.from_columns([*features, targets], weights)
            yield NumberedBatch(batch, rows.line_numbers, inputs)

    def _encode_inputs(
        self, inputs: InputColumns, line_numbers: Sequence[int]
    ) -> Sequence[Sequence[float]]:
        if self._formula is None:
            return self.schema.encode(inputs)
        from .term_checks import encode_terms

        return encode_terms(self.schema, inputs, line_numbers, self.source)
