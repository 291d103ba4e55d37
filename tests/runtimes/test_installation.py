"""Each installation method gives working packages outside the repository."""

import json
import shutil
import sys
import zipfile
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest

import purematrix
from tests.helpers.environment import ROOT, get_runtime, run_checked
from tests.helpers.runtimes import copy_from_repository, run_isolated
from tools.generate_package_json import PACKAGES, format_manifest, list_feature_files

FIT_SCRIPT = """
from linreg import LinearRegression
print(LinearRegression().fit([1, 2, 3], [3, 5, 7]).coef_)
"""
LSTSQ_SCRIPT = """
from purematrix import Matrix
print(Matrix([[1, 1], [1, 2], [1, 3]]).lstsq([3, 5, 7]))
"""
BUILD_INPUTS = [*PACKAGES, "MANIFEST.in", "README.md", "pyproject.toml"]
# What the tests need, besides BUILD_INPUTS.
TEST_INPUTS = [
    ".ci",
    ".node-version",
    ".python-version",
    "CHANGELOG.md",
    "benchmarks",
    "docs",
    "examples",
    *(path.name for path in ROOT.glob("package*.json")),
    "tests",
    "tools",
]


def read_files(directory, names):
    """Return {relative path: bytes} for the files in `names` or below them."""
    contents = {}
    for name in names:
        for path in [directory / name, *(directory / name).rglob("*")]:
            if path.is_file() and "__pycache__" not in path.parts:
                contents[path.relative_to(directory)] = path.read_bytes()
    return contents


def build_distribution(source_directory, option, output_directory):
    command = [sys.executable, "-m", "build", "--no-isolation", option]
    run_checked(*command, "--outdir", output_directory, cwd=source_directory)
    (path,) = output_directory.iterdir()
    return path


@pytest.fixture(scope="module")
def source_directory(tmp_path_factory):
    directory = tmp_path_factory.mktemp("source")
    return copy_from_repository(BUILD_INPUTS + TEST_INPUTS, directory)


@pytest.fixture(scope="module")
def wheel(source_directory, tmp_path_factory):
    output_directory = tmp_path_factory.mktemp("wheel")
    return build_distribution(source_directory, "--wheel", output_directory)


@pytest.fixture(scope="module")
def sdist(source_directory, tmp_path_factory):
    output_directory = tmp_path_factory.mktemp("sdist")
    return build_distribution(source_directory, "--sdist", output_directory)


@pytest.fixture
def git_url(tmp_path):
    repository = copy_from_repository(BUILD_INPUTS, tmp_path / "repository")
    author = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    run_checked("git", "init", cwd=repository)
    run_checked("git", "add", ".", cwd=repository)
    run_checked("git", *author, "commit", "-m", "Add the source", cwd=repository)
    return "git+" + repository.as_uri()


@pytest.fixture
def repository_url():
    """The URL of a loopback server of the repository."""
    handler = partial(SimpleHTTPRequestHandler, directory=ROOT)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.mark.parametrize("fixture_name", ["wheel", "sdist", "git_url"])
def test_pip_install(fixture_name, request, tmp_path):
    requirement = request.getfixturevalue(fixture_name)
    site_directory = tmp_path / "site"
    options = ["--no-index", "--no-build-isolation", "--target", site_directory]
    run_installed = partial(run_isolated, module_path=site_directory)

    run_checked(
        sys.executable, "-m", "pip", "install", *options, requirement, cwd=tmp_path
    )

    assert read_files(site_directory, PACKAGES) == read_files(ROOT, PACKAGES)
    assert run_installed("-c", FIT_SCRIPT) == "[2.0]\n"
    assert "Gauss-Jordan" in run_installed("-m", "pydoc", "purematrix.Matrix")
    bin_directory = site_directory / "bin"
    fit_arguments = ["fit", ROOT / "examples" / "rent.csv", "--target", "rent"]
    assert "12.446672" in run_installed(bin_directory / "linreg", *fit_arguments)
    assert run_installed(bin_directory / "purematrix", "det", "2 1; 7 4") == "1\n"


def test_wheel_contents(wheel):
    metadata_directory = f"purematrix-{purematrix.__version__}.dist-info"
    with zipfile.ZipFile(wheel) as archive:
        paths = set(archive.namelist())
        metadata = archive.read(f"{metadata_directory}/METADATA").decode()

    assert wheel.name.endswith("-py3-none-any.whl")
    assert {path.partition("/")[0] for path in paths} == {*PACKAGES, metadata_directory}
    assert {"linreg/py.typed", "purematrix/py.typed"} <= paths
    assert "Description-Content-Type: text/markdown" in metadata
    assert (ROOT / "README.md").read_text(encoding="utf-8") in metadata


def test_sdist_runs_tests(sdist, source_directory, tmp_path):
    shutil.unpack_archive(sdist, tmp_path)
    (directory,) = tmp_path.iterdir()
    names = BUILD_INPUTS + TEST_INPUTS
    # These tests read the docs, the examples, the tools and package.json.
    selection = "test_link_targets_exist or test_example_on_cpython or test_manifest"
    test_files = [
        "tests/test_docs.py",
        "tests/runtimes/test_examples.py",
        "tests/runtimes/test_installation.py",
    ]

    assert read_files(directory, names) == read_files(source_directory, names)
    output = run_checked(
        sys.executable, "-m", "pytest", "-k", selection, *test_files, cwd=directory
    )
    assert " passed" in output


def test_copied_purematrix_runs_without_linreg(tmp_path):
    directory = copy_from_repository(["purematrix"], tmp_path / "lib")

    assert run_isolated("-c", LSTSQ_SCRIPT, module_path=directory) == "[1.0, 2.0]\n"


def test_copied_and_zipped_packages(tmp_path):
    directory = copy_from_repository(PACKAGES, tmp_path / "lib")
    shutil.make_archive(tmp_path / "lib", "zip", directory)

    for module_path in (directory, tmp_path / "lib.zip"):
        assert run_isolated("-c", FIT_SCRIPT, module_path=module_path) == "[2.0]\n"


def test_manifest_is_current():
    text = (ROOT / "package.json").read_text(encoding="utf-8")

    assert text == format_manifest("all"), "run python3 -m tools.generate_package_json"
    assert json.loads(text) == {
        "version": purematrix.__version__,
        "urls": [[path, path] for path in list_feature_files(["all"])],
    }


@pytest.mark.parametrize("manifest_name", ["package.json", "package-fit.json"])
def test_mip_install(manifest_name, repository_url, tmp_path):
    micropython = get_runtime("MICROPYTHON")
    url = f"{repository_url}/{manifest_name}"
    install_script = f"import mip; mip.install({url!r}, target='lib')"

    run_checked(micropython, "-c", install_script, cwd=tmp_path, MICROPYPATH=".frozen")

    output = run_checked(micropython, "-c", FIT_SCRIPT, cwd=tmp_path, MICROPYPATH="lib")
    assert output == "[2.0]\n"
