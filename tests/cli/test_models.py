"""Robust, quantile, count, multinomial and multi-target models in the command."""

import io
import json
from pathlib import Path

import pandas as pd
import pytest

import linreg
from tests.cli.linreg_command import (
    FLATS_CSV,
    LONG_CSV,
    fit_csv,
    fit_formula_csv,
    get_fit_values,
    run_expecting_error,
    run_successfully,
    write_csv,
)

pytestmark = pytest.mark.usefixtures("temporary_working_directory")

FLATS = pd.read_csv(io.StringIO(FLATS_CSV))


@pytest.mark.parametrize(
    "options,estimator",
    [
        ("--positive", linreg.LinearRegression(positive=True)),
        ("--solver robust", linreg.RobustRegression()),
        ("--loss bisquare", linreg.RobustRegression("bisquare")),
        ("--solver quantile", linreg.QuantileRegressor()),
        ("--quantile 90%", linreg.QuantileRegressor(0.9)),
        ("--solver poisson --cov-type HC0", linreg.PoissonRegressor()),
        ("--solver poisson --alpha 2", linreg.PoissonRegressor(2)),
    ],
)
def test_options_select_library_model(options, estimator):
    formula = "rent ~ district + area + distance"
    model = linreg.fit_formula(formula, FLATS, estimator, "rooms")
    options += " --weights rooms --save model.json --report page.html --residuals r.csv"

    document = fit_formula_csv(FLATS_CSV, formula, *options.split())
    output = run_successfully("predict", "model.json", "data.csv")

    expected = pytest.approx(model.predict(FLATS).tolist())
    assert get_fit_values(document) == pytest.approx(
        [150, model.intercept_, *model.coef_]
    )
    assert list(pd.read_csv(io.StringIO(output))["prediction"]) == expected
    assert list(pd.read_csv("r.csv")["fitted"]) == expected


def test_robust_fit_lists_only_outliers():
    rows = "".join(f"{x / 7},{0.3 * x + 500 * (x == 5)}\n" for x in range(20))

    document = fit_csv("x,y\n" + rows, "y", "--solver", "robust")

    assert document["outliers"] == [{"line": 7, "residual": pytest.approx(500)}]


def test_negative_count_is_located():
    path = write_csv("x,y\n1,2\n2,NA\n3,-1\n4,5\n")

    message = run_expecting_error("fit", path, "--target", "y", "--solver", "poisson")

    assert "line 4, column 'y': a count must be >= 0" in message


@pytest.mark.parametrize(
    "target,options", [("district", []), ("rooms", ["--solver", "logistic"])]
)
def test_several_labels_select_multinomial_model(target, options):
    formula = f"{target} ~ rent + built"
    model = linreg.fit_formula(formula, FLATS, linreg.LogisticRegression())
    summary = model.summary()
    (probabilities,) = model.predict_proba([{"rent": 900, "built": 1990}])
    options = [*options, "--cv", 3, "--save", "model.json"]
    row = ["rent=900", "built=1990"]

    document = fit_formula_csv(FLATS_CSV, formula, *options)
    fields = json.loads(run_successfully("predict", "model.json", *row, "--json"))
    output = run_successfully("predict", "model.json", *row)

    assert document["classes"] == list(model.classes_)
    assert document["coefficients"] == pytest.approx(
        dict(zip(summary.names, summary.coef))
    )
    assert output.startswith(f"{fields.pop('prediction')} (the probabilities are")
    assert list(fields) == [f"probability_{label}" for label in model.classes_]
    assert list(fields.values()) == pytest.approx(probabilities)


def test_class_can_be_absent_from_training_rows():
    labels = ["a", "b", "b", "a"] * 5
    _, (test_index,) = linreg.train_test_split(range(20), test_size=1)
    labels[test_index] = "c"
    text = "x,y\n" + "".join(f"{x},{label}\n" for x, label in enumerate(labels))

    document = fit_csv(text, "y", "--test-size", 1)

    assert document["classes"] == ["a", "b"]
    assert list(document["coefficients"]) == ["x"]
    assert document["test"] == {"rows": 1, "accuracy": 0, "log_loss": None}


