"""A table as input for prediction: its rows encoded with a fitted model's Schema."""

from __future__ import annotations

from ..data import CategoryColumn, DateColumn, NumberColumn
from .column_parser import CompleteRows, DateParser, NumberParser
from .date_parser import format_date
from .errors import TableError, raise_errors
from .footer import find_footer_lines
from .levels import LevelIndex
from .number_parser import is_currency, normalize_unit
from .sample import is_quantity
from .scan import check_weights
from .text import format_count, quote_cell, suggest_name
from .totals import find_total_lines
from .type_resolver import ColumnTypeResolver

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator, Sequence

    from ..data import Column, Schema
    from .blocks import Block
    from .column_parser import ColumnParser
    from .table import Table

# A value is far outside the training range if its distance exceeds this part of it.
EXTRAPOLATION_FRACTION = 0.5


class EncodedBlock:
    """A `block` of input rows, and the `feature_rows` of its complete rows.

    `is_complete` has a flag for each row of `block`. `weights` has the sample weight of
    each complete row, or None if it has none. `line_numbers` has the line of each
    complete row in the file named `source`.
    """

    def __init__(
        self,
        block: Block,
        is_complete: list[bool],
        feature_rows: Sequence[Sequence[float]],
        weights: Sequence[float | None],
        source: str,
        line_numbers: Sequence[int],
    ) -> None:
        self.block = block
        self.is_complete = is_complete
        self.feature_rows = feature_rows
        self.weights = weights
        self.source = source
        self.line_numbers = line_numbers


class _RangeCheck:
    """The values of one column that are far outside its training `value_range`."""

    def __init__(self, parser: ColumnParser, value_range: Sequence[float]) -> None:
        self._parser = parser
        self._range = value_range
        margin = EXTRAPOLATION_FRACTION * value_range[1]
        margin -= EXTRAPOLATION_FRACTION * value_range[0]
        self._low = value_range[0] - margin
        self._high = value_range[1] + margin
        self.outlier_count = 0
        self._first_outlier = (0, 0.0)

    def add_values(self, line_numbers: Sequence[int], values: Sequence[float]) -> None:
        if not values or self._low <= min(values) <= max(values) <= self._high:
            return
        for line, value in zip(line_numbers, values):
            if not self._low <= value <= self._high:
                if self.outlier_count == 0:
                    self._first_outlier = (line, value)
                self.outlier_count += 1

    def describe_outliers(self) -> str:
        line, value = self._first_outlier
        is_date = isinstance(self._parser, DateParser)
        format_value = format_date if is_date else "{:.10g}".format
        low, high, first = map(format_value, [*self._range, value])
        message = f"{self._parser.name} is far outside its training range, "
        message += f"{low} to {high}"
        if not line:
            return f"{message}: {first}"
        rows = format_count(self.outlier_count, "row")
        return f"{message}, in {rows}: {first} on line {line}"


