"""The behavior that robust, quantile, Poisson and multinomial models share."""

import json
import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn import base, model_selection

import linreg
from linreg.data import Batch, CategoryColumn, NumberColumn, Schema
from linreg.persistence.checksum import compute_checksum
from tests.helpers.datasets import FEATURES, ROW_COUNT, TARGETS

COUNTS = np.random.default_rng(1).poisson(np.exp(TARGETS / 4))
CLASSES = np.array(["a", 'b"', "ç"])[COUNTS % 3]
CASES = {
    "huber": (linreg.RobustRegression(), TARGETS),
    "bisquare": (linreg.RobustRegression("bisquare"), TARGETS),
    "quantile": (linreg.QuantileRegressor(0.3), TARGETS),
    "poisson": (linreg.PoissonRegressor(), COUNTS),
    "multinomial": (linreg.LogisticRegression(), CLASSES),
}
WEIGHTS = np.arange(ROW_COUNT) % 4


@pytest.fixture(params=CASES)
def case_name(request):
    return request.param


@pytest.fixture
def model(case_name):
    return base.clone(CASES[case_name][0])


@pytest.fixture
def y(case_name):
    return CASES[case_name][1]


def predict_numbers(model, X):
    return getattr(model, "predict_proba", model.predict)(X)


def assert_same_predictions(model, X, reference, reference_X=FEATURES):
    expected = predict_numbers(reference, reference_X)
    assert_allclose(predict_numbers(model, X), expected, atol=1e-6)


def test_integer_weight_equals_repeated_rows(model, y):
    indices = np.repeat(np.arange(ROW_COUNT), WEIGHTS)
    repeated = base.clone(model).fit(FEATURES[indices], y[indices])

    model.fit(FEATURES, y, WEIGHTS)

    assert_same_predictions(model, FEATURES, repeated)
    assert_allclose(model.summary().stderr, repeated.summary().stderr, rtol=1e-6)


@pytest.mark.parametrize("unit", [1e-100, 1e100])
def test_unit_of_weights_does_not_change_fit(model, y, unit):
    reference = base.clone(model).fit(FEATURES, y, WEIGHTS)

    model.fit(FEATURES, y, WEIGHTS * unit)

    assert_same_predictions(model, FEATURES, reference)


def test_redundant_columns_are_dropped(model, y):
    X = np.c_[FEATURES, FEATURES[:, 0] * 0.1 + FEATURES[:, 1], np.full(ROW_COUNT, 7)]
    reference = base.clone(model).fit(FEATURES, y)

    with pytest.warns(UserWarning, match="column 4"):
        model.fit(X, y)

    assert model.dropped_ == [4, 5]
    assert_same_predictions(model, X, reference)
    errors = np.array(model.summary().stderr)
    assert_allclose(errors[~np.isnan(errors)], reference.summary().stderr, rtol=1e-6)


def test_extreme_units_and_timestamps(model, y):
    numeric_rows = [[i, *row] for i, row in enumerate(FEATURES.tolist())]
    X = [
        [1_800_000_000_000_000_000 + i, a * 1e-150, b * 1e150, c + 1e6, d]
        for i, a, b, c, d in numeric_rows
    ]
    reference = base.clone(model).fit(numeric_rows, y)

    model.fit(X, y)

    assert_same_predictions(model, X, reference, numeric_rows)
    assert_allclose(model.summary().t[-5:], reference.summary().t[-5:], atol=1e-6)


def test_constant_column_replaces_intercept(model, y):
    X = np.c_[FEATURES, np.ones(ROW_COUNT)]
    reference = base.clone(model).fit(FEATURES, y)

    model.set_params(fit_intercept=False).fit(X, y)

    assert not np.any(model.intercept_)
    assert_same_predictions(model, X, reference)


def test_fit_batches_with_category_has_term_test(model, y):
    schema = Schema.from_columns(
        [NumberColumn("x"), CategoryColumn("g", list("pqr"))], "y"
    )
    levels = ["pqr"[i % 3] for i in range(ROW_COUNT)]
    columns = schema.encode([FEATURES[:, 0].tolist(), levels])
    batch = Batch.from_columns([*columns, y.tolist()])
    batches = map(batch.select_rows, [range(30), range(30, ROW_COUNT)])
    reference = base.clone(model).fit(np.transpose(columns), y)

    model.fit_batches(batches, schema)

    assert_allclose(model.coef_, reference.coef_, atol=1e-7)
    assert model.summary().term_tests[-1].name == "g"


