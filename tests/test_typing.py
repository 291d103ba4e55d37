"""Type checkers, `dir` and `help` see the public names, although they load lazily."""

import importlib
import json
import re
import sys

import pytest

from tests.helpers.environment import ROOT, run_checked

USER_PROGRAM = """
from typing import assert_type

import linreg
from purematrix import Matrix

A = Matrix([[2.0, 1.0], [7.0, 4.0]])
assert_type(A @ A, Matrix)
assert_type(A @ [1.0, 2.0], list[float])
assert_type(A.T.inverse(), Matrix)
assert_type(A.solve([3.0, 11.0]), list[float])
assert_type(A.solve(A), Matrix)

X = [[1.0], [2.0], [4.0]]
model = linreg.LinearRegression().fit(X, [3.0, 5.0, 8.0])
assert_type(model, linreg.LinearRegression)
assert_type(model.coef_, list[float])
assert_type(model.predict(X), list[float])
assert_type(model.summary().p, list[float] | None)

# With --strict, mypy fails on an ignore comment that suppresses no error.
A.invert()  # type: ignore[attr-defined]
model.prediction(X)  # type: ignore[attr-defined]
linreg.LinearRegressor()  # type: ignore[attr-defined]
"""
LAZY_MODULES = ["purematrix", "purematrix.kernels", "linreg"]


def evaluate_in_new_process(module_name, expression):
    """Return the value of `expression`, where `module` has just been imported."""
    script = f"import json, pydoc, {module_name} as module\n"
    script += f"print(json.dumps({expression}))"
    return json.loads(run_checked(sys.executable, "-c", script, cwd=ROOT))


def list_public_names(module_name):
    names = importlib.import_module(module_name).__all__
    assert names
    return [name for name in names if not name.startswith("__")]


def test_mypy_infers_result_types(tmp_path):
    (tmp_path / "program.py").write_text(USER_PROGRAM, encoding="utf-8")
    # As for an installed package, errors inside the packages are not reported.
    arguments = ["--strict", "--follow-imports=silent", "program.py"]

    output = run_checked(
        sys.executable, "-m", "mypy", *arguments, cwd=tmp_path, MYPYPATH=str(ROOT)
    )

    assert output.startswith("Success")


@pytest.mark.parametrize("module_name", LAZY_MODULES)
def test_dir_lists_public_names(module_name):
    listed_names = evaluate_in_new_process(module_name, "dir(module)")

    assert set(list_public_names(module_name)) - set(listed_names) == set()


@pytest.mark.parametrize("module_name", LAZY_MODULES)
def test_help_documents_public_names(module_name):
    text = evaluate_in_new_process(module_name, "pydoc.plain(pydoc.render_doc(module))")

    # An entry starts with `class Name(`, `function(` or `CONSTANT =`.
    documented_names = re.findall(r"(?m)^    (?:class )?(\w+)(?:\(| = )", text)
    assert set(list_public_names(module_name)) - set(documented_names) == set()
