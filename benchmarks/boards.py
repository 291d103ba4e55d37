"""Speed, flash and heap on MicroPython's unix port."""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path

from processes import ROOT, run_python
from tables import print_comparison, print_comparison_header, print_header, print_row

from tools.build_mpy import compile_files, measure_flash_kb
from tools.generate_package_json import FEATURE_SETS, list_feature_files

MAX_HEAP_KB = 320
HEAP_STEP_KB = 4

PRODUCT_SCRIPT = """
import time
from purematrix import Matrix

rows = [[(i * j % 7) / 3 for j in range(16)] for i in range(16)]
A = Matrix(rows)

def multiply_with_loops():
    result = [[0.0] * 16 for _ in rows]
    for i in range(16):
        for j in range(16):
            total = 0.0
            for k in range(16):
                total += rows[i][k] * rows[k][j]
            result[i][j] = total
    return result

def measure_seconds(function, call_count=100):
    start = time.ticks_us()
    for _ in range(call_count):
        function()
    return time.ticks_diff(time.ticks_us(), start) / 1e6 / call_count

assert (A @ A).is_close(multiply_with_loops())
durations = []
loop_durations = []
for _ in range(7):
    durations.append(measure_seconds(lambda: A @ A))
    loop_durations.append(measure_seconds(multiply_with_loops))
print([min(durations), min(loop_durations)])
"""
MATRIX_SETUP = """
from purematrix import Matrix
A = Matrix([[4.0, 1, 2], [1, 3, 0], [2, 0, 5]])
"""
REGRESSION_SETUP = """
import linreg
X = [[i, i * i % 7] for i in range(12)]
y = [i % 2 for i in range(12)]
"""
# Appended to a script; its output is the last line.
MODULE_LISTING = """
import sys
print()
print(*[getattr(module, "__file__", "") for module in sys.modules.values()])
"""
MODEL_PATH = str(ROOT / "tests" / "fixtures" / "format1" / "linear.json")

MATRIX_STATEMENTS = {
    "arithmetic, `inverse`, `solve`": "(A @ A + A).inverse(); A.solve([1, 2, 3])",
    "exact fractions, `parse`, `rref`": "Matrix.parse('1 2; 3 4').rref()",
    "`lstsq`": "A.lstsq([1, 2, 3])",
    "`lstsq`, 300 x 9": (
        "Matrix([[(i + 3) * (i + j) * (j + 2) ** 3 % 1009 / 500 for j in range(9)]"
        " for i in range(300)]).lstsq([i % 17 / 4 for i in range(300)])"
    ),
    "`svd`": "A.svd()",
    "`eig`": "A.with_entry(0, 1, 9).eig()",
    "`explain`": "from purematrix import explain; str(explain('inverse', A))",
}
REGRESSION_STATEMENTS = {
    "`LinearRegression`, `partial_fit`": (
        "linreg.LinearRegression().fit(X, y).partial_fit(X, y).predict(X)"
    ),
    "`GradientDescentRegressor`": "linreg.GradientDescentRegressor().fit(X, y)",
    "`Lasso`": "linreg.Lasso(0.01).fit(X, y)",
    "`LogisticRegression`": "linreg.LogisticRegression().fit(X, y)",
    "a fit and its `summary`": "str(linreg.LinearRegression().fit(X, y).summary())",
    "`cross_val_score`": "linreg.cross_val_score(linreg.Ridge(), X, y, 3)",
}


def generate_feature_scripts():
    """Yield (feature, the script that uses it)."""
    for feature, statement in MATRIX_STATEMENTS.items():
        yield feature, MATRIX_SETUP + statement
    for feature, statement in REGRESSION_STATEMENTS.items():
        yield feature, REGRESSION_SETUP + statement
    load_script = f"import linreg; linreg.load({MODEL_PATH!r}).predict([[1, 2]])"
    yield "`load` and `predict`", load_script
    for name in ("apartment", "kalman", "magnetometer", "rent"):
        yield f"`examples/{name}.py`", f"import {name}"


def find_micropython():
    """Return the path of MicroPython; if there is none, say so and return None."""
    path = os.environ.get("MICROPYTHON") or shutil.which("micropython")
    if not path:
        print("\nMicroPython was not found; set MICROPYTHON to its path.")
    return path


def compare_product():
    micropython = find_micropython()
    if not micropython:
        return
    print_comparison_header("On MicroPython")
    durations = run_python("-c", PRODUCT_SCRIPT, interpreter=micropython)
    print_comparison("multiply, n = 16", "nested loops", *durations, target=1.5)


def run_script(micropython, script, directory, heap_kb):
    """Run `script` with the packages in `directory`; return the completed process."""
    return subprocess.run(
        [micropython, "-X", f"heapsize={heap_kb}k", "-c", script],
        cwd=directory,
        env={"MICROPYPATH": f".:{ROOT / 'examples'}"},
        capture_output=True,
        text=True,
    )


def measure_loaded_kb(micropython, script, bytecode_directory):
    """Return the total size of the .mpy files that `script` loads."""
    process = run_script(
        micropython, script + MODULE_LISTING, bytecode_directory, MAX_HEAP_KB
    )
    if process.returncode != 0:
        output = process.stdout + process.stderr
        raise RuntimeError(f"script failed in a heap of {MAX_HEAP_KB} kB:\n{output}")
    names = process.stdout.splitlines()[-1].split()
    paths = [bytecode_directory / name for name in names if name.endswith(".mpy")]
    return sum(path.stat().st_size for path in paths) / 1024


def measure_heap_kb(micropython, script, directory):
    """Return the smallest heap in which, and above which, `script` runs.

    The search is linear, because fragmentation makes some larger heaps fail.
    """
    for heap_kb in range(MAX_HEAP_KB, 0, -HEAP_STEP_KB):
        if run_script(micropython, script, directory, heap_kb).returncode != 0:
            return heap_kb + HEAP_STEP_KB
    return HEAP_STEP_KB


def report_flash_use(bytecode_directory):
    print_header("Flash per feature set", ["feature set"], ["files", "in 4 kB blocks"])
    for name in FEATURE_SETS:
        paths = [
            (bytecode_directory / path).with_suffix(".mpy")
            for path in list_feature_files([name])
        ]
        print_row(f"`{name}`", str(len(paths)), f"{measure_flash_kb(paths)} kB")


def report_memory_use():
    micropython = os.environ.get("MICROPYTHON_FLOAT32")
    compiler = os.environ.get("MPY_CROSS")
    if not (micropython and compiler):
        print("\nSet MICROPYTHON_FLOAT32 and MPY_CROSS, as .ci/run does.")
        return
    with tempfile.TemporaryDirectory() as directory_name:
        bytecode_directory = Path(directory_name)
        compile_files(list_feature_files(["all"]), bytecode_directory, compiler)
        report_flash_use(bytecode_directory)
        size_columns = ["`.mpy` files", "heap from `.mpy`", "heap from `.py`"]
        print_header("Heap and flash on MicroPython", ["feature"], size_columns)
        for feature, script in generate_feature_scripts():
            sizes_kb = [
                measure_loaded_kb(micropython, script, bytecode_directory),
                measure_heap_kb(micropython, script, bytecode_directory),
                measure_heap_kb(micropython, script, ROOT),
            ]
            print_row(feature, *(f"{size:.0f} kB" for size in sizes_kb))
