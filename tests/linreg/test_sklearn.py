"""Interoperability with scikit-learn's scorers, pipelines and searches."""

import numpy as np
import pytest
from sklearn import base, linear_model, model_selection, pipeline, preprocessing
from sklearn.ensemble import VotingRegressor

import linreg
from tests.helpers.datasets import FEATURES, LABELS, TARGETS


def score_model(model, X, y):
    return model.score(X, y)


@pytest.mark.parametrize("standardize", [False, True])
@pytest.mark.parametrize(
    "y", [LABELS, (LABELS == "high").astype(int)], ids=["str", "int"]
)
@pytest.mark.parametrize(
    "scoring", ["accuracy", "roc_auc", "neg_log_loss", "balanced_accuracy"]
)
def test_classifier_supports_sklearn_scorer(standardize, y, scoring):
    model = linreg.LogisticRegression(alpha=1)
    reference = linear_model.LogisticRegression(solver="newton-cholesky", tol=1e-12)
    if standardize:
        model = linreg.make_pipeline(linreg.StandardScaler(), model)
        reference = pipeline.make_pipeline(preprocessing.StandardScaler(), reference)
    options = {"scoring": scoring, "error_score": "raise"}
    expected = model_selection.cross_val_score(reference, FEATURES, y, **options)

    scores = model_selection.cross_val_score(model, FEATURES, y, **options)

    assert scores == pytest.approx(expected)


@pytest.mark.parametrize("scoring", [None, score_model])
def test_cross_val_score_accepts_sklearn_estimator(scoring):
    model = pipeline.make_pipeline(linreg.StandardScaler(), linear_model.Ridge())
    expected = model_selection.cross_val_score(model, FEATURES, TARGETS)

    scores = linreg.cross_val_score(model, FEATURES, TARGETS, scoring=scoring)

    assert scores == pytest.approx(expected)


@pytest.mark.parametrize(
    "make_pipeline",
    [pipeline.make_pipeline, linreg.make_pipeline],
    ids=["sklearn_pipeline", "linreg_pipeline"],
)
@pytest.mark.parametrize(
    "make_scaler",
    [preprocessing.StandardScaler, linreg.StandardScaler],
    ids=["sklearn_scaler", "linreg_scaler"],
)
def test_grid_search_on_mixed_pipeline(make_pipeline, make_scaler):
    grid = {"ridge__alpha": [0.01, 1, 1000]}
    reference = pipeline.make_pipeline(
        preprocessing.StandardScaler(), linear_model.Ridge()
    )
    expected = model_selection.GridSearchCV(reference, grid).fit(FEATURES, TARGETS)
    model = make_pipeline(make_scaler(), linreg.Ridge())

    search = model_selection.GridSearchCV(model, grid, error_score="raise")
    search.fit(FEATURES, TARGETS)

    assert search.best_params_ == expected.best_params_
    assert search.predict(FEATURES) == pytest.approx(expected.predict(FEATURES))


def test_clone_preserves_parameters():
    assert base.clone(linreg.PolynomialRegression(3)).degree == 3


def test_estimator_type_tags():
    assert base.is_regressor(linreg.Lasso())
    assert base.is_classifier(linreg.LogisticRegression())


def test_pipeline_passes_weights_as_keyword_arguments():
    X, y, weights = [[1.0], [2.0], [4.0]], [1, 3, 2], [1, 5, 2]
    voting = VotingRegressor([("linear", linreg.LinearRegression())])
    pipeline = linreg.make_pipeline(linreg.StandardScaler(), voting)

    predictions = pipeline.fit(X, y, weights).predict(X)

    expected = linreg.LinearRegression().fit(X, y, weights).predict(X)
    assert predictions == pytest.approx(expected)


def test_scaled_float32_array_keeps_rounding():
    celsius = np.linspace(-20, 30, 20)
    X = np.column_stack([celsius, 1.8 * celsius + 32]).astype("float32")

    with pytest.warns(UserWarning, match="redundant"):
        model = linreg.LinearRegression().fit(
            linreg.StandardScaler().fit_transform(X), np.sin(celsius)
        )

    assert model.dropped_ == [1]
