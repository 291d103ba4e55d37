"""The packages work as subpackages of an application, under other names.

The tests run the conformance checks, which use every lazily loaded feature.
"""

import re
import shutil
import sys

import pytest

from tests.helpers.environment import FIXTURE_DIRECTORY, ROOT, run_checked
from tests.helpers.markdown import read_code_blocks
from tests.helpers.runtimes import (
    CONFORMANCE_SCRIPT,
    copy_from_repository,
    run_isolated,
    run_micropython,
)
from tools.generate_package_json import PACKAGES

MATRIX_SCRIPT = """
from app._vendor import pm
from checks import assertions, matrices

for module in (pm, pm.kernels):
    for name in module.__all__:
        getattr(module, name)
print(assertions.run_checks(matrices), pm.Matrix.__module__)
"""


@pytest.fixture
def project_directory(tmp_path):
    """A project that has the empty package app._vendor."""
    directory = tmp_path / "project"
    (directory / "app" / "_vendor").mkdir(parents=True)
    (directory / "app" / "__init__.py").touch()
    (directory / "app" / "_vendor" / "__init__.py").touch()
    return directory


def copy_conformance_checks(output_directory, purematrix_name):
    """Copy the script and its checks, changed to import the vendored packages."""
    (output_directory / "checks").mkdir(parents=True)
    source_directory = CONFORMANCE_SCRIPT.parent
    for path in [CONFORMANCE_SCRIPT, *source_directory.glob("checks/*.py")]:
        source = path.read_text(encoding="utf-8")
        source = re.sub(r"from purematrix\b", f"from {purematrix_name}", source)
        source = re.sub(r"from linreg\b", "from app._vendor.linreg", source)
        source = source.replace("import linreg", "from app._vendor import linreg")
        output_path = output_directory / path.relative_to(source_directory)
        output_path.write_text(source, encoding="utf-8")


@pytest.fixture
def renamed_project(project_directory):
    """A project that has an unmodified purematrix as app._vendor.pm."""
    vendor_directory = project_directory / "app" / "_vendor"
    copy_from_repository(["purematrix"], vendor_directory)
    (vendor_directory / "purematrix").rename(vendor_directory / "pm")
    copy_conformance_checks(project_directory, "app._vendor.pm")
    return project_directory


@pytest.fixture
def recipe_project(project_directory):
    """A project that has both packages, vendored by the script in docs/runtimes.md."""
    clone = copy_from_repository(PACKAGES, project_directory.parent / "clone")
    (recipe,) = read_code_blocks(ROOT / "docs" / "runtimes.md", "python")
    run_checked(sys.executable, "-c", recipe, clone, cwd=project_directory)
    return project_directory


def assert_matrix_checks_passed(output):
    group_count, module_name = output.split()
    assert int(group_count) > 0
    assert module_name == "app._vendor.pm.matrix"


def test_renamed_purematrix_on_cpython(renamed_project):
    output = run_isolated("-c", MATRIX_SCRIPT, module_path=renamed_project)

    assert_matrix_checks_passed(output)


def test_renamed_purematrix_on_micropython(renamed_project):
    output = run_micropython("-c", MATRIX_SCRIPT, heap_kb=2048, cwd=renamed_project)

    assert_matrix_checks_passed(output)


def test_renamed_calculator(renamed_project):
    arguments = ["-m", "app._vendor.pm", "det", "2 1; 7 4"]

    assert run_isolated(*arguments, module_path=renamed_project) == "1\n"


def test_documented_recipe_passes_conformance(recipe_project, tmp_path):
    test_directory = recipe_project / "tests"
    copy_conformance_checks(test_directory / "runtimes", "app._vendor.purematrix")
    shutil.copytree(FIXTURE_DIRECTORY, test_directory / "fixtures")
    script = test_directory / "runtimes" / "conformance.py"

    output = run_isolated(script, tmp_path / "model.json", module_path=recipe_project)

    assert "passed with 53-bit" in output


def test_documented_recipe_runs_command(recipe_project, tmp_path):
    arguments = ["fit", ROOT / "examples" / "rent.csv", "--target", "rent"]
    arguments += ["--report", tmp_path / "report.html"]

    output = run_isolated(
        "-m", "app._vendor.linreg", *arguments, module_path=recipe_project
    )

    assert "12.446672" in output
