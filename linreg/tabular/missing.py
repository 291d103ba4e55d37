"""The cells that denote a missing value."""

from __future__ import annotations

import re

from .number_parser import ACCOUNTING_ZERO, parse_number
from .shapes import extract_digits
from .text import normalize_text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

# These sets contain results of normalize_text.
DASHES = {"-", "--", "–", "—"}
_DEFAULT_MARKERS = {*r"na n/a n.a. <na> nan nat null \n missing ? .".split(), *DASHES}
# These are missing values in a number or date column, but levels in a category.
_NULL_WORDS = {"none", "nil"}

_COMMON_SPELLINGS = {"NA", "N/A", "?", "NaN", "nan", "null", "NULL"}
# Such as #DIV/0!, #NAME?, #N/A and their translations, ##### and Err:502.
_SPREADSHEET_ERROR = r"#[¡¿]?[^\W\d][\w/.]*[!?]|#n/?[avd]|#{3,}|err:\d{3}"


def is_spreadsheet_error(cell: str) -> bool:
    """Return whether `cell` is what a spreadsheet shows for a failed formula."""
    key = cell.strip().lower()
    if not key.startswith(("#", "err:")):
        return False
    return re.fullmatch(_SPREADSHEET_ERROR, key) is not None


class MissingMarkers:
    """The empty cell and `markers`; if that is None, the default markers.

    custom_markers: `markers` as text, or None.
    common_spellings: some cells that are missing, for a fast verbatim test.
    sentinels: the values of the numeric markers, which match however they are written.
        A cell such as 9,999 can be compared with them only when its mark is known.
    marker_digits: the digits of each custom marker, without leading and trailing zeros.
        A cell with other digits is not missing.

    >>> markers = MissingMarkers([-999])
    >>> markers.is_missing("-999.0"), markers.is_missing("NA")
    (True, False)
    """

    def __init__(self, markers: Iterable[str | float] | None = None) -> None:
        self.custom_markers: list[str] | None = None
        self.common_spellings = {"", *_COMMON_SPELLINGS}
        self.sentinels: set[float] = set()
        self.marker_digits: set[bytes] = set()
        self._keys = {"", *_DEFAULT_MARKERS}
        if markers is not None:
            self.custom_markers = list(map(str, markers))
            self.common_spellings = {"", *self.custom_markers}
            self._keys = set(map(normalize_text, self.common_spellings))
            values = map(_parse_sentinel, self.custom_markers)
            self.sentinels = {value for value in values if value is not None}
            mantissas = [str(value).partition("e")[0] for value in self.sentinels]
            digits = extract_digits([*self.custom_markers, *self._keys, *mantissas])
            self.marker_digits = {text.strip(b"0") for text in digits}

    def is_missing(self, cell: str) -> bool:
        """Return whether `cell` is missing in a column of any kind."""
        is_marker = normalize_text(cell) in self._keys
        if self.custom_markers is None:
            return (is_marker and cell != ACCOUNTING_ZERO) or is_spreadsheet_error(cell)
        if is_marker or not self.sentinels:
            return is_marker
        number = parse_number(cell)
        return number is not None and self.sentinels.issuperset(number.values.values())

    def is_null_word(self, cell: str) -> bool:
        """Return whether `cell` is missing only among numbers or dates."""
        return self.custom_markers is None and normalize_text(cell) in _NULL_WORDS

    def is_missing_quantity(self, cell: str) -> bool:
        """Return whether `cell` is missing in a column of numbers or dates."""
        return self.is_missing(cell) or self.is_null_word(cell)


def split_markers(text: str) -> list[str]:
    """Split `text` at its commas, unless it is a number such as -99,9.

    >>> split_markers("-999,NA"), split_markers("-99,9")
    (['-999', 'NA'], ['-99,9'])
    """
    if re.fullmatch(r"-\d+,\d+", text):
        return [text]
    return text.split(",")


def _parse_sentinel(cell: str) -> float | None:
    """Return the value of `cell`, with an ambiguous mark read as the decimal mark."""
    number = parse_number(cell)
    if number is None:
        return None
    return min(number.values.values(), key=abs)
