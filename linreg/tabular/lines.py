"""Reading of a text file as lines, with limits on their content."""

from __future__ import annotations

import io
from itertools import chain

from .errors import Position, TableError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import TextIO

MAX_LINE_LENGTH = 4_000_000
CHUNK_LENGTH = 65_536


def read_lines(file: TextIO, source: str) -> Iterator[str]:
    """Iterate over the lines of `file`, with their terminators and without a BOM.

    Raises TableError for binary data and for a line of excessive length.
    """
    return chain.from_iterable(_read_chunks(file, source))


def _read_chunks(file: TextIO, source: str) -> Iterator[list[str]]:
    line_count = 0
    try:
        while text := file.read(CHUNK_LENGTH) + file.readline(MAX_LINE_LENGTH):
            # Concatenated files have a byte-order mark at the start of each part.
            text = text.replace("\ufeff", "")
            lines = io.StringIO(text, newline="").readlines()
            if "\0" in text:
                index = next(i for i, line in enumerate(lines) if "\0" in line)
                position = Position(source, line_count + index + 1)
                reason = "the line contains a NUL character"
                raise TableError(position, reason, "encoding")
            line_count += len(lines)
            if lines and _is_too_long(lines[-1], file):
                reason = f"the line exceeds the limit of {MAX_LINE_LENGTH} characters"
                raise TableError(Position(source, line_count), reason)
            yield lines
    except UnicodeError:
        reason = f"the file is not {file.encoding} text"
        raise TableError(Position(source), reason, "encoding") from None


def _is_too_long(line: str, file: TextIO) -> bool:
    is_unterminated = not line.endswith(("\n", "\r"))
    return len(line) >= MAX_LINE_LENGTH or (is_unterminated and file.read(1) != "")
