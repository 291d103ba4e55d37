"""The options that override what the reader infers. docs/files.md describes them."""

from __future__ import annotations

from ..errors import ParameterError
from ..validation.parameters import check_boolean, check_integer
from .date_parser import MAX_CENTURY_START
from .date_syntax import DATE_ORDERS
from .missing import MissingMarkers, split_markers

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection, Iterable

SEPARATOR_NAMES = {"comma": ",", "semicolon": ";", "tab": "\t", "space": " "}
DECIMAL_MARK_NAMES = {"point": ".", "comma": ",", ".": ".", ",": ","}
TOTALS_MODES = ("keep", "drop")


class InputFormat:
    """How a file is read. An option that is None is inferred from the file.

    encoding: the text encoding; by default UTF-8.
    separator: one character, or one of SEPARATOR_NAMES.
    skip_rows: the number of lines above the header, or above the data if it has none.
    header: whether there is a header. Without one, the columns are "1", "2", ...
    row_names: whether each row starts with a label that the header does not name.
    missing: the markers that replace the default ones, as a list or joined by commas.
        An empty cell is always missing.
    decimal: "point" or "comma", for numbers such as 1,234.
    dates: "dmy", "mdy" or "ymd", for dates such as 01/02/03.
    century: the first of the 100 years that two-digit years denote.
    totals: "keep" to exclude no total, or "drop" to exclude ambiguous ones too.
    match_case: whether levels that differ only in case are always distinct.

    Raises ParameterError for an invalid value.
    """

    def __init__(
        self,
        *,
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
    ) -> None:
        if skip_rows is not None:
            skip_rows = check_integer("skip_rows", skip_rows, minimum=0)
        if type(header) is int:  # In pandas, header=0 means the opposite of False.
            reason = f"must be True or False, got {header}; a row index is skip_rows"
            raise ParameterError("header", reason)
        if header is not None:
            header = check_boolean("header", header)
        if row_names is not None:
            row_names = check_boolean("row_names", row_names)
        if century is not None:
            century = check_integer(
                "century", century, minimum=1000, maximum=MAX_CENTURY_START
            )
        if isinstance(missing, str):
            missing = split_markers(missing)
        elif isinstance(missing, (int, float)):
            missing = [missing]
        _check_choice("decimal", decimal, DECIMAL_MARK_NAMES)
        _check_choice("dates", dates, DATE_ORDERS)
        _check_choice("totals", totals, TOTALS_MODES)

        self.encoding = encoding or "utf-8"
        self.separator = _check_separator(separator)
        self.skip_rows = skip_rows
        self.header = header
        self.row_names = row_names
        self.missing = MissingMarkers(missing)
        self.decimal = DECIMAL_MARK_NAMES.get(decimal or "")
        self.dates = dates
        self.century = century
        self.totals = totals
        self.match_case = check_boolean("match_case", match_case)


def _check_choice(name: str, value: str | None, choices: Collection[str]) -> None:
    if value is not None and value not in list(choices):
        listing = ", ".join(map(repr, choices))
        raise ParameterError(name, f"must be one of {listing}, got {value!r}")


def _check_separator(separator: str | None) -> str | None:
    if separator is None:
        return None
    character = SEPARATOR_NAMES.get(separator, str(separator).replace("\\t", "\t"))
    if len(character) != 1 or character in '"\r\n\0' or character.isalnum():
        names = ", ".join(SEPARATOR_NAMES)
        reason = f"must be one punctuation character or one of {names}"
        raise ParameterError("separator", f"{reason}, got {separator!r}")
    return character
