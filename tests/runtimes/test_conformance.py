"""The same source passes on every runtime and in restricted hosts.

.ci/run installs the runtimes and sets the environment variables that name them.
"""

import sys

import pytest

import linreg
import purematrix
from tests.helpers.environment import FIXTURE_DIRECTORY, ROOT, get_runtime
from tests.helpers.runtimes import CONFORMANCE_SCRIPT, HOST_DIRECTORY, run_interpreter

# The script loads every feature, so 32-bit ports get the 64-bit port's default heap.
HEAP_OPTIONS = ("-X", "heapsize=2M")

# Arguments: the conformance script, and a temporary file for it.
SIDE_EFFECT_SCRIPT = """
import builtins, importlib, math, operator, os, runpy, sys, warnings

PACKAGES = ("purematrix", "linreg")

def get_global_state():
    return dict(vars(builtins)), sys.path[:], warnings.filters[:], dict(os.environ)

def list_new_modules():
    names = set(sys.modules) - initial_modules
    return [name for name in names if name.partition(".")[0] not in PACKAGES]

initial_state = get_global_state()
initial_modules = set(sys.modules)

import purematrix
from linreg import LinearRegression

assert get_global_state() == initial_state
assert list_new_modules() == [], list_new_modules()

del sys.argv[0]
runpy.run_path(sys.argv[0])

import linreg, pkgutil

for package in (purematrix, linreg):
    for module in pkgutil.walk_packages(package.__path__, package.__name__ + "."):
        if not module.name.endswith("__main__"):
            importlib.import_module(module.name)

paths = [getattr(sys.modules[name], "__file__", "") for name in list_new_modules()]
print([path for path in paths if "-packages" in str(path)])
"""


@pytest.fixture
def model_path(tmp_path):
    return tmp_path / "model.json"


@pytest.mark.parametrize("variable", ["PYTHON_OLDEST", "PYPY", "MICROPYTHON"])
def test_conformance_on_runtime(variable, model_path):
    output = run_interpreter(get_runtime(variable), CONFORMANCE_SCRIPT, model_path)

    assert "passed with 53-bit" in output


def test_conformance_on_pyodide():
    host = HOST_DIRECTORY / "pyodide.mjs"

    output = run_interpreter("node", host, get_runtime("PYODIDE"), ROOT)

    assert "passed with 53-bit" in output


@pytest.mark.parametrize("option", ["-S", "-OO", "-Werror::DeprecationWarning"])
def test_conformance_with_interpreter_option(option, model_path):
    output = run_interpreter(sys.executable, option, CONFORMANCE_SCRIPT, model_path)

    assert "passed with 53-bit" in output


def test_conformance_without_exec(model_path):
    host = HOST_DIRECTORY / "no_exec.py"

    output = run_interpreter(
        sys.executable, host, CONFORMANCE_SCRIPT, model_path, "--no-exec"
    )

    assert "passed with 53-bit" in output


@pytest.mark.parametrize(
    ("runtime", "mantissa_bits"),
    [("MICROPYTHON_FLOAT32", 24), ("MICROPYTHON_FLOAT30", 22)],
)
def test_conformance_with_board_floats(runtime, mantissa_bits, model_path):
    command = [get_runtime(runtime), *HEAP_OPTIONS]

    output = run_interpreter(*command, CONFORMANCE_SCRIPT, model_path)

    assert f"passed with {mantissa_bits}-bit" in output


def test_conformance_with_circuitpython_integers(model_path):
    """CircuitPython has `int.bit_length`, but divides big ints as floats."""
    host = HOST_DIRECTORY / "circuitpython_integers.py"
    command = [get_runtime("MICROPYTHON_FLOAT32"), *HEAP_OPTIONS]

    output = run_interpreter(*command, host, CONFORMANCE_SCRIPT, model_path)

    assert "passed with 24-bit" in output


def test_conformance_covers_public_names():
    names = {*purematrix.__all__, *linreg.__all__}
    for cls in (purematrix.Matrix, linreg.LinearRegression, linreg.LogisticRegression):
        names.update(dir(cls))
    public_names = [name for name in sorted(names) if not name.startswith("_")]
    paths = CONFORMANCE_SCRIPT.parent.glob("checks/*.py")
    source = "".join(path.read_text(encoding="utf-8") for path in paths)

    assert [name for name in public_names if name not in source] == []


@pytest.mark.parametrize("variable", ["PYTHON_OLDEST", "PYPY"])
def test_commands_on_runtime(variable, model_path, tmp_path):
    def run_module(*arguments):
        return run_interpreter(get_runtime(variable), "-m", *arguments)

    csv_path = FIXTURE_DIRECTORY / "sales.csv"
    options = ["--save", model_path, "--report", tmp_path / "report.html", "--cv", 2]

    summary = run_module("linreg", "fit", csv_path, "--target", "revenue", *options)
    table = run_module("linreg", "predict", model_path, "--interval", "0.9", csv_path)
    steps = run_module("purematrix", "inverse", "2 1; 7 4", "--steps")

    assert "region=West" in summary
    assert table.count("\n") == 13
    assert "-7" in steps


def test_import_has_no_side_effects(model_path):
    """Importing loads only `math` and `operator`; no feature loads site-packages."""
    output = run_interpreter(
        sys.executable, "-c", SIDE_EFFECT_SCRIPT, CONFORMANCE_SCRIPT, model_path
    )

    assert output.splitlines()[1:] == ["[]"]
