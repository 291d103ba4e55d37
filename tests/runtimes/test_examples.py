"""The examples run from a clone, and within the heap limits on MicroPython."""

import sys

import pytest

from tests.helpers.environment import ROOT
from tests.helpers.runtimes import BOARD_RUNTIMES, run_interpreter, run_micropython

EXPECTED_OUTPUT = {
    "apartment": [
        "2326.89",
        "6.71",
        "3286.87",
        "3.65",
        "-72834.76",
        "$80,003",
        "time:",
        "memory:",
    ],
    "rent": [
        "12.74533963",
        "307.78532541",
        "948.3",
        "20084.8333665238",
        "descent: 1069.70128576994",
    ],
    "kalman": ["position: 62.94 +/- 0.22", "velocity: 1.99"],
    # The simulated offset is [820, -1340, 415], and the noise is up to 8 counts.
    "magnetometer": [
        "offset: [819, -1340, 415]",
        "  0.915  -0.062   0.038",
        "before calibration: 1050 to 4408",
        "after calibration: 2992 to 3015",
    ],
}
# A board prints fewer correct digits. Each label precedes (value, absolute tolerance).
BOARD_VALUES = {
    "apartment": {"valued at $": (80_003, 80)},
    "rent": {"descent: ": (1069.7013, 0.01), "equations: ": (1069.7013, 0.01)},
}
# The feature sets of each example, and its heap limits in kB from .mpy and from .py.
REQUIREMENTS = {
    "apartment": (["matrix"], 96, 160),
    "kalman": (["matrix"], 96, 160),
    "rent": (["all"], 116, 156),
    "calibration": (["fit", "persistence"], 108, 154),
    "magnetometer": (["fit", "linalg"], 160, 176),
}
CALIBRATION_OUTPUT = ["0.0250; drift per day: 0.087", "25.12 degrees"]


def assert_contains_all(output, substrings):
    for substring in substrings:
        assert substring in output


def assert_board_output(name, output):
    if name == "calibration":
        assert_contains_all(output, CALIBRATION_OUTPUT)
    elif name in BOARD_VALUES:
        for label, (expected, tolerance) in BOARD_VALUES[name].items():
            number = output.partition(label)[2].split()[0].replace(",", "")
            assert float(number) == pytest.approx(expected, abs=tolerance)
    else:
        assert_contains_all(output, EXPECTED_OUTPUT[name])


@pytest.mark.parametrize("name", EXPECTED_OUTPUT)
def test_example_on_cpython(name):
    output = run_interpreter(sys.executable, "-S", "-m", f"examples.{name}")

    assert_contains_all(output, EXPECTED_OUTPUT[name])


@pytest.mark.parametrize("name", EXPECTED_OUTPUT)
def test_example_on_64_bit_micropython(name):
    output = run_micropython(
        "-m", f"examples.{name}", runtime="MICROPYTHON", heap_kb=2048
    )

    assert_contains_all(output, EXPECTED_OUTPUT[name])


@pytest.mark.parametrize("runtime", BOARD_RUNTIMES)
@pytest.mark.parametrize("name", REQUIREMENTS)
@pytest.mark.parametrize("file_type", ["mpy", "py"])
def test_example_within_heap_limit(
    name, runtime, file_type, build_feature_sets, tmp_path
):
    feature_sets, heap_kb, source_heap_kb = REQUIREMENTS[name]
    directory = build_feature_sets(*feature_sets)
    if file_type == "py":
        directory = ROOT
        heap_kb = source_heap_kb
    arguments = ["-m", f"examples.{name}", tmp_path / "model.json"]

    for _ in range(2):  # The second run of the calibration loads the model.
        output = run_micropython(
            *arguments, runtime=runtime, heap_kb=heap_kb, cwd=directory
        )
        assert_board_output(name, output)


@pytest.mark.parametrize("runtime", ["MICROPYTHON", *BOARD_RUNTIMES])
def test_calibration_model_loads_across_runtimes(runtime, tmp_path):
    command = ["-m", "examples.calibration"]
    micropython_model = tmp_path / "micropython.json"
    cpython_model = tmp_path / "cpython.json"

    outputs = [
        run_micropython(*command, micropython_model, runtime=runtime, heap_kb=2048),
        run_interpreter(sys.executable, *command, cpython_model),
        run_micropython(*command, cpython_model, runtime=runtime, heap_kb=2048),
        run_interpreter(sys.executable, *command, micropython_model),
    ]

    actions = [output.split()[0] for output in outputs]
    assert actions == ["calibrated", "calibrated", "loaded", "loaded"]
    for output in outputs:
        assert_contains_all(output, CALIBRATION_OUTPUT)


def test_shards_example():
    output = run_interpreter(sys.executable, "-m", "examples.shards")

    coefficients = [line.split()[1] for line in output.splitlines()[1:4]]
    assert [text[:4] for text in coefficients] == ["50.0", "19.9", "12.0"]


def test_examples_do_not_change_module_path():
    sources = [path.read_text() for path in (ROOT / "examples").glob("*.py")]

    assert sources
    assert not [source for source in sources if "sys.path" in source]
