"""Conformance checks of saving, loading and exporting models."""

import sys

import linreg
from purematrix.runtime import MANTISSA

from .assertions import FIT_TOLERANCE, assert_close, assert_equal, assert_raises
from .datasets import AREAS, LABELS, RENT_FEATURES, RENTS


def check_round_trip(model_path, exec_allowed, **_options):
    pipeline = linreg.make_pipeline(linreg.StandardScaler(), linreg.Ridge("cv"))
    for model, X, y in (
        (pipeline, RENT_FEATURES, RENTS),
        (linreg.Lasso(), RENT_FEATURES, RENTS),
        (linreg.GradientDescentRegressor(), RENT_FEATURES, RENTS),
        (linreg.PolynomialRegression(2), [[area] for area in AREAS], RENTS),
        (linreg.LogisticRegression(), RENT_FEATURES[:8], LABELS),
    ):
        linreg.save(model.fit(X, y), model_path)
        loaded = linreg.load(model_path)
        assert_equal(loaded.predict(X), model.predict(X))
        assert_equal(str(loaded.summary()), str(model.summary()))

        assert_equal(linreg.loads(linreg.dumps(model)).predict(X), model.predict(X))

        source = linreg.export_python(loaded)
        if exec_allowed:
            namespace = {}
            exec(source, namespace)
            assert_equal(namespace["predict"](X[0]), model.predict(X)[0])


def check_model_saved_by_cpython(fixture_directory, **_options):
    for directory in (fixture_directory, fixture_directory + "/../format2"):
        model = linreg.load(directory + "/pipeline.json")
        assert_equal(model.feature_names_in_[1], "größe 😀\\")
        prediction = model.predict([[1_800_000_060, 2.5]])
        assert_close(prediction, 2.790978671112, FIT_TOLERANCE)


def check_reordered_coefficients(**_options):
    model = linreg.LinearRegression().fit([[1, 0], [0, 1], [0, 0]], [2, 3, 0])
    text = linreg.dumps(model).replace("[2.0, 3.0]", "[3.0, 2.0]")
    assert_raises(ValueError, "checksum", linreg.loads, text)


def check_invalid_file(model_path, **_options):
    with open(model_path, "w") as file:
        file.write('{"format": "linreg", "version": 1, "model": {"kind": "Ridge"}}')
    assert_raises(ValueError, "damaged", linreg.load, model_path)


def check_read_csv(model_path, **_options):
    if sys.implementation.name not in ("cpython", "pypy") or MANTISSA < 53:
        return  # The reader requires the standard library, which boards lack.
    from datetime import date

    with open(model_path, "w") as file:
        file.write("day;x\n13.01.1970;1,5\n14.01.1970;NA\n")
    expected = [
        {"day": date(1970, 1, 13), "x": 1.5},
        {"day": date(1970, 1, 14), "x": None},
    ]
    assert_equal(list(linreg.read_csv(model_path)), expected)