def test_quantity_is_not_classified():
    path = write_csv(LONG_CSV)

    message = run_expecting_error("fit", path, "--target", "x", "--solver", "logistic")

    assert "requires 2 to 50 target values" in message


@pytest.mark.parametrize("is_pipeline", [False, True])
def test_prediction_has_field_per_target(is_pipeline):
    model = linreg.LinearRegression()
    if is_pipeline:
        model = linreg.make_pipeline(linreg.StandardScaler(), model)
    linreg.save(model.fit([0, 2], [[0, 1], [4, 7]]), "model.json")

    table = run_successfully("predict", "model.json", write_csv("x0\n4\nNA\n"))
    row = run_successfully("predict", "model.json", "x0=4")
    message = run_expecting_error("predict", "model.json", "x0=4", "--interval")

    assert table == "x0,prediction_1,prediction_2\n4,8.0,13.0\nNA,,\n"
    assert row == "8.0, 13.0\n"
    assert "one target, got 2" in message


@pytest.mark.parametrize("interval_flag", ["--interval", "--mean"])
@pytest.mark.parametrize("is_pipeline", [False, True])
@pytest.mark.parametrize(
    "class_name",
    [
        "PoissonRegressor",
        "QuantileRegressor",
        "RecursiveLeastSquares",
        "RobustRegression",
    ],
)
def test_interval_error_names_model(class_name, is_pipeline, interval_flag):
    model = getattr(linreg, class_name)()
    if is_pipeline:
        model = linreg.make_pipeline(linreg.StandardScaler(), model)
    linreg.save(model.fit([1, 2, 3, 4, 5], [1, 3, 2, 5, 4]), "m.json")

    message = run_expecting_error("predict", "m.json", "x0=2", interval_flag)

    assert f"{interval_flag} does not apply: a {class_name} has no intervals" in message


@pytest.mark.parametrize("solver", ["normal", "poisson"])
def test_prediction_overflow_has_line_number(solver):
    fit_csv("x,y\n1,1\n2,9\n3,20\n", "y", "--solver", solver, "--save", "model.json")
    path = write_csv("x\n" + "1\n" * 5000 + "NA\nNA\n1e308\n")
    reason = "the prediction overflows the float range"

    file_message = run_expecting_error("predict", "model.json", path, "-o", "out.csv")
    row_message = run_expecting_error("predict", "model.json", "x=1e308")

    assert file_message == f"linreg: data.csv, line 5004: {reason}\n"
    assert row_message == f"linreg: command line: {reason}\n"


@pytest.mark.parametrize("solver", ["poisson", "logistic"])
@pytest.mark.parametrize(
    "rare_rows,is_fold_error", [("b,0\nb,1\n", True), ("b,0\nb,0\n", False)]
)
def test_separation_in_fold_is_attributed_to_cross_validation(
    solver, rare_rows, is_fold_error
):
    path = write_csv("g,y\n" + "a,0\na,1\n" * 10 + rare_rows)
    arguments = ["--formula", "y ~ g", "--solver", solver, "--cv", 5]

    message = run_expecting_error("fit", path, *arguments)

    assert (
        "cross-validation failed: without the rows of fold" in message
    ) == is_fold_error
    assert message.endswith("unbounded; use a penalty, such as --alpha 1\n")


def test_duplicate_json_key_is_rejected_before_any_output():
    path = write_csv(FLATS_CSV.replace("area", "intercept", 1))
    arguments = ["--formula", "district ~ intercept", "--json", "--save", "model.json"]

    message = run_expecting_error("fit", path, *arguments)

    assert "two coefficients would be named 'Harbour: intercept'" in message
    assert not Path("model.json").exists()
