"""Reading of the input file, with a progress bar on a terminal."""

from __future__ import annotations

import sys
import time

from ..tabular import normalize_text, read_table

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence

    from ..tabular import InputFormat, Table

STDIN_PATH = "-"
STDIN_DESCRIPTOR = 0

PROGRESS_DELAY_SECONDS = 0.3  # A shorter read shows no progress bar.
PROGRESS_INTERVAL_SECONDS = 0.1
PROGRESS_BAR_WIDTH = 24
PROGRESS_LINE_WIDTH = 60


def read_input_table(
    path: str,
    required_names: Sequence[str],
    input_format: InputFormat,
    *,
    for_prediction: bool = False,
) -> Table:
    """Call `read_table` on the file at `path`, or on standard input for "-"."""
    is_stdin = path == STDIN_PATH
    progress_bar = ProgressBar()
    try:
        return read_table(
            STDIN_DESCRIPTOR if is_stdin else path,
            required_names,
            source="standard input" if is_stdin else path,
            input_format=input_format,
            for_prediction=for_prediction,
            on_progress=progress_bar.update if sys.stderr.isatty() else None,
        )
    finally:
        progress_bar.clear_line()


def split_column_names(arguments: Iterable[str], table: Table) -> list[str]:
    """Split each argument at its commas, unless it is the name of a column."""
    column_keys = set(map(normalize_text, table.header.names))
    names = []
    for argument in arguments:
        if normalize_text(argument) in column_keys:
            names.append(argument)
        else:
            names += argument.split(",")
    return [name.strip() for name in names if name.strip()]


class ProgressBar:
    """A line on standard error that is redrawn at a limited rate."""

    def __init__(self) -> None:
        self._next_update_time = time.monotonic() + PROGRESS_DELAY_SECONDS
        self._is_visible = False

    def update(self, row_count: int, fraction_read: float | None) -> None:
        """Show `row_count`, and a bar unless `fraction_read` is None."""
        now = time.monotonic()
        if now < self._next_update_time:
            return
        text = f"{row_count:,} rows read"
        if fraction_read is not None:
            bar = "#" * round(PROGRESS_BAR_WIDTH * fraction_read)
            text = f"[{bar:{PROGRESS_BAR_WIDTH}}] {fraction_read:4.0%} {text}"
        self._is_visible = True
        self._next_update_time = now + PROGRESS_INTERVAL_SECONDS
        print("\r" + text, end="", file=sys.stderr, flush=True)

    def clear_line(self) -> None:
        """Erase the line, if it was drawn."""
        if self._is_visible:
            blank_line = " " * PROGRESS_LINE_WIDTH
            print(f"\r{blank_line}\r", end="", file=sys.stderr, flush=True)
