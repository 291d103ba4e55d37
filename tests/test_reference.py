"""NIST's certified results, and regression cases from other libraries' bug reports."""

import json
import math
import warnings
from fractions import Fraction

import numpy as np
import pytest
from numpy.testing import assert_allclose

import linreg
from purematrix import Matrix
from tests.helpers.environment import get_reference_path, load_nist_datasets

NIST_NAMES = [
    "Norris",
    "Pontius",
    "NoInt1",
    "NoInt2",
    "Filip",
    "Longley",
    "Wampler1",
    "Wampler2",
    "Wampler3",
    "Wampler4",
    "Wampler5",
]


def count_correct_digits(actual, certified):
    """Return -log10 of the relative error; of the absolute one if `certified` is 0."""
    expected = Fraction(certified)
    error = abs(Fraction(actual) - expected)
    if error == 0:
        return math.inf
    if expected != 0:
        error /= abs(expected)
    return -math.log10(error)


def parse_nist_dataset(dataset):
    """Return X, y and the polynomial degree, which is 1 for a linear model."""
    X = np.array(dataset["x"], dtype=float)
    y = list(map(float, dataset["y"]))
    return X, y, dataset["degree"] or 1


@pytest.mark.parametrize("name", NIST_NAMES)
def test_normal_equations_match_nist(name):
    dataset = load_nist_datasets()[name]
    X, y, degree = parse_nist_dataset(dataset)
    if degree > 1:
        model = linreg.PolynomialRegression(degree)
    else:
        model = linreg.LinearRegression(fit_intercept=dataset["intercept"])

    summary = model.fit(X.tolist(), y).summary()

    assert len(summary.coef) == len(dataset["beta"])
    assert min(map(count_correct_digits, summary.coef, dataset["beta"])) >= 13
    assert min(map(count_correct_digits, summary.stderr, dataset["beta_sd"])) >= 12
    assert count_correct_digits(summary.residual_sd, dataset["residual_sd"]) >= 12
    assert count_correct_digits(summary.r2, dataset["r2"]) >= 12


@pytest.mark.parametrize("name", [name for name in NIST_NAMES if name != "Filip"])
def test_gradient_descent_matches_nist(name):
    dataset = load_nist_datasets()[name]
    X, y, degree = parse_nist_dataset(dataset)
    powers = X ** np.arange(1, degree + 1)
    certified_slopes = dataset["beta"][1:] if dataset["intercept"] else dataset["beta"]
    model = linreg.GradientDescentRegressor(fit_intercept=dataset["intercept"])

    model.fit(powers, y)

    assert min(map(count_correct_digits, model.coef_, certified_slopes)) >= 6


def run_estimator(model, X, y):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", UserWarning)  # cases have redundant columns
        model.fit(X, y)
    return {
        "coef": model.coef_,
        "intercept": model.intercept_,
        "fitted": model.predict(X),
    }


def run_gradient_descent(X, y, **parameters):
    return run_estimator(linreg.GradientDescentRegressor(**parameters), X, y)


def run_scaler(X, X_new):
    scaler = linreg.StandardScaler().fit(X)
    return {
        "mean": scaler.mean_,
        "scale": scaler.scale_,
        "transformed": scaler.transform(X),
        "transformed_new": scaler.transform(X_new),
    }


def run_logistic(X, y, alpha, X_new=None):
    model = linreg.LogisticRegression(alpha)
    results = run_estimator(model, X, y)
    probabilities = model.predict_proba(X_new or X)
    results["proba_new"] = [positive for _, positive in probabilities]
    return results


# The function for each value of a case's "op"; it takes the case's "inputs".
OPERATIONS = {
    "inverse": lambda A: Matrix(A).inverse().tolist(),
    "det": lambda A: Matrix(A).determinant(),
    "rank": lambda A: Matrix(A).rank(),
    "solve": lambda A, b: Matrix(A).solve(b),
    "lstsq": lambda A, b: Matrix(A).lstsq(b),
    "ols": lambda X, y: run_estimator(linreg.LinearRegression(), X, y),
    "ridge": lambda X, y, alpha: run_estimator(linreg.Ridge(alpha), X, y),
    "gd": run_gradient_descent,
    "scaler": run_scaler,
    "r2": linreg.r2_score,
    "logistic": run_logistic,
}


def load_regression_cases():
    """Return the cases, with the strings "inf" and "nan" parsed as floats."""
    text = get_reference_path("../cases.json").read_text()
    text = text.replace(' "inf"', " Infinity").replace(' "nan"', " NaN")
    return json.loads(text)


def assert_case_passes(case):
    run_operation = OPERATIONS[case["op"]]
    expected = case["expect"]
    if expected == "error":
        with pytest.raises(ValueError):
            run_operation(**case["inputs"])
        return
    actual = run_operation(**case["inputs"])
    options = {"rtol": case["rtol"], "atol": case["atol"], "err_msg": case["name"]}
    if isinstance(expected, dict):
        for key in expected:
            assert_allclose(actual[key], expected[key], **options)
    else:
        assert_allclose(actual, expected, **options)


def test_operations_cover_regression_cases():
    assert {case["op"] for case in load_regression_cases()} == set(OPERATIONS)


@pytest.mark.parametrize("operation", OPERATIONS)
def test_regression_cases(operation):
    cases = [case for case in load_regression_cases() if case["op"] == operation]

    assert cases
    for case in cases:
        assert_case_passes(case)
