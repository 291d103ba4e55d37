"""The growth of the running time when one dimension of the input grows tenfold."""

import math

import numpy as np
from regression import make_dataset
from tables import print_header, print_row
from timing import measure_pair

import linreg
from purematrix import Matrix

RNG = np.random.default_rng(4)


def make_fit_function(model, row_count, feature_count):
    X, y = make_dataset(row_count, feature_count)
    if isinstance(model, linreg.LogisticRegression):
        y = [value > 0 for value in y]
    return lambda: model.fit(X, y).summary()


def make_float_inverse_function(n):
    return Matrix(RNG.normal(size=(n, n)) + n * np.eye(n)).inverse


def make_exact_inverse_function(digit_count, n=8):
    multiplier = 7 ** round(digit_count / math.log10(7))
    small_rows = RNG.integers(1, 99, (n, n)).tolist()
    # The term x**2 prevents a common factor.
    rows = [[x * multiplier + x**2 for x in row] for row in small_rows]
    return Matrix(rows).exact().inverse


def measure_growth(operation, make_function, *, size, expected):
    """Print the time of `make_function(10 * size)` over that of `size`."""
    small_seconds, large_seconds = measure_pair(
        make_function(size), make_function(10 * size)
    )
    ratio = large_seconds / small_seconds
    print_row(f"{operation}, from {size:,}", f"{ratio:,.1f}", expected)


def report_growth():
    ratio_columns = ["time ratio", "expected ratio"]
    print_header("Time at ten times the size", ["operation"], ratio_columns)
    measure_growth(
        "fit and summary: rows",
        lambda size: make_fit_function(linreg.LinearRegression(), size, 10),
        size=20_000,
        expected="10",
    )
    measure_growth(
        "fit and summary of 5,000 rows: columns",
        lambda size: make_fit_function(linreg.LinearRegression(), 5000, size),
        size=20,
        expected="100 to 1000",
    )
    measure_growth(
        "lasso of 5,000 rows: columns",
        lambda size: make_fit_function(linreg.Lasso(alpha=0.01), 5000, size),
        size=20,
        expected="100 to 1000",
    )
    measure_growth(
        "logistic: rows",
        lambda size: make_fit_function(linreg.LogisticRegression(), size, 5),
        size=5000,
        expected="10",
    )
    measure_growth("inverse: n", make_float_inverse_function, size=30, expected="1000")
    measure_growth(
        "exact inverse, n = 8: digits",
        make_exact_inverse_function,
        size=50,
        expected="up to 100",
    )
