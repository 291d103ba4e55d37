"""Conformance checks of robust, quantile, Poisson and multinomial regression."""

import linreg
from linreg import ConvergenceError

from .assertions import (
    FIT_TOLERANCE,
    ITERATION_TOLERANCE,
    assert_close,
    assert_contains,
    assert_equal,
    assert_raises,
)

# Timestamps a minute apart, which 32-bit floats cannot distinguish.
X = [[1_800_000_000 + 60 * i, i * 7 % 11 / 4] for i in range(25)]
Y = [i / 5 + i * 7 % 11 / 2 + i * i % 13 / 8 + 40 * (i % 9 == 4) for i in range(25)]
COUNTS = [i // 4 + i * i % 5 for i in range(25)]
CLASSES = ["abc"[(i // 9 + i * i % 7 // 4) % 3] for i in range(25)]

# From statsmodels: the last two coefficients, and then their standard errors. The first
# of each pair is per minute.
EXPECTED = {
    "huber": [0.221358819, 1.7700161, 0.02127612, 0.193296428],
    "bisquare": [0.218430343, 1.87927712, 0.0169641764, 0.154121837],
    "quantile": [0.238961039, 1.68181818, 0.0334441027, 0.303844196],
    "poisson": [0.0601769945, 0.045030916, 0.0137031832, 0.120448758],
    "sandwich": [0.0601769945, 0.045030916, 0.0118140292, 0.094906382],
    "multinomial": [0.259783144, -0.0882156783, 0.106719933, 0.755947717],
}


def assert_matches_reference(name, summary):
    actual = summary.coef[-2:] + summary.stderr[-2:]
    for value, unit, expected in zip(actual, [60, 1, 60, 1], EXPECTED[name]):
        assert_close(value * unit, expected, 10 * ITERATION_TOLERANCE)


def assert_survives_saving(model):
    loaded = linreg.loads(linreg.dumps(model))
    assert_close(loaded.coef_, model.coef_, FIT_TOLERANCE)
    assert_close(loaded.summary().stderr, model.summary().stderr, FIT_TOLERANCE)


def check_robust_regression():
    for loss in ("huber", "bisquare"):
        model = linreg.RobustRegression(loss).fit(X, Y)
        assert_matches_reference(loss, model.summary())
    assert_equal(model.robustness_weights_[4], 0)
    assert_survives_saving(model)


def check_robust_exact_fit():
    y = [0.1 * x + 0.3 + 50 * (x == 4) for x in range(11)]
    model = linreg.RobustRegression().fit(list(range(11)), y)
    assert_close([model.intercept_, model.coef_], [0.3, 0.1], FIT_TOLERANCE)
    assert_equal(model.scale_, 0)


def check_quantile_regression():
    model = linreg.QuantileRegressor(0.4).fit(X, Y)
    assert_matches_reference("quantile", model.summary())
    assert_survives_saving(model)


def check_quantile_regression_with_ties():
    rows = [[i % 3, i // 3 % 4] for i in range(60)]
    y = [a + 2 * b + (i % 7 == 0) for i, (a, b) in enumerate(rows)]
    model = linreg.QuantileRegressor().fit(rows, y)
    assert_equal([model.intercept_] + model.coef_, [0, 1, 2])


def check_poisson_regression():
    model = linreg.PoissonRegressor().fit(X, COUNTS)
    assert_matches_reference("poisson", model.summary())
    assert_matches_reference("sandwich", model.summary(X, COUNTS, cov_type="HC0"))
    assert_close(sum(model.predict(X)), sum(COUNTS), FIT_TOLERANCE)
    assert_contains(str(model.summary()), "rate ratio")
    assert_survives_saving(model)
    arguments = (model.fit, [0, 0, 0, 1, 1], [1, 2, 4, 0, 0])
    assert_raises(ConvergenceError, "unbounded", *arguments)


def check_multinomial_regression():
    model = linreg.LogisticRegression().fit(X, CLASSES)
    assert_matches_reference("multinomial", model.summary())
    totals = list(map(sum, zip(*model.predict_proba(X))))
    assert_close(totals, list(map(CLASSES.count, "abc")), FIT_TOLERANCE)
    assert_survives_saving(model)
    arguments = (model.fit, [1, 2, 3, 4, 5, 6], list("ababcc"))
    assert_raises(ConvergenceError, "separable", *arguments)
