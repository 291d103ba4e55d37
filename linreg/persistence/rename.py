"""File replacement through a temporary file, on runtimes with `os.replace`."""

import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import BinaryIO

    from .._typing import Path


def write_with_rename(path: "Path", chunks: "Iterable[str]") -> None:
    """Replace the contents of `path` by `chunks`, as UTF-8. Raises OSError."""
    if os.path.exists(path) and not os.path.isfile(path):
        with open(path, "wb") as stream:  # a device or a pipe must not be replaced
            stream.writelines(chunk.encode() for chunk in chunks)
        return

    real_path = os.path.realpath(os.fsdecode(path))
    temporary_name = f".{os.urandom(8).hex()}.part"
    temporary_path = os.path.join(os.path.dirname(real_path), temporary_name)
    mode = os.stat(real_path).st_mode & 0o777 if os.path.exists(real_path) else None

    def open_with_mode(name: str, flags: int) -> int:
        return os.open(name, flags, mode or 0o666)

    file = open(temporary_path, "xb", opener=open_with_mode)
    if mode:
        os.chmod(temporary_path, mode)  # restores the bits that the umask cleared
    _write_and_rename(file, temporary_path, real_path, chunks)


def _write_and_rename(
    file: "BinaryIO", temporary_path: str, path: str, chunks: "Iterable[str]"
) -> None:
    try:
        with file:
            for chunk in chunks:
                file.write(chunk.encode())
            file.flush()
            os.fsync(file.fileno())
        os.replace(temporary_path, path)
    except BaseException:
        os.remove(temporary_path)
        raise
