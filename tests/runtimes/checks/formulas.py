"""Conformance checks of records, formulas and encoders."""

import linreg

from .assertions import FIT_TOLERANCE, assert_close, assert_equal, assert_raises

RECORDS = [
    {"x": i, "group": "abc"[i % 3], "y": i * i + 3 * i * int(i % 3 == 1)}
    for i in range(1, 13)
]
NEW_RECORD = {"x": 20, "group": "b"}


def check_formula():
    model = linreg.fit_formula("y ~ poly(x, 2) * group", RECORDS)
    assert_close(model.predict_one(NEW_RECORD), 460, 10 * FIT_TOLERANCE)

    model = linreg.fit_formula("y ~ group*x + I(x**2)", RECORDS)
    loaded = linreg.loads(linreg.dumps(model))
    assert_close(loaded.predict_one(NEW_RECORD), 460, FIT_TOLERANCE)
    assert_raises(
        linreg.FormulaError, "character 8", linreg.fit_formula, "y ~ x +", RECORDS
    )


def check_encoders():
    encoder = linreg.OneHotEncoder().fit([["a", 1], ["b", 2]])
    assert_equal(encoder.transform([["b", 5]]), [[1, 5]])
    assert_equal(linreg.PolynomialFeatures().fit_transform([[2, 3]]), [[2, 3, 4, 6, 9]])


def check_record_order():
    model = linreg.LinearRegression().fit(
        [{"z": 1, "a": 0}, {"z": 2, "a": 1}, {"z": 4, "a": 0}], [1, 12, 4]
    )
    assert_close(model.predict_one({"a": 1, "z": 5}), 15, FIT_TOLERANCE)
    if model.schema_.has_feature_order:
        assert_close(model.predict_one([5, 1]), 15, FIT_TOLERANCE)
    else:
        assert_raises(ValueError, "unordered dicts", model.predict_one, [5, 1])
