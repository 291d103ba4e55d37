"""Support for command lines: one-line errors, exit statuses and terminal escaping."""

import argparse
import os
import sys

TYPE_CHECKING = False  # importing `typing` would delay the start of every command
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import NoReturn

_EXIT_INVALID_INPUT = 2
# A shell reports a process that a signal terminated as 128 plus the signal's number.
_EXIT_INTERRUPTED = 130  # SIGINT
_EXIT_BROKEN_PIPE = 141  # SIGPIPE


def printable(text: str) -> str:
    r"""Return `text` with control characters escaped, so a terminal only displays it.

    >>> print(printable("a\x1bc"))
    a\x1bc
    """
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)


class Parser(argparse.ArgumentParser):
    """An ArgumentParser that raises ValueError, which `run` prints as one line."""

    def error(self, message: str) -> "NoReturn":
        raise ValueError(f"{message}; see '{self.prog} --help'")


def run(program: str, command: "Callable[[], None]") -> int:
    """Call `command`, and return the exit status.

    The status is 0 on success. For a ValueError or an OSError it is 2, and one line
    that starts with `program` is written to standard error. It is 130 after an
    interrupt and 141 after a broken pipe, with no message.
    """
    if hasattr(sys.stdout, "reconfigure"):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        command()
        sys.stdout.flush()
    except BrokenPipeError:
        # Otherwise the flush at interpreter exit raises the error again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return _EXIT_BROKEN_PIPE
    except KeyboardInterrupt:
        return _EXIT_INTERRUPTED
    except (ValueError, OSError) as error:
        message = str(error)
        if isinstance(error, OSError) and error.filename:
            message = f"{error.filename}: {error.strerror}"
        print(f"{program}: {printable(message)}", file=sys.stderr)
        return _EXIT_INVALID_INPUT
    return 0
