"""Output paths: validated before any work is done, and never equal to an input."""

from __future__ import annotations

import io
import os
import sys

from .inputs import STDIN_DESCRIPTOR, STDIN_PATH

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable


def check_output_paths(
    input_paths: Iterable[str], output_paths: Iterable[str | None]
) -> None:
    """Raise ValueError if an output is unwritable, an input, or another output."""
    roles_by_file = {_get_file_identity(path): "an input" for path in input_paths}
    for path in output_paths:
        if path is None:
            continue
        if path in ("", STDIN_PATH) or os.path.isdir(path):
            raise ValueError(f"{path!r} is not a valid output file name")
        if os.path.exists(path) and not os.path.isfile(path):
            continue  # A device, such as /dev/null.
        identity = _get_file_identity(path)
        if identity in roles_by_file:
            role = roles_by_file[identity]
            raise ValueError(f"{path} is also {role}, and would be overwritten")
        _check_output_directory(path)
        roles_by_file[identity] = "another output"


def _get_file_identity(path: str) -> tuple[int, int] | str:
    """Return a key that is equal for all paths and links to one file."""
    try:
        status = os.stat(STDIN_DESCRIPTOR if path == STDIN_PATH else path)
    except OSError:
        return os.path.realpath(path)
    return status.st_dev, status.st_ino


def _check_output_directory(path: str) -> None:
    directory = os.path.dirname(os.path.realpath(path))
    if os.access(directory, os.W_OK):
        return
    problem = "is not writable" if os.path.exists(directory) else "does not exist"
    directory_name = os.path.dirname(path) or directory
    raise ValueError(f"{path}: output directory {directory_name!r} {problem}")


def write_output(path: str | None, chunks: Iterable[str]) -> None:
    """Write `chunks` atomically to `path`, or to standard output if it is None."""
    if path is None:
        # A pipe gets the same bytes as a file, whatever the locale.
        if isinstance(sys.stdout, io.TextIOWrapper) and not sys.stdout.isatty():
            sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
        sys.stdout.writelines(chunks)
        return
    from ..persistence import write_atomically

    write_atomically(path, chunks)
