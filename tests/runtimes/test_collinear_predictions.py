"""A model whose terms cancel in 32-bit floats raises, on a board and in C export."""

import math

import pytest

import linreg
from linreg import LinearRegression, PolynomialFeatures, StandardScaler, make_pipeline
from tests.helpers.c_compiler import evaluate_c
from tests.helpers.runtimes import BOARD_RUNTIMES, run_micropython

OFFSETS = [i * 389 % 3000 for i in range(60)]
COUNTS = [[8_000_000 + offset] for offset in OFFSETS]
TARGETS = [math.sin(offset / 1000) + offset % 7 / 10 for offset in OFFSETS]
LABELS = [target > 1 for target in TARGETS]
POWERS = [[x, x**2, x**3] for (x,) in COUNTS]
RECORDS = [{"x": x, "y": y} for (x,), y in zip(COUNTS, TARGETS)]
COLLINEAR_FITS = {
    "linear": (LinearRegression, TARGETS),
    "two targets": (LinearRegression, list(zip(OFFSETS, TARGETS))),
    "robust": (linreg.RobustRegression, TARGETS),
    "quantile": (linreg.QuantileRegressor, TARGETS),
    "poisson": (linreg.PoissonRegressor, [round(10 * y) for y in TARGETS]),
    "logistic": (linreg.LogisticRegression, LABELS),
}
PREDICT_SCRIPT = """
import linreg
model = linreg.loads({text!r})
try:
    print(model.predict([{row}])[0])
except ValueError as error:
    print(error)
"""


def fit_collinear_model(name):
    model_class, targets = COLLINEAR_FITS[name]
    return model_class().fit(POWERS, targets)


def predict_on_board(model, row, runtime):
    script = PREDICT_SCRIPT.format(text=linreg.dumps(model), row=row)
    return run_micropython("-c", script, runtime=runtime)


@pytest.mark.parametrize("runtime", BOARD_RUNTIMES)
@pytest.mark.parametrize("name", COLLINEAR_FITS)
def test_board_rejects_collinear_model(runtime, name):
    output = predict_on_board(fit_collinear_model(name), POWERS[0], runtime)

    assert "too collinear to predict" in output


@pytest.mark.parametrize("name", COLLINEAR_FITS)
def test_float_export_rejects_collinear_model(name):
    model = fit_collinear_model(name)

    with pytest.raises(linreg.ParameterError, match="too few digits"):
        linreg.export_c(model, "float")

    assert "predict(const double *row" in linreg.export_c(model, "double")


@pytest.mark.parametrize(
    "model",
    [
        make_pipeline(PolynomialFeatures(2), LinearRegression()).fit(COUNTS, TARGETS),
        make_pipeline(PolynomialFeatures(2), StandardScaler(), LinearRegression()).fit(
            COUNTS, TARGETS
        ),
        linreg.fit_formula("y ~ x + I(x**2)", RECORDS),
    ],
    ids=["pipeline", "later scaler", "formula"],
)
def test_float_export_rejects_rounded_products(model):
    with pytest.raises(linreg.ParameterError, match="too few digits"):
        linreg.export_c(model, "float")


def test_centered_products_are_accurate(tmp_path):
    model = make_pipeline(StandardScaler(), PolynomialFeatures(3), LinearRegression())
    model.fit(COUNTS, TARGETS)
    row = COUNTS[1]

    header = linreg.export_c(model, "float")
    values = evaluate_c([header], [f"predict((float[]){{{row[0]}}})"], tmp_path)
    values += [float(predict_on_board(model, row, name)) for name in BOARD_RUNTIMES]

    assert values == pytest.approx(model.predict([row]) * 3, rel=1e-5)


@pytest.mark.parametrize("runtime", BOARD_RUNTIMES)
def test_board_accepts_constant_target(runtime):
    model = LinearRegression().fit(POWERS, [2.5] * len(POWERS))

    assert predict_on_board(model, POWERS[0], runtime) == "2.5\n"
