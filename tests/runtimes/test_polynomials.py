"""Polynomials whose powers or coefficients are outside the range of 32-bit floats.

The files in fixtures/ have format 1. Commit f0d3b92 saved them from DATASETS.
"""

import json
from pathlib import Path

import pytest

import linreg
from tests.helpers.runtimes import BOARD_RUNTIMES, run_micropython

FORMAT_1_DIRECTORY = Path(__file__).parent / "fixtures"
DEGREE = 6
POSITIONS = [i * 389 % 1000 for i in range(40)]
TARGETS = [
    20 + 30 * (n / 1000) - 9 * (n / 1000) ** 3 + 4 * (n / 1000) ** 6 + n % 7 / 500
    for n in POSITIONS
]
DATASETS = {
    "counts": [n * 16_763 for n in POSITIONS],  # the powers overflow
    "farads": [n * 1e-12 for n in POSITIONS],  # the coefficients overflow
    "timestamps": [1_800_000_000 + n // 4 for n in POSITIONS],  # the intercept does
}
TOLERANCE = 1e-5  # of the largest prediction; 20 roundings of a 30-bit float

parametrize_datasets = pytest.mark.parametrize("name", DATASETS)
parametrize_boards = pytest.mark.parametrize("runtime", BOARD_RUNTIMES)


def fit_dataset(name):
    model = linreg.PolynomialRegression(DEGREE)
    return model.fit(DATASETS[name], TARGETS)


def assert_board_predicts(runtime, setup, name, expected_model):
    """Check the `predict` that `setup` defines, which takes one row."""
    x = DATASETS[name]
    script = f"import linreg\n{setup}\nprint(*[predict([x]) for x in {x}])"

    output = run_micropython("-c", script, runtime=runtime)

    expected = expected_model.predict(x)
    actual = list(map(float, output.split()))
    assert actual == pytest.approx(expected, abs=TOLERANCE * max(expected))


@parametrize_boards
@parametrize_datasets
def test_board_loads_desktop_model(runtime, name, tmp_path):
    model = fit_dataset(name)
    linreg.save(model, tmp_path / "model.json")

    setup = f"predict = linreg.load('{tmp_path}/model.json').predict_one"
    assert_board_predicts(runtime, setup, name, model)


@parametrize_boards
@parametrize_datasets
def test_board_loads_format_1(runtime, name):
    setup = f"predict = linreg.load('{FORMAT_1_DIRECTORY}/{name}.json').predict_one"

    assert_board_predicts(runtime, setup, name, fit_dataset(name))


@parametrize_boards
@parametrize_datasets
@pytest.mark.parametrize("is_format_1", [False, True])
def test_board_runs_exported_source(runtime, name, is_format_1):
    model = fit_dataset(name)
    if is_format_1:
        model = linreg.load(FORMAT_1_DIRECTORY / f"{name}.json")

    assert_board_predicts(runtime, linreg.export_python(model), name, model)


@parametrize_boards
def test_board_runs_exported_source_without_intercept(runtime):
    model = linreg.PolynomialRegression(DEGREE, fit_intercept=False)
    model.fit(DATASETS["counts"], [y - 20 for y in TARGETS])

    assert_board_predicts(runtime, linreg.export_python(model), "counts", model)


@parametrize_boards
@parametrize_datasets
def test_board_fit_loads_on_desktop(runtime, name, tmp_path):
    path = tmp_path / "model.json"
    setup = f"""
model = linreg.PolynomialRegression({DEGREE}).fit({DATASETS[name]}, {TARGETS})
linreg.save(model, '{path}')
predict = model.predict_one
"""
    assert_board_predicts(runtime, setup, name, fit_dataset(name))

    predictions = linreg.load(path).predict(DATASETS[name])
    expected = fit_dataset(name).predict(DATASETS[name])
    assert predictions == pytest.approx(expected, rel=TOLERANCE)


@parametrize_boards
def test_board_reports_coefficient_outside_float_range(runtime):
    script = f"""
import linreg
try:
    linreg.load('{FORMAT_1_DIRECTORY}/counts.json').coef_
except ValueError as error:
    print(error)
"""
    output = run_micropython("-c", script, runtime=runtime)

    assert "the coefficient of x^6 is outside the float range" in output


@parametrize_boards
@pytest.mark.parametrize("field", ["level", "origin", "weights", "exponents"])
def test_board_rejects_damaged_format_1(runtime, field):
    document = json.loads((FORMAT_1_DIRECTORY / "counts.json").read_text())
    line = document["model"]["line"]
    if field == "exponents":
        document["model"]["moments"][0]["exponents"][-1] += 1
    elif field == "weights":
        line["weights"][0] *= 1.1
    else:
        line[field] *= 2
    script = f"""
import linreg
try:
    linreg.loads({json.dumps(document)!r})
except ValueError as error:
    print(error)
"""
    assert "is damaged" in run_micropython("-c", script, runtime=runtime)


@parametrize_datasets
def test_format_1_migration_preserves_numbers(name):
    path = FORMAT_1_DIRECTORY / f"{name}.json"
    line = json.loads(path.read_text())["model"]["line"]

    model = linreg.loads(linreg.dumps(linreg.load(path)))

    assert (model.intercept_, model.coef_) == (line["intercept"], line["coef"])
    expected = fit_dataset(name).predict(DATASETS[name])
    assert model.predict(DATASETS[name]) == pytest.approx(expected, rel=1e-14)
