"""RecursiveLeastSquares: the time of an update, and the error after a million."""

import json
import os
import subprocess
import sys

from processes import ROOT
from tables import print_comparison, print_comparison_header, print_header, print_row

BOARD_VARIABLES = {"float32": "MICROPYTHON_FLOAT32", "float30": "MICROPYTHON_FLOAT30"}
FEATURE_COUNTS = [1, 3, 8]
TARGET_SPEEDUP = 1 / 3
UPDATE_COUNT = 1_000_000

# The baseline is the textbook update of the inverse Gram matrix, without input checks.
SPEED_SCRIPT = """
import random, sys, time
from linreg import RecursiveLeastSquares

FORGETTING = 0.99
size = int(sys.argv[1]) + 1
inverse = [[1e3 if i == j else 0.0 for j in range(size)] for i in range(size)]
coefficients = [0.0] * size

def update_with_loops(row, target):
    x = [1.0] + row
    gain = [0.0] * size
    denominator = FORGETTING
    error = target
    for i in range(size):
        total = 0.0
        inverse_row = inverse[i]
        for j in range(size):
            total += inverse_row[j] * x[j]
        gain[i] = total
        denominator += total * x[i]
        error -= coefficients[i] * x[i]
    for i in range(size):
        factor = gain[i] / denominator
        coefficients[i] += factor * error
        for j in range(i, size):
            entry = (inverse[i][j] - factor * gain[j]) / FORGETTING
            inverse[i][j] = inverse[j][i] = entry

def read_microseconds():
    if hasattr(time, "ticks_us"):
        return time.ticks_us()
    return time.perf_counter() * 1e6

def measure_seconds(update):
    start = read_microseconds()
    for row, target in samples:
        update(row, target)
    return (read_microseconds() - start) / 1e6 / len(samples)

random.seed(1)
rows = [[random.random() for _ in range(size - 1)] for _ in range(100)]
samples = [(row, sum(row) + random.random()) for row in rows]
model = RecursiveLeastSquares(FORGETTING)
durations = []
loop_durations = []
for _ in range(25):
    durations.append(measure_seconds(model.update))
    loop_durations.append(measure_seconds(update_with_loops))
assert max([abs(a - b) for a, b in zip(model.coef_, coefficients[1:])]) < 1e-3
print([min(durations), min(loop_durations)])
"""
# The values are exact in every float format, so each interpreter sees the same rows.
STREAM_SCRIPT = """
import sys
from linreg import RecursiveLeastSquares

model = RecursiveLeastSquares(float(sys.argv[1]))
state = 1
for i in range(int(sys.argv[2])):
    state = state * 171 % 30269
    count = 8_000_000 + state % 2001
    voltage = state % 257 / 64
    target = i // 64 / 16 + state % 2001 / 32 - 3 * voltage + state % 7 / 8
    model.update([1_800_000_000 + i, count, voltage], target)
print(model.coef_)
"""


def run_script(interpreter, script, *arguments):
    """Return the list that `script` prints."""
    output = subprocess.check_output(
        [interpreter, "-c", script, *map(str, arguments)],
        cwd=ROOT,
        env={**os.environ, "MICROPYPATH": "."},
    )
    return json.loads(output)


def find_board_interpreters():
    """Return the MicroPython builds that the environment names, by float format."""
    interpreters = {}
    for name, variable in BOARD_VARIABLES.items():
        if variable in os.environ:
            interpreters[name] = os.environ[variable]
        else:
            print(f"\n{variable} is not set; {name} is skipped.")
    return interpreters


def compare_update():
    interpreters = {"CPython": sys.executable, **find_board_interpreters()}
    print_comparison_header("One update of RecursiveLeastSquares")
    for name, interpreter in interpreters.items():
        for feature_count in FEATURE_COUNTS:
            durations = run_script(interpreter, SPEED_SCRIPT, feature_count)
            operation = f"p = {feature_count}, {name}"
            print_comparison(operation, "loops", *durations, TARGET_SPEEDUP)


def report_long_stream():
    interpreters = find_board_interpreters()
    title = f"Largest relative error of a coefficient after {UPDATE_COUNT:,} updates"
    print_header(title, ["forgetting"], interpreters)
    for forgetting in (1, 1 - 2**-10):
        expected = run_script(sys.executable, STREAM_SCRIPT, forgetting, UPDATE_COUNT)
        errors = []
        for interpreter in interpreters.values():
            actual = run_script(interpreter, STREAM_SCRIPT, forgetting, UPDATE_COUNT)
            errors.append(max(abs(a / b - 1) for a, b in zip(actual, expected)))
        print_row(f"{forgetting:.4g}", *(f"{error:.1g}" for error in errors))
