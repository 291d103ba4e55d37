"""Small matrices allocate little memory on MicroPython with 30-bit floats."""

import json

from tests.helpers.environment import ROOT, get_runtime
from tests.helpers.runtimes import run_interpreter

BOARD_SCRIPT = ROOT / "benchmarks" / "control_loops_board.py"
SHAPE_SWEEP_SCRIPT = """
from purematrix import Matrix

for m in range(1, 9):
    for k in range(1, 9):
        for n in range(1, 9):
            result = Matrix([[1.0] * k] * m) @ Matrix([[2.0] * n] * k)
            assert result.tolist() == [[2.0 * k] * n] * m
print("finished")
"""


def run_float30(*arguments):
    micropython = get_runtime("MICROPYTHON_FLOAT30")
    return run_interpreter(micropython, "-X", "heapsize=192k", *arguments)


def test_garbage_of_control_loop_operations():
    rows = json.loads(run_float30(BOARD_SCRIPT, "garbage"))

    byte_counts = {operation: count for operation, count, _ in rows}
    assert byte_counts["Kalman step, 6 states"] < 8000
    assert byte_counts["product, 6 x 6"] == byte_counts["sum, 6 x 6"] <= 256
    assert [row for row in rows if row[1] >= row[2]] == []  # less than the loops


def test_kernel_cache_is_bounded():
    assert run_float30("-c", SHAPE_SWEEP_SCRIPT) == "finished\n"
