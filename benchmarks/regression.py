"""linreg against scikit-learn, statsmodels, NumPy and loops. All inputs are lists."""

import math
import statistics
from operator import attrgetter, mul

import baselines
import numpy as np
import statsmodels.api as sm
from sklearn import linear_model, model_selection
from tables import print_comparison, print_comparison_header
from timing import compare_speed, measure_pair

import linreg

RNG = np.random.default_rng(2)
RENT_ROOM_COUNTS = [3, 1, 2, 3, 1, 2, 2, 2, 3, 2]
RENT_AREAS = [62, 35, 38, 100, 37, 80, 82, 80, 107, 80]
RENTS = [798, 454, 615, 1474, 491, 921, 983, 1044, 1290, 1413]


def make_dataset(row_count, feature_count):
    """Return X and y. As in real data, the features have various offsets and scales."""
    standardized = RNG.normal(size=(row_count, feature_count))
    offsets = RNG.uniform(0, 5, feature_count)
    scales = RNG.uniform(1, 100, feature_count)
    X = (standardized + offsets) * scales
    y = standardized.sum(axis=1) + RNG.normal(size=row_count)
    return X.tolist(), y.tolist()


def make_labels(log_odds):
    """Return labels 0 and 1, sampled from a logistic model."""
    noise = RNG.logistic(size=len(log_odds))
    return (np.array(log_odds) > noise).astype(int).tolist()


def compare_estimators(name, make_model, make_baseline, X, y, **options):
    """Compare the fits of the estimators that two functions return."""
    compare_speed(
        f"{name}, {len(X):,} x {len(X[0])}",
        "scikit-learn",
        lambda: make_model().fit(X, y),
        lambda: make_baseline().fit(X, y),
        extract=attrgetter("coef_"),
        **options,
    )


def compare_least_squares():
    for row_count, feature_count, target in [
        (10, 2, 6),
        (1000, 5, 1.5),
        (100_000, 10, 0.8),
        (2000, 100, None),
    ]:
        X, y = make_dataset(row_count, feature_count)
        estimator_classes = linreg.LinearRegression, linear_model.LinearRegression
        compare_estimators("fit", *estimator_classes, X, y, target=target)


def compare_one_feature():
    for row_count in (1000, 10_000, 100_000):
        X, y = make_dataset(row_count, 1)
        x = [value for (value,) in X]
        compare_speed(
            f"fit, {row_count:,} x 1",
            "`statistics.linear_regression`",
            lambda x=x, y=y: linreg.LinearRegression().fit(x, y).coef_,
            lambda x=x, y=y: statistics.linear_regression(x, y).slope,
            target=1.2,
        )


def compare_with_sumprod(operation, function, product_count, target=None):
    """Compare `function` with `product_count` multiply-adds in `math.sumprod`."""
    vector = RNG.normal(size=1000).tolist()
    call_count = product_count // len(vector)
    durations = measure_pair(
        function, lambda: [math.sumprod(vector, vector) for _ in range(call_count)]
    )
    print_comparison(operation, "`sumprod`", *durations, target=target)


def compare_large_fits():
    X, y = make_dataset(100_000, 10)
    compare_with_sumprod(
        "fit, 100,000 x 10",
        lambda: linreg.LinearRegression().fit(X, y),
        len(X) * 11 * 12 // 2,  # the triangle of [X, y]'[X, y]
    )
    X, y = make_dataset(1000, 200)
    compare_with_sumprod(
        "fit and summary, 1,000 x 200",
        lambda: linreg.LinearRegression().fit(X, y).summary(),
        1000 * 200**2 // 2 + 200**3 // 3,  # X'X, a factorization and its inverse
        target=0.33,
    )
    X, y = make_dataset(30, 500)
    compare_with_sumprod(
        "ridge, 30 x 500", lambda: linreg.Ridge().fit(X, y), 500**3 // 6, target=0.2
    )


def compare_collinear_fit():
    X, y = make_dataset(2000, 100)
    array = np.array(X)
    collinear_X = (array[:, :1] + 1e-7 * array).tolist()
    durations = measure_pair(
        lambda: linreg.LinearRegression().fit(collinear_X, y),
        lambda: linreg.LinearRegression().fit(X, y),
    )
    operation = "fit, 2,000 x 100, nearly collinear"
    print_comparison(operation, "a well-conditioned fit", *durations, target=1 / 15)


