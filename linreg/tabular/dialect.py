"""The division of lines into cells at a separator, and the test for a comment."""

from __future__ import annotations

import csv
import re
from itertools import chain, repeat

from .missing import is_spreadsheet_error

TYPE_CHECKING = False
if TYPE_CHECKING:
    from _csv import Reader
    from collections.abc import Iterable, Sequence

MAX_CELL_LENGTH = 131_072  # the limit of the csv module
SPACE = " "

COMMENT_INITIALS = "#%/(["  # Each line for which `is_comment` holds starts with one.

_COMMENT_PREFIXES = ("#", "//", "% ", "%%")
# Database clients and pandas end a table with "(3 rows)" or "[3 rows x 2 columns]".
_ROW_COUNT = r"[(\[]\d+ rows?( [\w ]+)?[)\]]"


def is_comment(line: str) -> bool:
    """Return whether `line` starts like a comment.

    >>> [is_comment(line) for line in ("# note", "#1,5", "#,x", "#DIV/0!,5")]
    [True, False, False, False]
    """
    text = line.lstrip()
    if text.startswith(("(", "[")):
        return re.fullmatch(_ROW_COUNT, text.rstrip()) is not None
    if not text.startswith(_COMMENT_PREFIXES) or re.match(r"#[\d,;\t|]", text):
        return False
    return not is_spreadsheet_error(re.split(r"[,;|\s]", text, maxsplit=1)[0].lower())


class Dialect:
    """Cells that the character `separator` delimits, with optional double quotes."""

    def __init__(self, separator: str) -> None:
        self.separator = separator
        self._delimiter = separator  # between the cells of a normalized line

    def _normalize_lines(self, lines: Iterable[str]) -> Iterable[str]:
        return lines

    def create_reader(
        self, lines: Sequence[str], next_lines: Iterable[str] = (), *, strict: bool
    ) -> Reader:
        """Return a csv reader of `lines`, whose last row can end in `next_lines`."""
        # Leading spaces are part of a cell's text, unless they precede quotes.
        text = "".join(lines)
        padded_quote = rf'(?:^|[\r\n{re.escape(self._delimiter)}]) +"'
        has_padding = ' "' in text and re.search(padded_quote, text) is not None
        return csv.reader(
            self._normalize_lines(chain(lines, next_lines)),
            delimiter=self._delimiter,
            skipinitialspace=has_padding or self._delimiter == SPACE,
            strict=strict,
        )

    def split_columns(self, lines: Sequence[str], width: int) -> list[list[str]] | None:
        """Return the columns of `lines`; None unless each is a row of `width` cells."""
        normalized_lines = list(self._normalize_lines(lines))
        text = "".join(normalized_lines)
        if '"' in text:
            cells = self._read_quoted_cells(lines, width)
        else:
            cells = self._split_unquoted_cells(normalized_lines, text, width)
        if cells is None:
            return None
        return [cells[index::width] for index in range(width)]

    def _read_quoted_cells(self, lines: Sequence[str], width: int) -> list[str] | None:
        try:
            rows = list(self.create_reader(lines, strict=True))
        except csv.Error:
            return None
        if len(rows) != len(lines) or set(map(len, rows)) != {width}:
            return None
        return list(chain.from_iterable(rows))

    def _split_unquoted_cells(
        self, lines: Sequence[str], text: str, width: int
    ) -> list[str] | None:
        """Split `text`, the joined `lines`, several times faster than a csv reader."""
        delimiter = self._delimiter
        if max(map(len, lines)) > MAX_CELL_LENGTH:
            return None
        if set(map(str.count, lines, repeat(delimiter))) != {width - 1}:
            return None
        if "\r" in text:
            text = text.replace("\r\n", "\n").replace("\r", "\n")
        return text.removesuffix("\n").replace("\n", delimiter).split(delimiter)
