"""The options of `linreg fit`: the model, the columns and the model evaluation."""

import io
import re

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm

import linreg
from tests.cli.linreg_command import (
    LONG_CSV,
    RENT_CSV,
    SALES_CSV,
    fit_csv,
    get_fit_values,
    run_expecting_error,
    run_successfully,
    write_csv,
)

pytestmark = pytest.mark.usefixtures("temporary_working_directory")


@pytest.mark.parametrize(
    "options,model",
    [
        ("--solver gd", linreg.GradientDescentRegressor()),
        (
            "--solver gd --learning-rate 0.05 --alpha 3",
            linreg.GradientDescentRegressor(0.05, alpha=3),
        ),
        ("--alpha 5 --no-intercept", linreg.Ridge(5, fit_intercept=False)),
        ("--penalty ridge", linreg.Ridge("cv")),
        ("--penalty ridge --alpha 0 --max-iter 5", linreg.LinearRegression()),
        ("--penalty lasso --alpha 30", linreg.Lasso(30)),
        (
            "--penalty elasticnet --alpha cv --l1-ratio 0.9",
            linreg.ElasticNet("cv", 0.9),
        ),
        ("--degree 2 --features area", linreg.PolynomialRegression(2)),
        ("--weights rooms", linreg.LinearRegression()),
    ],
)
def test_options_select_library_model(options, model):
    frame = pd.read_csv(io.StringIO(RENT_CSV))
    weights = frame["rooms"] if "--weights" in options else None
    uses_only_area = "--features" in options or "--weights" in options
    names = ["area"] if uses_only_area else ["rooms", "area"]
    model.fit(frame[names], frame["rent"], weights)
    output_options = ["--save", "model.json", "--report", "report.html"]

    document = fit_csv(RENT_CSV, "rent", *options.split(), *output_options)
    output = run_successfully("predict", "model.json", *[f"{name}=2" for name in names])

    assert document["model"] == type(model).__name__
    assert get_fit_values(document) == pytest.approx(
        [10, model.intercept_, *model.coef_]
    )
    assert float(output) == pytest.approx(model.predict([[2] * len(names)])[0])


@pytest.mark.parametrize("is_classification", [False, True])
def test_evaluation_scores_match_library(is_classification):
    generator = np.random.default_rng(0)
    frame = pd.DataFrame(generator.normal(size=(5000, 3)), columns=["a", "b", "y"])
    frame["y"] += frame["a"]
    model = linreg.LinearRegression()
    metric = "r2"
    if is_classification:
        frame["y"] = (frame["y"] > 0).astype(int)
        model = linreg.LogisticRegression()
        metric = "accuracy"
    X = frame[["a", "b"]]
    y = frame["y"]
    expected_fold_scores = linreg.cross_val_score(model, X, y, 3, random_state=0)
    X_train, X_test, y_train, y_test = linreg.train_test_split(
        X, y, test_size=0.3, random_state=7
    )
    model.fit(X_train, y_train)
    text = frame.to_csv(index=False)

    cv_document = fit_csv(text, "y", "--cv", 3)
    split_document = fit_csv(text, "y", "--test-size", "30%", "--seed", 7)
    output = run_successfully("fit", "data.csv", "--target", "y")

    assert cv_document["cv"]["scores"] == pytest.approx(expected_fold_scores)
    assert get_fit_values(split_document) == pytest.approx(
        [3500, model.intercept_, *model.coef_]
    )
    assert split_document["test"][metric] == pytest.approx(model.score(X_test, y_test))
    assert ("Logistic regression" in output) == is_classification


def test_leave_one_out_is_scored_by_rmse():
    features = pd.read_csv(io.StringIO(RENT_CSV))
    targets = features.pop("rent")
    influence = sm.OLS(targets, sm.add_constant(features)).fit().get_influence()

    document = fit_csv(RENT_CSV, "rent", "--cv", 10)

    assert document["cv"]["rmse"] == pytest.approx(np.abs(influence.resid_press).mean())


def test_single_test_row_is_scored_by_rmse():
    document = fit_csv(RENT_CSV, "rent", "--test-size", 0.1)
    output = run_successfully("fit", "data.csv", "--target", "rent", "--test-size", 0.1)

    assert document["test"]["r2"] is None
    assert "Test set of 1 row: RMSE" in output


@pytest.mark.parametrize("options", ["", "--cv 3", "--report report.html"])
def test_rows_of_zero_weight_are_not_fitted(options):
    header, *rows = RENT_CSV.splitlines()
    lines = [f"{header},w", "9,9,9,0", *[f"{row},1" for row in rows]]
    expected = get_fit_values(fit_csv(RENT_CSV, "rent"))

    document = fit_csv("\n".join(lines), "rent", "--weights", "w", *options.split())

    assert get_fit_values(document) == pytest.approx(expected)


def test_classifier_folds_ignore_rows_of_zero_weight():
    rows = "".join(f"{index},{index * index % 3},1\n" for index in range(20))
    options = ["--weights", "w", "--cv", 3]
    expected = fit_csv("x,y,w\n" + rows, "y", *options)["cv"]

    document = fit_csv("x,y,w\n" + "5,1,0\n" * 7 + rows, "y", *options)

    assert document["cv"] == expected


