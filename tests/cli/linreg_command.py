"""Runs the `linreg` command in the test process, on files in the working directory."""

import contextlib
import io
import json
from pathlib import Path
from subprocess import CompletedProcess

from linreg.cli.main import main
from tests.helpers.environment import FIXTURE_DIRECTORY, ROOT

RENT_CSV = (ROOT / "examples" / "rent.csv").read_text()
FLATS_CSV = (ROOT / "examples" / "flats.csv").read_text()
SALES_CSV = (FIXTURE_DIRECTORY / "sales.csv").read_text()
# These rows span several blocks, and x has a distinct value in each.
LONG_ROWS = "".join(f"{index},{index % 7}\n" for index in range(5000))
LONG_CSV = "x,y\n" + LONG_ROWS


def run_command(*arguments):
    """Return the exit status and the output of the command."""
    stdout = io.StringIO()
    stderr = io.StringIO()
    with contextlib.redirect_stdout(stdout), contextlib.redirect_stderr(stderr):
        status = main(list(map(str, arguments)))
    return CompletedProcess(arguments, status, stdout.getvalue(), stderr.getvalue())


def run_successfully(*arguments):
    """Return the standard output of a command that must succeed."""
    result = run_command(*arguments)
    assert result.returncode == 0, result.stderr
    return result.stdout


def run_expecting_error(*arguments):
    """Return the one-line message of a command that must fail without output."""
    result = run_command(*arguments)
    assert result.returncode == 2
    assert result.stdout == ""
    assert result.stderr.count("\n") == 1
    return result.stderr


def write_csv(text, encoding="utf-8"):
    """Write `text` to data.csv without translating newlines, and return the path."""
    Path("data.csv").write_bytes(text.encode(encoding))
    return "data.csv"


def fit_csv(text, target, *options):
    """Fit a file that contains `text`, and return the --json document."""
    path = write_csv(text)
    output = run_successfully("fit", path, "--target", target, "--json", *options)
    return json.loads(output)


def fit_formula_csv(text, formula, *options):
    """Fit `formula` to a file that contains `text`, and return the --json document."""
    path = write_csv(text)
    output = run_successfully("fit", path, "--formula", formula, "--json", *options)
    return json.loads(output)


def get_fit_values(document):
    """Return the row count, the intercept and the coefficients of a --json document."""
    coefficients = document["coefficients"].values()
    return [document["rows_used"], document["intercept"], *coefficients]