def compare_rent_example(learning_rate=0.05, step_count=5000):
    X = [list(row) for row in zip(RENT_ROOM_COUNTS, RENT_AREAS)]

    def fit_descent():
        model = linreg.GradientDescentRegressor(learning_rate, step_count, tol=None)
        model.fit(X, RENTS)
        return [*model.scaled_coef_, model.loss_history_[-1]]

    compare_speed(
        f"the rent example's {step_count} steps",
        "the loop in NumPy",
        fit_descent,
        lambda: baselines.descend_with_numpy(X, RENTS, learning_rate, step_count),
        target=3,
    )


def compare_penalized_fits(X, y):
    compare_estimators(
        "lasso",
        lambda: linreg.Lasso(alpha=1),
        lambda: linear_model.Lasso(alpha=1, tol=1e-10),
        X,
        y,
        tolerance=1e-6,
    )
    compare_estimators(
        "logistic",
        lambda: linreg.LogisticRegression(alpha=1),
        lambda: linear_model.LogisticRegression(solver="newton-cholesky", tol=1e-9),
        X,
        make_labels(y),
        target=0.18,
        tolerance=1e-6,
    )
    # The two libraries search different grids of alpha.
    compare_estimators(
        "lasso with alpha='cv'",
        lambda: linreg.Lasso(alpha="cv"),
        linear_model.LassoCV,
        X,
        y,
        tolerance=0.1,
    )


def compare_with_libraries():
    print_comparison_header(
        "Regression against scikit-learn, statsmodels and NumPy, excluding import time"
    )
    compare_least_squares()
    compare_one_feature()
    compare_large_fits()
    compare_collinear_fit()
    compare_rent_example()

    X, y = make_dataset(2000, 10)
    compare_penalized_fits(X, y)
    compare_speed(
        "5 folds, 2,000 x 10",
        "scikit-learn",
        lambda: linreg.cross_val_score(linreg.LinearRegression(), X, y),
        lambda: model_selection.cross_val_score(linear_model.LinearRegression(), X, y),
    )
    compare_speed(
        "fit and p-values, 2,000 x 10",
        "statsmodels",
        lambda: linreg.LinearRegression().fit(X, y).summary().p,
        lambda: sm.OLS(y, sm.add_constant(X)).fit().pvalues,
    )


def compare_with_loop(operation, function, baseline):
    compare_speed(operation, "a Python loop", function, baseline)


def compare_prediction(model, rows):
    coefficients = model.coef_
    intercept = model.intercept_
    compare_with_loop(
        f"predict, {len(rows):,} x {len(coefficients)}",
        lambda: model.predict(rows),
        lambda: [intercept + sum(map(mul, coefficients, row)) for row in rows],
    )


def fit_stream(X, y):
    model = linreg.LinearRegression()
    for row, target in zip(X, y):
        model.partial_fit([row], [target])
    return model.coef_


def compare_with_loops():
    print_comparison_header("Regression against hand-written loops without validation")
    X, y = make_dataset(2000, 5)
    labels = make_labels(y)
    model = linreg.LinearRegression().fit(X, y)
    predictions = model.predict(X)

    compare_prediction(model, X[:1])
    compare_prediction(model, X)
    compare_with_loop(
        "2,000 one-row partial_fit calls",
        lambda: fit_stream(X, y),
        lambda: baselines.fit_stream(X, y),
    )
    compare_with_loop(
        "logistic, 2,000 x 5",
        lambda: linreg.LogisticRegression().fit(X, labels).coef_,
        lambda: baselines.fit_logistic(X, labels),
    )
    compare_with_loop(
        "lasso, 2,000 x 5",
        lambda: linreg.Lasso(alpha=1).fit(X, y).coef_,
        lambda: baselines.fit_lasso(X, y, alpha=1),
    )
    compare_with_loop(
        "r2_score, 2,000 rows",
        lambda: linreg.r2_score(y, predictions),
        lambda: baselines.compute_r2(y, predictions),
    )
    compare_with_loop(
        "scaling, 2,000 x 5",
        lambda: linreg.StandardScaler().fit_transform(X),
        lambda: baselines.standardize_rows(X),
    )
