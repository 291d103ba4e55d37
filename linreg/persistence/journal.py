"""File replacement that survives a power loss, on runtimes without `os.replace`.

On FAT, a rename deletes its target first. An interrupted rename can also leave two
names on the same clusters, so that deleting either destroys both. This module therefore
renames nothing:

1. Write the new contents to the journal, PATH.new.
2. Create the empty marker PATH.commit. From here on, the journal is the current file.
3. Copy the journal to PATH, and delete the marker and then the journal.

Each file is closed, and so flushed to the device, before the next step starts.
"""

import errno
import os

from purematrix.runtime import HAS_FSYNC

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from .._typing import Path

_COPY_BUFFER_BYTES = 256


def find_current_file(path: "Path") -> "Path":
    """Return the file to read: `path`, or the journal of an interrupted write."""
    if not HAS_FSYNC and _is_existing(f"{path}.commit"):
        return f"{path}.new"
    return path


def write_with_journal(path: str, chunks: "Iterable[str]") -> None:
    """Replace the contents of `path` by `chunks`, as UTF-8. Raises OSError."""
    if _is_existing(path + ".commit"):
        _apply_journal(path)
    if _is_existing(path):
        open(path, "ab").close()  # raises for a directory or a read-only file

    journal = open(path + ".new", "wb")
    try:
        with journal:
            for chunk in chunks:
                journal.write(chunk.encode())
        open(path + ".commit", "wb").close()
    except BaseException:
        if not _is_existing(path + ".commit"):
            os.remove(path + ".new")
        raise
    _apply_journal(path)


def _apply_journal(path: str) -> None:
    with open(path + ".new", "rb") as journal, open(path, "wb") as file:
        data = journal.read(_COPY_BUFFER_BYTES)
        while data:
            file.write(data)
            data = journal.read(_COPY_BUFFER_BYTES)
    os.remove(path + ".commit")
    os.remove(path + ".new")


def _is_existing(path: str) -> bool:
    try:
        os.stat(path)
    except OSError as error:
        if error.errno != errno.ENOENT:
            raise
        return False
    return True
