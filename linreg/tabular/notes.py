"""The sentences that report what was excluded from a table, and what was inferred."""

from __future__ import annotations

from .column_parser import DateParser, NumberParser
from .date_parser import format_date
from .dialect import SPACE
from .scan import MAX_LISTED_LINES
from .text import format_count, quote_cell

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Mapping, Sequence

    from .column_parser import ColumnParser
    from .levels import LevelIndex
    from .scan import ColumnScan, RowScan
    from .table import Table

MAX_LISTED_MARKERS = 5
MARK_NAMES = {".": "point", ",": "comma"}


def describe_layout(table: Table) -> Iterator[str]:
    """Yield notes on an inferred layout, and on the lines that are not data."""
    header = table.header
    input_format = table.input_format
    if input_format.separator is None and header.separator != "," and header.names[1:]:
        separator = (
            "whitespace" if header.separator == SPACE else repr(header.separator)
        )
        yield f"The separator is {separator}."
    if header.line > 1 and input_format.skip_rows is None:
        lines = format_count(header.line - 1, "line")
        yield f"Skipped {lines} above the table."
    if header.is_comment:
        yield f"The column names are from the comment on line {header.line}."
    if header.has_row_names:
        yield "The first cell of each row is a row name, which the header omits."
    lines_by_role: dict[str, list[int]] = {}
    for line, role in table.excluded_lines.items():
        lines_by_role.setdefault(role, []).append(line)
    for role, line_numbers in lines_by_role.items():
        count = format_count(len(line_numbers), role)
        yield f"Excluded {count}: {_format_lines(line_numbers)}."


def describe_incomplete_rows(scan: RowScan) -> Iterator[str]:
    """Yield a note if rows with missing values were excluded."""
    if scan.incomplete_row_count:
        rows = format_count(scan.incomplete_row_count, "row")
        missing_counts = ", ".join(
            f"{parser.name} {parser.missing_count:,}"
            for parser in scan.parsers
            if parser.missing_count
        )
        lines = _format_lines(scan.incomplete_lines)
        yield f"Excluded {rows} with missing values ({missing_counts}): {lines}."


def describe_excluded_columns(excluded_columns: Mapping[str, str]) -> Iterator[str]:
    """Yield a note for each automatically excluded column."""
    for name, reason in excluded_columns.items():
        yield f"Excluded {name}: {reason}."


def describe_columns(
    table: Table,
    parsers: Sequence[ColumnParser],
    scan: ColumnScan,
    level_indexes: Mapping[ColumnParser, LevelIndex],
    date_form: str = "days since 1970-01-01",
) -> Iterator[str]:
    """Yield a note for each interpretation of cells other than as plain numbers.

    `date_form` is what the caller converts dates to.
    """
    names_by_mark: dict[str, list[str]] = {}
    for parser in parsers:
        yield from _describe_markers(table, parser)
        if isinstance(parser, NumberParser):
            yield from _describe_numbers(table, parser)
            if parser.is_mark_notable:
                names_by_mark.setdefault(parser.decimal_mark, []).append(parser.name)
        elif isinstance(parser, DateParser) and parser in scan.value_ranges:
            first, last = map(format_date, scan.value_ranges[parser])
            order = f" in {parser.order} order" if parser.order else ""
            date_range = f"from {first} to {last}"
            yield f"{parser.name} is read{order} as {date_form}, {date_range}."
        elif parser in level_indexes:
            if table.profiles[parser.index].has_codes():
                yield f"{parser.name} has leading zeros, and is read as levels."
            for spelling, _ in scan.spelling_counts[parser].most_common():
                level = level_indexes[parser].find_level(spelling)
                if level != spelling:
                    yield f"In {parser.name}, {spelling!r} is read as {level!r}."
    for mark, names in names_by_mark.items():
        yield f"Read with a decimal {MARK_NAMES[mark]}: {', '.join(names)}."


def _describe_markers(table: Table, parser: ColumnParser) -> Iterator[str]:
    profile = table.profiles[parser.index]
    cells = [*profile.missing_cells, *profile.null_word_cells]
    if isinstance(parser, NumberParser):
        cells += profile.ambiguous_sentinels[parser.decimal_mark]
    markers = [cell for cell in cells if cell and parser.parse_cell(cell) is None]
    if markers:
        listing = ", ".join(map(quote_cell, markers[:MAX_LISTED_MARKERS]))
        yield f"In {parser.name}, read as missing: {listing}."


def _describe_numbers(table: Table, parser: NumberParser) -> Iterator[str]:
    if parser.unit:
        yield f"{parser.name} is read in units of {parser.unit}."
    dash = table.profiles[parser.index].first_dash
    if dash is not None:
        yield f"In {parser.name}, {quote_cell(dash.text)} is read as 0."


def _format_lines(line_numbers: Sequence[int]) -> str:
    listing = ", ".join(map(str, line_numbers[:MAX_LISTED_LINES]))
    if len(line_numbers) == 1:
        return f"line {listing}"
    if len(line_numbers) > MAX_LISTED_LINES:
        return f"lines {listing} and more"
    return f"lines {listing}"
