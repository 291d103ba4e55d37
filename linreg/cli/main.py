"""The entry point of the `linreg` command."""

from __future__ import annotations

import gc
import sys

from purematrix.console import run

from .. import ParameterError
from ..tabular import TableError
from .arguments import (
    parse_command,
    parse_export_options,
    parse_fit_options,
    parse_predict_options,
)
from .errors import format_parameter_error, format_table_error

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

# The net allocations between collections. It exceeds the number of objects in the
# imported modules and in a block of rows, none of which is cyclic garbage.
GC_THRESHOLD = 50_000


def main(arguments: Sequence[str] | None = None) -> int:
    """Run the command with `arguments`, and return its exit status.

    Without `arguments`, the command is the whole process: it reads sys.argv, and
    configures the garbage collector.
    """
    if arguments is not None:
        return run("linreg", lambda: _run_with_flag_messages(arguments))
    if sys.implementation.name != "cpython":
        return main(sys.argv[1:])
    gc.set_threshold(GC_THRESHOLD)
    status = main(sys.argv[1:])
    gc.freeze()  # Otherwise the interpreter traverses every object as it exits.
    return status


def _run_with_flag_messages(arguments: Sequence[str]) -> None:
    """Run the subcommand, and restate the library's errors in terms of flags."""
    try:
        _run_subcommand(parse_command(arguments[:1]), arguments[1:])
    except TableError as error:
        raise ValueError(format_table_error(error)) from None
    except ParameterError as error:
        raise ValueError(format_parameter_error(error)) from None


def _run_subcommand(command: str, arguments: Sequence[str]) -> None:
    # The imports are local so that each subcommand loads only its own modules.
    if command == "fit":
        from .fit import run_fit

        run_fit(parse_fit_options(arguments))
    elif command == "predict":
        from .predict import run_predict

        run_predict(parse_predict_options(arguments))
    else:
        from .export import run_export

        run_export(parse_export_options(arguments))
