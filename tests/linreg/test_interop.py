"""Result types, scikit-learn's meta-estimators, and its steps in our pipelines."""

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from sklearn import (
    compose,
    ensemble,
    linear_model,
    model_selection,
    pipeline,
    preprocessing,
    svm,
)

import linreg
from linreg import LinearRegression, LogisticRegression, StandardScaler, make_pipeline
from purematrix import Matrix
from tests.helpers.environment import run_python

RNG = np.random.default_rng(0)
X = RNG.normal(size=(90, 2))
Y = 5 + X @ [1, 0.5] + RNG.normal(size=90) / 2
LABELS = 1 + (Y > 5)
COLUMNS = {"a": X[:, 0], "b": X[:, 1]}
GROUPS = np.array(["p", "q", "r"])[np.arange(90) % 3]

PREDICTION_METHODS = [
    (LinearRegression(), "predict"),
    (LogisticRegression(), "predict"),
    (LogisticRegression(), "predict_proba"),
    (LogisticRegression(), "decision_function"),
    (StandardScaler(), "transform"),
    (StandardScaler(), "inverse_transform"),
    (make_pipeline(StandardScaler(), LogisticRegression()), "predict_proba"),
    (make_pipeline(preprocessing.StandardScaler(), LinearRegression()), "predict"),
    (make_pipeline(StandardScaler(), linear_model.Ridge()), "predict"),
]


@pytest.mark.parametrize(("model", "method_name"), PREDICTION_METHODS)
def test_result_type_depends_on_input(model, method_name):
    method = getattr(model.fit(X, LABELS), method_name)

    expected = method(X.tolist())

    assert type(expected) is type(method(Matrix(X).data)) is list
    assert type(method(X)) is np.ndarray
    assert method(X).tolist() == expected


@pytest.mark.parametrize("make_frame", [pd.DataFrame, pl.DataFrame, pa.table])
def test_frame_predictions_are_arrays(make_frame):
    frame = make_frame(COLUMNS)

    model = LinearRegression().fit(frame, Y)

    assert type(model.predict(frame)) is np.ndarray
    assert type(model.coef_) is type(model.predict_interval(frame)) is list


def test_result_types_are_independent_of_sklearn_import():
    script = """
import linreg
model = linreg.LogisticRegression().fit([1, 2, 3, 4], [0, 1, 0, 1])
before = type(model.classes_), type(model.predict_proba([1]))
import sklearn
print(before == (type(model.classes_), type(model.predict_proba([1]))))
"""
    assert run_python("-c", script).stdout == "True\n"


@pytest.mark.parametrize("scoring", ["average_precision", "neg_brier_score", "f1"])
def test_classifier_scorers_match(scoring):
    reference = linear_model.LogisticRegression(solver="newton-cholesky", tol=1e-12)
    options = {"scoring": scoring, "error_score": "raise"}
    expected = model_selection.cross_val_score(reference, X, LABELS, **options)

    scores = model_selection.cross_val_score(
        LogisticRegression(1), X, LABELS, **options
    )

    assert scores == pytest.approx(expected)


META_ESTIMATOR_FACTORIES = [
    lambda model, _: ensemble.BaggingRegressor(model(), random_state=0),
    lambda model, _: ensemble.StackingRegressor([("a", model())], model()),
    lambda model, _: ensemble.VotingRegressor([("a", model()), ("b", model())]),
    lambda model, _: compose.TransformedTargetRegressor(
        model(), func=np.log, inverse_func=np.exp
    ),
    lambda model, scaler: compose.TransformedTargetRegressor(
        model(), transformer=scaler()
    ),
    lambda model, scaler: pipeline.make_pipeline(
        compose.ColumnTransformer([("a", scaler(), [0])], remainder="passthrough"),
        model(),
    ),
]


@pytest.mark.parametrize("make_estimator", META_ESTIMATOR_FACTORIES)
@pytest.mark.parametrize("features", [X, pd.DataFrame(COLUMNS)], ids=["array", "frame"])
def test_meta_estimators_match(make_estimator, features):
    reference = make_estimator(linear_model.Ridge, preprocessing.StandardScaler)
    expected = model_selection.cross_val_predict(reference, features, Y)

    estimator = make_estimator(linreg.Ridge, StandardScaler)

    assert model_selection.cross_val_predict(estimator, features, Y) == pytest.approx(
        expected
    )


def test_cross_val_predict_gives_probabilities():
    probabilities = model_selection.cross_val_predict(
        LogisticRegression(), X, LABELS, method="predict_proba"
    )

    assert probabilities.sum(axis=1) == pytest.approx(np.ones(90))


@pytest.mark.parametrize(
    "model",
    [
        svm.SVC(),
        linear_model.RidgeClassifier(),
        make_pipeline(StandardScaler(), svm.SVC()),
    ],
)
def test_any_classifier_is_scored_by_accuracy(model):
    expected = linreg.cross_val_score(model, X, LABELS, scoring="accuracy")

    assert linreg.cross_val_score(model, X, LABELS) == expected
    assert min(expected) > 0.6


def test_cross_validation_passes_text_to_encoder():
    frame = pd.DataFrame({"group": GROUPS, "x": X[:, 0]})
    encoder = compose.make_column_transformer(
        (preprocessing.OneHotEncoder(drop="first"), ["group"]), remainder="passthrough"
    )
    y = X[:, 0] + 5 * (GROUPS == "q")

    scores = linreg.cross_val_score(
        make_pipeline(encoder, LinearRegression()), frame, y
    )

    assert scores == pytest.approx([1] * 5)


def test_pipeline_calls_fit_transform():
    steps = [preprocessing.TargetEncoder(cv=model_selection.KFold(3)), linreg.Ridge()]
    expected = pipeline.make_pipeline(*steps).fit(GROUPS[:, None], Y)[-1].coef_

    assert make_pipeline(*steps).fit(GROUPS[:, None], Y)[-1].coef_ == expected


def test_pipeline_passes_weights_to_accepting_steps():
    weights = np.arange(90) % 3
    steps = [
        preprocessing.MinMaxScaler(),
        preprocessing.StandardScaler(),
        linreg.Ridge(),
    ]
    expected = (
        pipeline.make_pipeline(*steps)
        .fit(np.repeat(X, weights, axis=0), np.repeat(Y, weights))
        .predict(X)
    )

    model = make_pipeline(*steps).fit(X, Y, weights)

    assert model.predict(X) == pytest.approx(expected)


def test_last_step_without_weights_raises():
    model = make_pipeline(StandardScaler(), linear_model.Lars())

    with pytest.raises(ValueError, match="Lars, does not accept sample_weight"):
        model.fit(X, Y, np.ones(90))