@pytest.mark.parametrize(
    "copy",
    [
        lambda model: linreg.loads(linreg.dumps(model)),
        lambda model: pickle.loads(pickle.dumps(model)),
    ],
    ids=["json", "pickle"],
)
def test_copy_is_identical(model, y, copy):
    model.fit(FEATURES, y, WEIGHTS)

    restored = copy(model)

    assert restored.coef_ == model.coef_
    assert list(restored.predict(FEATURES)) == list(model.predict(FEATURES))
    assert str(restored.summary()) == str(model.summary())
    assert linreg.dumps(restored) == linreg.dumps(model)


def test_load_rejects_invalid_evidence(model, y):
    text = linreg.dumps(model.fit(FEATURES, y))

    for field in json.loads(text)["model"]["evidence"]:
        document = json.loads(text)
        document["model"]["evidence"][field] = "text"
        document["checksum"] = compute_checksum(document["model"])
        with pytest.raises(ValueError, match=f"'{field}' is not valid"):
            linreg.loads(json.dumps(document))


def test_exported_pipeline_predicts_same_values(model, y):
    pipeline = linreg.make_pipeline(linreg.StandardScaler(), model).fit(FEATURES, y)
    rows = FEATURES.tolist()
    namespace = {}

    exec(linreg.export_python(linreg.loads(linreg.dumps(pipeline))), namespace)

    predictions = list(map(namespace["predict"], rows))
    assert predictions == pytest.approx(pipeline.predict(rows), abs=1e-13)
    numbers = list(map(namespace.get("probability", namespace["predict"]), rows))
    assert_allclose(numbers, predict_numbers(pipeline, rows), rtol=1e-14)
    assert_same_predictions(pipeline, rows, base.clone(model).fit(FEATURES, y))


def test_formula_model_predicts_from_records(model, y):
    records = [
        {"x": row[0], "g": "pqr"[i % 3], "y": target}
        for i, (row, target) in enumerate(zip(FEATURES.tolist(), y.tolist()))
    ]
    X = [[row["x"], row["g"] == "q", row["g"] == "r"] for row in records]
    reference = base.clone(model).fit(X, y)
    namespace = {}

    fitted = linreg.loads(linreg.dumps(linreg.fit_formula("y ~ x + g", records, model)))
    exec(linreg.export_python(fitted), namespace)

    assert_same_predictions(fitted, records, reference, X)
    expected = fitted.predict_one(records[1])
    assert namespace["predict"](records[1]) == pytest.approx(expected, abs=1e-13)


def test_cross_validation_matches_sklearn(model, y):
    scoring = "neg_log_loss" if base.is_classifier(model) else "r2"
    expected = model_selection.cross_val_score(
        model, FEATURES, y, cv=3, scoring=scoring, error_score="raise"
    )

    scores = linreg.cross_val_score(model, FEATURES, y, cv=3, scoring=scoring)

    assert_allclose(scores, expected, rtol=1e-9)


def test_invalid_input_leaves_model_unchanged(model, y):
    text = linreg.dumps(model.fit(FEATURES, y))

    for arguments, message in [
        ((FEATURES, [*y[:5], None, *y[6:]]), "row 5"),
        ((np.where(FEATURES > 200, np.nan, FEATURES), y), "column 2"),
        ((FEATURES, y[1:]), "82 values"),
        ((FEATURES, y, -WEIGHTS), "row 1"),
        ((FEATURES, y, 0 * WEIGHTS), "no rows|none"),
    ]:
        with pytest.raises(ValueError, match=message):
            model.fit(*arguments)

    assert linreg.dumps(model) == text


def test_unfitted_model_raises(model):
    assert not hasattr(model, "coef_")
    with pytest.raises(linreg.NotFittedError):
        model.predict(FEATURES)
    with pytest.raises(linreg.NotFittedError):
        model.summary()


@pytest.mark.parametrize(
    ("model_class", "name", "value"),
    [
        (linreg.RobustRegression, "loss", "tukey"),
        (linreg.RobustRegression, "max_iter", 0),
        (linreg.QuantileRegressor, "quantile", 1),
        (linreg.QuantileRegressor, "quantile", 0),
        (linreg.PoissonRegressor, "alpha", -1),
    ],
)
def test_invalid_parameter_is_named(model_class, name, value):
    with pytest.raises(linreg.ParameterError) as error_info:
        model_class(**{name: value}).fit(FEATURES, COUNTS)

    assert error_info.value.parameter == name