class SchemaReader:
    """Reads the columns of `schema` from `table`, matching them by name.

    Ambiguous cells are read as in the training file. With `use_weights`, the schema's
    weight column is read too, if `table` has it. The constructor validates every cell,
    so that no error can follow partial output. It raises TableError for an absent
    column, an invalid cell, a different unit, an unknown level or an undefined term.
    """

    def __init__(
        self, table: Table, schema: Schema, *, use_weights: bool = False
    ) -> None:
        self._table = table
        self._schema = schema
        while errors := self._create_parsers():
            if not self._clear_labeled_totals():
                raise_errors(errors)
        if hasattr(schema, "terms"):
            self._check_terms()

        self._weights: ColumnParser | None = None
        name = schema.weights_name
        if use_weights and name is not None and table.header.has_column(name):
            # The file's decimal mark is stored with its numeric features.
            columns = schema.get_input_columns()
            marks = {c.decimal_mark for c in columns if isinstance(c, NumberColumn)}
            mark = marks.pop() if len(marks) == 1 else None
            column = NumberColumn(name, decimal_mark=mark)
            self._weights = self._resolver.create_parser(
                table.header.find_column(name), "number", fitted_column=column
            )
            self._check_weights(self._weights)

    def _create_parsers(self) -> list[TableError]:
        self._resolver = ColumnTypeResolver(self._table)
        self._parsers: list[ColumnParser] = []
        self._level_indexes: dict[ColumnParser, LevelIndex] = {}
        self._range_checks: dict[ColumnParser, _RangeCheck] = {}
        errors = []
        for column in self._schema.get_input_columns():
            try:
                self._add_column(column)
            except TableError as error:
                errors.append(error)
        return errors

    def _clear_labeled_totals(self) -> bool:
        """Clear the totals whose label is not a valid input; return whether any was."""
        table = self._table
        lines = set(find_footer_lines(table.read_final_rows()))
        lines.update(find_total_lines(table, accept_ambiguous=True))
        labeled_lines = set()
        for column in self._schema.get_input_columns() if lines else ():
            index = table.header.find_column(column.name)
            is_valid: Callable[[str], object] = is_quantity
            if isinstance(column, CategoryColumn):
                is_valid = LevelIndex(column.levels).find_level
            for block in table.read_blocks():
                cells = block.columns[index].split_cells()
                for line, cell in zip(block.line_numbers, cells):
                    if line in lines and cell.strip() and not is_valid(cell):
                        labeled_lines.add(line)
        table.remove_lines(labeled_lines, keep_empty=True)
        return bool(labeled_lines)

    def _add_column(self, column: Column) -> None:
        index = self._table.header.find_column(column.name)
        parser = self._resolver.create_parser(index, column.kind, fitted_column=column)
        if isinstance(column, NumberColumn) and isinstance(parser, NumberParser):
            self._check_unit(parser, column.unit)
        if isinstance(column, CategoryColumn):
            self._level_indexes[parser] = LevelIndex(column.levels)
            self._check_levels(parser)
        if isinstance(column, (NumberColumn, DateColumn)) and column.value_range:
            self._range_checks[parser] = _RangeCheck(parser, column.value_range)
        self._parsers.append(parser)

    def _check_unit(self, parser: NumberParser, fitted_unit: str) -> None:
        if normalize_unit(parser.unit) in ("", normalize_unit(fitted_unit)):
            return
        if not fitted_unit and is_currency(parser.unit):
            return
        fitted = f"numbers in {fitted_unit}" if fitted_unit else "numbers with no unit"
        raise TableError(
            self._table.header.get_position(parser.index),
            f"the values are in {parser.unit}, but the model was fitted on {fitted}",
        )

    def _check_levels(self, parser: ColumnParser) -> None:
        level_index = self._level_indexes[parser]
        profile = self._table.profiles[parser.index]
        if profile.has_complete_sample():
            spellings = map(parser.parse_cell, profile.sampled_cells)
            if all(level_index.find_level(str(s)) for s in spellings if s is not None):
                return
        for block in self._table.read_blocks():
            values = parser.parse_block(block)
            for value in dict.fromkeys(values):
                if isinstance(value, str) and level_index.find_level(value) is None:
                    line = block.line_numbers[values.index(value)]
                    hint = suggest_name(value, level_index.levels)
                    raise TableError(
                        self._table.header.get_position(parser.index, line),
                        f"the model has no level {quote_cell(value)}; {hint}",
                    )

    def _check_terms(self) -> None:
        from .term_checks import encode_terms

        source = self._table.header.source
        for block in self._table.read_blocks():
            rows = CompleteRows(block, self._parsers)
            inputs = rows.parse_columns(self._parsers, self._level_indexes)
            if rows.line_numbers:
                encode_terms(self._schema, inputs, rows.line_numbers, source)

    def _check_weights(self, parser: ColumnParser) -> None:
        for block in self._table.read_blocks():
            check_weights(self._table.header, parser, CompleteRows(block, [parser]))

    def get_incomplete_column_names(self) -> list[str]:
        """Return the names of the input columns that have a missing value."""
        return [parser.name for parser in self._parsers if parser.missing_count]

    def describe_extrapolations(self) -> list[str]:
        """Return a message for each column read so far that is far out of range."""
        checks = self._range_checks.values()
        return [check.describe_outliers() for check in checks if check.outlier_count]

    def read_blocks(self) -> Iterator[EncodedBlock]:
        """Yield every row of the table, in blocks."""
        for block in self._table.read_blocks():
            rows = CompleteRows(block, self._parsers)
            inputs = rows.parse_columns(self._parsers, self._level_indexes)
            for parser, values in zip(self._parsers, inputs):
                if parser in self._range_checks:
                    self._range_checks[parser].add_values(rows.line_numbers, values)
            feature_rows = list(zip(*self._schema.encode(inputs)))
            weights: Sequence[float | None] = [None] * len(feature_rows)
            if self._weights is not None:
                weights = rows.parse_column(self._weights)
            block = self._table.restore_excluded_rows(block)
            yield EncodedBlock(
                block,
                rows.is_complete,
                feature_rows,
                weights,
                self._table.header.source,
                rows.line_numbers,
            )
