"""Small matrices against hand-written loops, on MicroPython with 30-bit floats."""

import json
import os
import subprocess

from processes import ROOT
from tables import print_comparison, print_comparison_header, print_header, print_row

BOARD_SCRIPT = ROOT / "benchmarks" / "control_loops_board.py"
HEAP_KB = 192
TARGET_SPEEDUP = 1.3


def run_board_script(micropython, quantity):
    """Return (operation, figure for Matrix, figure for loops) for each operation."""
    command = [micropython, "-X", f"heapsize={HEAP_KB}k", BOARD_SCRIPT, quantity]
    output = subprocess.check_output(command, env={"MICROPYPATH": str(ROOT)})
    return json.loads(output)


def compare_with_loops():
    micropython = os.environ.get("MICROPYTHON_FLOAT30")
    if not micropython:
        print("\nSet MICROPYTHON_FLOAT30 to a MicroPython with 30-bit floats.")
        return
    print_comparison_header("Control loops on MicroPython, 30-bit floats")
    for operation, *durations in run_board_script(micropython, "speed"):
        print_comparison(operation, "nested loops", *durations, target=TARGET_SPEEDUP)

    print_header("Garbage per call", ["operation"], ["Matrix", "nested loops"])
    for operation, *byte_counts in run_board_script(micropython, "garbage"):
        print_row(operation, *(f"{count} B" for count in byte_counts))
