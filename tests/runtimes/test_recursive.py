"""RecursiveLeastSquares on MicroPython with 32-bit and 30-bit floats."""

import json

import pytest

import linreg
from tests.helpers.environment import get_runtime
from tests.helpers.runtimes import run_interpreter

pytestmark = pytest.mark.parametrize(
    "variable", ["MICROPYTHON_FLOAT32", "MICROPYTHON_FLOAT30"]
)

UPDATE_COUNT = 50_000  # benchmarks/recursive.py runs a million.
# The values are exact in every float format.
STREAM_SOURCE = """
def generate_samples(count):
    state = 1
    for i in range(count):
        state = state * 171 % 30269
        voltage = state % 257 / 64
        target = i // 64 / 16 + state % 2001 / 32 - 3 * voltage + state % 7 / 8
        yield [1_800_000_000 + i, 8_000_000 + state % 2001, voltage], target
"""
UPDATE_SCRIPT = """
import sys
from linreg import RecursiveLeastSquares

model = RecursiveLeastSquares(float(sys.argv[1]))
for row, target in generate_samples(int(sys.argv[2])):
    model.update(row, target)
    prediction = model.predict_one(row)
try:
    model.update(row, float("nan"))
except ValueError:
    pass
"""
RESUME_SCRIPT = """
import sys
import linreg

model = linreg.load(sys.argv[1])
print(model.update([1_800_000_003], 3.5).coef_)
linreg.save(model, sys.argv[1])
"""
UPDATE_MODULES = """
    linreg linreg.base linreg.data linreg.data.schema linreg.errors linreg.models
    linreg.models.recursive linreg.solvers linreg.solvers.recursive linreg.validation
    linreg.validation.parameters linreg.validation.values
    purematrix purematrix.errors purematrix.lazy purematrix.runtime
""".split()


def run_script(variable, script, *arguments, heap_kb):
    options = ["-X", f"heapsize={heap_kb}k", "-c", script]
    return run_interpreter(get_runtime(variable), *options, *arguments)


def run_updates(variable, forgetting, update_count, expression):
    script = f"{STREAM_SOURCE}{UPDATE_SCRIPT}print({expression})"
    return run_script(variable, script, forgetting, update_count, heap_kb=64)


@pytest.mark.parametrize("forgetting", [1, 1 - 2**-10])
def test_long_stream_equals_weighted_batch_fit(variable, forgetting):
    namespace = {}
    exec(STREAM_SOURCE, namespace)
    X, y = zip(*namespace["generate_samples"](UPDATE_COUNT))
    weights = [max(forgetting**age, 1e-30) for age in reversed(range(UPDATE_COUNT))]
    expected = linreg.LinearRegression().fit(X, y, weights)

    output = run_updates(
        variable, forgetting, UPDATE_COUNT, "model.coef_ + [prediction]"
    )

    assert json.loads(output) == pytest.approx(
        [*expected.coef_, expected.predict_one(X[-1])], rel=1e-5
    )


def test_update_loads_few_modules(variable):
    output = run_updates(variable, 0.99, 5, "*sys.modules")

    assert set(output.split()) <= set(UPDATE_MODULES)


def test_board_resumes_desktop_model_after_constant_input(variable, tmp_path):
    path = tmp_path / "model.json"
    offsets = [1, 2] + [0] * 500
    model = linreg.RecursiveLeastSquares(0.5)
    model.fit([1_800_000_000 + t for t in offsets], [2 * t + 0.5 for t in offsets])
    linreg.save(model, path)

    output = run_script(variable, RESUME_SCRIPT, path, heap_kb=160)

    assert json.loads(output) == pytest.approx([1], rel=1e-5)
    assert linreg.load(path).coef_ == pytest.approx([1], rel=1e-5)
