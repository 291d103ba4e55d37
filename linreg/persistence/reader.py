"""Reading a saved model from a file or a string."""

import io

from .journal import find_current_file

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import BinaryIO

    from .._typing import Estimator, Path


def load(path: "Path") -> "Estimator":
    """Return the model that `save` wrote to `path`. No code from the file is run.

    Raises OSError if the file cannot be read, and ValueError if it is not a saved
    model, is corrupt, or has a newer format version.
    """
    try:
        file = open(find_current_file(path), "rb")
    except OSError as error:
        if hasattr(error, "filename"):
            raise
        # MicroPython's OSError has only a number and a message.
        raise OSError(error.errno, f"cannot read {path}") from None
    with file:
        return _decode_stream(file, str(path))


def loads(text: "str | bytes") -> "Estimator":
    """Return the model in `text`, which `dumps` returned or `save` wrote.

    Raises ValueError as `load` does.
    """
    if isinstance(text, str):
        text = text.encode()
    if not isinstance(text, bytes):
        raise ValueError(f"text must be str or bytes, got {type(text).__name__}")
    return _decode_stream(io.BytesIO(text), "the text")


def _decode_stream(stream: "BinaryIO", source: str) -> "Estimator":
    # A board that finds no file, and so fits a new model, has no use for the decoder.
    from .decoder import decode_model

    return decode_model(stream, source)
