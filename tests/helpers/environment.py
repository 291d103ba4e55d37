"""Paths, reference data, interpreters and subprocesses."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
FIXTURE_DIRECTORY = ROOT / "tests" / "fixtures"
DEFAULT_DATA_DIRECTORY = ROOT.parent / "shared" / "data"
DATA_DIRECTORY = Path(
    os.environ.get("PUREMATRIX_DATA", DEFAULT_DATA_DIRECTORY)
).resolve()


def skip_or_fail(reason):
    """Skip the test on a user's machine; fail it in CI, where all tests must run."""
    if os.environ.get("PUREMATRIX_REQUIRE_ALL"):
        pytest.fail(reason)
    pytest.skip(reason)


def get_reference_path(name):
    """Return the path of a reference data file."""
    path = DATA_DIRECTORY / name
    if not path.exists():
        skip_or_fail(f"no reference data at {path}; set PUREMATRIX_DATA")
    return path


def load_nist_datasets():
    """Return NIST's linear least-squares data sets by name."""
    return json.loads(get_reference_path("nist/nist.json").read_text())


def get_runtime(variable):
    """Return the interpreter or tool that environment variable `variable` names."""
    if not os.environ.get(variable):
        skip_or_fail(f"{variable} is not set; .ci/run installs it")
    return os.environ[variable]


def run_checked(*command, cwd, **environment):
    """Return the standard output of a command that must exit with status 0."""
    process = subprocess.run(
        list(map(str, command)),
        cwd=cwd,
        env={**os.environ, **environment},
        capture_output=True,
        text=True,
    )
    assert process.returncode == 0, process.stdout + process.stderr
    return process.stdout


def run_python(*arguments, cwd=ROOT, **options):
    """Run the current interpreter, and return the completed process."""
    command = [sys.executable, *map(str, arguments)]
    return subprocess.run(command, cwd=cwd, capture_output=True, text=True, **options)
