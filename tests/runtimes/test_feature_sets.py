"""Each feature set runs with only its own files, and within its flash limit."""

import pytest

from tests.helpers.environment import ROOT, get_runtime, run_python
from tests.helpers.runtimes import BOARD_RUNTIMES, run_micropython
from tools.build_mpy import measure_flash_kb
from tools.generate_package_json import (
    FEATURE_SETS,
    format_manifest,
    get_manifest_path,
    list_feature_files,
)

SETUP = """
def assert_raises(function, *arguments):
    try:
        function(*arguments)
    except ValueError:
        return
    raise AssertionError("expected ValueError")

X = [[i, i * i % 7 / 2] for i in range(12)]
y = [1 + 2 * a - b for a, b in X]
"""
# The scripts take the rare paths too, which load further modules.
MATRIX_SCRIPT = """
from array import array
from purematrix import Matrix

A = Matrix([array("f", [4, 1]), array("f", [1, 3])])
hilbert = Matrix([[1 / (i + j + 1) for j in range(4)] for i in range(4)])
for M in (A, hilbert, Matrix([[2, 1], [7, 4]]), 0.5 * Matrix.identity(12)):
    M.solve([1] * M.rows), M.inverse(), M.determinant(), M.regularized_inverse(0.1, 0)
    str(M @ M.T + 2 * M - M / 3), repr(M)
assert_raises(Matrix([[0.1, 0.2], [0.3, 0.6]]).solve, [1, 2])
assert_raises(Matrix, [[1, None]])
"""
LINALG_SCRIPT = """
from purematrix import Matrix, hstack

A = Matrix.parse("4 1; 1 3")
hstack(A, A)
for M in (A, 1.0 * A):
    M.lstsq([1, 2]), M.svd(), M.eig(), M.eigh(), M.qr(), M.lu(), M.cholesky()
    M.rref(), M.rank(), M.pinv(), M.expm(), M.norm(2), M**-2, M.latex()
"""
FIT_SCRIPT = """
from array import array
from linreg import LinearRegression

model = LinearRegression().fit(X, y).partial_fit(iter(X), array("f", y), [2] * 12)
model.merge(LinearRegression().fit(X, y))
assert abs(model.predict_one([1, 1]) - 2) < 1e-5
LinearRegression().fit(X[:2], y[:2])
LinearRegression().fit([[a, a] for a, _ in X], y)
LinearRegression().fit([True, False, True], [[3], [1], [3]])
assert_raises(model.fit, [[1], [None]], [1, 2])
assert_raises(model.predict, [[1, 2, 3]])
"""
POLYNOMIAL_SCRIPT = """
from linreg import PolynomialRegression

model = PolynomialRegression(2).fit([0, 1, 2], [1, 2, 5]).partial_fit([3], [10])
assert abs(model.predict_one(4) - 17) < 1e-4
"""
RECURSIVE_SCRIPT = """
from linreg import RecursiveLeastSquares

model = RecursiveLeastSquares(0.99).partial_fit(X, y)
model.update([1, 1], 2)
assert abs(model.predict([[1, 1]])[0] - 2) < 1e-4
assert_raises(model.update, [1, None], 2)
"""
SAVE_SCRIPT = """
import linreg

linreg.save(model, "model.json")
assert len(linreg.load("model.json").coef_) == 2
assert_raises(linreg.loads, "{}")
"""
FORMAT_1_SCRIPT = f"""
linreg.load("{ROOT}/tests/fixtures/format1/linear.json").predict([[1, 2]])
"""
SCRIPTS = {
    "matrix": MATRIX_SCRIPT,
    "linalg": MATRIX_SCRIPT + LINALG_SCRIPT,
    "fit": FIT_SCRIPT,
    "polynomial": POLYNOMIAL_SCRIPT,
    "recursive": RECURSIVE_SCRIPT,
    "fit persistence": FIT_SCRIPT + SAVE_SCRIPT + FORMAT_1_SCRIPT,
    "polynomial persistence": POLYNOMIAL_SCRIPT + SAVE_SCRIPT,
    "recursive persistence": RECURSIVE_SCRIPT + SAVE_SCRIPT,
}


@pytest.mark.parametrize("name", FEATURE_SETS)
def test_generated_file_is_current(name):
    text = get_manifest_path(name).read_text(encoding="utf-8")

    assert text == format_manifest(name), "run python3 -m tools.generate_package_json"


@pytest.mark.parametrize("runtime", BOARD_RUNTIMES)
@pytest.mark.parametrize("names", SCRIPTS)
def test_feature_set_is_complete(names, runtime, build_feature_sets):
    directory = build_feature_sets(*names.split())
    script = SETUP + SCRIPTS[names] + "print('completed')"

    output = run_micropython("-c", script, runtime=runtime, cwd=directory)

    assert output == "completed\n"


@pytest.mark.parametrize(("name", "limit_kb"), [("matrix", 120), ("fit", 200)])
def test_flash_is_below_limit(name, limit_kb, build_feature_sets):
    assert 0 < measure_flash_kb(build_feature_sets(name).rglob("*.mpy")) < limit_kb


def test_build_command_compiles_union_of_sets(tmp_path):
    options = ["--output", tmp_path, "--mpy-cross", get_runtime("MPY_CROSS")]

    process = run_python("-m", "tools.build_mpy", "matrix", "recursive", *options)

    sources = {*list_feature_files(["matrix"]), *list_feature_files(["recursive"])}
    assert f"{len(sources)} files" in process.stdout
    expected_paths = {(tmp_path / path).with_suffix(".mpy") for path in sources}
    assert set(tmp_path.rglob("*.mpy")) == expected_paths


def test_build_command_reports_missing_compiler():
    process = run_python("-m", "tools.build_mpy", "fit", "--mpy-cross", "missing")

    assert process.returncode == 2
    assert "missing was not found" in process.stderr
