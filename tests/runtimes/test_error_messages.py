"""On a board, errors have the documented type and name their cause."""

import pytest

import linreg
from tests.helpers.runtimes import BOARD_RUNTIMES, run_micropython

SCRIPT = """
import linreg, sys
try:
    {statement}
except {error_type} as error:
    print(error, "linreg.data.reader" in sys.modules)
"""

pytestmark = pytest.mark.parametrize("runtime", BOARD_RUNTIMES)


def capture_error(statement, runtime, error_type="ValueError"):
    """Return the message of the error, and whether the batch reader was imported."""
    script = SCRIPT.format(statement=statement, error_type=error_type)
    message, _, flag = run_micropython("-c", script, runtime=runtime).rpartition(" ")
    return message, flag.strip() == "True"


@pytest.mark.parametrize(
    ("x_scale", "y_scale"),
    [(10**42, 1e30), (1, 1e50), (1, 1e-50)],
    ids=["huge int", "overflow", "underflow"],
)
def test_load_reports_number_outside_float_range(runtime, x_scale, y_scale):
    x = [x_scale * value for value in (1, 2, 4)]
    y = [y_scale * value for value in (3, 5, 8)]
    text = linreg.dumps(linreg.LinearRegression().fit(x, y))

    message, _ = capture_error(f"linreg.loads({text!r})", runtime)

    assert "outside the range of this runtime's floats" in message


def test_load_names_missing_file(runtime):
    message, _ = capture_error("linreg.load('missing.json')", runtime, "OSError")

    assert message == "[Errno 2] ENOENT: cannot read missing.json"


@pytest.mark.parametrize("call", ["update([1, 2], 3)", "predict_one([1, 2])"])
def test_recursive_model_reports_short_row(runtime, call):
    statement = f"linreg.RecursiveLeastSquares().update([1, 2, 3], 4).{call}"

    message, has_imported_reader = capture_error(statement, runtime)

    assert message == "row has 2 values, but the model was fitted on 3 features"
    assert not has_imported_reader
