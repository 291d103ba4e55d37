"""`read_csv`: a file as a list of dicts, read as the command reads it."""

from __future__ import annotations

from .column_parser import DateParser
from .date_parser import convert_to_datetime
from .errors import TableError
from .input_format import InputFormat
from .notes import describe_columns, describe_excluded_columns, describe_layout
from .scan import ColumnScan
from .selection import ColumnSelection
from .table import read_table

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence
    from datetime import date
    from os import PathLike
    from typing import Any

    from .table import Table


class Records(list["dict[str, float | str | date | None]"]):
    """A list with a dict for each row of a file, and an account of how it was read.

    notes: sentences that report each inference and exclusion.
    line_numbers: the line in the file of each record.
    excluded_lines: by line number, what each excluded line below the header is.
    excluded_columns: by name, the reason for each automatically excluded column.
    """

    notes: list[str]
    line_numbers: list[int]
    excluded_lines: dict[int, str]
    excluded_columns: dict[str, str]


def read_csv(
    path: str | PathLike[str],
    *,
    features: Iterable[str] | str = (),
    exclude: Iterable[str] | str = (),
    categorical: Iterable[str] | str = (),
    numeric: Iterable[str] | str = (),
    encoding: str | None = None,
    separator: str | None = None,
    skip_rows: int | None = None,
    header: bool | None = None,
    row_names: bool | None = None,
    missing: Iterable[str | float] | str | float | None = None,
    decimal: str | None = None,
    dates: str | None = None,
    century: int | None = None,
    totals: str | None = None,
    match_case: bool = False,
) -> Records:
    """Return the rows of a delimited or aligned text file as dicts, by column name.

    A value is a number, the text of a level, a date, or None if it is missing. A column
    of dates with times of day has datetimes. The result's `notes` report what was
    inferred and excluded. docs/files.md has the rules.

    features: the only columns to read. By default, all but unnamed row labels.
    exclude: columns to omit.
    categorical, numeric: columns to read as text, and as numbers.
    The other parameters override the inferences; see linreg.tabular.InputFormat.

    Raises TableError, a ValueError with the position, if the file is invalid or
    ambiguous, ParameterError for an invalid option, and OSError if it is unreadable.
    """
    input_format = InputFormat(
        encoding=encoding,
        separator=separator,
        skip_rows=skip_rows,
        header=header,
        row_names=row_names,
        missing=missing,
        decimal=decimal,
        dates=dates,
        century=century,
        totals=totals,
        match_case=match_case,
    )
    with read_table(path, input_format=input_format) as table:
        selection = ColumnSelection(
            table,
            features=_list_names(features),
            exclude=_list_names(exclude),
            categorical=_list_names(categorical),
            numeric=_list_names(numeric),
            keep_named_columns=True,
        )
        return _read_records(table, selection)


def _list_names(names: Iterable[str] | str) -> list[str]:
    return [names] if isinstance(names, str) else list(map(str, names))


def _read_records(table: Table, selection: ColumnSelection) -> Records:
    parsers = selection.features
    scan = ColumnScan(parsers, measure_numbers=False)
    records = Records()
    records.line_numbers = []
    columns: list[list[Any]] = [[] for _ in parsers]
    for block in table.read_blocks():
        records.line_numbers += block.line_numbers
        for parser, column in zip(parsers, columns):
            column += parser.parse_block(block)
    for parser, column in zip(parsers, columns):
        if parser in scan.scanned_parsers and parser not in selection.free_text:
            scan.add_values(parser, [value for value in column if value is not None])

    level_indexes = scan.create_level_indexes(table.input_format.match_case)
    for parser, column in zip(parsers, columns):
        if parser in level_indexes and parser not in selection.free_text:
            find_level = level_indexes[parser].find_level
            levels = {text: find_level(text) for text in scan.spelling_counts[parser]}
            column[:] = map(levels.get, column)
        elif isinstance(parser, DateParser):
            try:
                column[:] = _convert_dates(column)
            except OverflowError:
                position = table.header.get_position(parser.index)
                reason = "a time in UTC is outside the years 1 to 9999"
                raise TableError(position, reason, "missing") from None
    names = [parser.name for parser in parsers]
    rows = zip(*columns) if columns else [()] * table.row_count
    records += [dict(zip(names, row)) for row in rows]
    records.excluded_lines = table.excluded_lines
    records.excluded_columns = selection.excluded_columns
    records.notes = [
        *describe_layout(table),
        *describe_excluded_columns(selection.excluded_columns),
        *describe_columns(table, parsers, scan, level_indexes, date_form="dates"),
    ]
    return records


def _convert_dates(column: Sequence[float | None]) -> list[date | None]:
    """Return days since 1970-01-01 as dates, or as datetimes if any has a fraction."""
    distinct_days = {days for days in column if days is not None}
    has_times = any(days % 1 for days in distinct_days)
    dates: dict[float | None, date | None] = {None: None}
    for days in distinct_days:
        time = convert_to_datetime(days)
        dates[days] = time if has_times else time.date()
    return [dates[days] for days in column]
