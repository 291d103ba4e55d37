"""Runners for MicroPython and for an interpreter without site-packages."""

import shutil
import sys

from tests.helpers.environment import ROOT, get_runtime, run_checked

CONFORMANCE_SCRIPT = ROOT / "tests" / "runtimes" / "conformance.py"
HOST_DIRECTORY = ROOT / "tests" / "runtimes" / "hosts"
# The variables that name MicroPython builds with the float formats of boards.
BOARD_RUNTIMES = ("MICROPYTHON_FLOAT32", "MICROPYTHON_FLOAT30")
DEFAULT_HEAP_KB = 256


def run_interpreter(*command, cwd=ROOT):
    """Return the output of `command`, with only `cwd` on MicroPython's module path.

    The default path has frozen modules that boards lack.
    """
    return run_checked(*command, cwd=cwd, MICROPYPATH=".")


def run_micropython(
    *arguments, runtime="MICROPYTHON_FLOAT32", heap_kb=DEFAULT_HEAP_KB, cwd=ROOT
):
    """Return the output of the MicroPython that the variable `runtime` names."""
    micropython = get_runtime(runtime)
    heap_option = f"heapsize={heap_kb}k"
    return run_interpreter(micropython, "-X", heap_option, *arguments, cwd=cwd)


def run_isolated(*arguments, module_path):
    """Return the output of a Python that has only `module_path` and the stdlib."""
    return run_checked(
        sys.executable,
        "-S",
        *arguments,
        cwd=module_path.parent,
        PYTHONPATH=str(module_path),
    )


def copy_from_repository(names, output_directory):
    """Copy top-level files and directories to `output_directory`, and return it."""
    output_directory.mkdir(parents=True, exist_ok=True)
    ignore = shutil.ignore_patterns("__pycache__", ".peers")
    for name in names:
        if (ROOT / name).is_dir():
            shutil.copytree(ROOT / name, output_directory / name, ignore=ignore)
        else:
            shutil.copy(ROOT / name, output_directory)
    return output_directory
