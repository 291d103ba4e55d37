"""Atomic file replacement: a reader sees the complete old or new contents."""

from purematrix.runtime import HAS_FSYNC

from .journal import write_with_journal

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from .._typing import Path


def write_atomically(path: "Path", chunks: "Iterable[str]") -> None:
    """Write `chunks` as UTF-8 to a temporary file, and rename it to `path`.

    An existing file keeps its permissions, and a symbolic link is followed. Raises
    OSError, which names `path`, if it cannot be written; the old file is unchanged.
    A runtime without `os.replace` uses `write_with_journal` instead.
    """
    try:
        if HAS_FSYNC:
            from .rename import write_with_rename

            write_with_rename(path, chunks)
        else:
            write_with_journal(str(path), chunks)
    except OSError as error:
        if not error.errno:
            raise
        reason = getattr(error, "strerror", None)
        if reason is None:  # MicroPython's OSError has only a number and a message
            raise OSError(error.errno, f"cannot write {path}") from None
        raise OSError(error.errno, reason, path) from None