@pytest.mark.parametrize(
    "text,target,options,expected_names",
    [
        (RENT_CSV, "rent", ["--categorical", "rooms"], ["rooms=2", "rooms=3", "area"]),
        (
            SALES_CSV,
            "revenue",
            ["--features", "PRICE,date", "area m2"],
            ["price", "date", "area_m2"],
        ),
        (RENT_CSV + "x,1,1\n", "rent", ["--exclude", "rooms"], ["area"]),
        ("g,y\na,NA\nb,1\nc,2\nb,3\nc,5\n", "y", [], ["g=c"]),
        ('"a,b",c,y\n1,2,3\n2,1,5\n4,4,4\n', "y", ["--features", "a,b"], ["a,b"]),
    ],
    ids=["categorical", "features", "exclude", "level_of_incomplete_row", "comma"],
)
def test_feature_selection(text, target, options, expected_names):
    document = fit_csv(text, target, *options)

    assert list(document["coefficients"]) == expected_names


@pytest.mark.parametrize(
    "name,values,is_excluded",
    [
        ("CustomerNumber", [10482, 10377, 10377, 19021], True),
        ("invoice_no", [1, 2, 3, 4], True),
        ("Kundennummer", [17, 512, 88, 3], True),
        ("Reynolds number", [1000, 2500, 4000, 8000], False),
        ("floor_number", [1, 2, 2, 5], False),
        ("number of rooms", [1, 2, 3, 4], False),
        ("Mach number", [0.5, 0.8, 1.2, 2], False),
    ],
)
def test_identifier_column_is_excluded(name, values, is_excluded):
    rows = [f"{value},{i * i},{i % 3}\n" for i, value in enumerate(values)]
    text = f"{name},x,y\n" + "".join(rows)

    document = fit_csv(text, "y")

    assert (name in document["columns_left_out"]) == is_excluded
    assert name in fit_csv(text, "y", "--numeric", name)["coefficients"]


@pytest.mark.parametrize(
    "levels,options",
    [
        (["+", "-"], []),
        (["+", "++", "-"], []),
        (["AA", "Aa", "aa"], []),
        (["MW", "kW", "mW"], ["--match-case"]),
        (["APAC", "EU", "NA"], ["--missing="]),
        (["1. Yes", "2. No"], []),
        (["1 Yes", "2 No"], []),
        (["01234", "02139", "90210"], []),
    ],
)
def test_levels_are_preserved_in_fit_and_predict(levels, options):
    pairs = [(level, 10 * i * i + 3) for i, level in enumerate(levels)] * 3
    text = "g,y\n" + "".join(f"{level},{y}.5\n" for level, y in pairs)

    document = fit_csv(text, "y", "--save", "model.json", *options)
    output = run_successfully("predict", "model.json", f"g={levels[-1]}")

    assert list(document["coefficients"]) == [f"g={level}" for level in levels[1:]]
    assert document["rows_used"] == len(pairs)
    assert float(output) == pytest.approx(pairs[-1][1] + 0.5)


def test_level_count_is_limited():
    path = write_csv(LONG_CSV)

    message = run_expecting_error("fit", path, "--target", "y", "--categorical", "x")

    assert "limit of 500 levels" in message


@pytest.mark.parametrize(
    "options,expected_pattern",
    [
        ("--features rent", "cannot be a feature"),
        ("--degree 2", "--degree requires .*--features"),
        ("--degree 2 --features area --alpha 1", "--degree .*--penalty ridge"),
        ("--alpha -1", "--alpha must be .*-1"),
        ("--cv 11", "--cv .*11"),
        ("--cv 2 --seed -1", "--seed must be"),
        ("--test-size 1.5", "--test-size .*1.5"),
        ("--solver logistic --max-iter 0", "--max-iter must be"),
        ("--positive --alpha 1", "--positive requires --solver normal, with no pen"),
        ("--solver poisson --loss huber", "--loss requires --solver robust"),
        ("--quantile 2", "--quantile must be between 0 and 1"),
        ("--solver robust --alpha 1", "--solver robust .*--penalty ridge"),
        ("--solver quantile --cov-type HC3", "--cov-type .*--solver quantile"),
        ("--alpha 1 --cov-type HC3", "penalized"),
        ("--alpha 1 --influence", "--influence .*penalized"),
        ("--formula rent~area", "--formula: not allowed with .*--target"),
        ("--solver gd --penalty lasso", "--solver gd .*--penalty lasso"),
        ("--solver gd --penalty ridge", "number for --alpha"),
        ("--solver gd --learning-rate 5", "diverged.*--learning-rate"),
        ("--solver gd --learning-rate 0.001 --max-iter 3", "converge.*--max-iter"),
        ("--learning-rate 0.1", "--learning-rate requires --solver gd"),
        ("--penalty lasso --l1-ratio 0.5", "--l1-ratio requires --penalty elasticnet"),
        ("--encoding rot13", "--encoding must be a text encoding"),
        ("--target area", "--target is repeated"),
        ("--separator ab", "--separator must be one punctuation character"),
        ("--skip-rows -1", "--skip-rows must be >= 0"),
        ("--skip-rows 99", "no row follows.*--skip-rows"),
        ("--decimal dot", "--decimal must be one of 'point'"),
        ("--century 20", "--century must be from 1000"),
        ("--numeric area --categorical area", "both categorical and numeric"),
        ("--nope", "--nope"),
    ],
)
def test_invalid_option_is_named_in_error(options, expected_pattern):
    path = write_csv(RENT_CSV)

    message = run_expecting_error("fit", path, "--target", "rent", *options.split())

    assert message.startswith("linreg: ")
    assert re.search(expected_pattern, message)
