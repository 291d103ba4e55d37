"""The correct digits of the least accurate coefficient, on each of NIST's data sets."""

import json
import math
import os
import warnings
from fractions import Fraction
from pathlib import Path

import numpy as np
import statsmodels.api as sm
from sklearn import linear_model
from tables import print_header, print_row

import linreg

DEFAULT_DATA_DIRECTORY = Path(__file__).resolve().parents[2] / "shared" / "data"
DATA_DIRECTORY = Path(os.environ.get("PUREMATRIX_DATA", DEFAULT_DATA_DIRECTORY))
CERTIFIED_DIGITS = 15


def count_correct_digits(coefficients, certified_values):
    """Return -log10 of the largest relative error, limited to [0, CERTIFIED_DIGITS]."""
    max_error = max(
        abs(Fraction(actual) / Fraction(expected) - 1)
        for actual, expected in zip(coefficients, certified_values, strict=True)
    )
    if max_error == 0:
        return CERTIFIED_DIGITS
    return min(max(-math.log10(max_error), 0), CERTIFIED_DIGITS)


def get_coefficients(model, *, has_intercept):
    if has_intercept:
        return [model.intercept_, *model.coef_]
    return list(model.coef_)


def fit_with_each_library(dataset):
    """Return the coefficients from linreg, NumPy, scikit-learn and statsmodels."""
    x = np.array(dataset["x"], dtype=float)
    y = np.array(dataset["y"], dtype=float)
    degree = dataset["degree"] or 1
    has_intercept = dataset["intercept"]
    features = x ** np.arange(1, degree + 1)
    design = features
    if has_intercept:
        design = np.column_stack([np.ones(len(y)), features])

    if degree > 1:
        model = linreg.PolynomialRegression(degree)
    else:
        model = linreg.LinearRegression(fit_intercept=has_intercept)
    sklearn_model = linear_model.LinearRegression(fit_intercept=has_intercept)
    return [
        get_coefficients(model.fit(x, y), has_intercept=has_intercept),
        np.linalg.lstsq(design, y)[0],
        get_coefficients(sklearn_model.fit(features, y), has_intercept=has_intercept),
        sm.OLS(y, design).fit().params,
    ]


def report_nist_digits():
    path = DATA_DIRECTORY / "nist" / "nist.json"
    if not path.exists():
        print(f"\n{path} does not exist; set PUREMATRIX_DATA to the data directory.")
        return
    libraries = ["linreg", "NumPy `lstsq`", "scikit-learn", "statsmodels"]
    print_header("Correct digits on NIST's sets", ["data set"], libraries)
    for name, dataset in json.loads(path.read_text(encoding="utf-8")).items():
        with warnings.catch_warnings(action="ignore"):
            results = fit_with_each_library(dataset)
        digits = [count_correct_digits(result, dataset["beta"]) for result in results]
        print_row(name, *(f"{count:.1f}" for count in digits))
